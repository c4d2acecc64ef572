"""`smelter` and `factory`: only what a line makes by itself, during its test, counts."""

import random

import pytest

from tests.world.challenges.playing import play
from voyager_lite import World
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.catalogue import family
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families import factory, smelter
from voyager_lite.world.challenges.families.common.hopper_lines import build_behind, lay_hoppers
from voyager_lite.world.challenges.families.puzzles import sorter_planner
from voyager_lite.world.challenges.moves import face, leave, survey, walk_to, way_between
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.rooms import ROOM_SIDE


def output(world):
    return world.bot.goal().conditions[-1]


def ran_its_test(world):
    """The test is all that takes anything out of the supply chests."""
    return not next(each for each in world.bot.goal().conditions if each.mark > 1).met


def test_the_supply_cannot_be_taken_or_released_by_hand():
    bot = World("survival", 0, challenge="smelter:1").bot
    known, kit = survey(bot), bot.inventory()
    for place, tile in list(known.items()):
        if tile.name in ("chest", "hopper", "lever_on"):
            assert face(bot, place, known)
            assert not bot.use()
            assert not bot.dig()
    assert bot.inventory() == kit


@pytest.mark.parametrize("item", ["cobblestone", "stone", "smooth_stone"])
def test_no_test_starts_while_something_brought_along_is_in_the_line(item):
    def preload(bot):
        smelter.add_furnace(bot)
        build_behind(bot, "hopper")
        assert bot.put(item)
        bot.turn("back")
        smelter.smelt_once(bot)

    world = play("smelter:3", preload, **{item: 1})
    assert not world.passed and not ran_its_test(world)


def test_no_test_starts_while_the_sample_of_the_product_is_in_the_line():
    def load_sample(bot):
        build_behind(bot, "hopper")
        assert bot.put(factory.products_of(bot)[-1])
        bot.turn("back")
        factory.build_in_corridor(bot)

    world = play("factory:1", load_sample)
    assert not world.passed and not ran_its_test(world)


def test_walking_into_the_exit_too_early_does_not_use_up_the_test():
    assert not ran_its_test(play("smelter:2", leave))


def test_ore_that_a_failed_test_released_cannot_be_carried_for_a_second_test():
    def starve(bot):
        build_behind(bot, "furnace")
        bot.turn("back")
        lay_hoppers(bot)
        leave(bot)

    world = play("smelter:1", starve)
    assert ran_its_test(world) and output(world).count == 0
    tick = world.tick
    assert not world.bot.step()
    assert world.tick == tick + 1


def test_a_furnace_with_one_coal_starves(monkeypatch):
    def one_coal(bot):
        monkeypatch.setattr(smelter, "coal_for", lambda count: 1)
        smelter.smelt_once(bot)

    world = play("smelter:2", one_coal)
    assert not world.passed and output(world).count == smelter.SMELTS_PER_COAL


@pytest.mark.parametrize("seed", range(3))
def test_the_test_of_three_chests_is_too_short_for_one_furnace(seed):
    world = World("survival", seed, challenge="smelter:4")
    one_furnace = output(world).at_least * world.rules.book.reactions["smelt"].after
    assert world.bot.goal().test[0].ticks < one_furnace


def test_crafters_that_are_shown_each_others_products_make_nothing(monkeypatch):
    products_of = factory.products_of
    monkeypatch.setattr(factory, "products_of", lambda bot: products_of(bot)[::-1])
    world = play("factory:3", factory.build_in_corridor)
    assert ran_its_test(world) and output(world).count == 0


@pytest.mark.parametrize("seed", range(5))
def test_each_part_stays_an_input_of_the_next_when_recipes_are_rewired(seed):
    book = generate(load_rules("survival").book, rename=False, rewire=True, seed=seed)
    for product, parts in factory.PARTS.items():
        for part, whole in zip(parts, [*parts, product][1:], strict=True):
            assert part in book.craft[whole][0].needs


def test_the_longest_corridor_with_side_chests_can_be_drawn():
    class Longest(random.Random):
        def randint(self, least, most):
            return most

    room = Draft(load_rules("survival").book, Longest(0))
    factory._draw_side_chests(room, [(2, ("stick", 1))] * 4)
    assert len(room.finish("east")[0].rows[0]) <= ROOM_SIDE


@pytest.mark.parametrize("challenge", ["smelter:4", "factory:4"])
def test_sorters_whose_hoppers_act_out_of_order_fail(challenge, monkeypatch):
    def build_late_middle(bot, sorter, known):
        """The drain acts between the other two."""
        feeder, middle, machine = sorter
        lag = 1 if feeder > middle else 0
        walk_to(bot, [middle], known)
        bot.turn(way_between(middle, feeder))
        bot.place("hopper", "back")
        bot.turn("back")
        bot.wait(8)
        bot.place("hopper")
        bot.step_back()
        bot.wait(lag + 10)
        bot.place("hopper", way_between(middle, machine))

    solution = family(challenge.split(":")[0]).solutions[3]
    assert play(challenge, solution).passed
    monkeypatch.setattr(sorter_planner, "build_sorter", build_late_middle)
    world = play(challenge, solution)
    assert ran_its_test(world) and not output(world).met


@pytest.mark.parametrize("challenge", ["smelter:4", "factory:5"])
def test_the_samples_for_trying_out_a_sorter_cannot_be_left_in_it(challenge):
    bot = World("survival", 0, challenge=challenge).bot
    sample = bot.goal().conditions[-2].names[0]
    assert bot.place("hopper") and bot.put(sample)
    assert any(
        sample in each.names and each.at_most and not each.met for each in bot.goal().conditions
    )
