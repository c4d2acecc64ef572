"""Is any family another in disguise? python -m experiments.disguises [--levels N ...]

Each family's reference solution is run in the rooms of each other family, as it stands and with its
names swapped for those of the room. It prints every pair in which half of the instances are passed.
"""

import argparse
import ast
import random
from collections.abc import Iterator, Sequence
from itertools import permutations

from voyager_lite import World
from voyager_lite.records import Program
from voyager_lite.sandbox import Limits, Sandbox
from voyager_lite.world import Rules, load_rules
from voyager_lite.world.challenges.catalogue import builtin_names, read_challenge
from voyager_lite.world.challenges.reference import reference_program

SEEDS = range(1000, 1010)


def names_by_kind(world: World) -> list[list[str]]:
    """The creatures, blocks and items that a room starts with in view or in hand."""
    tiles = world.bot.find()
    kinds = {t.creature for t in tiles} - {""}, {t.name for t in tiles}, world.bot.inventory()
    return [sorted(names) for names in kinds]


def disguises(program: Program, own: World, other: World, count: int) -> Iterator[Program]:
    """The program, and copies in which its own room's names stand for random ones of another's."""
    yield program
    rng = random.Random(program.source)
    kinds = list(zip(names_by_kind(own), names_by_kind(other), strict=True))
    for _ in range(count):
        swaps = {
            name: rng.choice([each for each in theirs if each not in ours] or theirs)
            for ours, theirs in kinds
            for name in ours
            if theirs and name not in theirs
        }
        tree = ast.parse(program.source)
        for node in ast.walk(tree):
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                node.value = swaps.get(node.value, node.value)
        yield Program(ast.unparse(tree))


def passes_half(program: Program, worlds: Iterator[World], sandbox: Sandbox) -> bool:
    """A program that fails the first two instances is not tried on the rest."""
    passed = 0
    for number, world in enumerate(worlds):
        if number == 2 and not passed:
            return False
        with world.attempt(ticks=world.ticks_allowed):
            sandbox.run(program, world.bot, {})
        passed += world.passed
    return 2 * passed >= len(SEEDS)


def twins(rules: Rules, names: Sequence[str], level: int, swaps: int) -> Iterator[tuple[str, str]]:
    """Each pair in which the first family's solution passes the rooms of the second."""
    challenges = {name: read_challenge(name, level) for name in names}
    programs = {name: reference_program(each, rules.book) for name, each in challenges.items()}
    worlds = {name: [World(rules, s, challenge=c) for s in SEEDS] for name, c in challenges.items()}
    with Sandbox(Limits(fuel=3_000_000)) as sandbox:
        for one, other in permutations(names, 2):
            tried = disguises(programs[one], worlds[one][0], worlds[other][0], swaps)
            for source in {program.source for program in tried}:
                fresh = (World(rules, each.seed, challenge=each.rooms) for each in worlds[other])
                if passes_half(Program(source), fresh, sandbox):
                    yield one, other
                    break


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=builtin_names())
    parser.add_argument("--levels", type=int, nargs="+", default=range(2, 6))
    parser.add_argument("--swaps", type=int, default=3, help="ways of swapping names, for a pair")
    options = parser.parse_args()
    for level in options.levels:
        found = twins(load_rules("survival"), options.families, level, options.swaps)
        pairs = ", ".join(f"{one} passes {other}" for one, other in found)
        print(f"level {level}: {pairs or 'no solution passes another family'}", flush=True)


if __name__ == "__main__":
    main()
