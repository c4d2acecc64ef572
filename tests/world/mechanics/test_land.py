"""Fluids, crops, fire and boulders."""

import pytest

from tests.world.mechanics.board import Board


def test_water_runs_seven_tiles_at_two_ticks_each():
    board = Board("W......... ^:::::::::", {"^": {"block": "flagstone"}})
    frames = board.film(30)
    assert list(frames) == [2, 4, 6, 8, 10, 12, 14]
    assert frames[14] == "Wwwwwwww.. ^:::::::::"
    assert board.levels() == "0765432100 0000000000"


def test_lava_runs_three_tiles_at_six_ticks_each():
    assert Board("^#V.....").film(40) == {6: "^#Vu....", 12: "^#Vuu...", 18: "^#Vuuu.."}


def test_water_goes_round_corners_and_stays_within_its_banks():
    assert str(Board("W.:.# :.:.# :...# ####^").wait(30)) == "Ww:w# :w:w# :www# ####^"


def test_a_flow_dries_up_when_its_source_is_scooped():
    board = Board(">W...", {">": {"block": "flagstone"}}, kit={"bucket": 1}, warm_up=20)
    assert str(board) == ">Wwww"
    assert board.bot.use("bucket")
    assert board.film(10) == {2: ">...."}
    assert board.bot.inventory() == {"water_bucket": 1}


def test_flowing_water_cannot_be_scooped():
    board = Board(">.W", {">": {"block": "flagstone"}}, kit={"bucket": 1}, warm_up=20)
    assert not board.bot.use("bucket")
    assert str(board) == ">wW"


def test_a_block_dams_a_flow():
    board = Board("W.... ::^::", {"^": {"block": "flagstone"}}, kit={"cobblestone": 1}, warm_up=20)
    board.bot.place("cobblestone")
    assert str(board.wait(20)) == "Wwo.. ::^::"


def test_water_washes_away_dust_and_torches_but_not_a_lever():
    assert str(Board("^#W-i.l.").wait(20)) == "^#Wwwwl."


def test_water_turns_a_lava_source_to_obsidian():
    assert Board("^#W.V").film(10) == {2: "^#WwV", 3: "^#WwO"}


def test_water_turns_flowing_lava_to_cobblestone_as_often_as_that_is_mined():
    board = Board("W....V ::::^:", {"^": {"block": "flagstone"}}, kit={"iron_pickaxe": 1})
    assert str(board.wait(10)) == "WwwwoV ::::^:"
    assert board.bot.dig()
    assert board.bot.count("cobblestone") == 1


def test_obsidian_takes_a_diamond_pickaxe():
    assert not Board(">O", kit={"iron_pickaxe": 1}).bot.dig()
    board = Board(">O", kit={"diamond_pickaxe": 1})
    assert board.bot.dig()
    assert board.bot.count("obsidian") == 1


def test_lava_burns_four_health_in_a_tick():
    board = Board(">V")
    assert not board.bot.look().free
    assert board.bot.step()
    assert board.wait(1).health == 12


def test_crops_grow_only_within_four_tiles_of_field_from_water():
    board = Board('^#Wy"yyy:y')
    assert board.levels() == "0004321000"
    assert board.film(400) == {200: '^#WY"YYy:y'}


def test_a_crop_that_dries_out_starts_again():
    board = Board(">Wy", {">": {"block": "flagstone"}}, kit={"bucket": 1}).wait(150)
    board.bot.use("bucket")
    board.bot.use("water_bucket")
    assert board.film(300) == {200: ">WY"}


def test_fire_spreads_through_wood_burns_out_and_stops_at_a_gap():
    board = Board(">==:=", kit={"flint_and_steel": 1})
    board.bot.use("flint_and_steel")
    assert board.film(60) == {8: ">**:=", 20: ">.*:=", 28: ">..:="}


def test_lava_sets_wood_alight():
    assert Board("^#V=").film(10) == {8: "^#V*"}


def test_water_puts_out_fire():
    assert Board("^#W*=").film(40) == {2: "^#Ww="}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (">B.", ".>B"),
        (">B#", ">B#"),
        (">BB.", ">BB."),
        (">BZ", ">BZ"),
        (">BV", ">BV"),
        (">BX", ">Bx"),
    ],
)
def test_a_boulder_is_pushed_only_onto_free_ground(before, after):
    board = Board(before)
    assert board.bot.step() == (after[0] == ".")
    assert str(board) == after


def test_a_boulder_stays_put_and_cannot_be_broken():
    board = Board(">B. ...", kit={"diamond_pickaxe": 1})
    assert not board.bot.dig()
    assert not board.bot.attack()
    assert board.film(200) == {}
