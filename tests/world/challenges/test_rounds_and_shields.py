"""The top levels that need a perfect round, or sources and shields: shortcuts do not pass them."""

import pytest

from tests.world.challenges.playing import play
from voyager_lite import World
from voyager_lite.world import load_rules
from voyager_lite.world.challenges.families import harvest, obsidian
from voyager_lite.world.challenges.families.common.bitboards import board_of
from voyager_lite.world.challenges.families.common.grid import places_of
from voyager_lite.world.challenges.families.common.walking import nearest_first
from voyager_lite.world.challenges.families.puzzles import perfect_rounds
from voyager_lite.world.challenges.families.puzzles.perfect_rounds import FIELD, fetch_supplies
from voyager_lite.world.challenges.families.puzzles.shields import options_at
from voyager_lite.world.challenges.moves import face, survey
from voyager_lite.world.rules.generate import generate


def unmet(bot):
    return [each.names or each.measure for each in bot.goal().conditions if not each.met]


def marked(known, mark):
    return [place for place, tile in known.items() if tile.mark == mark]


@pytest.mark.parametrize("challenge", ["mine:5", "moat:5", "obsidian:5"])
def test_the_whole_field_is_seen_on_the_way_to_the_chest(challenge):
    known = fetch_supplies(World("survival", 0, challenge=challenge).bot)
    assert len(known) == len(FIELD)


def test_one_wasted_tick_is_too_many():
    def dawdle(bot):
        bot.wait()
        obsidian.cast(bot)

    assert play("obsidian:4", obsidian.cast, seed=1).passed
    assert not play("obsidian:4", dawdle, seed=1).passed


def test_tiles_that_the_round_leaves_out_are_sown_afterwards(monkeypatch):
    monkeypatch.setattr(perfect_rounds, "BEAM_WIDTHS", (5,))
    slow_crops = generate(load_rules("survival").book, rewire=True, seed=60)
    world = World(load_rules(slow_crops), 0, challenge="harvest:5")
    harvest.sow_before_ripening(world.bot)
    assert world.passed


def test_a_field_that_is_sown_nearest_first_ripens_too_soon():
    bot = World("survival", 0, challenge="harvest:4").bot
    known, seeds = survey(bot), harvest.seeds_by_mark(bot)
    for is_reaped in (False, True):
        for place in nearest_first(bot, marked(known, 1) + marked(known, 2)):
            face(bot, place, known)
            assert bot.place(seeds[known[place].mark]) if is_reaped else bot.dig()
    assert unmet(bot)


def test_offcuts_cannot_be_spent_on_a_mould():
    bot = World("survival", 0, challenge="obsidian:4").bot
    known = fetch_supplies(bot)
    gained = next(each for each in bot.goal().conditions if each.measure == "gained")
    assert gained.at_least == len(places_of(known, "dropped_items"))


@pytest.mark.parametrize(("name", "block"), [("lighting", "cobblestone"), ("irrigation", "dirt")])
def test_a_marked_tile_cannot_be_built_over(name, block):
    bot = World("survival", 0, challenge=name, level=4).bot
    known = survey(bot)
    for mark in (1, 2):
        assert face(bot, marked(known, mark)[0], known)
        assert not bot.place(block)


def test_a_source_in_a_ring_needs_a_shield_on_each_side_that_it_reaches_round():
    def board(*places):
        return board_of(places)

    ring = board(*((x, y) for x in range(3) for y in range(3) if (x, y) != (1, 1)))
    for reach, shields in ((1, 0), (5, 1), (6, 2)):
        options = options_at(board((0, 0)), ring, 0, board((2, 0)), reach)
        assert {own.bit_count() for _, own, _ in options} == {shields}
