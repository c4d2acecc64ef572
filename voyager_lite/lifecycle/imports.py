"""Importing skills: before a new skill is written, the reserve is searched for a usable one.

Only the skills that a task needs are rehearsed at the gate, so a large imported library costs
nothing until it is used.
"""

import logging
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from voyager_lite.errors import BadInput
from voyager_lite.lifecycle.gate import MAX_CALLERS, Gate
from voyager_lite.lifecycle.standing import absent_callees, place
from voyager_lite.memory import Facts, Lesson, beliefs_of
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.records import ON_CALL, Goal, Program, Standing
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.settings import HUMAN, Settings
from voyager_lite.skills_lib import Library, Skill
from voyager_lite.skills_lib.prose import reads_error_messages, without_prose
from voyager_lite.skills_lib.scan import are_names, why_quarantine
from voyager_lite.skills_lib.source import global_names
from voyager_lite.store import Ruling

#: For a free-text goal, this many of the best-matching skills are tried.
MOST_GUESSES = 3
#: A warning names at most this many skills.
MOST_NAMED = 10

_log = logging.getLogger(__name__)


def screened(
    imported: Knowledge, own_words: Collection[str], settings: Settings, vocabulary: Vocabulary
) -> Knowledge:
    """A run's initial knowledge, after screening imported libraries. No imported skill is active.

    A warning is logged for anything that cannot be used as it is.
    """
    knowledge = Knowledge(state=dict(imported.state))
    _screen_skills(imported.library, knowledge, own_words, vocabulary)
    if settings.lessons:
        _screen_lessons(imported.lessons.values(), knowledge, own_words, settings)
    _screen_facts(imported.facts, knowledge, own_words)
    return knowledge


def with_goal_checked(skill: Skill, vocabulary: Vocabulary) -> Skill:
    """Respell a skill's goal with the world's names. Raises `BadInput` for an unknown name."""
    return replace(skill, goal=vocabulary.of_skill(skill.goal))


def _screen_skills(
    library: Library, knowledge: Knowledge, own_words: Collection[str], vocabulary: Vocabulary
) -> None:
    unknown_goals, quarantined = [], []
    for skill in library.named.values():
        try:
            skill = with_goal_checked(skill, vocabulary)
        except BadInput as error:
            unknown_goals.append(f"{skill.name}: {error}")
        try:
            catchers = (skill, *library.callers(skill.name)) if _can_raise(skill) else ()
            clean = without_prose(skill, any(map(reads_error_messages, catchers)))
        except (RecursionError, SyntaxError):
            raise BadInput(
                f"{skill.name}, in {skill.origin.source}, is too complex to check"
            ) from None
        clean, reason = replace(clean, calls=(), pinned=False), why_quarantine(clean, own_words)
        place(clean, knowledge, "quarantined" if reason else "imported", reason)
        if reason:
            quarantined.append(f"{skill.name}: {reason}")
    _warn(
        "No task will use these imported skills, as their goals are not in this world",
        unknown_goals,
    )
    _warn("These imported skills are quarantined until you run `skills approve`", quarantined)


def _can_raise(skill: Skill) -> bool:
    return "raise" in skill.source or "assert" in skill.source


def _screen_lessons(
    lessons: Iterable[Lesson], knowledge: Knowledge, own_words: Collection[str], settings: Settings
) -> None:
    held = 0
    for lesson in lessons:
        names = [*lesson.topic.split()[-1:], *lesson.names]
        plain = lesson.is_well_formed and are_names(names, own_words)
        standing: Standing = "active" if plain and settings.promotion != HUMAN else "pending"
        knowledge.lessons[lesson.name] = replace(lesson, standing=standing, pinned=False)
        held += not plain
    if held:
        _log.warning(
            "Imported lessons that await review because they use words unknown in this world: %d.",
            held,
        )


def _screen_facts(facts: Facts, knowledge: Knowledge, own_words: Collection[str]) -> None:
    for fact in facts.entries.values():
        needed = (name for need in fact.needs for name in need.names)
        names = [fact.name, fact.item, *fact.clues, *fact.gained, *needed]
        if are_names(names, own_words) and are_names([fact.verb], (), most_foreign=1):
            knowledge.facts.entries[fact.key] = fact
    things = facts.things.values()
    knowledge.facts.things |= {
        each.name: each for each in things if are_names([each.name], own_words)
    }
    if dropped := len(facts.entries) - len(knowledge.facts.entries):
        _log.warning(
            "Imported facts that are left out because they use words unknown in this world: %d.",
            dropped,
        )


def _warn(heading: str, lines: list[str]) -> None:
    if len(lines) > MOST_NAMED:
        lines = [*lines[:MOST_NAMED], f"and {len(lines) - MOST_NAMED} more"]
    if lines:
        _log.warning("%s:\n  %s", heading, "\n  ".join(lines))


@dataclass
class Search:
    """One iteration's search of the reserve, and the gate's rulings on the skills found."""

    gate: Gate
    settings: Settings
    situation: Situation
    rulings: list[Ruling] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._knowledge = self.situation.knowledge
        self._tried: set[str] = set()

    def toward(self, goal: Goal) -> None:
        """Adopt a skill for a goal or, failing that, for each of its believed prerequisites."""
        reserve, facts = self._knowledge.reserve, self._knowledge.facts
        if not any(skill.standing in ON_CALL for skill in reserve.skills.values()):
            return
        if goal.verb == "other":
            self.adopt(reserve.search(goal.name, MOST_GUESSES))
            return
        beliefs = beliefs_of(facts)
        goals = [replace(each, count=1) for each in dict.fromkeys([goal, beliefs.narrowed(goal)])]
        for wanted in goals:  # the loop appends prerequisites to `goals`
            if self._covers(wanted):
                continue
            deeds = beliefs.deeds_for(wanted)
            for deed in (deed for deed in deeds if not self._covers(deed.goal())):
                items = filter(None, (beliefs.easiest(n.names) for n in beliefs.supplies(deed)))
                stations = (need.names[0] for need in beliefs.needs(deed) if need.role == "station")
                steps = [*(Goal("get", i) for i in items), *(Goal("place", s) for s in stations)]
                goals += [step for step in steps if step not in goals]

    def called_by(self, program: Program) -> None:
        """Adopt the skills that a program calls by name."""
        reserve = self._knowledge.reserve
        with suppress(SyntaxError):
            reads, defines = global_names(program.source)
            self.adopt(filter(None, map(reserve.get, sorted(reads - defines))))

    def adopt(self, skills: Iterable[Skill]) -> None:
        """Put each skill through the gate, callees before their callers."""
        knowledge, stack = self._knowledge, list(skills)[::-1]
        while stack:
            skill = stack.pop()
            if skill.standing not in ON_CALL or knowledge.library.get(skill.name):
                continue
            if skill.is_helper and (callers := self._callers_on_call(skill)):
                untried = [each for each in callers[:MAX_CALLERS] if each.name not in self._tried]
                stack += [skill, untried[0]] if untried else []
                continue
            helpers, absent = self._lacked_by(skill)
            if skill.name not in self._tried:
                self._tried.add(skill.name)
                stack += [skill, *(each for each in absent if each.name not in self._tried)]
            elif not absent and knowledge.reserve.get(skill.name) is skill:
                self._admit(skill, helpers)
            elif absent and skill.standing == "imported":
                self._pass_over(skill, f"it calls {absent[0].name}, which is {absent[0].standing}")

    def _callers_on_call(self, helper: Skill) -> list[Skill]:
        """The skills in the reserve that would bring a helper through the gate with them."""
        library, callers = self._knowledge.library, self._knowledge.reserve.callers(helper.name)
        return [
            each
            for each in callers
            if each.standing in ON_CALL and not each.is_helper and not library.get(each.name)
        ]

    def _lacked_by(self, skill: Skill) -> tuple[list[Skill], list[Skill]]:
        """A skill's inactive callees: helpers that go through the gate with it, and the others."""
        together, others = [skill], list[Skill]()
        for caller in together:  # the loop appends helpers to `together`
            for callee in absent_callees(caller, self._knowledge):
                group = together if callee.is_helper and callee.standing in ON_CALL else others
                if callee not in group:
                    group.append(callee)
        return together[1:], others

    def _covers(self, goal: Goal) -> bool:
        library = self._knowledge.library
        for key in goal.skill_keys:
            for skill in self._knowledge.reserve.all_for(key):
                if not library.for_goal(key):
                    self.adopt([skill])
            if library.for_goal(key):
                return True
        return False

    def _admit(self, skill: Skill, helpers: list[Skill]) -> None:
        waits = skill.standing == "imported" and self.settings.promotion == HUMAN
        hold = "new entries wait for review" if waits else ""
        ruling = self.gate.admit(skill, self.situation, hold, helpers)
        self.rulings.append(ruling)
        if not ruling.kept:
            place(skill, self._knowledge, "refused", ruling.reason)
            if skill.standing == "imported":
                _log.warning(
                    "The gate refused the imported skill %s: %s", skill.name, ruling.reason
                )

    def _pass_over(self, skill: Skill, reason: str) -> None:
        """Leave a skill in the reserve with a warning. The stored note prevents a repeat."""
        if self._knowledge.reserve.named.get(skill.name, skill).note != reason:
            place(skill, self._knowledge, skill.standing, reason)
            _log.warning("The imported skill %s is not used: %s.", skill.name, reason)
