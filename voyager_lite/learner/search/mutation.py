"""Small changes to a policy, each aimed at a turn of an episode that the policy failed."""

import random
from itertools import accumulate

from voyager_lite.learner.search.instructions import Instructions, telling_apart, way_in
from voyager_lite.records.policies import MOST_ACTIONS, MOST_RULES, MOST_TESTS, Drill, Policy, Rule


class Mutator:
    """A test that is made from what the senses read at a turn is sure to hold there. So a new rule
    always changes what happens, and no tick is spent on one that would never be followed."""

    def __init__(
        self,
        policy: Policy,
        drill: Drill,
        instance: int,
        instructions: Instructions,
        rng: random.Random,
    ) -> None:
        self._policy, self._instructions, self._rng = policy, instructions, rng
        self._senses = list(instructions.senses)
        self._trace = trace = drill.trace(policy, instance, self._senses)
        self._weights = list(accumulate(instructions.senses[self._senses[n]] for n in trace.varied))
        instructions.learn_from(trace)
        self._beside = [
            n
            for n in trace.varied
            if self._senses[n].startswith("bot.distance") and 1 in trace.values(n)
        ]
        changes = {self._edit_actions: 33.0}
        if trace.varied and len(policy) < MOST_RULES:
            changes[self._add_rule] = 45
        if self._beside and len(policy) < MOST_RULES:
            changes[self._add_reflex] = 10
        if len(policy) > 1:
            changes |= {self._remove_rule: 5, self._move_rule: 5}
        if len(policy) > 1 and trace.varied:
            changes[self._edit_tests] = 12
        self._changes, self._chances = list(changes), list(accumulate(changes.values()))
        #: False if the episode was over before its first turn.
        self.has_turns = bool(trace.rules)

    def mutant(self) -> Policy:
        rng, rules = self._rng, list(self._policy)
        rng.choices(self._changes, cum_weights=self._chances)[0](rules, self._turn())
        if rng.random() < 0.15:  # some gains take two changes at once
            index = rng.randrange(len(rules))
            rules[index] = Rule(rules[index].tests, self._edited(rules[index].actions))
        return tuple(rules)

    def _turn(self) -> int:
        """Half of the time, a turn near the one at which the episode got stuck."""
        rng, turns = self._rng, len(self._trace.rules)
        if rng.random() < 0.5:
            return max(
                0, min(turns - 1, self._trace.last_gain + rng.choice((-2, -1, 0, 0, 0, 1, 2)))
            )
        return rng.randrange(turns)

    def _test(self, turn: int) -> str:
        trace, rng = self._trace, self._rng
        sense = rng.choices(trace.varied, cum_weights=self._weights)[0]
        value = trace.value(turn, sense)
        other = rng.choice([each for each in trace.values(sense) if each != value])
        return telling_apart(self._senses[sense], value, other, rng)

    def _add_rule(self, rules: list[Rule], turn: int) -> None:
        rng, followed = self._rng, self._trace.rules[turn]
        tests = dict.fromkeys(self._test(turn) for _ in range(rng.choice((1, 1, 1, 2))))
        actions = [self._instructions.action(rng) for _ in range(rng.choice((1, 1, 1, 2, 2, 3)))]
        if (way := way_in(next(iter(tests)).removeprefix("not "))) and rng.random() < 0.5:
            # A rule most often acts on the thing that it tests for.
            turning = [f"bot.turn({way})", self._instructions.hand(rng)]
            actions[:1] = rng.choice(([f"bot.step({way})"], turning[:1], turning, turning))
        if rng.random() < 0.25:
            actions += rules[followed].actions
        place = rng.choice((0, followed, rng.randint(0, followed)))
        rules.insert(place, Rule(tuple(tests), tuple(actions[:MOST_ACTIONS])))

    def _add_reflex(self, rules: list[Rule], turn: int) -> None:
        """A first rule that turns to something beside the player, and uses a hand on it."""
        rng = self._rng
        sense = self._senses[rng.choice(self._beside)]
        actions = [f"bot.turn({way_in(sense)})", self._instructions.hand(rng)]
        if rng.random() < 0.5:
            actions += rng.choice(([self._instructions.action(rng)], rules[-1].actions))
        rules.insert(0, Rule((f"{sense} == 1",), tuple(actions[:MOST_ACTIONS])))

    def _edit_actions(self, rules: list[Rule], turn: int) -> None:
        index = self._trace.rules[turn]
        rules[index] = Rule(rules[index].tests, self._edited(rules[index].actions))

    def _edited(self, actions: tuple[str, ...]) -> tuple[str, ...]:
        """Some actions, with a run of up to one replaced by a run of up to two."""
        rng = self._rng
        removed, added = rng.choices(((1, 1), (0, 1), (0, 2), (1, 0)), (40, 32, 13, 15))[0]
        if not 0 < len(actions) - removed + added <= MOST_ACTIONS:
            removed = added = 1
        at = rng.randint(0, len(actions) - removed)
        new = (self._instructions.action(rng) for _ in range(added))
        return (*actions[:at], *new, *actions[at + removed :])

    def _edit_tests(self, rules: list[Rule], turn: int) -> None:
        rng, index = self._rng, self._rng.randrange(len(rules) - 1)
        tests = list(rules[index].tests)
        if len(tests) == MOST_TESTS or rng.random() < 0.6:
            del tests[rng.randrange(len(tests))]
        if len(tests) in (0, len(rules[index].tests)) or rng.random() < 0.5:
            turns = [n for n, followed in enumerate(self._trace.rules) if followed == index]
            tests.append(self._test(rng.choice([*turns, turn])))
        rules[index] = Rule(tuple(dict.fromkeys(tests)), rules[index].actions)

    def _remove_rule(self, rules: list[Rule], turn: int) -> None:
        del rules[self._rng.randrange(len(rules) - 1)]

    def _move_rule(self, rules: list[Rule], turn: int) -> None:
        rule = rules.pop(self._rng.randrange(len(rules) - 1))
        rules.insert(self._rng.randrange(len(rules)), rule)
