"""Compiling a policy's Python expressions for the interpreter."""

import ast
from functools import cache
from typing import Any

import numpy as np

from voyager_lite.records.policies import MOST_ACTIONS, MOST_TESTS, Policy, Rule
from voyager_lite.world.bot.basic import SIDES
from voyager_lite.world.bot.targets import EXIT
from voyager_lite.world.engine.layout import BLOCKS, NONE, Array
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.practice import layout
from voyager_lite.world.practice.layout import PLAIN, RULE, SENSES, STEP, TURN

_HIGHEST = 30_000
#: By the Bot's method: the engine's action, or the start of its name if it takes an item.
_HANDS = {"step_back": "step_back", "dig": "dig", "attack": "attack", "rotate": "rotate"}
_HANDS |= {"use": "interact", "wait": "noop"}
_ITEM_HANDS = {"place": "place", "use": "apply", "put": "put"}
Code = tuple[Any, ...]


class NotCompilable(ValueError):
    """An expression is not one that the interpreter has, or names what the world lacks."""


class Compiler:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.sense, self._rule = cache(self._sense_of), cache(self._rule_of)
        self._test, self._action = cache(self._test_of), cache(self._action_of)

    def policy(self, policy: Policy) -> Array:
        return np.frombuffer(bytearray().join(map(self._rule, policy)), RULE)

    def value(self, sense: Code, number: int) -> str | int | bool:
        """What the Bot would return for a number that the interpreter read."""
        kind = sense[0]
        if kind in (layout.FREE, layout.FIXED, layout.IS_MET):
            return bool(number)
        return options[number] if (options := self._names(kind)) else number

    def _names(self, kind: int) -> tuple[str, ...]:
        names = {layout.NAME: self._rules.blocks, layout.CREATURE: self._rules.creatures}
        return (names | {layout.TOWARD: SIDES}).get(kind, ())

    def _rule_of(self, rule: Rule) -> bytes:
        if len(rule.tests) > MOST_TESTS or not 0 < len(rule.actions) <= MOST_ACTIONS:
            raise NotCompilable(rule)
        tests, actions = [*map(self._test, rule.tests)], [*map(self._action, rule.actions)]
        numbers = [len(tests), len(actions)]
        for codes, most, size in ((tests, MOST_TESTS, 6), (actions, MOST_ACTIONS, 3)):
            numbers += [n for code in codes for n in code] + [0] * size * (most - len(codes))
        return np.array(numbers, np.int16).tobytes()

    def _test_of(self, source: str) -> Code:
        match _parsed(source):
            case ast.UnaryOp(ast.Not(), operand):
                return *self.sense(ast.unparse(operand)), 0, 0, True
            case ast.Compare(left, [operator], [ast.Constant(int() | str() as value)]):
                sense = self.sense(ast.unparse(left))
                number = _index(self._names(sense[0]), value) if isinstance(value, str) else value
                bounds = {ast.Eq: (number, number, True), ast.NotEq: (number, number, False)}
                bounds |= {ast.LtE: (0, number, True), ast.GtE: (number, _HIGHEST, True)}
                if type(operator) in bounds and 0 <= number <= _HIGHEST:
                    return *sense, *bounds[type(operator)]
        return *self.sense(source), 0, 0, False

    def _sense_of(self, source: str) -> Code:
        match _parsed(source):
            case ast.Attribute(call, field) if field in SENSES[: layout.DISTANCE]:
                match _call(call):
                    case "look", []:
                        return SENSES.index(field), 0, 1
                    case "look", [str(way)]:
                        return SENSES.index(field), _index(SIDES, way), 1
                    case "look", [str(way), int(distance)] if 0 <= distance < _HIGHEST:
                        return SENSES.index(field), _index(SIDES, way), distance
            case ast.Attribute(call, "is_met") if _call(call) == ("goal", []):
                return layout.IS_MET, 0, 0
            case call:
                match _call(call):
                    case ("distance" | "toward") as method, [target]:
                        return SENSES.index(method), 0, self._target(target)
                    case "count", [str(item)]:
                        return layout.COUNT, 0, _index(self._rules.slots, item)
        raise NotCompilable(source)

    def _action_of(self, source: str) -> Code:
        match _call(_parsed(source)):
            case "step", []:
                return STEP, 0, NONE
            case ("step" | "turn") as method, [way]:
                kind = STEP if method == "step" else TURN
                if isinstance(way, str):
                    return kind, _index(SIDES, way), NONE
                if (
                    isinstance(way, ast.Call)
                    and (sense := self.sense(ast.unparse(way)))[0] == layout.TOWARD
                ):
                    return kind, 0, sense[2]
            case method, [] if method in _HANDS:
                return PLAIN, 0, self._rules.action_ids[_HANDS[method]]
            case method, [str(item)] if method in _ITEM_HANDS:
                return PLAIN, 0, _index(self._rules.action_names, f"{_ITEM_HANDS[method]}_{item}")
        raise NotCompilable(source)

    def _target(self, target: object) -> int:
        if isinstance(target, int) and 0 < target < BLOCKS:
            return EXIT + target
        if target == "exit":
            return EXIT
        if isinstance(target, str) and target in self._rules.thing_ids:
            return self._rules.thing_ids[target]
        raise NotCompilable(target)


def _parsed(source: str) -> ast.expr:
    return ast.parse(source, mode="eval").body


def _call(node: ast.expr) -> tuple[str, list[Any]]:
    """The method and the arguments of a call of the Bot. Constants are given by their values."""
    match node:
        case ast.Call(ast.Attribute(ast.Name("bot"), method), arguments, []):
            return method, [
                each.value if isinstance(each, ast.Constant) else each for each in arguments
            ]
    raise NotCompilable(ast.unparse(node))


def _index(options: tuple[str, ...], name: str) -> int:
    if name not in options:
        raise NotCompilable(name)
    return options.index(name)
