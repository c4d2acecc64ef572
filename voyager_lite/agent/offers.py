"""Which skills a passed attempt offers to the gate."""

import ast
from contextlib import suppress
from dataclasses import replace

from voyager_lite.records import Attempt, Goal, Origin, Program
from voyager_lite.skills_lib import Library, Skill, find_entry, make_skill, split_redefined


def offers(
    attempt: Attempt, distilled: Program | None, library: Library, origin: Origin
) -> list[Skill]:
    """The library skills that it redefines, each with its stored goal; then its own skill."""
    skills = library.skills
    own = []
    redefined: dict[str, str] = {}
    with suppress(SyntaxError):  # what does not parse offers nothing
        redefined |= split_redefined(attempt.program.source, skills)[1]
        if distilled:
            source, more = split_redefined(distilled.source, skills)
            redefined |= more
            if not _only_replays(source, attempt.task.goal, library):
                own.append(_own_skill(replace(distilled, source=source), attempt, origin))
    versions = [_next_version(skills[name], source, origin) for name, source in redefined.items()]
    return [skill for skill in versions + own if not _unchanged(skill, skills.get(skill.name))]


def _own_skill(program: Program, attempt: Attempt, origin: Origin) -> Skill:
    start = attempt.outcome.before
    skill = make_skill(
        program, attempt.task.goal, origin, layer=start.layer, inventory=start.inventory
    )
    entry = find_entry(attempt.program.source)
    traced = {
        callee for caller, callee, _ in attempt.outcome.calls if entry and caller == entry.name
    }
    return replace(skill, calls=tuple(name for name in skill.mentions if name in traced))


def _next_version(old: Skill, source: str, origin: Origin) -> Skill:
    program = Program(source, old.arguments)
    return make_skill(program, old.goal, origin, layer=old.layer, inventory=old.inventory)


def _unchanged(skill: Skill, old: Skill | None) -> bool:
    """Whether the code is the same, whatever its layout and comments."""
    return old is not None and ast.dump(ast.parse(skill.source)) == ast.dump(ast.parse(old.source))


def _only_replays(source: str, goal: Goal, library: Library) -> bool:
    """Whether the entry does nothing but call a skill that exists for this very goal."""
    entry = find_entry(source)
    match entry and entry.body[ast.get_docstring(entry) is not None :]:
        case [ast.Expr(ast.Call(ast.Name(name))) | ast.Return(ast.Call(ast.Name(name)))]:
            return name in library.skills and library.skills[name].goal.key == goal.key
    return False
