"""The families of the group "routes": cheats fail, and the top levels need their new ideas."""

import random

import pytest

from tests.world.challenges.playing import passes, play
from voyager_lite import World
from voyager_lite.world.challenges.catalogue import family
from voyager_lite.world.challenges.families import boulders, courier, keys, levers, maze, moat
from voyager_lite.world.challenges.families.common.walking import step_along_wall
from voyager_lite.world.challenges.families.puzzles.delay_lines import _choose_lines
from voyager_lite.world.challenges.families.puzzles.key_vaults import walk_round_gallery
from voyager_lite.world.challenges.moves import face, leave, survey

ROUTES = ("boulders", "courier", "keys", "levers", "maze", "mine", "moat")


def bot_in(challenge, **inventory):
    return World("survival", 0, inventory, challenge=challenge).bot


def walk_up_to(bot, name):
    while bot.look().name != name:
        assert bot.step()


def unmet(bot):
    return [each.names or each.measure for each in bot.goal().conditions if not each.met]


@pytest.mark.parametrize("name", ROUTES)
@pytest.mark.parametrize("level", [2, 3, 4, 5])
def test_walking_to_the_exit_is_not_enough(name, level):
    assert passes(f"{name}:{level}", leave, seeds=2) == 0


@pytest.mark.parametrize(
    ("challenge", "program"),
    [
        ("maze:4", maze.search_along_wall),
        ("keys:4", keys.unlock_along_wall),
        ("levers:3", levers.switch_every_lever),
        ("courier:5", courier.deliver_along_wall),
    ],
)
def test_the_idea_of_a_lower_level_is_not_enough(challenge, program):
    assert passes(challenge, program, seeds=5) == 0


def test_solutions_stop_at_each_exit_and_leave_the_next_rooms_kit_alone():
    def solve_each_room(bot):
        for number, name in enumerate(ROUTES, 1):
            assert bot.room() == number
            family(name).solutions[3](bot)

    assert play("+".join(f"{name}:4" for name in ROUTES), solve_each_room).passed


def test_a_moat_cannot_be_waded_and_filled_afterwards():
    bot = bot_in("moat:1")
    walk_up_to(bot, "lava")
    bot.step()
    bot.step_back()
    while bot.look().name != "shut_gate":
        moat.bridge(bot)
    assert unmet(bot) == ["harm"]
    assert not bot.step()


def test_a_chest_in_a_maze_cannot_be_broken_or_made_up_for():
    bot = bot_in("maze:2", emerald=5, diamond_axe=1)
    while not bot.look().holds:
        step_along_wall(bot)
    assert not bot.dig()
    assert unmet(bot) == [("emerald",)]


@pytest.mark.parametrize("block", ["iron_door", "glass", "hay_block"])
def test_a_vault_cannot_be_dug_into(block):
    bot = bot_in("keys:4", diamond_pickaxe=1)
    known = walk_round_gallery(bot)
    assert any(face(bot, place, known) for place, tile in known.items() if tile.name == block)
    assert bot.look().name == block
    assert not bot.dig()


def test_a_locked_door_cannot_be_dug():
    bot = bot_in("keys:1", diamond_pickaxe=1)
    while bot.look().name != "locked_door":
        bot.step() or bot.dig()
    assert not bot.dig()


@pytest.mark.parametrize("level", [4, 5])
def test_the_best_choice_of_vaults_leaves_no_key_to_spare(level):
    world = play(f"keys:{level}", keys.raid_vaults)
    assert world.passed and world.bot.count("key") == 0


def test_standing_on_a_plate_does_not_count():
    bot = bot_in("boulders:3")
    known = survey(bot)
    plate = next(place for place, tile in known.items() if tile.mark)
    assert face(bot, plate, known) and bot.step()
    bot.wait(3)
    assert bot.look("ahead", 0).name == "pressed_plate"
    assert not bot.goal().is_open


def test_a_plate_cannot_be_moved_or_covered_and_a_boulder_cannot_be_broken():
    bot = bot_in("boulders:3", diamond_pickaxe=1, cobblestone=1)
    known = survey(bot)
    assert face(bot, next(place for place, tile in known.items() if tile.mark), known)
    assert not bot.dig() and not bot.place("cobblestone")
    assert face(bot, next(place for place, tile in known.items() if tile.creature), known)
    assert not bot.dig() and not bot.attack()


def test_a_boulder_that_is_pushed_past_its_plate_does_not_count():
    bot = bot_in("boulders:2")
    while not (sides := [side for side in ("left", "right") if bot.look(side).creature]):
        bot.step()
    bot.turn(sides[0])
    boulders.push_to_plate(bot)
    assert bot.goal().conditions[0].count == 1
    bot.step()
    assert bot.goal().conditions[0].count == 0


def test_gold_that_is_brought_into_a_mine_does_not_count():
    assert not play("mine:2", leave, raw_gold=64).passed


def test_lava_that_is_left_flowing_keeps_a_mine_shut():
    bot = bot_in("mine:2")
    while not any(bot.look(side).name == "lava" for side in ("left", "right", "ahead")):
        bot.turn(next(w for w in ("ahead", "left", "right") if bot.look(w).name == "deepslate"))
        bot.dig()
        bot.step()
    bot.step_back()
    bot.wait(7)
    assert ("flowing_lava",) in unmet(bot)


def test_a_door_cannot_be_dug_or_powered_by_hand():
    bot = bot_in("levers:1", diamond_pickaxe=1, redstone_block=1, lever=1)
    walk_up_to(bot, "iron_door")
    assert not bot.dig()
    bot.step_back()
    assert not bot.dig() and not bot.place("redstone_block") and not bot.place("lever")


def test_goods_that_are_brought_in_do_not_fill_an_order():
    bot = bot_in("courier:1", **dict.fromkeys(courier.GOODS, 4))
    known = survey(bot)
    assert face(bot, next(place for place, tile in known.items() if tile.mark), known)
    assert bot.put(*courier.orders(bot)[1])
    assert [each.met for each in bot.goal().conditions] == [True, False]


def test_goods_in_a_sorting_yard_cannot_be_moved_by_hand():
    bot = bot_in("courier:4", diamond_pickaxe=1, hopper=1)
    known = survey(bot)
    for name in ("chest", "hopper"):
        assert face(bot, next(place for place, tile in known.items() if tile.name == name), known)
        assert not (bot.use() or bot.put("hopper") or bot.rotate() or bot.dig())


def test_a_sliding_wall_cannot_be_dug_or_pushed_by_hand():
    bot = bot_in("maze:4")
    walls = [(tile.x, tile.y) for tile in bot.find("cobblestone_wall")]
    known = {(tile.x, tile.y): tile for tile in bot.find()}
    assert any(face(bot, wall, known) for wall in walls)
    assert not (bot.dig() or bot.step())


def test_a_chest_of_goods_cannot_be_broken():
    bot = bot_in("courier:1", diamond_axe=1)
    known = survey(bot)
    assert face(bot, next(place for place, tile in known.items() if tile.holds), known)
    assert not bot.dig()


@pytest.mark.parametrize("repeat", [2, 3])
@pytest.mark.parametrize("hold", [2, 3, 4])
def test_delay_lines_can_be_planted_under_any_delays(repeat, hold):
    rng, is_lever = random.Random(0), [False, False, True, False, False, True, False, False]
    assert any(_choose_lines(rng, is_lever, repeat, hold) for _ in range(300))
