"""The candidate skills that a successful attempt submits to the gate."""

import ast
import itertools
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from voyager_lite.parsing.programs import parse
from voyager_lite.records import Attempt, Goal, Origin, Program
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library, Skill, find_entry, make_skill, split_redefined
from voyager_lite.skills_lib.source import with_entry_renamed
from voyager_lite.store import Ruling

#: Why code that the reserve holds under one of these standings is not offered again.
_HELD = {
    "pending": "the same code is waiting for review",
    "rejected": "a person rejected the same code",
}


def candidates(
    attempt: Attempt, drafts: Iterable[tuple[Goal, Program]], knowledge: Knowledge, origin: Origin
) -> Iterator[Skill | Ruling]:
    """Yield the library skills that an attempt redefines, then the coder's drafts.

    A redefined skill keeps its stored goal. Candidates are built lazily, each after the gate has
    ruled on the previous one. In place of one that is not worth rehearsing comes the reason.
    """
    offered: set[str] = set()
    for skill in _with_repeats(attempt, drafts, knowledge, origin):
        if isinstance(skill, Ruling):
            yield skill
            continue
        code, active = _code(skill.source), knowledge.library.named.get(skill.name)
        if code in offered or (active and code == _code(active.source)):
            continue
        offered.add(code)
        held = knowledge.reserve.get(skill.name)
        if held and held.standing in _HELD and code == _code(held.source):
            yield Ruling(skill.name, False, _HELD[held.standing], duplicate=True)
        else:
            yield skill


def _with_repeats(
    attempt: Attempt, drafts: Iterable[tuple[Goal, Program]], knowledge: Knowledge, origin: Origin
) -> Iterator[Skill | Ruling]:
    library = knowledge.library
    with suppress(SyntaxError):  # a program that does not parse yields no candidates
        redefined = split_redefined(attempt.program.source, library.named)[1]
        yield from _next_versions(redefined, library, origin)
    for goal, draft in drafts:
        with suppress(SyntaxError):
            redefined = split_redefined(draft.source, library.named)[1]
            yield from _next_versions(redefined, library, origin)
            source = _calling_the_library(draft.source, library)
            skill = make_skill(replace(draft, source=source), goal, origin)
            if called := _only_call(source, goal, library):
                reason = f"it only calls {called}, which is the library's skill for this goal"
                yield Ruling(skill.name, False, reason, duplicate=True)
            else:
                traced = {to for caller, to, _ in attempt.outcome.calls if caller == skill.name}
                calls = tuple(name for name in skill.mentions if name in traced)
                yield started_as(attempt, replace(skill, calls=calls), knowledge)


def with_own_name(program: Program, goal: Goal, knowledge: Knowledge) -> Program:
    """Number a program's entry, as NAME_2, if it would replace the skill for another goal."""
    entry, library = find_entry(program.source), knowledge.library

    def is_taken(name: str) -> bool:
        other = library.named.get(name) or knowledge.reserve.named.get(name)
        return other is not None and other.goal.key not in goal.skill_keys

    if entry is None or not is_taken(entry.name):
        return program
    old = library.named.get(entry.name)
    with suppress(SyntaxError):
        if old and _code(old.source) == _code(_calling_the_library(program.source, library)):
            return program  # it is that very skill, which serves this goal too
    numbered = (f"{entry.name}_{number}" for number in itertools.count(2))
    words = set(re.findall(r"\w+", program.source))
    name = next(name for name in numbered if name not in words and not is_taken(name))
    return replace(program, source=with_entry_renamed(program.source, name))


def started_as(attempt: Attempt, skill: Skill, knowledge: Knowledge) -> Skill:
    """Set a skill's verification start to the attempt's starting layer and usable inventory."""
    start, sources = attempt.outcome.before, knowledge.library.sources(skill.source).values()
    text = " ".join((skill.source, *sources, repr(skill.arguments), skill.goal.name))
    # Besides the items that the code names, the Bot chooses tools, weapons, fuel and substitute
    # inputs by itself.
    needs = [need for event in attempt.outcome.events for need in event.needs]
    needs += knowledge.facts.digging
    usable = {*re.findall(r"\w+", text), *(name for need in needs for name in need.names)}
    usable |= {*start.uses_left, *start.marks}
    inventory = {item: count for item, count in start.inventory.items() if item in usable}
    return replace(skill, layer=start.layer, inventory=inventory)


def _next_versions(sources: dict[str, str], library: Library, origin: Origin) -> Iterator[Skill]:
    for name, source in sources.items():
        old = library.named[name]
        program = Program(source, old.arguments)
        yield make_skill(program, old.goal, origin, layer=old.layer, inventory=old.inventory)


def _calling_the_library(source: str, library: Library) -> str:
    """A program without its copies of library skills. It keeps a helper that it wrote differently.

    The gate has already refused that helper as the next version, since it would break a caller.
    """
    own = {
        name
        for name, text in split_redefined(source, library.named)[1].items()
        if library.named[name].is_helper and _code(text) != _code(library.named[name].source)
    }
    return split_redefined(source, library.named.keys() - own)[0]


def _code(source: str) -> str:
    """The syntax tree as text, for comparisons that ignore formatting and comments."""
    return ast.dump(parse(source))


def _only_call(source: str, goal: Goal, library: Library) -> str:
    """The existing skill for the same goal, if calling it is all that the entry function does."""
    entry = find_entry(source)
    match entry and entry.body[ast.get_docstring(entry) is not None :]:
        case [ast.Expr(ast.Call(ast.Name(name))) | ast.Return(ast.Call(ast.Name(name)))]:
            if name in library.named and library.named[name].goal.key == goal.key:
                return name
    return ""
