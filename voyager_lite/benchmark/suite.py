"""A suite: the data file that fixes the challenges, the worlds and the budgets of a benchmark."""

import hashlib
import json
import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.lab.spec import Variant
from voyager_lite.parsing import names
from voyager_lite.parsing.files import Keyed, first_mistake, parse_toml, read_text, tidy_keys
from voyager_lite.world.challenges.catalogue import Challenge, read_challenge
from voyager_lite.world.challenges.streams import MOST_CHALLENGES

BUILT_IN = {"v1": Path(__file__).with_name("v1.toml")}
MAX_SUITE_CHARACTERS = 200_000
#: The group of a dungeon whose rooms are of several groups.
MIXED = "mixed"
SplitName = Literal["dev", "test"]
Stream = Annotated[tuple[str, ...], Field(min_length=1, max_length=MOST_CHALLENGES)]


class Budget(BaseModel, extra="forbid", frozen=True):
    """What an agent may spend on a whole stream."""

    ticks: int = Field(ge=0, lt=2**60)
    tokens: int = Field(ge=0, lt=2**60)

    def times(self, factor: float) -> "Budget":
        return Budget(ticks=int(self.ticks * factor), tokens=int(self.tokens * factor))

    def covers(self, spent: "Budget") -> bool:
        return spent.ticks <= self.ticks and spent.tokens <= self.tokens


class Split(BaseModel, extra="forbid", frozen=True):
    first_seed: int = Field(ge=0, lt=2**31)
    challenges: Stream
    #: The stream of `--quick`, if that is not the same.
    quick: Stream | None = None


def _checked_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,40}", name):
        raise ValueError("it takes 1 to 40 letters, digits, dots, hyphens or underscores, no space")
    return name


class Suite(BaseModel, extra="forbid", frozen=True):
    name: Annotated[str, AfterValidator(_checked_name)]
    #: How many unseen instances of each challenge are scored in each seed.
    instances: int = Field(default=2, ge=1, le=1000)
    #: How each seed's rulebook is generated from `survival`.
    world: Annotated[Variant, Keyed] = Variant(scramble=True, rewire=True)
    budget: Annotated[Budget, Keyed]
    quick_budget: Annotated[Budget | None, Keyed] = None
    dev: Annotated[Split | None, Keyed] = None
    test: Annotated[Split | None, Keyed] = None

    @property
    def hash(self) -> str:
        """A hash of the content, which comments and layout do not change."""
        content = json.dumps(self.model_dump(mode="json", exclude_none=True), sort_keys=True)
        return hashlib.sha256(content.encode()).hexdigest()[:16]

    def split(self, name: SplitName) -> Split:
        if split := self.dev if name == "dev" else self.test:
            return split
        raise BadInput(f"the suite {self.name} has no [{name}] table. Choose another --split.")


def read_suite(name_or_path: str) -> Suite:
    """A built-in suite, or the one in a file."""
    path = BUILT_IN.get(names.tidy(name_or_path), Path(name_or_path))
    if path.suffix.lower() != ".toml":
        raise BadInput(f"--suite takes {', '.join(BUILT_IN)} or a .toml file, not {path.name!r}")
    table = parse_toml(read_text(path, MAX_SUITE_CHARACTERS), path)
    try:
        suite = Suite.model_validate(tidy_keys(table))
        for split in filter(None, (suite.dev, suite.test)):
            for line in {*split.challenges, *(split.quick or ())}:
                rooms_in(line)
    except ValidationError as error:
        fields = {*Suite.model_fields, *Split.model_fields, *Budget.model_fields}
        raise BadInput(f"{path}: {first_mistake(error, fields, Suite.model_fields)}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    official = BUILT_IN.get(names.tidy(suite.name), path)
    if official != path and suite != read_suite(suite.name):
        raise BadInput(f"{path} differs from the suite {suite.name}, so it needs another name")
    return suite


def rooms_in(line: str) -> Challenge:
    """The rooms of one challenge. A suite may be a stranger's, so it cannot name a Python file."""
    if ".py" in line.lower() or not line.isprintable():
        raise BadInput(f"a suite takes built-in families only, not {line[:60]!r}")
    return read_challenge(line)


def group_of(line: str) -> str:
    group, *others = {family.group for family, _ in rooms_in(line)}
    return MIXED if others else group


def level_of(line: str) -> int:
    """A dungeon's level is that of its hardest room."""
    return max(level for _, level in rooms_in(line))


def control_stream(stream: Stream) -> Stream:
    """A stream in which nothing recurs: one room of each family, at level 2."""
    return tuple(dict.fromkeys(f"{each.name}:2" for line in stream for each, _ in rooms_in(line)))
