"""Audit the challenge families: python -m experiments.challenges [FAMILY ...] [--seeds N]

For each family and level, the share of instances passed by the reference solution in the sandbox,
and by what must not pass: idling, random actions, the actions that solved another instance (turned
to the way that the player starts), and the best single call of the assisted Bot.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from statistics import fmean

from voyager_lite import ActionFailed, World
from voyager_lite.errors import AttemptOver
from voyager_lite.sandbox import Sandbox
from voyager_lite.trials import try_instance
from voyager_lite.world import Rules, load_rules
from voyager_lite.world.challenges.catalogue import builtin_names, read_challenge
from voyager_lite.world.challenges.reference import reference_program
from voyager_lite.world.engine.layout import FIRST_MOVE, RIGHT_OF, WAYS
from voyager_lite.world.rules.generate import generate

#: How many other instances' actions are replayed on each instance.
REPLAYS = 5


def turned(rules: Rules, actions: list[int], old: str, new: str) -> list[int]:
    """Actions that were played from a start that faced one way, for one that faces another."""
    ways = list(range(4))
    while WAYS[ways[WAYS.index(old)]] != new:
        ways = [RIGHT_OF[way] for way in ways]
    firsts = (FIRST_MOVE, rules.action_ids[f"face_{WAYS[0]}"])
    swap = {first + way: first + ways[way] for first in firsts for way in range(4)}
    return [swap.get(action, action) for action in actions]


def random_actions(world: World) -> list[int]:
    """Drawn from the moves, the hands, and whatever can be done with the items that are held."""
    names = ["noop", *world.rules.action_names[FIRST_MOVE : FIRST_MOVE + 4], "step_back", "do"]
    names += ["interact", "rotate", *(f"face_{way}" for way in WAYS)]
    names += [
        f"{verb}_{item}" for item in world.bot.inventory() for verb in ("place", "apply", "put")
    ]
    ids = [world.rules.action_ids[name] for name in names if name in world.rules.action_ids]
    return random.Random(world.seed).choices(ids, k=world.ticks_allowed)


def single_calls(world: World) -> Iterator[tuple[str, tuple[object, ...]]]:
    yield "goto", world.bot.goal().exit
    yield "wait", (world.ticks_allowed,)
    for name in {n for tile in world.bot.find() for n in (tile.name, tile.creature) if n}:
        yield from ((verb, (name,)) for verb in ("explore", "mine", "attack"))


def passes(make: Callable[..., World], actions: list[int]) -> bool:
    world = make()
    world.replay(actions[: world.ticks_allowed])
    return world.passed


def passes_by_one_call(make: Callable[..., World]) -> bool:
    for method, arguments in single_calls(make()):
        world = make(bot="assisted")
        with suppress(ActionFailed, AttemptOver), world.attempt(world.ticks_allowed):
            getattr(world.bot, method)(*arguments)
        if world.passed:
            return True
    return False


def audit(rules: Rules, name: str, level: int, seeds: range, sandbox: Sandbox) -> dict[str, object]:
    challenge = read_challenge(name, level)
    program = reference_program(challenge, rules.book)
    worlds = [World(rules, seed, challenge=challenge) for seed in seeds]
    trials = [try_instance(program, world, sandbox) for world in worlds]
    makers = [partial(World, rules, world.seed, challenge=world.rooms) for world in worlds]

    def replayed(source: World) -> float:
        others = [(w, make) for w, make in zip(worlds, makers, strict=True) if w is not source]
        facing = source.rooms[0].facing
        won = sum(
            passes(m, turned(rules, source.actions, facing, w.rooms[0].facing)) for w, m in others
        )
        return won / len(others)

    def share(results: Iterator[bool]) -> str:
        return f"{100 * sum(results) / len(seeds):.0f}"

    failed = [trial for trial in trials if not trial.passed]
    return {
        "family": name,
        "level": level,
        "reference": share(trial.passed for trial in trials),
        "idle": share(passes(make, [0] * make().ticks_allowed) for make in makers),
        "random": share(passes(make, random_actions(make())) for make in makers),
        "replay": f"{100 * fmean(map(replayed, worlds[:REPLAYS])):.0f}",
        "one call": share(map(passes_by_one_call, makers)),
        "ticks used": sum(trial.ticks for trial in trials) // len(trials),
        "allowed": sum(world.ticks_allowed for world in worlds) // len(worlds),
        "first failure": f"seed {failed[0].seed}: {failed[0].failure!s:.90}" if failed else "",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=builtin_names())
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--levels", type=int, nargs="+", default=range(1, 6))
    parser.add_argument("--variant", type=int, help="the seed of a renamed and rewired rulebook")
    options = parser.parse_args()
    rules = load_rules("survival")
    if options.variant is not None:
        rules = load_rules(generate(rules.book, rename=True, rewire=True, seed=options.variant))
    seeds, header = range(options.first_seed, options.first_seed + options.seeds), True
    with Sandbox() as sandbox:
        for name in options.families:
            for level in options.levels:
                row = audit(rules, name, level, seeds, sandbox)
                for cells in ([list(row), ["---"] * len(row)] if header else []) + [row.values()]:
                    print("|", " | ".join(" ".join(str(c).split()) for c in cells), "|", flush=True)
                header = False


if __name__ == "__main__":
    main()
