"""The skills that an agent has, and the ways to look them up."""

import builtins
import difflib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from voyager_lite.skills_lib.family import members_of, merge
from voyager_lite.skills_lib.index import Index
from voyager_lite.skills_lib.skill import Skill
from voyager_lite.skills_lib.source import global_names

_NOT_TYPOS = frozenset(dir(builtins)) | {"ActionFailed"}


class _Catalogue:
    """The indexes of a library. In them, each member of a family is a separate skill."""

    def __init__(self, stored: Iterable[Skill]) -> None:
        self.named: dict[str, Skill] = {}
        self.family_of: dict[str, str] = {}
        self.by_goal: defaultdict[str, set[str]] = defaultdict(set)
        self.mentioned_by: defaultdict[str, set[str]] = defaultdict(set)
        self._texts = Index()
        #: Skills changed since the last search. Indexing is lazy, since some runs never search.
        self._unindexed: set[str] = set()
        for skill in stored:
            self.add(skill)

    def add(self, stored: Skill) -> None:
        self.family_of |= {member.name: stored.name for member in stored.members}
        for skill in members_of(stored) if stored.members else [stored]:
            self.named[skill.name] = skill
            self.by_goal[skill.goal.key].add(skill.name)
            for mention in skill.mentions:
                self.mentioned_by[mention].add(skill.name)
            self._unindexed.add(skill.name)

    def pop(self, name: str) -> Skill:
        skill = self.named.pop(name)
        self.family_of.pop(name, None)
        self.by_goal[skill.goal.key].discard(name)
        for mention in skill.mentions:
            self.mentioned_by[mention].discard(name)
        self._texts.remove(name)
        self._unindexed.discard(name)
        return skill

    def search(self, query: str, k: int) -> list[Skill]:
        while self._unindexed:
            skill = self.named[self._unindexed.pop()]
            self._texts.put(skill.name, f"{skill.name} {skill.goal.key}", skill.description)
        return [self.named[name] for name in self._texts.search(query, k)]


@dataclass
class Library:
    """Skills by name. Change them only with `put`, `add` and `remove`, which update the indexes."""

    #: The skills as stored: a family is one entry.
    skills: dict[str, Skill] = field(default_factory=dict)

    @cached_property
    def _catalogue(self) -> _Catalogue:
        """Made on first use, since it takes time to rebuild the code of a family's members."""
        return _Catalogue(self.skills.values())

    @property
    def named(self) -> dict[str, Skill]:
        """The skills as called and retrieved: each member of a family is a separate entry."""
        return self._catalogue.named

    def add(self, skill: Skill) -> Skill:
        """Store a skill, as the next version if its name is taken. Returns the stored record."""
        if old := self.named.get(skill.name):
            skill = replace(skill, version=old.version + 1, pinned=old.pinned)
        self.put(skill)
        return skill

    def put(self, skill: Skill) -> None:
        """Store a record unchanged, replacing any skill of the same name."""
        self.remove(skill.name, *(member.name for member in skill.members))
        self._catalogue.add(skill)
        self.skills[skill.name] = skill

    def record_calls(self, trace: Iterable[tuple[str, str, int]]) -> None:
        """Add the calls seen in a call trace to each calling skill's `calls`."""
        for caller, callee, _ in trace:
            skill = self.named.get(caller)
            if skill and callee in skill.mentions and callee not in skill.calls:
                skill = self.named[caller] = _calling(skill, callee)
                if family := self.skills.get(self._catalogue.family_of.get(caller, "")):
                    members = (replace(self.named[m.name], source="") for m in family.members)
                    skill = replace(_calling(family, callee), members=tuple(members))
                self.skills[skill.name] = skill

    def remove(self, *names: str) -> None:
        """Remove the named skills, if present. A family's remaining members are merged again."""
        gone, catalogue = set(names), self._catalogue
        for key in sorted(
            self.skills.keys() & {catalogue.family_of.get(name, name) for name in gone}
        ):
            stored = self.skills.pop(key)
            singles = [catalogue.pop(member.name) for member in stored.members or [stored]]
            rest = [] if key in gone else [skill for skill in singles if skill.name not in gone]
            family = merge(stored.name, rest) if len(rest) > 1 else None
            for skill in [replace(family, version=stored.version + 1)] if family else rest:
                self.put(skill)

    def get(self, name: str) -> Skill | None:
        """The skill, family member or whole family with this name."""
        return self.named.get(name) or self.skills.get(name)

    def for_goal(self, goal_key: str) -> Skill | None:
        """The most recently learned skill for a goal."""
        return next(iter(self.all_for(goal_key)), None)

    def all_for(self, goal_key: str) -> list[Skill]:
        """The skills for a goal, most recently learned first, regardless of load order."""
        skills = (self.named[name] for name in self._catalogue.by_goal.get(goal_key, ()))
        return sorted(skills, key=lambda skill: (skill.origin.iteration, skill.name), reverse=True)

    def callers(self, name: str) -> list[Skill]:
        """Every other skill that could call this one, directly or not; the nearest first."""
        found = [name]
        seen = {name}
        for callee in found:
            new = self._catalogue.mentioned_by.get(callee, set()) - seen
            found += sorted(new)
            seen |= new
        return [self.named[caller] for caller in found[1:]]

    def sources(self, source: str, overrides: Mapping[str, Skill] | None = None) -> dict[str, str]:
        """Name -> source of each skill that a program could call, in the form the sandbox takes.

        `overrides` replace the skills of the same names, to test a change before it is stored. For
        an undefined name, the skill with the closest name is included so that the error can suggest
        it.
        """
        overrides = overrides or {}
        try:
            reads, defines = global_names(source)
        except SyntaxError:
            return {}
        wanted = sorted(reads)
        for name in sorted(reads - defines - _NOT_TYPOS):
            if not self.get(name) and name not in overrides:
                wanted += difflib.get_close_matches(name, self.named, n=1)
        sources: dict[str, str] = {}
        for name in wanted:
            skill = overrides.get(name) or self.get(name)
            if skill and name not in sources:
                sources[name] = skill.source
                wanted += skill.mentions
        return sources

    def search(self, query: str, k: int = 5) -> list[Skill]:
        """Up to `k` skills whose name, goal or description is like the query, best first."""
        return self._catalogue.search(query, k)


def _calling(skill: Skill, callee: str) -> Skill:
    return replace(skill, calls=tuple(sorted({*skill.calls, callee})))
