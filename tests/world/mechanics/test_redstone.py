"""Circuits. Every block that faces a way faces east, unless a test says otherwise."""

import pytest

from tests.world.mechanics.board import Board


def switched(drawing, signs=None, **fields):
    """A board whose player has just worked the lever ahead."""
    board = Board(drawing, signs, warm_up=20, **fields)
    assert board.bot.use()
    return board


def test_dust_carries_power_fifteen_tiles_within_the_tick():
    board = switched(">l" + "-" * 17)
    assert board.levels() == "00fedcba98765432100"
    board.bot.use()
    assert board.levels() == "0" * 19


@pytest.mark.parametrize(("length", "lamp"), [(0, "M"), (15, "M"), (16, "m")])
def test_a_lamp_lights_a_tick_after_any_power_reaches_it(length, lamp):
    board = switched(">l" + "-" * length + "m")
    assert str(board)[-1] == "m"
    assert str(board.wait())[-1] == lamp


def test_a_loop_of_dust_does_not_keep_itself_powered():
    board = switched(">L--- ##-#- ##---")
    assert board.levels() == "00000 00000 00000"


def test_a_torch_inverts_the_power_behind_it():
    board = switched(">l-T-m")
    assert str(board) == ">L-T-M"
    assert board.film(5) == {1: ">L-t-M", 2: ">L-t-m"}


def test_a_torch_powers_every_side_but_the_one_behind_it():
    assert str(Board("^m# mTm #m#").wait(5)) == "^M# mTM #M#"


def test_a_torch_that_feeds_itself_is_a_clock():
    frames = Board("^-T- #---").film(6)
    assert [frame[2] for frame in frames.values()] == list("tTtTtT")


def test_a_repeater_restores_full_power_after_two_ticks():
    board = switched(">l---r--")
    assert board.film(5) == {2: ">L---R--"}
    assert board.levels() == "00fed0fe"


def test_a_repeater_takes_power_only_from_behind_and_gives_it_only_ahead():
    assert switched(">l-r-m", {"r": {"facing": "west"}}).film(10) == {}
    assert switched(">l-r-m", {"r": {"facing": "north"}}).film(10) == {}
    assert str(switched(">lrm ##m#").wait(10)) == ">LRM ##m#"


def test_a_repeater_ignores_a_pulse_shorter_than_its_delay():
    board = switched(">lr")
    board.bot.use()
    assert board.film(10) == {}


def test_a_block_is_placed_facing_as_the_player_does_and_rotates_to_the_right():
    board = Board(">.", kit={"repeater": 1})
    board.bot.place("repeater")
    facings = [board.bot.look().facing for _ in range(4) if board.bot.rotate()]
    assert facings == ["south", "west", "north", "east"]


def test_rotating_a_repeater_into_line_connects_it():
    board = Board("Lrm #^#", {"r": {"facing": "north"}})
    board.bot.rotate()
    assert board.film(5) == {2: "LRm #^#", 3: "LRM #^#"}


def test_wires_cross_without_touching():
    board = switched("###l### >l-++-m ###-### ###m###")
    assert str(board.wait(3)) == "###l### >L-++-M ###-### ###m###"
    assert board.levels() == "0000000 00f00e0 0000000 0000000"


def test_digging_up_a_crossing_cuts_the_wire():
    board = Board("L-++-m ###^##", warm_up=5)
    board.bot.dig()
    assert str(board.wait()) == "L-+.-m ###^##"


def test_a_plate_is_pressed_by_the_player_until_three_ticks_after():
    board = Board(">_. #m#")
    board.bot.step()
    assert board.film(5) == {2: ".>. #M#"}
    board.bot.step()
    assert board.film(10) == {3: "._> #M#", 4: "._> #m#"}


def test_a_plate_stays_down_for_a_player_who_steps_back_on_in_time():
    board = Board(">_. #m#")
    board.bot.step()
    board.wait(3).bot.step()
    board.bot.step_back()
    assert board.film(10) == {}


def test_a_boulder_on_a_plate_holds_a_door_open():
    board = Board(">B_-D")
    board.bot.step()
    assert board.film(50) == {2: ".>B-d"}


def test_a_door_is_passed_only_while_it_is_powered():
    board = Board("l- ^D")
    assert not board.bot.step("east")
    board = switched("l- ^D")
    assert board.wait().bot.step("east")


def test_a_door_does_not_shut_on_whoever_stands_in_it():
    board = Board(">~d.")
    board.bot.step()
    board.bot.step()
    assert str(board.wait(10)) == "._>."
    assert board.bot.look("ahead", 0).name == "open_iron_door"
    board.bot.step()
    assert str(board.wait(2)) == "._D>"


@pytest.mark.parametrize(
    ("ahead", "out", "back"),
    [
        ("..", "P|.", "p.."),
        ("o.", "P|o", "p.o"),
        ("B.", "P|B", "p.B"),
        ("oV", "P|o", "p.o"),
        ("oo", "poo", "poo"),
        ("B#", "pB#", "pB#"),
        ("#.", "p#.", "p#."),
        ("c.", "pc.", "pc."),
    ],
)
def test_a_piston_pushes_one_loose_block_or_creature_and_does_not_pull(ahead, out, back):
    board = switched(">lp" + ahead)
    assert str(board.wait()) == ">L" + out
    board.bot.use()
    assert str(board.wait(2)) == ">l" + back


def test_a_piston_moves_neither_the_player_nor_a_fixed_block():
    assert Board("Lp>.").film(10) == {}
    assert switched(">lpo.", {"o": {"fixed": True}}).film(10) == {}


def test_a_head_goes_when_its_piston_is_mined():
    board = Board("Lp. #^#", warm_up=5)
    board.bot.dig()
    assert str(board.wait()) == "L.. #^#"
    assert board.bot.inventory() == {"piston": 1}
