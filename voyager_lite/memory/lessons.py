"""Lessons: knowledge that applies to a whole kind of task.

A lesson stores a topic, a cause and a few of the world's names, and its text is generated from
those. Coordinates, anecdotes and untrusted text therefore cannot enter a lesson. Only the user's
corrections contain free text.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from voyager_lite.memory.ladder import TRANSIENT, Evidence, Rung, cause_of
from voyager_lite.parsing.names import words
from voyager_lite.records import Attempt, Event, Goal, GoalVerb, Origin, Standing, layer_name

#: After this many occurrences, a reflection is an error pattern and a correction is a lesson.
RECURRING = 2
#: Limits in characters, which keep the text included in every prompt under 4,000 in total.
MAX_MEMORY, MAX_NOTES = 1200, 2700
MAX_CORRECTION = 300
#: Two corrections count as the same if the Jaccard similarity of their words is at least this.
_ALIKE = 0.6

#: Cause -> (what went wrong, the rule that is added once the failure has recurred).
_WORDING = {
    "missing": ("was refused for lack of {names}", "Do not start it without {names}."),
    "died": ("ended in death", "Do not go there without a good weapon."),
    "out_of_ticks": ("ran out of ticks", "Do not leave all the gathering to one attempt."),
    "unknown_name": ("used a name that the world lacks", "Do not guess at names for it."),
    "refused": ("was refused by the world", "Do not repeat the same call."),
    "fell_short": ("ended short of its goal", "Do not stop before the count is reached."),
    "error": ("hit an error in the program", "Do not reuse that code unchanged."),
}


@dataclass(frozen=True)
class Lesson:
    kind: Literal["strategy", "reflection", "correction"]
    #: A verb and a kind of thing, as `topic_of` gives them; for a death, the layer.
    topic: str
    #: For a reflection: the failure cause, as `cause_of` returns it.
    cause: str = ""
    #: The items that every success so far required, or that every failure lacked.
    names: tuple[str, ...] = ()
    #: For a correction: the user's text.
    said: str = ""
    #: How many times this lesson has been observed.
    times: int = 1
    evidence: Evidence = field(default_factory=Evidence)
    origin: Origin = field(default_factory=lambda: Origin("world"))
    standing: Standing = "active"
    pinned: bool = False

    @property
    def name(self) -> str:
        about = _words_of(self.said)[:6] if self.said else [*self.topic.split(), self.cause]
        return "_".join(filter(None, (self.kind, *about)))

    @property
    def is_pattern(self) -> bool:
        return self.kind == "reflection" and self.times >= RECURRING

    @property
    def is_well_formed(self) -> bool:
        """Whether the agent could have generated this lesson. Item names are checked separately."""
        *verbs, _ = self.topic.split(" ")
        has_verb = not verbs or " ".join(verbs) in get_args(GoalVerb)
        return (
            has_verb
            and self.cause in ("", *_WORDING)
            and self.kind != "correction"
            and not self.said
        )

    @property
    def is_sound(self) -> bool:
        """Whether the evidence currently supports showing this lesson."""
        if self.kind == "correction":
            return self.times >= RECURRING
        if self.kind == "strategy" or self.cause == "missing":
            return bool(self.names)
        return self.cause in _WORDING

    @property
    def text(self) -> str:
        names = " and ".join(self.names)
        if not (self.said or self.is_sound):
            return f"The cases of '{self.topic}' have had nothing in common."
        if self.kind == "strategy" and self.times < RECURRING:
            return f"One '{self.topic}' task took {names}."
        if self.said or self.kind != "reflection":
            return self.said or f"Each '{self.topic}' task has taken {names}."
        what, rule = _WORDING[self.cause]
        work = f"Work on {self.topic}" if self.cause == "died" else f"A '{self.topic}' task"
        told = f"{work} often {what}. {rule}" if self.is_pattern else f"{work} {what}."
        return told.format(names=names) if self.cause == "missing" else told


Lessons = dict[str, Lesson]


def topic_of(goal: Goal) -> str:
    """The kind of task: the verb and the last word of the target, or a place's whole name."""
    if goal.verb == "other":
        return ""
    kind = goal.name if goal.verb == "reach" else words(goal.name)[-1]
    return f"{'get' if goal.verb == 'hold' else goal.verb} {kind}".strip()


def learned_from(attempt: Attempt, transfers: bool) -> Lesson | None:
    """The lesson from an attempt, if any. `transfers`: its skill also passed in other worlds."""
    topic, outcome = topic_of(attempt.task.goal), attempt.outcome
    origin, cause = Origin("world", attempt.iteration), cause_of(outcome)
    if not topic:
        return None
    if attempt.verdict.passed:
        deeds = [event for event in outcome.events if event.needs and not event.refusal]
        names = _needs(e for e in deeds if attempt.task.goal.name in (e.name, *e.gained))
        return Lesson("strategy", topic, names=names, origin=origin) if transfers else None
    if cause in TRANSIENT:
        return None
    if cause == "died":
        topic = layer_name(outcome.after.layer)
    lacked = _needs(e for e in outcome.events if e.refusal == cause == "missing")
    return Lesson("reflection", topic, cause, lacked, origin=origin)


def correction(said: str, lessons: Lessons, iteration: int) -> Lesson:
    """A lesson from a user's remark. A repeated remark keeps its original wording."""
    said = " ".join(said.split())[:MAX_CORRECTION]
    new = set(_words_of(said))
    for old in lessons.values():
        theirs = set(_words_of(old.said))
        if theirs and len(new & theirs) >= _ALIKE * len(new | theirs):
            said = old.said
    return Lesson("correction", "", said=said, origin=Origin("user", iteration))


def keep(lesson: Lesson, lessons: Lessons) -> None:
    """Merge a lesson into the stored lesson of the same name, or add it if there is none."""
    now = lesson.origin.iteration
    if old := lessons.get(lesson.name):
        # New evidence restores an archived lesson, but never overrides a user's decision.
        standing = lesson.standing if old.standing == "archived" else old.standing
        names = _in_common(old.names, lesson.names)
        lesson = replace(old, names=names, times=old.times + 1, standing=standing)
    says_nothing = lesson.kind != "correction" and not lesson.is_sound
    if says_nothing and not old:
        return
    evidence = replace(lesson.evidence, last=now)
    if says_nothing:
        evidence = Evidence(last=now)  # the old evidence supported a claim that no longer holds
    elif lesson.cause:
        evidence = evidence.failed(now, lesson.cause)
    lessons[lesson.name] = replace(lesson, evidence=evidence)


def credit(attempt: Attempt, lessons: Lessons) -> None:
    """Record a success as evidence for each lesson that applied to the attempt."""
    goal = attempt.task.goal
    topics = (topic_of(goal), layer_name(attempt.outcome.after.layer))
    for name, lesson in lessons.items():
        if lesson.topic and lesson.topic in topics and lesson.is_sound:
            evidence = lesson.evidence.passed(attempt.iteration, goal.key)
            lessons[name] = replace(lesson, evidence=evidence)


def bearing_on(goal: Goal, layer: int, lessons: Lessons) -> list[Lesson]:
    """The active lessons that apply to a goal on a layer, most often observed first."""
    topics = (topic_of(goal), layer_name(layer))
    found = (lesson for lesson in in_force(lessons) if lesson.topic and lesson.topic in topics)
    return sorted(found, key=lambda lesson: -lesson.times)


def tell_of_death(lessons: Lessons) -> bool:
    return any(lesson.cause == "died" for lesson in in_force(lessons))


def hot(lessons: Lessons) -> list[Lesson]:
    """The lessons in MEMORY.md: pinned ones and corrections, then as many promoted ones as fit."""

    def is_personal(lesson: Lesson) -> bool:
        return lesson.pinned or lesson.kind == "correction"

    def is_promoted(lesson: Lesson) -> bool:
        return lesson.times >= RECURRING and lesson.evidence.rung == Rung.PROMOTED

    found = [lesson for lesson in in_force(lessons) if is_personal(lesson) or is_promoted(lesson)]
    found.sort(key=lambda lesson: (not is_personal(lesson), -lesson.times, lesson.name))
    while len(memory_page(found)) > MAX_MEMORY:
        found.pop()
    return found


def memory_page(lessons: Iterable[Lesson]) -> str:
    return "# Memory\n" + "".join(f"- {lesson.text}\n" for lesson in lessons)


def in_force(lessons: Lessons) -> list[Lesson]:
    return [each for each in lessons.values() if each.standing == "active" and each.is_sound]


def _needs(events: Iterable[Event]) -> tuple[str, ...]:
    """The requirements of the last event, each named by its first (most basic) alternative."""
    needs = [event.needs for event in events][-1:] or [()]
    return tuple(need.names[0] for need in needs[0] if need.names and need.role != "target")


def _in_common(old: tuple[str, ...], new: tuple[str, ...]) -> tuple[str, ...]:
    """The names in both tuples. Two names that share only their last word yield that word."""
    kinds = {words(name)[-1] for name in new}
    common = (name if name in new else words(name)[-1] for name in old)
    return tuple(dict.fromkeys(name for name in common if name in new or name in kinds))


def _words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
