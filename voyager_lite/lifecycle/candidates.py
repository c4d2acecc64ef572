"""The candidate skills that a successful attempt submits to the gate."""

import ast
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from voyager_lite.parsing.programs import parse
from voyager_lite.records import Attempt, Goal, Origin, Program
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Library, Skill, find_entry, make_skill, split_redefined


def candidates(
    attempt: Attempt, drafts: Iterable[tuple[Goal, Program]], knowledge: Knowledge, origin: Origin
) -> Iterator[Skill]:
    """Yield the library skills that an attempt redefines, then the coder's drafts.

    A redefined skill keeps its stored goal. Candidates are built lazily, each after the gate has
    ruled on the previous one.
    """
    offered: set[str] = set()
    for skill in _with_repeats(attempt, drafts, knowledge, origin):
        known = [knowledge.library.named.get(skill.name)]
        if (held := knowledge.reserve.get(skill.name)) and held.standing in ("pending", "rejected"):
            known.append(held)
        if (code := _code(skill)) not in offered.union(map(_code, filter(None, known))):
            offered.add(code)
            yield skill


def _with_repeats(
    attempt: Attempt, drafts: Iterable[tuple[Goal, Program]], knowledge: Knowledge, origin: Origin
) -> Iterator[Skill]:
    library = knowledge.library
    with suppress(SyntaxError):  # a program that does not parse yields no candidates
        redefined = split_redefined(attempt.program.source, library.named)[1]
        yield from _next_versions(redefined, library, origin)
    for goal, draft in drafts:
        with suppress(SyntaxError):
            source, redefined = split_redefined(draft.source, library.named)
            yield from _next_versions(redefined, library, origin)
            if not _only_replays(source, goal, library):
                skill = make_skill(replace(draft, source=source), goal, origin)
                traced = {to for caller, to, _ in attempt.outcome.calls if caller == skill.name}
                calls = tuple(name for name in skill.mentions if name in traced)
                yield started_as(attempt, replace(skill, calls=calls), knowledge)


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


def _code(skill: Skill) -> str:
    """A skill's syntax tree as text, for comparisons that ignore formatting and comments."""
    return ast.dump(parse(skill.source))


def _only_replays(source: str, goal: Goal, library: Library) -> bool:
    """Whether the entry function only calls an existing skill for the same goal."""
    entry = find_entry(source)
    match entry and entry.body[ast.get_docstring(entry) is not None :]:
        case [ast.Expr(ast.Call(ast.Name(name))) | ast.Return(ast.Call(ast.Name(name)))]:
            return name in library.named and library.named[name].goal.key == goal.key
    return False
