"""A policy as a Python function, and the way back."""

import ast
import re
from functools import lru_cache
from textwrap import indent
from typing import Any

from voyager_lite.records.policies import Checkpoint, Policy, Rule

_LOOPS: dict[Checkpoint, str] = {"met": "not bot.goal().is_met", "left": "bot.room() == room"}
#: A policy's variables: a word that shows one to be in use, the lines that come before the loop,
#: and the line that starts each turn.
_VARIABLES = (
    ("== room", "room = bot.room()", ""),
    ("counter", "counter = 0", "counter += 1"),
    ("heading", "", "heading = bot.facing()"),
    (
        "gained",
        "kit = bot.inventory()\n\n"
        "def gained(item):\n    return bot.count(item) - kit.get(item, 0)\n",
        "",
    ),
    (
        "visits",
        "path = []\n\n"
        "def visits(way, distance=1):\n"
        "    tile = bot.look(way, distance)\n    return path.count((tile.x, tile.y))\n",
        "path.append(bot.position())",
    ),
)


def function_source(name: str, description: str, policy: Policy, until: Checkpoint) -> str:
    loop, branches = f"while {_LOOPS[until]}:", []
    for number, rule in enumerate(policy):
        if rule.tests:
            branches.append(f"{'elif' if number else 'if'} {_condition(rule)}:")
        elif number:
            branches.append("else:")
        branches += [f"    {action}" if len(policy) > 1 else action for action in rule.actions]
    text = loop + re.sub(r'"\w+"', "", " ".join(branches))
    used = [lines for word, *lines in _VARIABLES if word in text]
    before = [first for first, _ in used if first]
    turn = "\n".join([*(each for _, each in used if each), *branches])
    body = "\n".join([f'"""{description}"""', *before, loop, indent(turn, "    ")])
    return f"def {name}(bot):\n{indent(body, '    ')}\n"


def _condition(rule: Rule) -> str:
    tests = " and ".join(rule.tests)
    sides = ", ".join(f'"{side}"' for side in rule.sides)
    if not sides:
        return tests
    return f"ways := [\n    way for way in ({sides})\n    if {tests}\n]"


@lru_cache(maxsize=1024)
def read_policy(source: str) -> tuple[Policy, Checkpoint] | None:
    """The policy of a function in the form that `function_source` writes; None for any other."""
    match ast.parse(source).body:
        case [ast.FunctionDef(body=[*_, ast.While(body=turn)])] as written:
            each_turn = {each for _, _, each in _VARIABLES}
            policy = _rules_in([line for line in turn if ast.unparse(line) not in each_turn])
            for until in _LOOPS if policy else ():
                again = ast.parse(function_source("f", "", policy, until)).body
                if _code_of(again[0]) == _code_of(written[0]):
                    return policy, until
    return None


def _code_of(function: Any) -> list[str]:
    lines = function.body if ast.get_docstring(function) is None else function.body[1:]
    return [ast.dump(node) for node in (function.args, *lines)]


def _rules_in(body: list[ast.stmt]) -> Policy:
    match body:
        case [ast.If(test, actions, otherwise)]:
            sides: list[ast.expr] = []
            match test:
                case ast.NamedExpr(_, ast.ListComp(_, [ast.comprehension(_, each, [only])])):
                    test, sides = only, getattr(each, "elts", [])
            tests = test.values if isinstance(test, ast.BoolOp) else [test]
            first, rest = _rules_in(actions), _rules_in(otherwise)
            if len(first) == 1 and rest:
                names = tuple(_text(side).strip('"') for side in sides)
                return (Rule(tuple(map(_text, tests)), first[0].actions, names), *rest)
        case [_, *_] if all(isinstance(line, ast.Expr | ast.Assign) for line in body):
            return (Rule((), tuple(map(_text, body))),)
    return ()


def _text(node: ast.AST) -> str:
    return ast.unparse(node).replace("'", '"')
