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
from voyager_lite.agent.between_tasks import has_stalled
from voyager_lite.errors import EmptyReplies, Stopped
from voyager_lite.lab import fingerprint, head_start
from voyager_lite.lab.measures import measured
from voyager_lite.lab.spec import Arm, Variant
from voyager_lite.llm.replies import Unusable, said
from voyager_lite.roles import Knowledge
from voyager_lite.settings import Settings, anchored
from voyager_lite.store import Ending, Journal, Reply, Status, database
from voyager_lite.store.exports import export, read_knowledge
from voyager_lite.store.outputs import replace_files, write_folder
from voyager_lite.store.remote import is_remote
from voyager_lite.wiring import plugins
from voyager_lite.world import load_rules
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import from_toml, to_toml
from voyager_lite.world.rules.schema import Rulebook

#: The folder and files that a sweep adds to a run folder.
INPUTS, STATE, TRACEBACK = "inputs", "state.txt", "traceback.txt"
#: The settings that can stop a run, but cannot change what it does.
_ONLY_STOP_A_RUN = {
    "api_base",
    "timeout",
    "max_cost",
    "max_tokens",
    "max_calls",
    "price",
    "detect_truncation",
}

State = Literal["finished", "stopped", "failed", "not run"]


class WorkerLost(Exception):
    """The worker process running a trial died. `deaths` is the number of times."""

    def __init__(self, deaths: int) -> None:
        self.deaths = deaths


@dataclass(frozen=True)
class Trial:
    arm: Arm
    #: The paths in `settings` and `roles` are keys of `files`.
    settings: Settings
    roles: dict[str, str]
    files: dict[str, bytes]
    #: The files of the libraries that are git repositories, as cloned when the trial was planned.
    clones: dict[str, bytes]
    #: The fingerprint of this package and of the trial's plug-ins.
    code: str
    #: Whether the user chose the model endpoint, which a worker on another machine cannot check.
    trusted: bool
    measures: tuple[str, ...] = ()
    teacher: "Trial | None" = None
    #: The teacher's journal, set once the teacher has finished.
    taught: bytes = b""
    #: The folder of a run to reuse, which other code made with the same settings.
    reused: str = ""

    def seeded(self, seed: int) -> "Trial":
        """This trial on `seed`. Its teacher gets `seed + 1`, so it learns in a different world."""
        teacher = self.teacher and self.teacher.seeded(seed + 1)
        return replace(
            self, settings=self.settings.model_copy(update={"seed": seed}), teacher=teacher
        )

    def lineage(self) -> list["Trial"]:
        """The trial's teachers, earliest first, followed by the trial itself."""
        return [*self.teacher.lineage(), self] if self.teacher else [self]

    @cached_property
    def name(self) -> str:
        """The trial's folder, "SETTINGS-CODE/SEED". Equal trials share a folder."""
        code = _hash(self.code, _hashes(self.clones), self.teacher and self.teacher.group)
        return self.reused or f"{self.settings_hash}-{code[:8]}/{self.settings.seed}"

    @property
    def group(self) -> str:
        """The parent folder, shared by all seeds of this trial."""
        return self.name.partition("/")[0]

    @cached_property
    def settings_hash(self) -> str:
        """A hash of everything that determines the run, except the code and the seed."""
        own = set(Arm.model_fields) - {"config", "after", "against", "note"}
        return _hash(
            self.settings.model_dump(exclude=_ONLY_STOP_A_RUN | {"seed"}, exclude_defaults=True),
            self.arm.model_dump(include=own, exclude_defaults=True),
            self.roles,
            _hashes(self.files),
            self.teacher and self.teacher.settings_hash,
        )

    def rulebook(self) -> Rulebook:
        if packed := self.files.get(self.settings.rules):
            book = from_toml(packed.decode())
        else:
            book = load_rules(self.settings.rules).book
        return varied(book, self.arm.variant, self.settings.seed)

    def inheritance(self, teacher: Path) -> Knowledge:
        """The knowledge to start from, given a folder that holds the teacher's journal."""
        return read_knowledge(teacher)

    def has_finished(self, folder: Path, stop: Stopped) -> bool:
        """Whether a run that was stopped had stalled or run out of ticks.

        Such a run counts as finished, because leaving it out would inflate the arm's results.
        """
        if not database.is_run(folder):
            return False
        with Journal(folder) as journal:
            status, settings = journal.status(), journal.settings()
        return has_stalled(status, settings) or status.ended == Ending.TICKS_SPENT

    def measure(self, folder: Path) -> None:
        """Measure the finished run, on the worker that made it."""
        measured(folder, self.measures)


def _hash(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:12]


def _hashes(files: dict[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def find_plugins(references: dict[str, str], folder: Path) -> tuple[dict[str, Any], str]:
    """The classes that some references name, and the fingerprint of the code that a run uses."""
    found = {role: plugins.find(role, name, folder) for role, name in references.items()}
    code = fingerprint.of_run(module for _, module in found.values())
    return {role: source for role, (source, _) in found.items()}, code


def varied(book: Rulebook, variant: Variant | None, seed: int) -> Rulebook:
    if variant is None:
        return book
    seed = seed if variant.seed is None else variant.seed
    return generate(book, **variant.model_dump(exclude={"seed"}), seed=seed)


def perform(trial: Trial, folder: Path) -> None:
    """Start or resume the run, measure it, and record how that went."""
    try:
        try:
            _run(trial, folder)
        except Stopped as stop:
            if isinstance(stop, EmptyReplies) or not trial.has_finished(folder, stop):
                raise
        if cause := never_answered(folder):
            raise EmptyReplies(cause)
        trial.measure(folder)
    except EmptyReplies as error:
        record(folder, "failed", str(error))
    except Stopped as stop:
        record(folder, "stopped", str(stop))
    except (Exception, SystemExit) as error:  # a user's role can raise anything
        record(folder, "failed", f"{type(error).__name__}: {error}")
        replace_files({folder / TRACEBACK: traceback.format_exc()})
    else:
        (folder / TRACEBACK).unlink(missing_ok=True)
        record(folder, "finished")


def record(folder: Path, state: State, cause: str = "") -> None:
    folder.mkdir(parents=True, exist_ok=True)
    replace_files({folder / STATE: f"{state}\n{cause}"})


def state_of(folder: Path) -> tuple[State, str]:
    """How a trial last ended, and why."""
    text = (folder / STATE).read_text("utf-8") if (folder / STATE).exists() else ""
    state, _, cause = text.partition("\n")
    started = database.is_run(folder)
    if state == "finished" and started:
        return "finished", ""
    if state == "failed":
        return "failed", cause
    return ("stopped", cause or Ending.INTERRUPTED) if started or cause else ("not run", "")


def status_of(folder: Path) -> Status:
    """The run's status, or an empty status if the folder holds no run."""
    if not database.is_run(folder):
        return Status()
    with Journal(folder) as journal:
        return journal.status()


def never_answered(folder: Path) -> str:
    """A message naming a model that never gave an answer, or "" if there is no such model.

    A run with such a model does not measure how well the model plays.
    """
    with Journal(folder) as journal:
        roles = ["curriculum", "planner", "coder", "agent"]
        if "state_check" in journal.settings().without:  # otherwise the critic only explains
            roles.append("critic")
        for role in roles:
            replies = journal.replies(role)
            if replies and not any(map(_is_answer, replies)):
                return f"no reply from {replies[0].model}, the {role}, held an answer"
    return ""


def _is_answer(reply: Reply) -> bool:
    try:
        return bool(said(reply))
    except Unusable:
        return False


def _run(trial: Trial, folder: Path) -> None:
    resumed = database.is_run(folder)
    if resumed:
        # The folder may have moved, as it does on a cluster, and its replay with it.
        values = anchored(trial.settings, folder).model_dump(include=_ONLY_STOP_A_RUN | {"replay"})
    else:
        values = unpack(trial, folder)
    roles, code = find_plugins(trial.roles, folder)
    if code != trial.code:
        raise Stopped(
            "its worker has other code than the sweep started with: this package or a module that "
            "a role imports was edited meanwhile, or has another version on that machine"
        )
    if resumed:
        api.resume(folder, trusted=trial.trusted, **values | roles)
    else:
        api.learn(folder, trusted=trial.trusted, **values | roles)


def unpack(trial: Trial, folder: Path) -> dict[str, Any]:
    """Write a trial's inputs into its folder, and return the settings that use them."""
    arm, inputs = trial.arm, folder / INPUTS
    shutil.rmtree(inputs, ignore_errors=True)
    files = (trial.files | trial.clones).items()
    write_folder(inputs, {name.removeprefix(f"{INPUTS}/"): content for name, content in files})
    values = anchored(trial.settings, folder).model_dump()
    values["library"] = tuple(
        inputs / f"clone-{number}" / "library" if is_remote(source) else source
        for number, source in enumerate(values["library"])
    )
    if arm.variant:
        values["rules"] = inputs / "variant.toml"
        replace_files({values["rules"]: to_toml(trial.rulebook())})
    if trial.taught:
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, database.NAME).write_bytes(trial.taught)
            knowledge = trial.inheritance(Path(scratch))
        export(head_start.carried(knowledge, arm.carry, arm.withhold), inputs / "taught")
        values["library"] += (inputs / "taught",)
    if arm.every_fact:
        export(head_start.every_fact(trial.rulebook()), inputs / "every-fact")
        values["library"] += (inputs / "every-fact",)
    return values
