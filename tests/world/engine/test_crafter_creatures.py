"""Fights, and how creatures move and spawn. Chances are measured over fixed seeds."""

from collections import Counter
from itertools import pairwise

import pytest

from tests.world.engine.board import Board
from voyager_lite.world import World, load_rules
from voyager_lite.world.engine.layout import CHUNK, COUNT

SWORDS = [{}, {"wood_sword": 1}, {"stone_sword": 1}, {"iron_sword": 1}]


def penned(creature, **bag):
    return Board(f".#. >{creature}# .#.", **bag)


def shares(drawing, trials=1500):
    """The share of seeds for which one tick leads to each board."""
    boards = Counter(str(Board(drawing, seed).play("noop")) for seed in range(trials))
    return Counter({board: count / trials for board, count in boards.items()})


@pytest.mark.parametrize(
    ("sign", "achievement", "blows"),
    [
        ("C", "eat_cow", [3, 2, 1, 1]),
        ("Z", "defeat_zombie", [5, 3, 2, 1]),
        ("S", "defeat_skeleton", [3, 2, 1, 1]),
    ],
)
def test_blows_needed_by_hand_and_with_each_sword(sign, achievement, blows):
    for sword, needed in zip(SWORDS, blows, strict=True):
        board = penned(sign, **sword).play("do", needed - 1)
        assert (str(board), board.unlocked) == (f".#. >{sign}# .#.", set())
        assert (str(board.play("do")), board.unlocked) == (".#. >.# .#.", {achievement})
        assert board.items == sword


def test_the_best_sword_is_used():
    assert penned("Z", wood_sword=1, iron_sword=1).play("do").unlocked == {"defeat_zombie"}


def test_a_cow_gives_six_food_and_starts_hunger_afresh():
    board = penned("C", food=2).play("noop", 15).play("do", 3)
    assert (board["food"], board.trace("food", 25)) == (8, {25: 7})


def test_a_zombie_takes_two_health_every_six_ticks():
    assert penned("Z").trace("health", 13) == {1: 7, 7: 5, 13: 3}


def test_a_zombie_takes_seven_from_a_sleeper_who_then_wakes():
    board = penned("Z", energy=0).play("sleep")
    assert board["health"] == 2
    assert (board.play("noop").state["asleep"], board.unlocked) == (False, set())


def test_a_dying_zombie_gets_a_parting_blow():
    assert penned("Z", iron_sword=1).play("do")["health"] == 7


def test_an_arrow_crosses_water_and_lava_and_takes_two_health():
    board = Board(">.~%-")
    assert [str(board.play("noop")) for _ in range(4)] == [">.~-.", ">.-%.", ">-~%.", ">.~%."]
    assert board["health"] == 7


@pytest.mark.parametrize(("sign", "left"), ["##", "TT", "t_", "f_", "p.", "P."])
def test_an_arrow_stops_at_a_block_and_wrecks_what_was_built(sign, left):
    assert str(Board(f">{sign}-").play("noop")) == f">{left}."


def test_two_arrows_kill_a_cow_which_feeds_nobody():
    board = Board("..#.... >#C~-.- ..#....", food=2).play("noop", 6)
    assert (str(board), board["food"], board.unlocked) == ("..#.... >#.~... ..#....", 2, set())


def test_an_arrow_cannot_be_struck():
    assert Board(">-", iron_sword=1).play("do")["health"] == 7


def test_a_cow_steps_at_random_half_of_the_time():
    seen = shares("v.... ...C. .....")
    assert seen.pop("v.... ...C. .....") == pytest.approx(0.5, abs=0.04)
    assert list(seen.values()) == pytest.approx([0.125] * 4, abs=0.03)


def test_a_zombie_within_eight_steps_closes_in_mostly_along_the_longer_axis():
    seen = shares("v....... ........ ......Z.")
    assert seen["v....... ........ .....Z.."] == pytest.approx(0.9 * 0.8 + 0.025, abs=0.035)
    assert seen["v....... ......Z. ........"] == pytest.approx(0.9 * 0.2 + 0.025, abs=0.035)


def test_a_zombie_nine_steps_off_wanders():
    assert shares("v........Z.")["v.......Z.."] == pytest.approx(0.25, abs=0.035)


def test_a_creature_eighteen_steps_off_waits():
    def corner(rows):
        return " ".join(["v" + "." * 9, *["." * 10] * rows, "." * 9 + "Z"])

    assert shares(corner(8), 20) == {corner(8): 1}
    assert corner(7) not in shares(corner(7), 20)


def test_a_skeleton_shoots_within_five_steps_and_closes_in_within_eight():
    assert shares("v....S")["v...-S"] == pytest.approx(0.5, abs=0.04)
    seen = shares("v.....S")
    assert not any("-" in board for board in seen)
    assert seen["v....S."] == pytest.approx(0.3 * 0.6 + 0.7 * 0.05, abs=0.035)


def test_a_skeleton_within_three_steps_backs_off():
    assert shares(".... v..S ....")[".... v... ...."] == pytest.approx(0.6, abs=0.05)


def test_a_skeleton_reloads_for_four_ticks():
    gaps = set()
    for seed in range(20):
        hits = list(Board("...#. v~~S# ...#.", seed).trace("health", 24))[:4]
        gaps |= {later - earlier for earlier, later in pairwise(hits)}
    assert min(gaps) == 4


@pytest.mark.parametrize(
    ("ground", "tick", "expected"),
    [
        ("grass", 60, {"zombie": 0}),
        ("grass", 220, {"zombie": 3, "skeleton": 0}),
        ("path", 220, {"zombie": 0, "cow": 0, "skeleton": 1}),
        ("sand", 220, {"zombie": 0, "cow": 0, "skeleton": 0}),
    ],
)
def test_a_chunk_settles_at_crafters_count_for_its_ground_and_the_light(ground, tick, expected):
    book = load_rules("crafter").book
    still = {"wander": 0, "sight": 0, "range": 0, "shy": 0, "damage": 0}
    changes = {
        "terrain": [],
        "layers": [book.layers[0].model_copy(update={"fill": ground})],
        "creatures": {name: c.model_copy(update=still) for name, c in book.creatures.items()},
    }
    world = World(book.model_copy(update=changes))
    state = world.body.state
    for _ in range(400):
        state["clock"], world.body.bag[COUNT, :4] = tick - 10, 9
        world.replay([0] * 10)
    creatures = state["creatures"][: state["n_creatures"]]
    counts = Counter(world.rules.creatures[kind] for kind in creatures["kind"])
    assert {name: counts[name] for name in expected} == expected
    # Only the player's chunk has ever held life.
    assert all(c["x"] // CHUNK == c["y"] // CHUNK == 1 for c in creatures)
    assert all(abs(c["x"] - state["x"]) + abs(c["y"] - state["y"]) >= 5 for c in creatures)
