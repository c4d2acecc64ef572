"""Playing a program in a challenge, outside the sandbox."""

from contextlib import suppress

from voyager_lite import World
from voyager_lite.errors import AttemptOver


def play(challenge, program, seed=0, **inventory):
    world = World("survival", seed, inventory, challenge=challenge)
    with suppress(AttemptOver), world.attempt(world.ticks_allowed):
        program(world.bot)
    return world


def passes(challenge, program, seeds):
    return sum(play(challenge, program, seed).passed for seed in range(seeds))
