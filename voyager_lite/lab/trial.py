"""One run of a sweep. A trial holds all that it needs, so any process on any machine can do it."""

import hashlib
import json
import shutil
import tempfile
import traceback
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

from voyager_lite import api
from voyager_lite.errors import Stopped
from voyager_lite.lab import head_start, own_roles
from voyager_lite.lab.measures import measured
from voyager_lite.lab.spec import Arm, Variant
from voyager_lite.settings import Settings, anchored
from voyager_lite.store import Ending, Journal, Status, database
from voyager_lite.store.exports import export, read_knowledge
from voyager_lite.world import load_rules
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import from_toml, to_toml
from voyager_lite.world.rules.schema import Rulebook

#: What the lab adds to a run folder.
INPUTS, STATE, TRACEBACK = "inputs", "state.txt", "traceback.txt"
#: The settings that can stop a run, but cannot change what it does.
_ALLOWANCES = {"api_base", "timeout", "max_cost", "max_tokens", "max_calls", "price"}

State = Literal["finished", "stopped", "failed", "not run"]


class WorkerLost(Exception):
    """The process that was doing a trial died, so many times."""

    def __init__(self, deaths: int) -> None:
        self.deaths = deaths


@dataclass(frozen=True)
class Trial:
    arm: Arm
    #: Its paths, and those in `roles`, are keys of `files`.
    settings: Settings
    roles: dict[str, str]
    files: dict[str, bytes]
    measures: tuple[str, ...] = ()
    teacher: "Trial | None" = None
    #: The teacher's journal, once there is one.
    taught: bytes = b""

    def seeded(self, seed: int) -> "Trial":
        """A teacher plays the next seed's world, so that what it hands on is new to this one."""
        teacher = self.teacher and self.teacher.seeded(seed + 1)
        return replace(
            self, settings=self.settings.model_copy(update={"seed": seed}), teacher=teacher
        )

    def lineage(self) -> list["Trial"]:
        """Its teachers, the earliest first, and then itself."""
        return [*self.teacher.lineage(), self] if self.teacher else [self]

    @cached_property
    def name(self) -> str:
        """Its folder: a hash of all that decides the run, and the seed. Equal trials share one."""
        own = set(Arm.model_fields) - {"config", "after", "against", "note"}
        parts = (
            self.settings.model_dump(exclude=_ALLOWANCES | {"seed"}, exclude_defaults=True),
            self.arm.model_dump(include=own, exclude_defaults=True),
            self.roles,
            {name: hashlib.sha256(content).hexdigest() for name, content in self.files.items()},
            self.teacher and Path(self.teacher.name).parent.name,
        )
        digest = hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
        return f"{digest[:12]}/{self.settings.seed}"

    def rulebook(self) -> Rulebook:
        if packed := self.files.get(self.settings.rules):
            book = from_toml(packed.decode())
        else:
            book = load_rules(self.settings.rules).book
        return varied(book, self.arm.variant, self.settings.seed)


def varied(book: Rulebook, variant: Variant | None, seed: int) -> Rulebook:
    if variant is None:
        return book
    seed = seed if variant.seed is None else variant.seed
    return generate(
        book, rename=variant.rename, rewire=variant.rewire, grow=variant.grow, seed=seed
    )


def perform(trial: Trial, folder: Path) -> None:
    """Start or resume the run, measure it, and record how that went."""
    try:
        try:
            _run(trial, folder)
        except Stopped:
            if not _ran_its_course(folder):
                raise
        measured(folder, trial.measures)
    except Stopped as stop:
        record(folder, "stopped", str(stop))
    except (Exception, SystemExit) as error:  # a user's role can raise anything
        record(folder, "failed", f"{type(error).__name__}: {error}")
        (folder / TRACEBACK).write_text(traceback.format_exc(), "utf-8", errors="replace")
    else:
        (folder / TRACEBACK).unlink(missing_ok=True)
        record(folder, "finished")


def record(folder: Path, state: State, cause: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / STATE).write_text(f"{state}\n{cause}", "utf-8", errors="replace")


def state_of(folder: Path) -> tuple[State, str]:
    """How a trial last ended, and why."""
    text = (folder / STATE).read_text("utf-8") if (folder / STATE).exists() else ""
    state, _, cause = text.partition("\n")
    started = (folder / database.NAME).exists()
    if state == "finished" and started:
        return "finished", ""
    if state == "failed":
        return "failed", cause
    return ("stopped", cause or Ending.INTERRUPTED) if started or cause else ("not run", "")


def status_of(folder: Path) -> Status:
    """That of a run which has done nothing, if there is no run."""
    if not (folder / database.NAME).exists():
        return Status()
    with Journal(folder) as journal:
        return journal.status()


def _ran_its_course(folder: Path) -> bool:
    """Running out of ticks or stalling is a result. Leaving such runs out would flatter an arm."""
    if not (folder / database.NAME).exists():
        return False
    with Journal(folder) as journal:
        status, settings = journal.status(), journal.settings()
    stalled = settings.models_used() and 0 < settings.stall <= status.iterations - status.last_gain
    return bool(stalled) or status.ended == Ending.TICKS_SPENT


def _run(trial: Trial, folder: Path) -> None:
    resumed = (folder / database.NAME).exists()
    values = trial.settings.model_dump(include=_ALLOWANCES) if resumed else unpack(trial, folder)
    values |= {role: own_roles.make(role, name, folder) for role, name in trial.roles.items()}
    if resumed:
        api.resume(folder, **values)
    else:
        api.learn(folder, **values)


def unpack(trial: Trial, folder: Path) -> dict[str, Any]:
    """Write a trial's inputs into its folder, and return the settings that use them."""
    arm, inputs = trial.arm, folder / INPUTS
    shutil.rmtree(inputs, ignore_errors=True)
    inputs.mkdir(parents=True)
    for name, content in trial.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    values = anchored(trial.settings, folder).model_dump()
    if arm.variant:
        values["rules"] = inputs / "variant.toml"
        values["rules"].write_text(to_toml(trial.rulebook()), encoding="utf-8")
    if trial.taught:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, database.NAME).write_bytes(trial.taught)
            knowledge = read_knowledge(Path(scratch))
        export(head_start.carried(knowledge, arm.carry, arm.withhold), inputs / "taught")
        values["library"] += (inputs / "taught",)
    if arm.every_fact:
        export(head_start.every_fact(trial.rulebook()), inputs / "every-fact")
        values["library"] += (inputs / "every-fact",)
    return values
