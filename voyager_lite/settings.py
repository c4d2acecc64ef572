"""Every setting of a run, and the TOML file that holds them (`--config`, `run.toml`)."""

import tomllib
from collections.abc import Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any

import tomli_w
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.names import suggestion, tidy
from voyager_lite.records import HintLevel

#: The settings that may change when a run is resumed.
BUDGETS = ("iterations", "max_ticks")
#: A table in `run.toml` that records how the run was made, and sets nothing.
MADE_WITH = "made_with"
MAX_CONFIG_BYTES = 10_000


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | PathLike) else value


NameOrPath = Annotated[str, BeforeValidator(lambda v: fspath(v) if isinstance(v, PathLike) else v)]
Hints = Annotated[HintLevel, BeforeValidator(lambda v: tidy(v) if isinstance(v, str) else v)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(default=0, ge=0, lt=2**63)
    #: A built-in rulebook's name, or a file.
    rules: NameOrPath = "overworld"
    hints: Hints = "feedback"
    #: "frontier", "random", or a file that lists tasks.
    curriculum: NameOrPath = "frontier"
    #: Run folders or exports whose skills and facts the run starts with.
    library: Annotated[tuple[NameOrPath, ...], BeforeValidator(_listed)] = ()
    #: Attempts at one task.
    rounds: int = Field(default=4, ge=1, le=100)
    #: Ticks for one attempt.
    ticks: int = Field(default=2000, ge=1, le=1_000_000)
    #: Whether skills are kept at all, and whether they must first pass the gate.
    skills: bool = True
    gate: bool = True

    iterations: int = Field(default=160, ge=0, lt=2**63)
    #: No iteration starts once this many ticks are spent, rehearsals included.
    max_ticks: int | None = Field(default=None, ge=0, lt=2**63)

    def changed(self, **values: Any) -> "Settings":
        """A validated copy with other values."""
        return _validated(self.model_dump() | values)

    def continued_as(self, wanted: "Settings") -> "Settings":
        """`wanted`, if a run begun with these settings can go on with it."""
        ours, theirs = self.model_dump(mode="json"), wanted.model_dump(mode="json")
        for name in ours:
            if name not in BUDGETS and ours[name] != theirs[name]:
                raise BadInput(
                    f"the run was started with {name} = {ours[name]!r}, not {theirs[name]!r}; "
                    f"only {' and '.join(BUDGETS)} can change"
                )
        return wanted

    def to_toml(self, made_with: Mapping[str, str]) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True) | {MADE_WITH: made_with})


def read_settings(path: Path) -> Settings:
    """The settings in a TOML file. A relative path in it is looked for beside the file first."""
    try:
        if path.stat().st_size > MAX_CONFIG_BYTES:
            raise BadInput(f"larger than {MAX_CONFIG_BYTES:,} bytes")
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        values = {tidy(key): value for key, value in table.items() if key != MADE_WITH}
        settings = _validated(values)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except RecursionError:
        raise BadInput(f"{path}: nested too deeply") from None
    except ValueError as error:
        raise BadInput(f"{path}: {error}") from None
    return anchored(settings, path.parent)


def anchored(settings: Settings, folder: Path) -> Settings:
    """Make absolute each path that exists from `folder`, so that it means the same anywhere."""

    def file(name: str) -> str:
        # A bare word is a built-in name, even if a file happens to be called that.
        is_path = not name.isidentifier() and (folder / name).is_file()
        return str((folder / name).resolve()) if is_path else name

    libraries = [
        (folder / name).resolve() if (folder / name).is_dir() else name for name in settings.library
    ]
    return settings.changed(
        rules=file(settings.rules), curriculum=file(settings.curriculum), library=libraries
    )


def _validated(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            hint = suggestion(name, Settings.model_fields)
            raise BadInput(f"there is no setting called {name}.{hint}") from None
        raise BadInput(f"{name} = {first['input']!r:.60}: {first['msg']}") from None
