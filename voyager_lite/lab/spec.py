"""The TOML file that describes an experiment."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.names import suggestion, tidy
from voyager_lite.settings import Dollars, Tidied

MAX_SPEC_BYTES = 50_000
MAX_RUNS = 100_000
#: The built-in learner was tuned on the seeds below this one.
FIRST_SEED = 100


def _tidy_keys(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    tidied = {tidy(key): value for key, value in table.items()}
    if len(tidied) < len(table):
        raise ValueError("two of its keys differ only in case or spacing")
    return tidied


Table = Annotated[dict[str, Any], BeforeValidator(_tidy_keys)]
Listed = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Name = Annotated[str, Tidied]
Tables = Annotated[dict[str, Table], BeforeValidator(_tidy_keys)]
Shelf = Literal["skills", "facts", "lessons"]


class Variant(BaseModel, extra="forbid", frozen=True):
    """As in `rules generate`. Without a seed of its own, each run gets another variant."""

    rename: bool = False
    rewire: bool = False
    grow: int = Field(default=0, ge=0)
    seed: int | None = None


class Arm(BaseModel):
    """One way to run the agent. Any key that is not named here is a setting of the run."""

    model_config = ConfigDict(extra="allow", frozen=True)

    config: str = ""
    variant: Variant | None = None
    #: An arm or a teacher. The run starts with what that one learned in another world.
    after: Name = ""
    #: The kinds of knowledge that are carried over, less whatever names one of `withhold`.
    carry: Annotated[tuple[Annotated[Shelf, Tidied], ...], Listed] = ("skills", "facts", "lessons")
    withhold: Annotated[tuple[Name, ...], Listed] = ()
    #: Start with every fact in the rulebook.
    every_fact: bool = False
    #: The arm that this one is compared with, if not the first.
    against: Name = ""
    note: str = ""


class Spec(BaseModel, extra="forbid", frozen=True):
    title: str = "Experiment"
    question: str = ""
    seeds: int = Field(default=10, ge=1, le=MAX_RUNS)
    first_seed: int = Field(default=FIRST_SEED, ge=0, lt=2**62)
    measures: Annotated[tuple[Name, ...], Listed, Field(min_length=1)] = ("items",)
    figures: Annotated[
        tuple[Annotated[Literal["items", "ticks", "map", "measures"], Tidied], ...], Listed
    ] = ("items", "measures")
    #: For all the runs together.
    max_cost: Dollars | None = None
    #: What every arm starts from.
    settings: Table = {}
    arms: Annotated[Tables, Field(min_length=1)]
    #: Every arm is run on every case, whose keys are laid over its own.
    cases: Tables = {}
    #: Runs that arms can come `after`. They take nothing from `settings` or a case.
    teachers: Tables = {}
    #: For `tune`: the cases on which a change need not gain, but must not lose.
    retained: Annotated[tuple[Name, ...], Listed] = ()


def read_spec(path: Path, **changes: Any) -> Spec:
    """The spec in a file, with `changes` in place of its own values."""
    try:
        if not path.is_file() or path.stat().st_size > MAX_SPEC_BYTES:
            raise BadInput(f"not a file of at most {MAX_SPEC_BYTES:,} bytes")
        table = _tidy_keys(tomllib.loads(path.read_text(encoding="utf-8-sig")))
        return Spec.model_validate(table | changes)
    except ValidationError as error:
        raise BadInput(f"{path}: {explain(error)}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"{path}: {getattr(error, 'strerror', error)}") from None


def explain(error: ValidationError) -> str:
    """The first mistake, preferring an unknown key: a misspelt one also counts as missing."""
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    where = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        return f"there is no key called {where}.{suggestion(where, Spec.model_fields)}"
    return f"{where}: {first['msg']}"
