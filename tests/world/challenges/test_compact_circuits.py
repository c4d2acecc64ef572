"""Levels 4 and 5 of the circuit families: the designs do what they say, and so does their model."""

import random
from itertools import product

import pytest

from tests.world.challenges.playing import play
from voyager_lite import World
from voyager_lite.world.challenges.families import clock, gates, latch
from voyager_lite.world.challenges.families.circuits import designs
from voyager_lite.world.challenges.families.circuits.compact import (
    build_compact_circuit,
    netlist_of,
    pieces_of,
    simulate,
)

FUNCTIONS = {
    "IS_PRIME": lambda a, b, c, d: a + 2 * b + 4 * c + 8 * d in (2, 3, 5, 7, 11, 13),
    "EXACTLY_ONE": lambda a, b, c, d: a + b + c + d == 1,
    "EXACTLY_THREE": lambda a, b, c, d: a + b + c + d == 3,
    "IS_GREATER": lambda a, b, c, d, e: a + 2 * b + e > c + 2 * d,
    "XOR_OF_ANDS": lambda a, b, c, d, e: (a & b) ^ (c & d) ^ e,
    "ADD_THREE_BITS": lambda a, b, c: a + b + c,
    "ADD_THREE_BITS_SQUARE": lambda a, b, c: a + b + c,
    "ADD_TWO_NUMBERS": lambda a, b, c, d: a + b + 2 * c + 2 * d,
    "ADD_TWO_BITS_TO_A_NUMBER": lambda a, b, c, d: a + b + c + 2 * d,
    "THREE_CROSSOVERS": lambda a, b, c: a + 2 * b + 4 * c,
    "THREE_CROSSOVERS_WIDE": lambda a, b, c: a + 2 * b + 4 * c,
    "FOUR_CROSSOVERS": lambda a, b, c, d: a + 2 * b + 4 * c + 8 * d,
}


def torches_of(design):
    return [place for place, (_, facing) in pieces_of(design)[0].items() if facing]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_design_computes_its_function(name):
    function, netlist = FUNCTIONS[name], netlist_of(getattr(designs, name))
    for bits in product((0, 1), repeat=function.__code__.co_argcount):
        inputs = [pin for pin, bit in zip("abcde", bits, strict=False) if bit]
        _, on, _ = simulate(netlist, frozenset(), inputs, 20)
        assert sum(2 ** "xyzw".index(pin) for pin in on) == function(*bits)


@pytest.mark.parametrize("level", [4, 5])
def test_a_memory_forgets_how_it_was_built_in_the_first_steps_of_its_test(level):
    rng = random.Random(0)
    for design, opening in latch.DESIGNS[level].items():
        netlist, torches, states = netlist_of(design), torches_of(design), set()
        for _ in range(30):
            lit = frozenset(torch for torch in torches if rng.random() < 0.5)
            for inputs in opening:
                lit, _, _ = simulate(netlist, lit, inputs, 6 + len(torches))
            states.add(lit)
        assert len(states) == 1


@pytest.mark.parametrize("level", [4, 5])
def test_a_slow_clock_has_its_period_which_no_ring_of_its_torches_reaches(level):
    for design, period in clock.DESIGNS[level].items():
        netlist = netlist_of(design)
        at_rest, _, _ = simulate(netlist, frozenset(), "", period)
        running, _, _ = simulate(netlist, at_rest, "a", period)
        again, _, changes = simulate(netlist, running, "a", period)
        assert (again, changes) == (running, 2)
        assert period > 3 * len(torches_of(design))


@pytest.mark.parametrize("level", [4, 5])
def test_the_lamps_signals_must_cross_with_no_crossing(level):
    kit = World("survival", 0, challenge=f"lamp:{level}").bot.inventory()
    assert set(kit) == {"redstone", "redstone_torch"}


def test_the_model_refuses_a_design_for_another_function():
    with pytest.raises(ValueError, match="no design"):
        play("adder:5", lambda bot: build_compact_circuit(bot, gates.DESIGNS[4]))
