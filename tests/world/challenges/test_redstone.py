"""The redstone families: their parts work, cheats fail, and higher levels need their new ideas."""

import pytest

from tests.world.challenges.playing import play
from voyager_lite import World
from voyager_lite.world.challenges.catalogue import family
from voyager_lite.world.challenges.families import adder, clock, gates, lamp, latch, piston
from voyager_lite.world.challenges.families.circuits.boards import BUILT, CROSSING, build
from voyager_lite.world.challenges.families.circuits.layout import (
    TILE_COST,
    build_circuit,
    connect,
    lamp_loads,
)
from voyager_lite.world.challenges.families.circuits.wiring import face_bare_floor, lay
from voyager_lite.world.challenges.moves import face, leave, neighbours, survey, way_between

REDSTONE = ("lamp", "gates", "latch", "clock", "adder", "piston")
#: What a player from the open world might bring.
PLENTY = dict.fromkeys(("redstone", "redstone_torch", "repeater", "crossing", "piston"), 64)


def fails_its_test(challenge, program, seed=0, **inventory):
    """Whether a program got as far as the room's test, and did not pass it."""
    world = World("survival", seed, inventory, challenge=challenge)
    with world.attempt(world.ticks_allowed) as events:
        program(world.bot)
    return not world.passed and any(event.text.startswith("The test") for event in events)


def power_every_lamp(bot):
    known = survey(bot)
    for place in [place for place, tile in known.items() if tile.output]:
        front = next(p for p in neighbours(place) if p in known and known[p].free)
        build(bot, {front: ("redstone_torch", way_between(front, place))}, known)
    bot.wait(2)
    leave(bot, known)


@pytest.mark.parametrize("challenge", ["lamp:1", "lamp:5", "gates:4", "latch:1", "adder:1"])
def test_lamps_that_are_always_on_fail(challenge):
    assert fails_its_test(challenge, power_every_lamp, **PLENTY)


@pytest.mark.parametrize("challenge", ["gates:3", "latch:2", "latch:5", "clock:3", "piston:4"])
def test_building_nothing_fails(challenge):
    assert fails_its_test(challenge, leave)


def test_ports_cannot_be_dug_up():
    bot = World("survival", 0, challenge="gates:4").bot
    known = survey(bot)
    for place in [place for place, tile in known.items() if tile.input or tile.output]:
        face(bot, place, known)
        assert not bot.dig()


@pytest.mark.parametrize(
    ("challenge", "program"),
    [
        ("gates:2", lamp.lay_short_wire),
        ("latch:1", lamp.lay_short_wire),
        ("latch:2", latch.build_holding_ring),
        ("clock:1", latch.build_holding_ring),
        ("clock:2", clock.build_ring),
        ("gates:1", clock.build_ring),
        ("lamp:2", gates.build_nor),
    ],
)
def test_another_idea_does_not_pass(challenge, program):
    assert not any(play(challenge, program, seed, **PLENTY).passed for seed in range(3))


def test_wire_alone_does_not_reach_the_lamp_from_level_2():
    bot = play("lamp:2", lamp.lay_short_wire).bot
    assert bot.find("redstone_lamp")
    assert bot.room() == 1


def test_a_delay_line_is_no_latch():
    def stretch_the_pulse(bot):
        delay = ("aEEEEx",), {"a": bot.goal().test[0].inputs[0], "x": "late"}
        opposite = ("a>x",), {"a": "late", "x": "opposite"}
        first = bot.goal().test[0]
        known = survey(bot)
        outputs = lamp_loads(known, {first.on[0]: "late", first.off[0]: "opposite"})
        build_circuit(bot, [delay, opposite], outputs, known)

    assert fails_its_test("latch:3", stretch_the_pulse)


@pytest.mark.parametrize("error", [-1, 1])
def test_a_clock_that_is_one_repeater_out_fails(error):
    def nearly(bot):
        interval = clock.wanted_interval(bot)
        clock.build_ring(bot, (interval - 1) // clock.time_repeater(bot) + error)

    assert all(fails_its_test("clock:2", nearly, seed) for seed in range(3))


def test_a_clock_that_ignores_its_lever_fails():
    def free_running(bot):
        interval = clock.wanted_interval(bot)
        repeaters = (interval - 1) // clock.time_repeater(bot)
        lay(bot, "redstone_torch")
        while face_bare_floor(bot):
            fits = repeaters and clock.repeater_fits(bot)
            lay(bot, "repeater" if fits else "redstone")
            repeaters -= bool(fits)
            for way in clock.niches_with_inputs(bot):
                clock.fill_niche(bot, way, "crossing", "ahead")
        leave(bot)

    assert fails_its_test("clock:3", free_running, crossing=1)


def test_the_adders_table_is_binary_addition():
    bot = World("survival", 0, challenge="adder:3").bot
    bits, outputs = adder.read_table(bot)
    assert [len(ports) for ports in bits] == [2, 2]
    for step in bot.goal().test:
        total = sum(2**bit for bit, ports in enumerate(bits) for p in ports if p in step.inputs)
        assert sum(2 ** outputs.index(port) for port in step.on) == total


@pytest.mark.parametrize("brings_a_block", [False, True])
def test_a_block_put_on_its_mark_by_hand_starts_no_test(brings_a_block):
    def by_hand(bot):
        known = survey(bot)
        marks = {tile.mark: place for place, tile in known.items()}
        if not brings_a_block:
            face(bot, marks[piston.START], known)
            bot.dig()
        build(bot, {marks[piston.TARGET]: ("hay_block", None)}, known)
        assert bot.look().name == "hay_block"
        leave(bot, known)

    assert not play("piston:4", by_hand, hay_block=1).passed


def test_pushing_the_blocks_that_must_stay_fails(monkeypatch):
    def everywhere(bot):
        for way in ("left", "right"):
            if bot.look(way, 2).name == "hay_block":
                piston.fill_niche(bot, way, "piston", "ahead")

    monkeypatch.setattr(piston, "fit_pistons", everywhere)
    assert fails_its_test("piston:3", piston.push_from_corridor)


def test_wires_cross_and_are_repeated_without_touching():
    floor = {(x, y): TILE_COST for x in range(13) for y in range(7)}
    levers, lamps = {1: (-1, 3), 2: (6, -1)}, [(1, (13, 3)), (2, (6, 7))]
    board = connect([], floor, levers, lamps, reach=10)
    pieces = {place: piece for place, piece in board.items() if piece != BUILT}
    assert set(pieces) == {(x, 3) for x in range(13)} | {(6, y) for y in range(7)}
    assert pieces[6, 3] == CROSSING
    assert [piece for piece in pieces.values() if piece[0] == "repeater"] == [("repeater", "east")]


@pytest.mark.parametrize("name", REDSTONE)
def test_a_reference_passes_in_a_dungeon_with_other_things_in_its_inventory(name):
    solutions = family(name).solutions
    world = play(f"{name}:2+{name}:4", lambda bot: (solutions[1](bot), solutions[3](bot)), **PLENTY)
    assert world.passed
    assert all(world.bot.count(item) >= count for item, count in PLENTY.items())
