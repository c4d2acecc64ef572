"""Finding tools: before a skill is written, the reserve is searched for one that can pass the gate.

Only what a task needs is rehearsed, so a large library costs nothing until it is used.
"""

from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from voyager_lite.agent.gate import Gate
from voyager_lite.agent.standing import absent_callees, place
from voyager_lite.errors import BadInput
from voyager_lite.memory import beliefs_of
from voyager_lite.records import ON_CALL, Goal, Program, Standing
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.settings import HUMAN, Settings
from voyager_lite.skills_lib import Skill
from voyager_lite.skills_lib.scan import are_names, is_plain, suspicious, without_prose
from voyager_lite.skills_lib.source import global_names
from voyager_lite.store import Ruling

#: For a goal in prose, this many of the likeliest skills are tried.
MOST_GUESSES = 3


def screened(imported: Knowledge, own_words: Collection[str], settings: Settings) -> Knowledge:
    """What a run starts with, given what its libraries hold. No skill of theirs is active yet."""
    knowledge, facts = Knowledge(), imported.facts
    for skill in imported.library.named.values():
        try:
            clean = replace(without_prose(skill), calls=(), pinned=False)
        except (RecursionError, SyntaxError):
            raise BadInput(f"{skill.name}, in {skill.origin.source}, is too intricate") from None
        if is_plain(clean, own_words) and not suspicious(clean.source):
            place(clean, knowledge, "imported")
        else:
            place(clean, knowledge, "quarantined", "its code or its goal holds a stranger's words")
    for lesson in imported.lessons.values() if settings.lessons else ():
        plain = lesson.is_well_formed and are_names(
            [*lesson.topic.split()[-1:], *lesson.names], own_words
        )
        standing: Standing = "active" if plain and settings.promotion != HUMAN else "pending"
        knowledge.lessons[lesson.name] = replace(lesson, standing=standing, pinned=False)
    for fact in facts.entries.values():
        needed = (name for need in fact.needs for name in need.names)
        names = [fact.name, fact.item, *fact.clues, *fact.gained, *needed]
        if are_names(names, own_words) and are_names([fact.verb], (), most_foreign=1):
            knowledge.facts.entries[fact.key] = fact
    things = facts.things.values()
    knowledge.facts.things |= {
        each.name: each for each in things if are_names([each.name], own_words)
    }
    return knowledge


@dataclass
class Search:
    """One iteration's look through the reserve, and the gate's rulings on what it found."""

    gate: Gate
    settings: Settings
    situation: Situation
    rulings: list[Ruling] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._knowledge = self.situation.knowledge
        self._tried: set[str] = set()

    def toward(self, goal: Goal) -> None:
        """Adopt a skill for a goal or, failing that, for each thing that it is believed to take."""
        reserve, facts = self._knowledge.reserve, self._knowledge.facts
        if not any(skill.standing in ON_CALL for skill in reserve.skills.values()):
            return
        if goal.verb == "other":
            self.adopt(reserve.search(goal.name, MOST_GUESSES))
            return
        beliefs, goals = beliefs_of(facts), [replace(goal, count=1)]
        for wanted in goals:  # which grows as it is walked
            if self._covers(wanted):
                continue
            if wanted.verb not in ("get", "hold"):
                deeds = [facts.about(wanted.verb, wanted.name, wanted.item)]
            elif way := beliefs.ways.get(wanted.name):
                deeds = [way.fact]
            else:
                deeds = beliefs.makers(wanted.name)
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
        """Put each skill through the gate, after those that it calls."""
        knowledge, stack = self._knowledge, list(skills)[::-1]
        while stack:
            skill = stack.pop()
            if skill.standing not in ON_CALL or knowledge.library.get(skill.name):
                continue
            absent = absent_callees(skill, knowledge)
            if skill.name not in self._tried:
                self._tried.add(skill.name)
                stack += [skill, *(each for each in absent if each.name not in self._tried)]
            elif not absent and knowledge.reserve.get(skill.name) is skill:
                self._admit(skill)

    def _covers(self, goal: Goal) -> bool:
        library = self._knowledge.library
        for skill in self._knowledge.reserve.all_for(goal.key):
            if not library.for_goal(goal.key):
                self.adopt([skill])
        return library.for_goal(goal.key) is not None

    def _admit(self, skill: Skill) -> None:
        waits = skill.standing == "imported" and self.settings.promotion == HUMAN
        ruling = self.gate.admit(skill, self.situation, "new entries wait for review" * waits)
        self.rulings.append(ruling)
        if not ruling.kept:
            place(skill, self._knowledge, "refused", ruling.reason)
