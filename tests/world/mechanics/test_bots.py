"""The basic Bot, and the assisted one under a rulebook with mechanics."""

import pytest

from tests.world.mechanics.board import Board, plain
from voyager_lite import ActionFailed, World
from voyager_lite.errors import AttemptOver, BadInput


def test_ways_are_relative_to_the_player_or_of_the_compass():
    bot = Board("#=# o>c #Y#").bot
    names = [bot.look(way).name for way in ("ahead", "Left", "back", "right", "north")]
    assert names == ["chest", "oak_planks", "cobblestone", "wheat", "oak_planks"]
    assert [bot.way_to(*place) for place in ((9, 3), (2, -4), (0, 2))] == ["ahead", "left", "back"]


def test_toward_and_distance_point_at_a_thing_in_view_a_mark_or_the_exit():
    bot = Board("...=... Yo.>..X ...a...", {"a": {"mark": 2}}).bot
    targets = ("oak_planks", 2, "Exit", "wheat")
    assert [bot.toward(target) for target in targets] == ["left", "right", "ahead", "ahead"]
    assert [bot.distance(target) for target in targets] == [1, 1, 3, 99]


def test_every_sense_leaves_the_world_and_the_feedback_alone():
    world = Board("Yo>.X", bot="assisted").world
    arguments = dict.fromkeys(("count", "lacks", "near", "toward", "distance"), ("cobblestone",))
    arguments |= dict.fromkeys(("tile", "way_to"), (2, 1))
    before = world.snapshot()
    with world.attempt(ticks=0) as events:
        for name in world.bot.SENSES:
            getattr(world.bot, name)(*arguments.get(name, ()))
    assert "look" in world.bot.SENSES
    assert (world.snapshot(), events) == (before, [])


def test_each_move_takes_one_tick():
    board = Board("..>.")
    assert board.bot.step_back()
    board.bot.turn("right")
    assert (str(board), board.bot.facing(), board.world.tick) == (".v..", "south", 2)


def test_a_tile_tells_its_state():
    signs = {"h": {"holds": [("coal", 2)], "mark": 3, "fixed": True, "facing": "south"}}
    tile = Board(">hi", signs).bot.look()
    assert (tile.x, tile.y, tile.free, tile.light, tile.fixed) == (2, 1, True, 7, True)
    assert str(tile) == "(2, 1) hopper, facing south, light 7, mark 3, holds 2 coal"


def test_a_block_is_placed_facing_the_way_that_is_asked_for():
    board = Board(">.", kit={"hopper": 1})
    assert board.bot.place("hopper", "back")
    assert (board.bot.look().facing, board.world.tick) == ("west", 3)


@pytest.mark.parametrize(
    ("drawing", "call", "told"),
    [
        (">o", ("step",), "Cannot step: cobblestone is in the way."),
        ("o>", ("step_back",), "Cannot step back: cobblestone is in the way."),
        (">o", ("dig",), "Cannot mine cobblestone: it needs"),
        (">=", ("dig",), "Cannot mine oak_planks: the tile ahead is fixed."),
        (">.", ("attack",), "Cannot attack: the tile ahead is cave_floor."),
        (">o", ("rotate",), "Cannot rotate: the tile ahead is cobblestone."),
        (">.", ("place", "lever"), "Cannot place lever: it needs 1 lever."),
        (">c", ("put", "coal"), "Cannot put coal: none is held."),
        (">.", ("drop", "coal"), "Cannot drop coal: none is held."),
        (">c", ("use",), "Cannot use chest: it does nothing"),
        (">.", ("climb",), "Cannot climb: there is no way through"),
    ],
)
def test_a_hand_that_has_no_effect_takes_a_tick_returns_false_and_says_why(drawing, call, told):
    board = Board(drawing, {"=": {"fixed": True}})
    with board.world.attempt(10) as events:
        assert getattr(board.bot, call[0])(*call[1:]) is False
    assert (str(board), board.world.tick) == (drawing, 1)
    assert [event.text[: len(told)] for event in events] == [told]


@pytest.mark.parametrize(
    "call", [("step", "up"), ("look", "ahead", -1), ("find", 3), ("tile", 1, "a")]
)
def test_a_wrong_argument_is_refused(call):
    with pytest.raises(ActionFailed):
        getattr(Board(">").bot, call[0])(*call[1:])


def test_work_that_an_attempt_left_unfinished_does_not_hold_up_the_next_call():
    world = World(plain(), inventory={"redstone_block": 1}, bot="basic")
    world.bot.place("redstone_block")
    with pytest.raises(AttemptOver), world.attempt(1):
        world.bot.dig()
    with world.attempt(5):
        assert not world.bot.climb()


def test_the_basic_bot_finds_no_path_and_needs_mechanics():
    assert not {"goto", "explore", "mine"} & set(dir(Board(">").bot))
    with pytest.raises(BadInput, match="needs a rulebook with mechanics"):
        World("overworld", bot="basic")


@pytest.mark.parametrize(
    "call",
    [
        ("goto", 3, 1),
        ("explore", "oak_planks"),
        ("mine", "oak_planks"),
        ("attack", "zombie"),
        ("place", "lever", (2, 1)),
        ("use", None, "lever"),
    ],
)
def test_path_finding_is_refused_in_a_room(call):
    board = Board(">..l=Z", bot="assisted", kit={"lever": 1})
    with pytest.raises(ActionFailed, match="path-finding does not work in a room"):
        getattr(board.bot, call[0])(*call[1:])
    assert board.world.tick == 0


def test_the_assisted_bot_does_not_fight_by_itself_in_a_room():
    board = Board(">Z", bot="assisted", kit={"diamond_sword": 1})
    board.bot.wait(20)
    assert str(board) == ">Z"
    assert [board.bot.attack() for _ in range(4)] == [True, True, True, False]


def test_in_the_open_the_assisted_bot_both_finds_paths_and_has_the_basic_hands():
    bot = World(plain(), inventory={"lever": 1, "repeater": 1}).bot
    bot.place("lever", at=(6, 0))
    bot.place("repeater", at=(7, 0), facing="east")
    bot.goto(3, 3)
    assert bot.use(on="lever")
    bot.wait(2)
    assert bot.tile(7, 0).name == "lit_repeater"


def test_a_creature_that_blocks_a_step_and_then_leaves_is_not_blamed_on_the_floor():
    said = set()
    for seed in range(20):
        world = Board("... >a. ...", {"a": {"creature": "cow"}}, seed).world
        with world.attempt(1) as events:
            world.bot.step()
        said |= {event.text for event in events}
    assert said == {"Cannot step: cow is in the way.", "Cannot step: a creature was in the way."}
