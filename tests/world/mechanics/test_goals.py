"""What opens a room's exit: each measure, and tests that are run with the player locked out."""

import pytest

from tests.world.mechanics.board import END, Board, room_of
from voyager_lite import World
from voyager_lite.errors import AttemptOver, BadInput

PORTS = {"l": {"input": 1, "locked": True}, "m": {"output": 1}}
FOLLOWS = [{"inputs": [1], "ticks": 4, "on": [1]}, {"ticks": 4, "off": [1]}]


def goal(drawing, measure, *names, signs=None, kit=None, **bounds):
    condition = {"measure": measure, "names": names, **bounds}
    return Board(drawing, signs, conditions=[condition], kit=kit or {})


def status(board):
    """The first condition's count, and whether the exit is open."""
    now = board.bot.goal()
    return now.conditions[0].count, now.is_open


def test_blocks_are_counted_on_their_mark_and_the_exit_shuts_again():
    signs, kit = {"a": {"mark": 1}}, {"oak_planks": 1}
    board = goal("=>aX", "blocks", "oak_planks", signs=signs, kit=kit, mark=1, at_least=1)
    assert status(board) == (0, False)
    board.bot.place("oak_planks")
    assert status(board) == (1, True)
    board.bot.dig()
    assert status(board) == (0, False)


def test_creatures_are_counted_on_their_mark():
    board = goal(">BaX", "creatures", "boulder", signs={"a": {"mark": 2}}, mark=2, at_least=1)
    assert status(board) == (0, False)
    board.bot.step()
    assert status(board) == (1, True)


def test_stored_items_are_counted_and_earn_partial_progress():
    board = goal(">cX", "stored", "coal", kit={"coal": 4}, at_least=4)
    board.bot.put("coal", 3)
    assert (status(board), board.bot.goal().progress) == ((3, False), 0.75)
    board.bot.put("coal")
    assert status(board) == (4, True)


def test_dark_counts_the_unlit_tiles_that_can_be_walked_on():
    board = goal(">.........oX", "dark", kit={"torch": 1}, at_most=0)
    assert status(board) == (10, False)
    board.bot.place("torch")
    assert status(board) == (1, False)


def test_gained_leaves_out_what_was_brought_in():
    board = goal("c>=X", "gained", "oak_planks", kit={"oak_planks": 5}, at_least=1)
    assert status(board) == (0, False)
    board.bot.dig()
    assert status(board) == (1, True)
    board.bot.turn("back")
    board.bot.put("oak_planks", 6)
    assert status(board) == (-5, False)


def test_harm_is_not_undone_by_healing():
    board = goal(">VX", "harm", at_most=0)
    assert status(board) == (0, True)
    board.bot.step()
    board.bot.step_back()
    board.bot.turn("back")
    assert status(board) == (4, False)


def test_ticks_count_from_coming_in():
    board = goal(">X", "ticks", at_least=3, at_most=4)
    assert [status(board.wait())[1] for _ in range(5)] == [False, False, True, True, False]


def test_a_shut_exit_says_what_it_needs():
    board = goal(">X", "ticks", at_least=9)
    with board.world.attempt(5) as events:
        assert not board.bot.step()
    assert "the exit needs ticks spent in the room: at least 9" in events[0].text


def test_a_circuit_that_follows_its_input_passes_the_test():
    board = Board("l-m .>X", PORTS, test=FOLLOWS)
    assert board.bot.step()
    assert (board.world.passed, board.world.tick) == (True, 10)


def test_a_lamp_that_is_always_on_fails_and_the_feedback_says_where():
    board = Board("lLm .>X", PORTS, test=FOLLOWS)
    with board.world.attempt(50) as events:
        assert not board.bot.step()
    assert "passed 1 of 2 steps. It first failed at step 2" in events[0].text
    assert (board.world.passed, board.bot.goal().progress) == (False, 0.5)


def test_the_player_can_do_nothing_during_a_test():
    board = Board("l.m .>X", PORTS, test=FOLLOWS, kit={"redstone": 1})
    actions = ["move_right", "face_north", "place_redstone", "move_left", "drop_redstone"]
    board.world.replay([board.rules.action_ids[action] for action in actions])
    assert (str(board), board.bot.inventory()) == ("L.m .>X", {"redstone": 1})


def test_a_failed_test_can_be_run_again():
    board = Board("l.m .>X", PORTS, test=FOLLOWS, kit={"redstone": 1})
    assert not board.bot.step()
    board.bot.turn("north")
    board.bot.place("redstone")
    assert board.bot.step("east")


@pytest.mark.parametrize(
    ("bounds", "passes"), [((9, 11), True), ((0, 8), False), ((12, 20), False)]
)
def test_a_test_counts_the_changes_of_its_outputs(bounds, passes):
    board = Board("-T-m ---# ..>X", PORTS, test=[{"ticks": 10, "changes": bounds}], warm_up=5)
    assert board.bot.step() == passes


@pytest.mark.parametrize(("ticks", "passes"), [(4, False), (8, True)])
def test_a_machine_is_judged_on_what_it_has_done_when_the_test_ends(ticks, passes):
    signs = {"a": {"block": "chest", "holds": [("coal", 3)]}, "c": {"mark": 1}}
    stored = {"measure": "stored", "names": ["coal"], "mark": 1, "at_least": 3, "after_test": True}
    assert (
        Board("ahc .>X", signs, test=[{"ticks": ticks}], conditions=[stored]).bot.step() == passes
    )


def test_a_test_starts_only_once_the_other_conditions_are_met():
    board = Board("l-m .>X", PORTS, test=FOLLOWS, conditions=[{"measure": "ticks", "at_least": 2}])
    assert not (board.bot.goal().is_met or board.bot.step())
    goal = board.wait().bot.goal()
    assert (goal.is_met, goal.is_open, board.bot.step()) == (True, False, True)


def test_a_player_who_dies_on_the_way_out_has_not_passed():
    board = Board(">VX")
    board.set_health(8)
    board.bot.step()
    with pytest.raises(AttemptOver):
        board.bot.step()
    assert not board.wait(10).world.passed


def test_a_pass_stands_even_if_the_player_starves_afterwards():
    board = Board(">X")
    board.bot.step()
    assert board.wait(6000).health == 0
    assert (board.world.passed, board.world.progress) == (True, 1)


def test_a_dungeon_has_the_sum_of_its_kits_and_counts_progress_by_room():
    rooms = [room_of(">X", kit={"coal": 2}), room_of(">X", kit={"coal": 999}), END]
    world = World("survival", challenge=rooms)
    assert world.bot.inventory() == {"coal": 999}
    world.bot.step()
    assert (world.bot.room(), world.progress, world.passed) == (2, 0.5, False)


@pytest.mark.parametrize(
    ("rooms", "problem"),
    [
        ([room_of(">X")], "the last room must have no exit"),
        ([END, END], "every room but the last needs an exit"),
        ([room_of(">a", {"a": {"block": "stoen"}})], "Did you mean stone"),
    ],
)
def test_rooms_that_cannot_be_played_are_refused(rooms, problem):
    with pytest.raises(BadInput, match=problem):
        World("survival", challenge=rooms)


def test_a_snapshot_fits_only_the_challenge_that_it_was_taken_in():
    snapshot = Board(">.X").world.snapshot()
    for other in (Board(">X").world, World("survival")):
        with pytest.raises(BadInput, match="not a snapshot"):
            other.restore(snapshot)
