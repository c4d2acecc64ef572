"""The families of the group "fights": cheats fail, and the top levels need their new ideas."""

import pytest

from tests.world.challenges.playing import passes, play
from voyager_lite import World
from voyager_lite.world.challenges.families import siege
from voyager_lite.world.challenges.families.common.fights import next_target
from voyager_lite.world.challenges.families.puzzles import archer_gallery as gallery
from voyager_lite.world.challenges.families.puzzles import creeper_blasting as blasting
from voyager_lite.world.challenges.families.puzzles import patrols as patrol
from voyager_lite.world.challenges.moves import exit_of, face, leave, survey


def unmet(world):
    return [each.measure for each in world.bot.goal().conditions if not each.met]


def charge(creature):
    """A program that walks up to each such creature, and stands there to fight it."""

    def program(bot):
        ends = [exit_of(bot), bot.position()]
        while bot.goal().conditions[0].count:
            if bot.look().creature == creature:
                bot.attack()
            else:
                bot.step(bot.way_to(*next_target(bot, creature, ends)))
        leave(bot)

    return program


@pytest.mark.parametrize("challenge", ["creeper:3", "archer:1", "spawner:4", "siege:3"])
def test_running_past_the_monsters_does_not_open_the_exit(challenge):
    assert not play(challenge, leave).passed


def test_letting_a_creeper_blow_up_fails_even_in_armour():
    def wear_armour_and_wait(bot):
        bot.equip("diamond_chestplate")
        while bot.goal().conditions[0].count:
            bot.step()

    assert unmet(play("creeper:1", wear_armour_and_wait, diamond_chestplate=1)) == ["harm"]


def test_a_creeper_blows_up_before_it_can_be_struck_down_on_the_spot():
    assert passes("creeper:2", charge("creeper"), 10) == 0


def test_the_solutions_know_the_habits_of_creepers_and_skeletons():
    species = World("survival").rules.book.creatures
    fuse, bow = species["creeper"], species["skeleton"]
    assert (fuse.cooldown, fuse.range) == (blasting.FUSE, blasting.RANGE)
    assert (bow.cooldown, bow.range) == (gallery.RELOAD, gallery.RANGE)


def test_a_blast_at_the_mouth_of_a_vault_leaves_some_of_it_standing(monkeypatch):
    monkeypatch.setattr(blasting, "set_off", lambda bot, blows: bot.wait(blasting.FUSE))
    assert unmet(play("creeper:4", blasting.blast_vaults)) == ["blocks"]


def test_charging_at_archers_without_dodging_mostly_fails():
    assert passes("archer:2", charge("skeleton"), 10) <= 3


def test_skeletons_do_not_shoot_the_zombies_for_a_player_who_stays_at_the_start():
    assert play("archer:4", lambda bot: bot.wait(700)).bot.goal().conditions[0].count


def test_a_stand_from_which_one_skeleton_would_shoot_another_is_not_used():
    assert gallery.arrow_ends((2, 1), [(0, 0)], (0, 0)) == [(gallery.RIM, 0)]
    assert gallery.arrow_ends((2, 1), [(0, 0), (7, 0)], (0, 0)) is None


def test_a_patrol_that_dawdles_lets_zombies_appear(monkeypatch):
    walk_round = patrol.walk_round
    monkeypatch.setattr(patrol, "walk_round", lambda bot, m: (walk_round(bot, m), bot.wait(12)))
    assert "creatures" in unmet(play("spawner:4", patrol.patrol_and_light))


def test_a_spawner_that_is_set_in_a_wall_cannot_be_broken():
    room = World("survival", 0, challenge="spawner:3").rooms[0]
    assert {tile.fixed for tile in room.legend if tile.block == "zombie_spawner"} == {True}


def test_barring_only_the_way_ahead_fails_between_two_spawners():
    assert passes("siege:2", siege.bar_ahead, 5) == 0


def test_standing_in_front_of_the_spawner_does_not_stop_it():
    def stand_in_front(bot):
        known = survey(bot)
        (place,) = (place for place, tile in known.items() if tile.name == "zombie_spawner")
        face(bot, place, known)
        siege.hold_out(bot)

    assert passes("siege:1", stand_in_front, 5) == 0


def test_fighting_through_the_night_with_a_sword_from_elsewhere_fails():
    def fight(bot):
        while not bot.goal().conditions[0].met:
            bot.attack()

    assert unmet(play("siege:1", fight, diamond_sword=1)) == ["harm"]


def test_walling_in_spawners_without_a_patrol_fails(monkeypatch):
    monkeypatch.setattr(patrol, "walk_round", lambda bot, moves: bot.wait(20))
    assert "creatures" in unmet(play("siege:5", patrol.patrol_and_wall_in))
