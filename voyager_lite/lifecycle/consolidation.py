"""Consolidation: tidying skills and lessons between tasks. It uses no ticks and no model calls."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from voyager_lite.lifecycle.standing import mark_stale, retire
from voyager_lite.memory import Lesson
from voyager_lite.memory.lessons import RECURRING
from voyager_lite.roles import Knowledge
from voyager_lite.settings import Settings
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.skills_lib.family import families
from voyager_lite.store import Status
from voyager_lite.store.writer import Store

#: A lesson that has come up only once is archived after this many iterations.
ONE_OFF_AFTER = 100


@dataclass(frozen=True)
class Report:
    """Counts from one consolidation. In `before` and `after`, a family counts as one skill."""

    before: int
    after: int
    families: int
    merged: int
    set_aside: int
    lessons_archived: int


def is_due(status: Status, settings: Settings) -> bool:
    return (
        settings.consolidation
        and status.iterations - status.consolidated_at >= settings.consolidate_attempts
        and status.ticks - status.consolidated_ticks >= settings.consolidate_ticks
    )


def consolidate(store: Store) -> Report:
    """Consolidate atomically: the work is done on a copy, which takes effect in one commit."""
    old, status = store.knowledge, store.status
    new = tidied(old, store.settings, status.iterations)
    store.knowledge = new
    try:
        store.amend(consolidated_at=status.iterations, consolidated_ticks=status.ticks)
    except BaseException:
        store.knowledge = old
        raise
    merged = [skill for skill in new.library.skills.values() if skill.members]
    return Report(
        before=len(old.library.skills),
        after=len(new.library.skills),
        families=len(merged),
        merged=sum(len(family.members) for family in merged),
        set_aside=len(old.library.named) - len(new.library.named),
        lessons_archived=sum(new.lessons[name] != each for name, each in old.lessons.items()),
    )


def tidied(old: Knowledge, settings: Settings, now: int) -> Knowledge:
    """A consolidated copy of the knowledge. The library is new, so its search index is rebuilt."""
    new = replace(
        old,
        library=Library(dict(old.library.named)),
        reserve=Library(dict(old.reserve.skills)),
        lessons={name: _aged(lesson, now) for name, lesson in old.lessons.items()},
    )
    _settle_contradictions(new)
    _archive(new, lambda skill: now - _last_use(skill, new) > settings.archive_after, "unused")
    _merge(new, old.library)
    while len(new.library.skills) > settings.max_skills and (spare := _spare(new)):
        oldest = min(spare, key=lambda skill: (_last_use(skill, new), skill.name))
        retire(oldest.name, new, "archived", "the library was over its cap")
    # Unchanged skills keep their objects and order, so the store does not write them again.
    skills = new.library.skills
    same = {name: skill for name, skill in old.library.skills.items() if skills.get(name) == skill}
    return replace(new, library=Library(same | skills))


def _settle_contradictions(knowledge: Knowledge) -> None:
    """Retire skills that rely on refuted facts, and skills superseded by a newer one."""
    library, facts = knowledge.library, knowledge.facts.entries
    pinned = [skill.name for skill in library.named.values() if skill.pinned]
    spared = {name for each in pinned for name in library.sources(each)}
    refuted = [key for key, fact in facts.items() if fact.refuted and fact.times]
    mark_stale(refuted, knowledge, spared)
    _archive(knowledge, lambda skill: library.for_goal(skill.goal.key) != skill, "superseded")


def _archive(knowledge: Knowledge, test: Callable[[Skill], bool], why: str) -> None:
    while found := [skill for skill in _spare(knowledge) if test(skill)]:
        for skill in found:
            retire(skill.name, knowledge, "archived", f"it was {why}")


def _spare(knowledge: Knowledge) -> list[Skill]:
    """The skills that may be archived: not pinned, and not used by another skill or a feature."""
    skills = knowledge.library.named.values()
    called = {name for skill in skills for name in skill.mentions}
    called |= {feature.skill for feature in knowledge.features.values()}
    return [skill for skill in skills if not skill.pinned and skill.name not in called]


def _last_use(skill: Skill, knowledge: Knowledge) -> int:
    capability = knowledge.capabilities.get(skill.goal.key)
    return max(skill.origin.iteration, capability.evidence.last if capability else 0)


def _merge(knowledge: Knowledge, before: Library) -> None:
    library = knowledge.library
    loose = [skill for skill in library.named.values() if not skill.pinned]
    for family in list(families(loose, taken={*library.named, *knowledge.reserve.named})):
        if old := before.skills.get(family.name):
            family = replace(family, version=old.version + (old.source != family.source))
        library.put(family)


def _aged(lesson: Lesson, now: int) -> Lesson:
    """Archive a lesson if it is old and occurred only once, or its cases have nothing in common."""
    one_off = lesson.times < RECURRING and now - lesson.origin.iteration > ONE_OFF_AFTER
    spared = lesson.pinned or lesson.kind == "correction" or lesson.standing != "active"
    done = not spared and (one_off or not lesson.is_sound)
    return replace(lesson, standing="archived") if done else lesson
