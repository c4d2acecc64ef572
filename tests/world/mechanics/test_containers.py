"""Chests, hoppers, furnaces and crafters, and the player's own inventory."""

import pytest

from tests.world.mechanics.board import Board
from voyager_lite import ActionFailed
from voyager_lite.world import load_rules

DYES = [name for name in load_rules("survival").items if name.endswith("_dye")]


def chest(**holds):
    return {"block": "chest", "holds": list(holds.items())}


def test_a_chest_takes_an_item_in_a_tick_and_gives_back_its_last_stack():
    board = Board(">c", kit={"coal": 70, "stick": 2})
    assert board.bot.put("coal", 70)
    assert board.bot.put("stick", 2)
    assert board.world.tick == 72
    assert board.stacks(1) == [("coal", 64), ("coal", 6), ("stick", 2)]
    assert board.bot.use()
    assert board.bot.inventory() == {"stick": 2}
    assert board.bot.look().holds == {"coal": 70}


def test_a_full_chest_refuses_and_nothing_is_lost():
    board = Board(">a", {"a": chest(coal=63, stick=1, dirt=1, sand=1)}, kit={"coal": 3})
    assert not board.bot.put("coal", 3)
    assert board.bot.inventory() == {"coal": 2}


def test_putting_in_none_does_nothing():
    board = Board(">c", kit={"coal": 1})
    assert board.bot.put("coal", 0)
    assert (board.world.tick, board.stacks(1)) == (0, [])


def test_a_locked_chest_neither_gives_nor_takes_nor_breaks():
    board = Board(">a", {"a": chest(coal=1) | {"locked": True}}, kit={"coal": 1})
    assert not (board.bot.use() or board.bot.put("coal") or board.bot.dig())


def test_a_broken_chest_leaves_its_items_in_a_pile_that_goes_when_emptied():
    board = Board(">a", {"a": chest(coal=5)})
    board.bot.dig()
    assert str(board) == ">&"
    board.bot.use()
    assert (str(board), board.bot.inventory()) == (">.", {"chest": 1, "coal": 5})


def test_storing_a_tool_does_not_mend_it():
    board = Board("c>o", kit={"iron_pickaxe": 1})
    board.bot.dig()
    board.bot.turn("back")
    board.bot.put("iron_pickaxe")
    board.bot.use()
    assert board.bot.observe().uses_left == {"iron_pickaxe": 249}


def test_dropping_a_tool_throws_away_the_worn_one():
    board = Board(">o", kit={"iron_pickaxe": 2})
    board.bot.dig()
    board.bot.drop("iron_pickaxe")
    assert board.bot.observe().uses_left == {"iron_pickaxe": 250}


def test_a_hopper_moves_an_item_in_two_ticks_from_behind_it_to_ahead():
    board = Board("ahc ^b#", {"a": chest(coal=5), "b": chest(dirt=1)}).wait(6)
    assert [board.stacks(x) for x in range(3)] == [[("coal", 2)], [("coal", 1)], [("coal", 2)]]
    assert board.wait(20).stacks(2) == [("coal", 5)]
    assert board.stacks(1, 1) == [("dirt", 1)]


def test_power_stops_a_hopper():
    board = Board("ahc >L#", {"a": chest(coal=5)}).wait(20)
    assert board.stacks(0) == [("coal", 5)]
    board.bot.use()
    assert board.wait(20).stacks(2) == [("coal", 5)]


def test_a_furnace_smelts_in_eight_ticks_while_the_player_is_away():
    board = Board(">f", kit={"raw_iron": 2, "coal": 1})
    board.bot.put("raw_iron", 2)
    board.bot.put("coal")
    assert board.wait(7).stacks(1) == [("raw_iron", 2), ("coal", 1)]
    assert board.wait(1).stacks(1) == [("raw_iron", 1), ("iron_ingot", 1)]
    assert board.bot.look().level == 7
    assert board.wait(8).stacks(1) == [("iron_ingot", 2)]


def test_a_furnace_starves_when_its_fuel_is_spent():
    signs = {"a": chest(coal=1, raw_iron=10)}
    board = Board("^ahfhc", signs).wait(300)
    assert (board.stacks(3), board.stacks(5)) == ([("raw_iron", 2)], [("iron_ingot", 8)])


def test_a_furnace_jams_until_another_product_is_taken_out():
    holds = [("raw_gold", 1), ("raw_gold", 0), ("coal", 1), ("iron_ingot", 1)]
    board = Board(">f", {"f": {"holds": holds}}).wait(50)
    assert board.bot.look().holds == {"raw_gold": 1, "coal": 1, "iron_ingot": 1}
    board.bot.use()
    assert board.wait(8).stacks(1) == [("gold_ingot", 1)]


def test_an_item_that_a_machine_refuses_jams_the_hopper_before_it():
    board = Board("^ahf", {"a": chest(dirt=1, raw_iron=3)}).wait(50)
    assert [board.stacks(x) for x in (1, 2, 3)] == [[("raw_iron", 3)], [("dirt", 1)], []]


def test_a_furnace_gets_no_heat_from_the_flow_that_it_is_set_down_in():
    kit = {"furnace": 1, "raw_iron": 1}
    board = Board(">.W", {">": {"block": "flagstone"}}, kit=kit, warm_up=10)
    board.bot.place("furnace")
    board.bot.put("raw_iron")
    assert board.wait(30).stacks(1) == [("raw_iron", 1)]


def test_a_furnace_gets_no_heat_from_what_is_no_fuel():
    holds = [("raw_iron", 1), ("raw_iron", 0), ("dirt", 1)]
    assert Board(">f", {"f": {"holds": holds}}).wait(30).stacks(1) == [holds[0], holds[2]]


def test_a_crafter_makes_what_it_was_shown_in_four_ticks_until_it_starves():
    board = Board(">k", kit={"torch": 1, "stick": 3, "coal": 2})
    assert board.bot.put("torch")
    assert (board.bot.count("torch"), board.bot.look().holds) == (1, {"torch": 0})
    board.bot.put("stick", 3)
    board.bot.put("coal")
    assert board.wait(3).stacks(1) == [("stick", 3), ("coal", 1)]
    assert board.wait(1).stacks(1) == [("stick", 2), ("torch", 4)]
    assert board.wait(50).stacks(1) == [("stick", 2), ("torch", 4)]


def test_a_crafter_jams_when_its_output_is_full():
    holds = [("stick", 2), ("coal", 2), ("coal", 0), ("torch", 58)]
    board = Board(">k", {"k": {"holds": holds}}).wait(50)
    assert board.stacks(1) == [("stick", 1), ("coal", 1), ("torch", 62)]


def test_one_input_does_not_crowd_out_a_crafters_others():
    board = Board(">k", kit={"torch": 1, "stick": 70})
    board.bot.put("torch")
    assert not board.bot.put("stick", 70)
    assert board.stacks(1) == [("stick", 64)]


def test_the_inventory_holds_36_stacks_and_a_tool_takes_one():
    board = Board(">a", {"a": chest(coal=200)}, kit={"iron_sword": 33, "dirt": 65})
    assert board.bot.use()
    assert not board.bot.use()
    assert (board.bot.count("coal"), board.stacks(1)) == (64, [("coal", 136)])
    assert board.bot.drop("dirt")
    assert board.bot.use()
    assert (board.bot.count("coal"), board.bot.count("dirt")) == (128, 64)


def test_what_is_mined_with_a_full_inventory_is_lost():
    board = Board(">o", kit={"iron_pickaxe": 36})
    assert board.bot.dig()
    assert board.bot.inventory() == {"iron_pickaxe": 36}


def test_a_full_inventory_can_craft_only_what_fits_once_the_inputs_are_gone():
    board = Board(">", kit={"iron_sword": 35, "oak_log": 2})
    with pytest.raises(ActionFailed, match="no room for more oak_planks"):
        board.bot.craft("oak_planks")
    board = Board(">", kit={"iron_sword": 35, "oak_log": 1})
    board.bot.craft("oak_planks")
    assert board.bot.inventory() == {"iron_sword": 35, "oak_planks": 4}


def test_a_full_inventory_can_still_empty_a_bucket():
    assert Board(">:", kit={"iron_sword": 35, "water_bucket": 1}).bot.use("water_bucket")


def test_the_inventory_is_dropped_at_death_on_the_nearest_tiles_that_do_not_burn():
    kit = dict.fromkeys(DYES[:6], 70)
    board = Board(":::>V", {">": {"block": "flagstone"}}, kit=kit)
    board.bot.step()
    board.wait(10)
    assert (str(board), board.bot.inventory()) == ("::&&>", {})
    assert dict(board.stacks(3) + board.stacks(2)) == kit
