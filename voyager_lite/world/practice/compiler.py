"""Compiling a policy's Python expressions for the interpreter."""

import ast
from array import array
from functools import cache, lru_cache
from typing import Any

import numpy as np

from voyager_lite.records.policies import MOST_ACTIONS, MOST_TESTS, SIDES, Policy, Rule, Value
from voyager_lite.world.bot.targets import EXIT
from voyager_lite.world.engine.layout import BLOCKS, NONE, Array
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.practice import layout
from voyager_lite.world.practice.layout import FIELDS, HAND, RULE, STEP, TURN

_HIGHEST = 30_000
#: By the Bot's method: the engine's action, or the start of its name if it takes an item.
_HANDS = {"step_back": "step_back", "dig": "dig", "attack": "attack", "rotate": "rotate"}
_HANDS |= {"use": "interact", "wait": "noop"}
_ITEM_HANDS = {"place": "place", "use": "apply", "put": "put"}
#: The ways to step or turn that are not a side or a target.
_CHOICES = {
    "ways[0]": layout.WAY,
    "min(ways, key=visits)": layout.LEAST_VISITED,
    "heading": layout.HEADING,
}
#: No sense of a policy reaches past the walls that a room has around it.
_FARTHEST = 5
Code = tuple[Any, ...]


class NotCompilable(ValueError):
    """An expression is not one that the interpreter has, or names what the world lacks."""


class Compiler:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.sense, self._rule = cache(self._sense_of), lru_cache(2**16)(self._rule_of)
        self._test, self.action = cache(self._test_of), cache(self._action_of)

    def policy(self, policy: Policy) -> Array:
        if policy[-1].tests:
            raise NotCompilable(policy)
        return np.frombuffer(bytearray().join(map(self._rule, policy)), RULE)

    def value(self, sense: Code, number: int) -> Value:
        """What the Bot would return for a number that the interpreter read."""
        kind, side, _ = sense
        is_comparison = kind == layout.TOWARD and side == layout.WAY
        if is_comparison or kind in (layout.FREE, layout.FIXED, layout.HOLDS, layout.IS_MET):
            return bool(number)
        return options[number] if (options := self._names(kind)) else number

    def _names(self, kind: int) -> tuple[str, ...]:
        names = {layout.NAME: self._rules.blocks, layout.CREATURE: self._rules.creatures}
        return (names | {layout.TOWARD: SIDES}).get(kind, ())

    def _rule_of(self, rule: Rule) -> bytes:
        tests, actions = [*map(self._test, rule.tests)], [*map(self.action, rule.actions)]
        sides = [_index(SIDES, side) for side in rule.sides]
        used = {side for _, side, *_ in tests + actions}
        if (
            len(tests) > MOST_TESTS
            or len(actions) > MOST_ACTIONS
            or len(sides) > len(SIDES)
            or all(kind == layout.RESET for kind, *_ in actions)
            or (not sides and used & {layout.WAY, layout.LEAST_VISITED})
        ):
            raise NotCompilable(rule)
        remembers = layout.LEAST_VISITED in used or any(t[0] == layout.VISITS for t in tests)
        numbers = [len(tests), len(actions), len(sides), remembers, *sides, *[0] * (4 - len(sides))]
        for codes, most, size in ((tests, MOST_TESTS, 6), (actions, MOST_ACTIONS, 4)):
            numbers += [n for code in codes for n in code] + [0] * size * (most - len(codes))
        return array("h", numbers).tobytes()

    def _test_of(self, source: str) -> Code:
        match _parsed(source):
            case ast.UnaryOp(ast.Not(), operand):
                return *self.sense(ast.unparse(operand)), 0, 0, True
            case ast.Compare(left, [ast.NotEq()], [ast.Name("way")]):
                return *self.sense(f"{ast.unparse(left)} == way"), 0, 0, True
            case ast.Compare(left, [operator], [ast.Constant() | ast.UnaryOp() as constant]):
                sense, value = self.sense(ast.unparse(left)), _value(constant)
                number = _index(self._names(sense[0]), value) if isinstance(value, str) else value
                bounds = {ast.Eq: (number, number, True), ast.NotEq: (number, number, False)}
                bounds |= {ast.LtE: (-_HIGHEST, number, True), ast.GtE: (number, _HIGHEST, True)}
                if type(operator) in bounds and isinstance(number, int) and abs(number) <= _HIGHEST:
                    return *sense, *bounds[type(operator)]
        return *self.sense(source), 0, 0, False

    def _sense_of(self, source: str) -> Code:
        match _parsed(source):
            case ast.Name("counter"):
                return layout.COUNTER, 0, 0
            case ast.Attribute(call, "is_met") if _call(call) == ("bot.goal", []):
                return layout.IS_MET, 0, 0
            case ast.Attribute(call, field) if field in FIELDS and _call(call)[0] == "bot.look":
                return FIELDS.index(field), *_tile(_call(call)[1])
            case ast.Compare(call, [ast.Eq()], [ast.Name("way")]):
                if (sense := self.sense(ast.unparse(call)))[0] == layout.TOWARD:
                    return layout.TOWARD, layout.WAY, sense[2]
            case call:
                match _call(call):
                    case "visits", [_, *_] as arguments:
                        return layout.VISITS, *_tile(arguments)
                    case "bot.distance", [target]:
                        return layout.DISTANCE, 0, self._target(target)
                    case "bot.toward", [target]:
                        return layout.TOWARD, 0, self._target(target)
                    case "gained", [str(item)] if item in self._rules.items:
                        return layout.GAINED, 0, self._rules.slot_ids[item]
        raise NotCompilable(source)

    def _action_of(self, source: str) -> Code:
        if source == "counter = 0":
            return layout.RESET, 0, NONE, NONE
        rules, (function, arguments) = self._rules, _call(_parsed(source))
        match function.partition("bot.")[2], arguments:
            case "step", []:
                return STEP, 0, NONE, NONE
            case ("step" | "turn") as method, [way]:
                return STEP if method == "step" else TURN, *self._way(way), NONE
            case method, [] if method in _HANDS:
                return HAND, 0, rules.action_ids[_HANDS[method]], NONE
            case "place", [str(item), str(facing)]:
                _, _, number, slot = self.action(f'bot.place("{item}")')
                return HAND, _index(SIDES, facing), number, slot
            case method, [str(item)] if method in _ITEM_HANDS:
                number = _index(rules.action_names, f"{_ITEM_HANDS[method]}_{item}")
                return HAND, 0, number, rules.slot_ids.get(item, NONE)
        raise NotCompilable(source)

    def _way(self, way: str | ast.expr) -> Code:
        """The side of a step or a turn, and its target."""
        if not isinstance(way, ast.expr):
            return _index(SIDES, way), NONE
        if (text := ast.unparse(way)) in _CHOICES:
            return _CHOICES[text], NONE
        if (sense := self.sense(text))[:2] == (layout.TOWARD, 0):
            return layout.TARGET, sense[2]
        raise NotCompilable(text)

    def _target(self, target: object) -> int:
        if isinstance(target, int) and 0 < target < BLOCKS:
            return EXIT + target
        if target == "exit":
            return EXIT
        if isinstance(target, str) and target in self._rules.thing_ids:
            return self._rules.thing_ids[target]
        raise NotCompilable(target)


def _parsed(source: str) -> ast.expr:
    match ast.parse(source).body:
        case [ast.Expr(expression)]:
            return expression
    raise NotCompilable(source)


def _value(node: ast.expr) -> Any:
    """A constant's value, or else the node itself."""
    match node:
        case ast.Constant(value):
            return value
        case ast.UnaryOp(ast.USub(), ast.Constant(int(value))):
            return -value
    return node


def _call(node: ast.expr) -> tuple[str, list[Any]]:
    """The function and the arguments of a call. Constants are given by their values."""
    match node:
        case ast.Call(function, arguments, []):
            return ast.unparse(function), [*map(_value, arguments)]
    raise NotCompilable(ast.unparse(node))


def _tile(arguments: list[Any]) -> Code:
    """The side and the distance that the arguments of `look` name."""
    match [*arguments, *("ahead", 1)[len(arguments) :]]:
        case [ast.Name("way"), int(distance)] if 0 <= distance <= _FARTHEST:
            return layout.WAY, distance
        case [str(side), int(distance)] if 0 <= distance <= _FARTHEST:
            return _index(SIDES, side), distance
    raise NotCompilable(arguments)


def _index(options: tuple[str, ...], name: str) -> int:
    if name not in options:
        raise NotCompilable(name)
    return options.index(name)
