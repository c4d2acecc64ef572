"""What the journal records, besides knowledge."""

import json
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

from voyager_lite.records import Attempt, Failure

#: The version of the run folder. The terrain function and the meaning of a tick are part of it.
FORMAT = 1
#: A run has a later version from its first long entry. Release 0.2.0 compressed such an entry
#: whole, and `long_entries.py` splits it. Nothing else differs.
PACKED_FORMAT, SPLIT_FORMAT = 2, 3
#: A key of `made_with`. It is there if every plug-in declares that it is `metered`.
METERED = "metered_plugins"


class Ending(StrEnum):
    """The usual reasons for a run to stop. Any other is the message of a `Stopped`."""

    ITERATIONS_DONE = "the iterations are done"
    NOTHING_LEFT = "nothing is left to learn"
    TICKS_SPENT = "the budget of ticks is spent"
    SOLVED = "the job is done"
    SHIFTS_DONE = "the shifts are done, and the job is not"
    INTERRUPTED = "interrupted"
    FORKED = "it has just been forked"


@dataclass(frozen=True)
class Rehearsal:
    """One replay of a skill in a fresh world."""

    skill: str
    seed: int
    ticks: int
    #: Why it did not pass, and where if the program stopped early.
    failure: Failure | None = None


@dataclass(frozen=True)
class Ruling:
    """The gate's answer to one offered skill."""

    skill: str
    kept: bool
    reason: str
    #: The skill's own, then those of its callers.
    rehearsals: tuple[Rehearsal, ...] = ()
    #: It was not kept only because the library has much the same code already. Nothing failed.
    duplicate: bool = False

    @property
    def refused(self) -> bool:
        return not (self.kept or self.duplicate)


@dataclass(frozen=True)
class Instance:
    """The seed and the actions of an attempt at a challenge. `Journal.layout` has its rooms."""

    seed: int
    actions: tuple[int, ...]


@dataclass(frozen=True)
class Entry:
    """One iteration. Its observations lack `hints`, `marks` and `seen`, which grow with the run."""

    attempt: Attempt
    rulings: tuple[Ruling, ...] = ()
    first_held: tuple[str, ...] = ()
    #: Whether it replayed a trusted skill, with no coder asked.
    light: bool = False
    #: For an attempt at a challenge, which leaves the run's own world as it was.
    instance: Instance | None = None
    practice_ticks: int = 0

    @property
    def all_ticks(self) -> int:
        """The ticks that were played, rehearsed and practised."""
        rehearsed = sum(each.ticks for ruling in self.rulings for each in ruling.rehearsals)
        return self.attempt.outcome.ticks + rehearsed + self.practice_ticks

    def for_storing(self) -> "Entry":
        before, after = (
            replace(each, hints={}, marks={}, seen=(), tiles=(), notable=(), fixed=())
            for each in (self.attempt.outcome.before, self.attempt.outcome.after)
        )
        outcome = replace(self.attempt.outcome, before=before, after=after)
        return replace(self, attempt=replace(self.attempt, outcome=outcome))


def words_of(entry: Entry) -> tuple[str, str]:
    """What a search finds an attempt by: its goal, and all that was written or said in it."""
    attempt = entry.attempt
    story = [attempt.task.reason, attempt.program.source, attempt.verdict.critique]
    story += ["passed" if attempt.verdict.passed else "failed"]
    story += [event.text for event in attempt.outcome.events]
    goal, told = (
        t.encode(errors="replace").decode() for t in (attempt.task.goal.key, "\n".join(story))
    )
    return goal, told


@dataclass(frozen=True)
class Reply:
    """One call of a model, and what it cost."""

    iteration: int
    template: str
    model: str
    #: The user message as it was sent.
    prompt: str
    text: str
    cut_off: bool = False
    prompt_tokens: int = 0
    reply_tokens: int = 0
    cost_usd: float | None = 0.0
    #: Why the provider withheld or broke off the reply, in its own words, if it did.
    refusal: str = ""
    #: The request's parameters as they went to the server, without the messages.
    sent: dict[str, Any] = field(default_factory=dict)
    #: A plug-in's system message. That of a built-in role is the same in every call.
    system: str = ""
    #: Whether a fork took it from its parent's later replies, and so did not pay for it.
    inherited: bool = False


@dataclass(frozen=True)
class Setup:
    """What a run works with: its settings, its `made_with`, and its copies of its input files."""

    settings: dict[str, Any]
    made_with: dict[str, str]
    files: dict[str, str]


@dataclass(frozen=True)
class Fork:
    """A place where a run branched from another."""

    #: The parent's folder at the time, the last iteration that the two share, and its digest.
    parent: str
    iteration: int
    digest: str
    #: The new value of each setting that the fork changed.
    changes: dict[str, Any]
    #: What the shared iterations were played with.
    before: Setup

    def described(self, parent: str) -> str:
        """Where it came from and what it changed, with the parent called `parent`."""
        changes = (f"{name} = {json.dumps(value)}" for name, value in self.changes.items())
        told = ", ".join(changes) or "nothing changed"
        return f"from {parent} after iteration {self.iteration}, with {told}"


@dataclass(frozen=True)
class Commit:
    """A git commit of a job, as the journal calls for it."""

    number: int
    #: The last iteration that it covers.
    iteration: int
    #: Seconds since the epoch.
    time: int
    message: str


@dataclass(frozen=True)
class Status:
    """Where a run stands, and what it has spent."""

    format: int = FORMAT
    seed: int = 0
    rules: str = ""
    hints: str = ""
    coder: str = ""
    iterations: int = 0
    ticks: int = 0
    rehearsal_ticks: int = 0
    practice_ticks: int = 0
    model_calls: int = 0
    #: All three are None with a plug-in that may call a model unseen. The cost is
    #: also None when a model's price is unknown.
    cost_usd: float | None = 0.0
    prompt_tokens: int | None = 0
    reply_tokens: int | None = 0
    #: What the run's own calls used, which is what the caps count. Only a price can be unknown.
    metered_tokens: int = 0
    metered_cost_usd: float | None = 0.0
    #: By model, the parameters of its latest request, as they went to the server.
    sent: dict[str, dict[str, Any]] = field(default_factory=dict)
    #: Verdicts that a model gave on goals that state can check, and those that state contradicts.
    model_verdicts: int = 0
    false_accepts: int = 0
    false_rejects: int = 0
    #: The last iteration that brought a new item or skill.
    last_gain: int = 0
    #: The iteration in which each was reached.
    milestones: dict[str, int | None] = field(default_factory=dict)
    skills: int = 0
    skills_calling_skills: int = 0
    #: The iteration and the tick of the last consolidation.
    consolidated_at: int = 0
    consolidated_ticks: int = 0
    #: The goal of the last iteration, and whether it was met.
    last_task: str = ""
    last_passed: bool = False
    #: The failed rounds so far at that task, if it is unfinished.
    open_rounds: int = 0
    #: Of a job: its features, those that pass, and whether what was asked for is also held.
    features: int = 0
    passing: int = 0
    solved: bool = False
    #: The feature to work on next, and why it does not pass yet.
    obstacle: str = ""
    shifts: int = 0
    #: The last iteration that the verifier has seen.
    reviewed: int = 0
    #: Of a fork: the name of its parent's folder, and the last iteration that the two share. A
    #: status goes into exported pages, so the whole path is only in `Journal.forks`.
    parent: str = ""
    forked_at: int | None = None
    #: The part of `model_calls` and of `metered_cost_usd` that its parent paid for.
    inherited_calls: int = 0
    inherited_cost_usd: float | None = 0.0
    #: Why the run last stopped. Empty while it is running, and after a crash.
    ended: str = ""
    #: A hash of world, knowledge and attempts, with no clock time or path in it.
    digest: str = ""
    #: Every item ever held, in the order in which they were first held.
    items: list[str] = field(default_factory=list)

    @property
    def all_ticks(self) -> int:
        """What a budget of ticks counts: those played, and those of rehearsals and practice."""
        return self.ticks + self.rehearsal_ticks + self.practice_ticks

    @property
    def tokens(self) -> int | None:
        """Prompt and reply tokens together, or None if they are unknown."""
        if self.prompt_tokens is None or self.reply_tokens is None:
            return None
        return self.prompt_tokens + self.reply_tokens
