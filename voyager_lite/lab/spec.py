"""The TOML file that describes an experiment."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import Keyed, first_mistake, parse_toml, read_text, tidy_keys
from voyager_lite.settings import Dollars, OrPlugin, Settings, Tidied

MAX_SPEC_CHARACTERS = 50_000
#: The most runs (including teachers) and report rows (one per arm and case) in an experiment.
MAX_RUNS, MAX_ROWS = 100_000, 1000
#: The built-in learner was tuned on the seeds below this one.
FIRST_SEED = 100

Table = Annotated[dict[str, Any], Keyed]
Tables = Annotated[dict[str, Table], Keyed]
Name = Annotated[str, Tidied]
MeasureName = Annotated[Name, OrPlugin]
#: A list of names may also be given as one comma-separated string.
Names = BeforeValidator(lambda v: re.findall(r"[^,\s][^,]*", v) if isinstance(v, str) else v)
Unique = AfterValidator(lambda names: tuple(dict.fromkeys(names)))
FigureName = Literal["items", "challenges", "ticks", "map", "measures"]
Shelf = Literal["skills", "facts", "lessons", "state"]


class Variant(BaseModel, extra="forbid", frozen=True):
    """The options of `rules generate`. If `seed` is not set, each run gets a different variant."""

    rename: bool = False
    scramble: bool = False
    rewire: bool = False
    grow: int = Field(default=0, ge=0)
    seed: int | None = None


class Arm(BaseModel):
    """One way to run the agent. Any key that is not named here is a setting of the run."""

    model_config = ConfigDict(extra="allow", frozen=True)

    config: str = ""
    variant: Annotated[Variant | None, Keyed] = None
    #: The name of an arm or a teacher, whose knowledge from another world this run starts with.
    after: Name = ""
    #: The kinds of knowledge to carry over. Records that mention a name in `withhold` are dropped.
    carry: Annotated[tuple[Annotated[Shelf, Tidied], ...], Names] = get_args(Shelf)
    withhold: Annotated[tuple[Name, ...], Names] = ()
    #: Start with every fact in the rulebook.
    every_fact: bool = False
    #: The arm that this one is compared with, if not the first.
    against: Name = ""
    note: str = ""


#: The keys allowed in a table of run settings.
_RUN_KEYS = {*Arm.model_fields, *Settings.model_fields} - {"seed"}


class Spec(BaseModel, extra="forbid", frozen=True):
    title: str = "Experiment"
    question: str = ""
    seeds: int = Field(default=10, ge=1, le=MAX_RUNS)
    first_seed: int = Field(default=FIRST_SEED, ge=0, lt=2**62)
    measures: Annotated[tuple[MeasureName, ...], Names, Field(min_length=1), Unique] = ("items",)
    figures: Annotated[tuple[Annotated[FigureName, Tidied], ...], Names] = ("items", "measures")
    #: Keyword arguments for each plug-in measure, by the name of its function.
    arguments: dict[str, dict[str, Any]] = {}
    #: The cost cap for all the runs together.
    max_cost: Dollars | None = None
    #: The default settings of every arm.
    settings: Table = {}
    arms: Annotated[Tables, Field(min_length=1)]
    #: Every arm is run on every case. A case's keys override the arm's.
    cases: Tables = {}
    #: Runs that arms can come `after`. They take nothing from `settings` or a case.
    teachers: Tables = {}
    #: For `tune`: the cases on which a change need not improve, but must not get worse.
    retained: Annotated[tuple[Name, ...], Names] = ()

    def for_runs(self, runs: Iterable[Settings]) -> "Spec":
        """A copy whose default measure and curve suit its runs: `items`, `challenges` or both."""
        counts = tuple(dict.fromkeys("challenges" if run.challenges else "items" for run in runs))
        defaults = {"measures": counts, "figures": (*counts, "measures")}
        unset = {k: v for k, v in defaults.items() if k not in self.model_fields_set}
        return self.model_copy(update=unset)


def read_spec(path: Path, **changes: Any) -> Spec:
    """The spec in a file, with `changes` in place of its own values."""
    table = parse_toml(read_text(path, MAX_SPEC_CHARACTERS), path)
    try:
        table = tidy_keys(table)
        if astray := [key for key in table if key in _RUN_KEYS - Spec.model_fields.keys()]:
            raise BadInput(f"{astray[0]} goes under [settings] or in an arm.")
        return Spec.model_validate(table | changes)
    except ValidationError as error:
        raise BadInput(f"{path}: {first_mistake(error, Spec.model_fields)}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


def read_arm(table: dict[str, Any]) -> Arm:
    """Parse an arm from its merged table of shared settings, arm keys and case keys."""
    if "seed" in table:
        raise BadInput("every arm gets the same seeds: set `seeds` and `first_seed` at the top")
    if astray := [key for key in table if key in Spec.model_fields.keys() - _RUN_KEYS]:
        raise BadInput(f"{astray[0]} goes above the first [table].")
    try:
        return Arm.model_validate(table)
    except ValidationError as error:
        raise BadInput(first_mistake(error, Variant.model_fields)) from None
