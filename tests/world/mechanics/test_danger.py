"""Sight, light and monsters."""

import pytest

from tests.world.mechanics.board import Board, plain
from voyager_lite import World
from voyager_lite.world.engine.layout import BLOCK_MASK, WINDOW
from voyager_lite.world.engine.mechanics.layout import LIGHT
from voyager_lite.world.engine.nature import ROUND

SEEDS = range(5)


def test_rock_hides_what_is_behind_it_and_wood_does_not():
    board = Board("Y=.>.oY")
    assert [board.bot.look("ahead", n).name for n in (2, 3)] == ["cobblestone", "unseen"]
    assert [(tile.x, tile.y) for tile in board.bot.find("wheat")] == [(1, 1)]


def test_nothing_is_seen_beyond_five_tiles():
    board = Board(">....yY")
    assert [board.bot.look("ahead", n).name for n in (5, 6)] == ["young_wheat", "unseen"]


def test_every_sense_sees_the_same_tiles():
    board = Board("..o...... o...o..o. ...o..... .o..>.o.. .....o... ..o....o. o...o....")
    (x, y), shown = board.bot.position(), board.world.observe().tiles
    for dy, row in enumerate(shown, -5):
        assert row == tuple(board.bot.tile(x + dx, y + dy).name for dx in range(-5, 6))
    assert len(board.bot.find()) == sum(name != "unseen" for row in shown for name in row)


def test_a_hidden_creature_is_in_no_observation():
    seen = Board(">oZ").world.observe()
    assert "zombie" not in str(seen)


def test_light_fades_over_seven_tiles_and_goes_round_rock():
    assert Board("i........^").light() == "6765432100"
    assert Board("io. ..^").light() == "604 765"


def test_light_goes_with_its_torch():
    board = Board(">i..")
    board.bot.dig()
    assert board.light() == "0000"


def test_a_spawner_makes_a_monster_every_25_ticks_unless_it_is_lit():
    assert Board("^#$.").film(40) == {25: "^#$Z"}
    assert Board("^#$......i").film(100) == {}


def test_a_spawner_in_a_room_with_a_night_works_only_then_and_dawn_ends_its_monsters():
    assert Board("^#$.", night=(30, 70)).film(200) == {50: "^#$Z", 70: "^#$."}


def test_monsters_appear_only_on_unlit_tiles():
    world = World(plain(zombies=True), inventory={"torch": 4}, layer=1, bot="basic")
    for way in ("north", "east", "south", "west"):
        for _ in range(7):
            world.bot.step(way)
        world.bot.place("torch")
    state, light = world.body.state, world.body.mechanics[0]["tiles"][:, LIGHT]
    lights = []
    for _ in range(100):
        # With every creature removed before a round, those found after it have just appeared.
        state["cells"] &= BLOCK_MASK
        state["n_creatures"], state["lived"] = 0, 0b111_111_111  # any chunk can have some
        world.replay([0] * (ROUND - world.tick % ROUND))
        zombies = state["creatures"][: state["n_creatures"]]
        lights += light[zombies["y"] * WINDOW + zombies["x"]].tolist()
    assert (light > 0).mean() > 0.15
    assert len(lights) > 100
    assert not any(lights)


@pytest.mark.parametrize("monster", "ZSC")
def test_a_wall_stops_a_monster(monster):
    board = Board(f">o.{monster}").wait(300)
    assert (board.health, str(board)[:2]) == (20, ">o")


@pytest.mark.parametrize("seed", SEEDS)
def test_a_skeleton_shoots_only_at_a_player_whom_it_can_see(seed):
    def shoots(drawing):
        return any("/" in frame for frame in Board(drawing, seed=seed).film(60).values())

    assert shoots(">=..S")
    assert not shoots(">o..S")


def test_an_arrow_shows_the_way_that_it_flies():
    board = Board(">=..S")
    while "/" not in str(board):
        board.wait()
    assert board.bot.find("arrow")[0].facing == "west"


def test_a_creeper_blows_up_on_its_fourth_tick_beside_the_player():
    board = Board("#=o= #>C# #o=o", {"=": {"fixed": True}})
    assert board.film(10) == {4: "#=.= #>.# #.=."}
    assert board.health == 6


@pytest.mark.parametrize("seed", SEEDS)
def test_a_blow_and_a_step_back_put_a_creepers_fuse_out(seed):
    board = Board("......>..C....", seed=seed, kit={"iron_sword": 1})
    while board.bot.find("creeper"):
        if board.bot.look().creature:
            board.bot.attack()
            board.bot.step_back()
        else:
            board.wait()
    assert board.health == 20
    assert board.bot.count("gunpowder")
