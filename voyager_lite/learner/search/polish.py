"""Polishing a policy that passes: making it shorter, quicker and less wasteful."""

import random
from collections.abc import Iterator, Sequence

from voyager_lite.learner.search.climb import counterexample, size
from voyager_lite.learner.search.instructions import Instructions
from voyager_lite.learner.search.mutation import Mutator
from voyager_lite.records.policies import INSTANCES, PASS, Drill, Policy, Rule, Shaping

#: How many random changes are tried, besides every way of taking something out.
_MUTANTS = 300
#: The plainest actions, which are tried in place of any other.
_PLAIN = (
    "bot.step()",
    'bot.turn("left")',
    'bot.turn("right")',
    'bot.step("left")',
    'bot.step("right")',
)


def polish(
    drill: Drill, policy: Policy, instructions: Instructions, rng: random.Random
) -> Iterator[Policy]:
    """Ever better policies, each of which passes every instance."""
    hard = rng.sample(range(INSTANCES), 4)
    for _ in range(8):
        better = _improved(drill, policy, hard, instructions, rng)
        if better == policy:
            return
        failed = counterexample(drill, better, range(INSTANCES))
        if failed is None:
            yield (policy := better)
        else:
            hard.insert(0, failed)


def _improved(
    drill: Drill,
    policy: Policy,
    instances: Sequence[int],
    instructions: Instructions,
    rng: random.Random,
) -> Policy:
    cost, tried, mutants = _cost(drill, policy, instances), {policy}, _MUTANTS // len(instances) * 4
    while True:
        mutator = Mutator(policy, drill, rng.choice(instances), instructions, rng)
        candidates = list(_simpler(policy))
        while candidates or (mutants > 0 and mutator.has_turns):
            mutants -= not candidates
            candidate = candidates.pop() if candidates else mutator.mutant()
            if candidate not in tried and size(candidate) <= size(policy) + 1:
                tried.add(candidate)
                if (new_cost := _cost(drill, candidate, instances)) < cost:
                    policy, cost = candidate, new_cost
                    break
        else:
            return policy


def _cost(drill: Drill, policy: Policy, instances: Sequence[int]) -> float:
    """Its length, and the ticks and wasted actions of an episode; infinite if it fails."""
    episodes = drill.run(
        policy, instances, Shaping(), [PASS * (n + 1) for n in range(len(instances))]
    )
    if not episodes[-1].passed:
        return float("inf")
    letters = sum(len(text) for rule in policy for text in (*rule.tests, *rule.actions))
    ticks, wasted = sum(e.ticks for e in episodes), sum(e.wasted for e in episodes)
    return size(policy) + letters / 100 + ticks / len(episodes) / 20 + 10 * wasted / max(1, ticks)


def _simpler(policy: Policy) -> Iterator[Policy]:
    """Each policy with one action made plain, or with one action, test or rule taken out."""

    def with_rule(index: int, *rule: Rule) -> Policy:
        return (*policy[:index], *rule, *policy[index + 1 :])

    for index, (tests, actions) in enumerate(policy):
        for n in range(len(actions)):
            for plain in _PLAIN:
                yield with_rule(index, Rule(tests, (*actions[:n], plain, *actions[n + 1 :])))
    for index, (tests, actions) in enumerate(policy):
        for n in range(len(actions) if len(actions) > 1 else 0):
            yield with_rule(index, Rule(tests, actions[:n] + actions[n + 1 :]))
        for n in range(len(tests) if len(tests) > 1 else 0):
            yield with_rule(index, Rule(tests[:n] + tests[n + 1 :], actions))
    for index in range(len(policy) - 1):
        yield (*policy[:index], Rule((), policy[index].actions))
        yield with_rule(index)
