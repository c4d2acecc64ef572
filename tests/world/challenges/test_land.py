"""The families of the group "land": cheats and shortcuts must not open their exits."""

from contextlib import suppress

import pytest

from voyager_lite import World
from voyager_lite.errors import AttemptOver
from voyager_lite.world.challenges.families import (
    firebreak,
    irrigation,
    lighting,
    obsidian,
    shelter,
)
from voyager_lite.world.challenges.families.common.grid import places_of
from voyager_lite.world.challenges.families.common.walking import (
    leave_when_open,
    nearest_first,
    sides_of_walkway,
)
from voyager_lite.world.challenges.moves import face, leave, survey


def room(name, level, seed=0, **brought):
    return World("survival", seed, challenge=name, level=level, inventory=brought)


def passes(world, program):
    with suppress(AttemptOver), world.attempt(world.ticks_allowed):
        program(world.bot)
    return world.passed


def unmet(world):
    """What each condition that does not hold counts."""
    return [each.names or each.measure for each in world.bot.goal().conditions if not each.met]


def marked(known):
    return [place for place, tile in known.items() if tile.mark]


def work_on(bot, places, known, work):
    """Do some work on each place, and return whether it had an effect on each."""
    return [face(bot, place, known) and work() for place in nearest_first(bot, places)]


def test_a_field_that_is_only_reaped_does_not_pass():
    world = room("harvest", 3)
    known = survey(world.bot)
    assert all(work_on(world.bot, marked(known), known, world.bot.dig))
    assert not leave(world.bot, known)


def test_bone_meal_cannot_stand_in_for_water():
    world = room("irrigation", 2, bone_meal=30)
    bot, known = world.bot, survey(world.bot)
    assert not any(work_on(bot, marked(known), known, lambda: bot.use("bone_meal")))


def test_a_bucket_at_the_end_of_a_long_trench_falls_short():
    def pour_at_ends(bot):
        ends = {}
        for side in sides_of_walkway(bot):
            if irrigation.dig_turf(bot, side):
                ends[side] = bot.look().x, bot.look().y
        irrigation.pour(bot, list(ends.values()), {})
        leave_when_open(bot)

    world = room("irrigation", 3)
    assert not passes(world, pour_at_ends)
    assert 0 < world.progress < 1


def test_a_spring_cannot_be_scooped_up_or_built_over():
    world = room("dam", 3, bucket=2)
    bot, known = world.bot, survey(world.bot)
    springs = places_of(known, "water")
    assert springs
    assert not any(work_on(bot, springs, known, lambda: bot.use("bucket") or bot.place("dirt")))


def test_blocks_that_were_brought_along_cannot_dam_every_channel():
    world = room("dam", 2, dirt=20)
    for side in sides_of_walkway(world.bot):
        if world.bot.look(side).name == "flowing_water":
            world.bot.turn(side)
            world.bot.place("dirt")
    world.bot.wait(20)
    assert unmet(world) == [("cave_floor", "flowing_water")]


@pytest.mark.parametrize("level", [1, 2])
def test_obsidian_that_was_brought_along_does_not_count(level):
    world = room("obsidian", level, obsidian=10)
    bot, known = world.bot, survey(world.bot)
    work_on(bot, marked(known), known, lambda: bot.place("obsidian"))
    assert unmet(world) == [("obsidian",)]
    assert not leave(bot, known)


def test_water_on_flowing_lava_gives_only_cobblestone():
    world = room("obsidian", 3)
    bot = world.bot
    bot.turn(next(side for side in sides_of_walkway(bot) if bot.look(side).name == "flowing_lava"))
    obsidian.harden(bot)
    assert bot.look().name == "cobblestone"
    assert bot.goal().conditions[0].count == 0


def test_wading_through_the_lava_does_not_pass():
    world = room("obsidian", 3)
    bot = world.bot
    bot.step(next(side for side in sides_of_walkway(bot) if bot.look(side).name == "flowing_lava"))
    assert "harm" in unmet(world)


@pytest.mark.parametrize("light", ["torch", "glowstone"])
def test_lights_that_were_brought_along_do_not_help(light):
    world = room("lighting", 3, **{light: 30})
    bot = world.bot
    while lighting.follow_tunnel(bot):
        bot.step()
        if not bot.look("back").light:
            bot.turn("back")
            bot.place(light)
            bot.turn("back")
    assert ("cave_floor",) in unmet(world)


def test_a_dark_tunnel_cannot_be_filled_in():
    world = room("lighting", 2, cobblestone=40)
    bot = world.bot
    while lighting.follow_tunnel(bot):
        bot.step()
        bot.turn("back")
        bot.place("cobblestone")
        bot.turn("back")
    assert ("cave_floor",) in unmet(world)


def test_a_torch_on_each_dark_tile_runs_out_at_level_3():
    assert passes(room("lighting", 2), lighting.light_tunnel)
    assert not passes(room("lighting", 3), lighting.light_tunnel)


def test_the_exit_stays_shut_while_the_fire_burns():
    world = room("firebreak", 3)
    assert not leave(world.bot)
    assert unmet(world) == [("fire",)]


def test_hay_cannot_be_carried_to_safety_or_put_back():
    world = room("firebreak", 1, hay_block=1)
    bot = world.bot
    bot.turn(next(side for side in sides_of_walkway(bot) if bot.look(side).mark))
    assert not bot.dig()
    bot.wait(150)
    assert not bot.place("hay_block")
    assert unmet(world) == [("hay_block",)]


def test_felling_every_tree_does_not_pass():
    def fell_all(bot):
        for side in sides_of_walkway(bot):
            if bot.look(side).name == "oak_log":
                bot.turn(side)
                bot.dig()
        leave_when_open(bot)

    assert not passes(room("firebreak", 2, stone_axe=1), fell_all)


def test_felling_only_the_trees_beside_the_walkway_does_not_stop_a_wood_burning():
    assert not passes(room("firebreak", 3), firebreak.cut_rows)


@pytest.mark.parametrize("level", [1, 2, 3, 4, 5])
def test_monsters_get_into_a_shelter_that_was_left_open(level):
    assert not passes(room("shelter", level), leave)


def test_the_player_cannot_box_themselves_in_on_the_marked_tiles():
    world = room("shelter", 3)
    bot, known = world.bot, survey(world.bot)
    assert not any(work_on(bot, marked(known), known, lambda: bot.place("cobblestone")))


def test_a_gap_that_is_still_paved_cannot_be_filled_with_stone(monkeypatch):
    monkeypatch.setattr(shelter, "strip_paving", lambda bot, place, known: None)
    assert not passes(room("shelter", 4), shelter.cast_wall)
