"""Moving, collecting, placing and crafting, against the figures in Crafter 1.8.3's data.yaml."""

import pytest

from tests.world.engine.board import Board

PICKAXES = ("wood_pickaxe", "stone_pickaxe", "iron_pickaxe")
MINING = [
    ("#", "stone", "wood_pickaxe"),
    ("c", "coal", "wood_pickaxe"),
    ("i", "iron", "stone_pickaxe"),
    ("d", "diamond", "iron_pickaxe"),
]
#: What is placed, its sign, its cost, and what it may be placed on.
PLACING = [
    ("stone", "#", {"stone": 1}, ".:_~%"),
    ("table", "t", {"wood": 2}, ".:_"),
    ("furnace", "f", {"stone": 4}, ".:_"),
    ("plant", "p", {"sapling": 1}, "."),
]
RECIPES = [
    (f"{material}_{tool}", inputs, stations)
    for tool in ("pickaxe", "sword")
    for material, inputs, stations in [
        ("wood", {"wood": 1}, "t"),
        ("stone", {"wood": 1, "stone": 1}, "t"),
        ("iron", {"wood": 1, "coal": 1, "iron": 1}, "tf"),
    ]
]


@pytest.mark.parametrize(
    ("action", "after"),
    [
        ("move_left", "... <.. ..."),
        ("move_right", "... ..> ..."),
        ("move_up", ".^. ... ..."),
        ("move_down", "... ... .v."),
        ("noop", "... .v. ..."),
    ],
)
def test_a_move_turns_and_steps(action, after):
    assert str(Board("... .v. ...").play(action)) == after


@pytest.mark.parametrize("sign", ".:_~#TcidtfpP")
def test_only_grass_sand_and_path_can_be_walked_on(sign):
    assert str(Board(f"^{sign}").play("move_right")) == (".>" if sign in ".:_" else f">{sign}")


def test_a_creature_blocks_the_way():
    assert str(Board(".#. ^C# .#.").play("move_right")) == ".#. >C# .#."


def test_lava_can_be_entered_and_kills():
    board = Board("^%").play("move_right")
    assert (str(board), board["health"], board.state["dead"]) == (".>", 0, True)
    assert board.state["reward"] == pytest.approx(-0.9)


@pytest.mark.parametrize(
    ("action", "place"),
    [
        ("move_left", (0, 32)),
        ("move_right", (63, 32)),
        ("move_up", (32, 0)),
        ("move_down", (32, 63)),
    ],
)
def test_the_map_is_64_tiles_square(action, place):
    assert Board("v").play(action, 40).world.body.place[:2] == place


def test_a_tree_gives_wood_and_leaves_grass():
    board = Board(">T").play("do")
    assert (str(board), board.items, board.unlocked) == (">.", {"wood": 1}, {"collect_wood"})


@pytest.mark.parametrize(("sign", "item", "needed"), MINING)
@pytest.mark.parametrize("held", PICKAXES)
def test_each_rock_needs_exactly_its_own_pickaxe(sign, item, needed, held):
    board = Board(f">{sign}", **{held: 1}).play("do")
    if held == needed:
        assert (str(board), board.items) == (">_", {held: 1, item: 1})
        assert board.unlocked == {f"collect_{item}"}
    else:
        assert (str(board), board.items, board.unlocked) == (f">{sign}", {held: 1}, set())


@pytest.mark.parametrize("sign", ":_%tfp")
def test_other_tiles_give_nothing(sign):
    tools = dict.fromkeys(PICKAXES, 1)
    board = Board(f">{sign}", **tools).play("do", 5)
    assert (str(board), board.items, board.unlocked) == (f">{sign}", tools, set())


def test_grass_gives_a_sapling_one_time_in_ten():
    boards = [Board(">.", seed).play("do", 100) for seed in range(40)]
    assert sum(board["collect_sapling"] for board in boards) == pytest.approx(400, abs=60)
    assert {str(board) for board in boards} == {">."}


def test_a_tenth_item_is_lost_but_still_counts():
    board = Board(">T", wood=9).play("do")
    assert (str(board), board["wood"], board.unlocked) == (">.", 9, {"collect_wood"})


@pytest.mark.parametrize(("name", "placed", "cost", "sites"), PLACING)
@pytest.mark.parametrize("sign", ".:_~%#Tcidtfp")
def test_placing_pays_its_cost_on_the_right_tiles_only(name, placed, cost, sites, sign):
    board = Board(f">{sign}", **cost).play(f"place_{name}")
    done, refused = (f">{placed}", {}, {f"place_{name}"}), (f">{sign}", cost, set())
    assert (str(board), board.items, board.unlocked) == (done if sign in sites else refused)


@pytest.mark.parametrize(("name", "cost"), [(name, cost) for name, _, cost, _ in PLACING])
def test_placing_fails_one_item_short_or_on_a_creature(name, cost):
    short = Board(">.", **{item: count - 1 for item, count in cost.items()}).play(f"place_{name}")
    crowded = Board(".#. >C# .#.", **cost).play(f"place_{name}")
    assert (str(short), short.unlocked) == (">.", set())
    assert (str(crowded), crowded.items) == (".#. >C# .#.", cost)


@pytest.mark.parametrize(("tool", "inputs", "stations"), RECIPES)
def test_a_recipe_takes_exactly_its_inputs_at_its_stations(tool, inputs, stations):
    board = Board(f"{stations[0]}.. .v. ..{stations[-1]}", **inputs).play(f"make_{tool}")
    assert (board.items, board.unlocked) == ({tool: 1}, {f"make_{tool}"})


@pytest.mark.parametrize(("tool", "inputs", "stations"), RECIPES)
def test_a_recipe_fails_without_any_one_input_or_station(tool, inputs, stations):
    for missing in inputs:
        rest = {item: count for item, count in inputs.items() if item != missing}
        assert Board("tvf", **rest).play(f"make_{tool}").items == rest
    for missing in stations:
        two_tiles_off = "tvf".replace(missing, ".") + f" ... .{missing}."
        assert Board(two_tiles_off, **inputs).play(f"make_{tool}").items == inputs


def test_a_plant_ripens_after_300_ticks_and_feeds_again_and_again():
    board = Board("~>p")
    for _ in range(2):
        for _ in range(3):
            board.play("noop", 100 - (board["eat_plant"] > 0 and _ == 0))
            board.bag[0, :4] = (9, 3, 9, 9)
        assert str(board) == "~>p"
        assert str(board.play("noop")) == "~>P"
        before = board["food"]
        assert (str(board.play("do")), board["food"] - before) == ("~>p", 4)
    assert board.unlocked == {"eat_plant"}


@pytest.mark.parametrize("creature", "CZS")
@pytest.mark.parametrize("plant", "pP")
def test_a_creature_beside_a_plant_destroys_it(creature, plant):
    board = Board(f"...#. >.{plant}{creature}# ...#.").play("noop")
    assert str(board).split()[1] == f">..{creature}#"


def test_an_achievement_is_rewarded_once():
    board = Board(">TT")
    rewards = [board.play(action).state["reward"] for action in ("do", "move_right", "do")]
    assert (rewards, board["wood"]) == ([1, 0, 0], 2)


def test_two_achievements_in_one_tick_earn_one_point():
    board = Board(">T", energy=8).play("sleep").play("noop", 10).play("do")
    assert (board.unlocked, board.state["reward"]) == ({"wake_up", "collect_wood"}, 1)
