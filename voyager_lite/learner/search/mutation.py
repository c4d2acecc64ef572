"""Small changes to a policy, each aimed at a moment of an episode that the policy failed."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from voyager_lite.learner.search.conditions import Moment, Test, TestMaker, is_about_a_side
from voyager_lite.learner.search.dice import Dice, weighted
from voyager_lite.learner.search.instructions import CHOICES, ORDERS, RESET, Instructions
from voyager_lite.records.policies import (
    MOST_ACTIONS,
    MOST_RULES,
    MOST_TESTS,
    SIDES,
    Drill,
    Policy,
    Rule,
)

_TEST_COUNTS, _EXTRA_ACTION_COUNTS = weighted({1: 11, 2: 7, 3: 2}), weighted({0: 11, 1: 6, 2: 3})
#: How many actions an edit takes out, and how many it puts in.
_EDITS = weighted({(1, 1): 6, (0, 1): 8, (0, 2): 3, (1, 0): 3})


class Mutator:
    def __init__(
        self,
        policy: Policy,
        drill: Drill,
        instance: int,
        instructions: Instructions,
        dice: Dice,
        borrowed: Sequence[Rule] = (),
    ) -> None:
        self._policy, self._instructions, self._dice = policy, instructions, dice
        self._borrowed, self._senses = borrowed, list(instructions.senses)
        self._trace = trace = drill.trace(policy, instance, self._senses)
        self._tests = TestMaker(trace, instructions.senses, dice)
        instructions.learn_from(trace)
        changes = {self._edit_actions: 20}
        if len(policy) < MOST_RULES:
            changes |= {self._add_side_rule: 30, self._add_rule: 12, self._split_rule: 12}
            changes |= {self._borrow_rule: 10 if borrowed else 0}
        if len(policy) > 1:
            changes |= {self._remove_rule: 3, self._move_rule: 3, self._edit_sides: 3}
            changes |= {self._edit_tests: 14, self._edit_number: 3}
        self._changes = weighted(changes)
        #: False if the episode was over before its first turn.
        self.has_turns = bool(trace.rules)

    def mutant(self) -> Policy:
        """A changed policy. It is the same one if the change that was drawn does not apply."""
        dice, rules = self._dice, list(self._policy)
        dice.pick(self._changes)(rules)
        if dice.chance(0.15):  # some gains take two changes at once
            index = dice.below(len(rules))
            rules[index] = rules[index]._replace(actions=self._edited(rules[index]))
        return tuple(rules)

    def _turn(self) -> int:
        """Any turn; or one near where the episode got stuck, or near its end."""
        dice, turns = self._dice, len(self._trace.rules)
        if (chance := dice.random()) < 0.5:
            return dice.below(turns)
        near = self._trace.last_gain if chance < 0.85 else turns - 2
        return max(0, min(turns - 1, near + dice.pick((-3, -2, -1, -1, 0, 0, 0, 1, 2))))

    @cached_property
    def _moments_by_tile(self) -> list[NDArray[np.intp]]:
        """The moments, numbered in order, grouped by what was on that side."""
        fields = ("name", "creature", "mark")
        columns = [self._senses.index(f"bot.look(way).{field}") for field in fields]
        tiles = (self._trace.readings[:, :, columns] @ (1, 2**16, 2**32)).ravel()
        return [(tiles == tile).nonzero()[0] for tile in set(tiles.tolist())]

    def _new_tests(self, moment: Moment, sided: bool) -> tuple[str, ...]:
        """Tests that hold at a moment. Each rules out some other moment that the rest allow."""
        dice, sides = self._dice, len(SIDES) if sided else 1
        tests: list[Test] = []
        for _ in range(dice.pick(_TEST_COUNTS)):
            kind = ("any" if tests else "side") if sided else "plain"
            for _ in range(12):
                other = divmod(dice.below(len(self._trace.rules) * sides), sides)
                is_allowed = all(self._tests.holds(test, other) for test in tests)
                if is_allowed and (test := self._tests.between(moment, other, kind)):
                    tests.append(test)
                    break
        return tuple(test.source for test in tests)

    def _hand(self, moment: Moment) -> str:
        """An action for the tile on one side; seldom one that has never worked on such a tile."""
        for _ in range(8):
            hand = self._dice.pick(self._instructions.hands)
            if not self._trace.is_futile(hand, *moment):
                return hand
        return ""

    def _add_side_rule(self, rules: list[Rule]) -> None:
        """A rule that finds a side with something on it, and steps there or works on it."""
        dice = self._dice
        if dice.chance(0.6):  # a rare thing is then as likely as a wall
            moments = dice.pick(self._moments_by_tile)
            moment = divmod(int(moments[dice.below(len(moments))]), len(SIDES))
        else:
            moment = self._turn(), dice.below(len(SIDES))
        hand, way = self._hand(moment) if dice.chance(0.7) else "", dice.pick(CHOICES)
        if hand:
            actions = [f"bot.turn({way if dice.chance(0.3) else CHOICES[0]})", hand]
        else:
            actions = [f"bot.{'step' if dice.chance(0.85) else 'turn'}({way})"]
        if tests := self._new_tests(moment, sided=True):
            while SIDES[moment[1]] not in (sides := dice.pick(ORDERS)):
                pass
            rule = Rule(tests, (*actions, *self._extra_actions()), sides)
            self._insert(rules, rule, moment[0])

    def _add_rule(self, rules: list[Rule]) -> None:
        dice, turn = self._dice, self._turn()
        hand = self._hand((turn, 0)) if dice.chance(0.45) else ""
        actions = (hand or dice.pick(self._instructions.moves), *self._extra_actions())
        if tests := self._new_tests((turn, 0), sided=False):
            self._insert(rules, Rule(tests, actions), turn)

    def _extra_actions(self) -> list[str]:
        dice = self._dice
        count = dice.pick(_EXTRA_ACTION_COUNTS)
        return [self._instructions.action(dice) for _ in range(count)]

    def _insert(self, rules: list[Rule], rule: Rule, turn: int) -> None:
        """Put a rule before the one that was followed at a turn."""
        followed = self._trace.rules[turn]
        if any(test.startswith("counter") for test in rule.tests) and self._dice.chance(0.7):
            rule = rule._replace(actions=(*rule.actions[: MOST_ACTIONS - 1], RESET))
        rules.insert(self._dice.pick((0, followed, self._dice.below(followed + 1))), rule)

    def _borrow_rule(self, rules: list[Rule]) -> None:
        rules.insert(self._dice.below(len(rules)), self._dice.pick(self._borrowed))

    def _separating_test(self, turn: int, holds: bool) -> tuple[str, ...]:
        """A test that tells a turn from another that followed the same rule, if there is one."""
        trace, index = self._trace, self._trace.rules[turn]
        other = self._dice.pick([n for n, each in enumerate(trace.rules) if each == index])
        this, that = (turn, trace.sides[turn]), (other, trace.sides[other])
        kind = "any" if self._policy[index].sides else "plain"
        test = self._tests.between(*((this, that) if holds else (that, this)), kind)
        return (test.source,) if test else ()

    def _split_rule(self, rules: list[Rule]) -> None:
        """A copy of a rule that does something else in some of its cases."""
        turn = self._turn()
        index, tests = self._trace.rules[turn], self._separating_test(turn, holds=True)
        rule = rules[index]
        if tests and self._dice.chance(0.25):
            tests += self._separating_test(turn, holds=True)
        if tests and len(rule.tests + tests) <= MOST_TESTS:
            special = Rule(tuple(dict.fromkeys(rule.tests + tests)), self._edited(rule), rule.sides)
            self._insert(rules, special, turn)

    def _edit_actions(self, rules: list[Rule]) -> None:
        index = self._trace.rules[self._turn()]
        rules[index] = rules[index]._replace(actions=self._edited(rules[index]))

    def _edited(self, rule: Rule) -> tuple[str, ...]:
        """A rule's actions, with a run of up to one replaced by a run of up to two."""
        dice, actions, instructions = self._dice, rule.actions, self._instructions
        hands = [n for n, action in enumerate(actions) if action in instructions.hands]
        if hands and dice.chance(0.3):
            at = dice.pick(hands)
            return (*actions[:at], dice.pick(instructions.hands), *actions[at + 1 :])
        removed, added = dice.pick(_EDITS)
        if not 0 < len(actions) - removed + added <= MOST_ACTIONS:
            removed = added = 1
        # The action that chooses a side stays first.
        first = 1 if "ways" in actions[0] else 0
        if first > len(actions) - removed:
            removed = 0
        at = first + dice.below(len(actions) - removed - first + 1)
        new = [instructions.action(dice) for _ in range(added)]
        edited = (*actions[:at], *new, *actions[at + removed :])
        return actions if set(edited) == {RESET} else edited

    def _edit_tests(self, rules: list[Rule]) -> None:
        """Make a rule more general, or stop it from being followed at a turn, or both."""
        dice, turn = self._dice, self._turn()
        index = self._trace.rules[turn]
        if index == len(rules) - 1:
            index = dice.below(index)
            added: tuple[str, ...] = ()
        else:
            added = self._separating_test(turn, holds=False) if dice.chance(0.8) else ()
        tests = list(rules[index].tests)
        if not added or len(tests) == MOST_TESTS or dice.chance(0.35):
            del tests[dice.below(len(tests))]
        tests += added
        if any(map(is_about_a_side, tests)) if rules[index].sides else tests:
            rules[index] = rules[index]._replace(tests=tuple(dict.fromkeys(tests)))

    def _edit_number(self, rules: list[Rule]) -> None:
        index, change = self._dice.below(len(rules) - 1), self._dice.pick((-2, -1, -1, 1, 1, 2))
        tests = list(rules[index].tests)
        at = self._dice.below(len(tests))
        tests[at] = re.sub(r"-?\d+$", lambda number: str(int(number[0]) + change), tests[at])
        rules[index] = rules[index]._replace(tests=tuple(tests))

    def _edit_sides(self, rules: list[Rule]) -> None:
        index = self._dice.below(len(rules) - 1)
        tests, (first, *rest), sides = rules[index]
        if sides and self._dice.chance(0.5):
            sides = self._dice.pick(ORDERS)
        elif sides:
            first = re.sub(r"\(.*ways.*\)", f"({self._dice.pick(CHOICES)})", first)
        rules[index] = Rule(tests, (first, *rest), sides)

    def _remove_rule(self, rules: list[Rule]) -> None:
        del rules[self._dice.below(len(rules) - 1)]

    def _move_rule(self, rules: list[Rule]) -> None:
        rule = rules.pop(self._dice.below(len(rules) - 1))
        rules.insert(self._dice.below(len(rules)), rule)
