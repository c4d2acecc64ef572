"""The top levels of `dam`, `firebreak` and `piston`: cheats fail, and each needs its new idea."""

from tests.world.challenges.playing import passes, play
from voyager_lite import World
from voyager_lite.world.challenges.families import dam, firebreak, piston
from voyager_lite.world.challenges.families.common.grid import places_of
from voyager_lite.world.challenges.families.puzzles import dam_casts, piston_chains
from voyager_lite.world.challenges.moves import face, leave, neighbours, survey


def test_a_sluice_cannot_be_kept_shut():
    bot = World("survival", 0, {"redstone_block": 3}, challenge="dam:4").bot
    known = survey(bot)
    pistons = places_of(known, "extended_piston")
    assert len(pistons) == 3
    for place in pistons + [other for each in pistons for other in neighbours(each)]:
        assert face(bot, place, known)
        assert not (bot.place("redstone_block") or bot.dig() or bot.use())


def test_nothing_can_be_built_in_a_basin_and_the_flood_takes_every_torch():
    bot = World("survival", 0, challenge="dam:4").bot
    known = survey(bot)
    assert all(known[place].fixed for place in places_of(known, "cave_floor", "torch"))
    assert not leave(bot, known)
    assert bot.goal().conditions[-2].count == 0


def test_a_flood_can_pass_through_the_pits_that_a_cast_leaves():
    basin = (0, 0), 5, {(1, 0), (2, 0), (2, 1), (3, 1)}
    cast = (1, 2), (1, 1), (1, 1), frozenset({(2, 0)})
    assert (3, 1) in dam_casts.flood(basin, [cast])
    assert (3, 1) not in dam_casts.flood(basin, [cast], with_pits=False)


def test_dams_that_take_no_notice_of_the_tiles_to_flood_fail(monkeypatch):
    def keep_dry(basin, casts, dry, wet):
        return dam_casts.fewest_stones(basin, casts, dry, [])

    def solve(bot):
        with monkeypatch.context() as patch:
            patch.setattr(dam, "fewest_stones", keep_dry)
            dam.cast_dams(bot)

    assert passes("dam:5", solve, 2) == 0


def test_felling_is_too_slow_for_the_planned_cuts(monkeypatch):
    def with_no_flint(bot):
        monkeypatch.setattr(bot, "use", lambda item: False, raising=False)
        firebreak.outrun_fires(bot)

    assert passes("firebreak:4", with_no_flint, 3) == 0


def test_the_planner_knows_the_tick_at_which_a_tree_catches():
    world = World("survival", 0, challenge="firebreak:4")
    world.bot.wait(world.rules.book.reactions["ignite"].after - 1)
    assert len(world.bot.find("fire")) == 6
    world.bot.wait()
    assert len(world.bot.find("fire")) == 12


def test_pistons_that_are_set_down_beside_the_blocks_start_no_test(monkeypatch):
    def ignore_bare(yard, rng):
        return piston_chains.try_plan((yard[0], set(), *yard[2:]), rng)

    def solve(bot):
        monkeypatch.setattr(piston, "try_plan", ignore_bare)
        piston.push_by_chain_reaction(bot)

    world = play("piston:5", solve)
    assert not world.passed and not world.bot.goal().is_met
