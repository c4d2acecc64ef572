"""The helper functions of a program that passed become skills, which later programs can call.

A helper has no goal of its own. It is verified by the rehearsals of the skill that calls it.
"""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import lru_cache

from voyager_lite.lifecycle.gate import Gate
from voyager_lite.parsing.programs import bot_functions, entry_of, parse
from voyager_lite.records import Goal, Program
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.skills_lib import Library, Skill, make_skill, split_redefined
from voyager_lite.store import Ruling

#: Two functions are near-copies if at least this share of their outlines is the same.
NEAR_COPY = 0.85
#: Only the start of a long outline is compared, since the time taken grows with its square.
LONGEST_OUTLINE = 400
#: At most this many helpers are taken out of one program.
MOST_HELPERS = 20


@dataclass(frozen=True)
class Parts:
    """A skill as it was written, and the same skill with its helpers taken out."""

    whole: Skill
    caller: Skill
    helpers: tuple[Skill, ...]
    #: One for each helper that stays inside, because the library has a near-copy of it.
    duplicates: tuple[Ruling, ...]


def split(skill: Skill, knowledge: Knowledge) -> Parts | None:
    """Take out the top-level functions that take `bot` and that the skill uses, if it has any."""
    library, names, duplicates = knowledge.library, set[str](), []
    functions = {function.name: function for function in bot_functions(parse(skill.source))}
    free = [name for name in functions if name != skill.name and _is_free(name, knowledge)]
    for name in free[:MOST_HELPERS]:
        if like := _near_copy(functions[name], library, other_than=skill.name):
            reason = f"it is nearly the same as {like}; call that, or redefine it to do both jobs"
            duplicates.append(Ruling(name, False, reason, duplicate=True))
        else:
            names.add(name)
    source, sources = split_redefined(skill.source, names)
    mentions = make_skill(Program(source), skill.goal, skill.origin).mentions
    taken = Library({name: _helper(name, text, skill) for name, text in sources.items()})
    used = tuple(each for each in taken.named.values() if _is_used(each, mentions, taken))
    caller = replace(skill, source=source, mentions=mentions)
    return Parts(skill, caller, used, tuple(duplicates)) if used or duplicates else None


def admit(parts: Parts, gate: Gate, situation: Situation, hold: str) -> list[Ruling]:
    """Put a skill through the gate with its helpers. Returns the rulings on them all."""
    ruling = gate.admit(parts.caller, situation, hold, parts.helpers)
    if ruling.kept:
        reason = f"it is a helper of {ruling.skill}, and {ruling.reason}"
        return [ruling, *(Ruling(h.name, True, reason) for h in parts.helpers), *parts.duplicates]
    if not (parts.helpers and _may_share_state(parts.whole.source)):
        return [ruling]
    # Each skill has its own copy of the top-level variables, which may be why the parts failed.
    whole = gate.admit(parts.whole, situation, hold)
    rulings = [replace(whole, rehearsals=ruling.rehearsals + whole.rehearsals)]
    if whole.kept:
        reason = f"it works only inside {whole.skill}, with which it shares top-level variables"
        rulings += [Ruling(each.name, False, reason, duplicate=True) for each in parts.helpers]
    return rulings


def _is_free(name: str, knowledge: Knowledge) -> bool:
    """Whether a skill of this name would replace no other, and hide nothing that programs use."""
    is_taken = knowledge.library.get(name) or knowledge.reserve.get(name) or hasattr(builtins, name)
    return not is_taken and name not in ("main", "bot", "ActionFailed")


def _helper(name: str, source: str, caller: Skill) -> Skill:
    helper = make_skill(Program(source), Goal("other", name), caller.origin)
    if helper.description == name:  # it has no docstring
        return replace(helper, description=f"A step of {caller.name}: {caller.goal}.")
    return helper


def _is_used(helper: Skill, mentions: tuple[str, ...], helpers: Library) -> bool:
    return any(each.name in mentions for each in (helper, *helpers.callers(helper.name)))


def _may_share_state(source: str) -> bool:
    stateless = ast.FunctionDef | ast.Import | ast.ImportFrom
    return not all(isinstance(node, stateless) for node in parse(source).body)


def _near_copy(function: ast.FunctionDef, library: Library, other_than: str) -> str:
    """The name of the library's skill that is most like a function, if it is a near-copy."""
    matcher, likeness = SequenceMatcher(b=_outline(function), autojunk=False), {}
    for name in sorted(library.named.keys() - {other_than}):
        matcher.set_seq1(_outline_of_entry(library.named[name].source))
        if matcher.quick_ratio() >= NEAR_COPY and (ratio := matcher.ratio()) >= NEAR_COPY:
            likeness[name] = ratio
    return max(likeness, key=lambda name: likeness[name], default="")


@lru_cache(maxsize=4096)
def _outline_of_entry(source: str) -> tuple[str, ...]:
    return _outline(entry_of(parse(source)))


def _outline(function: ast.FunctionDef) -> tuple[str, ...]:
    """Its statements, operators and calls in order, without its variables' names or constants."""
    words: list[str] = []
    body = function.body[1:] if ast.get_docstring(function) is not None else function.body
    waiting: list[ast.AST] = [*reversed(body)]
    while waiting and len(words) < LONGEST_OUTLINE:
        node = waiting.pop()
        words += _words(node, function.name)
        waiting += [*ast.iter_child_nodes(node)][::-1]
    return tuple(words)


def _words(node: ast.AST, own_name: str) -> Iterator[str]:
    match node:
        case ast.Call(ast.Name(name)) if name != own_name:
            yield name
        case ast.Attribute(attr=name):
            yield name
        case ast.Expr():
            pass
        case ast.stmt() | ast.operator() | ast.cmpop() | ast.boolop() | ast.unaryop():
            yield type(node).__name__
