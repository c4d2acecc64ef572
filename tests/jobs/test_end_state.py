"""A job is done only if all of it holds at the end."""

import numpy as np
import pytest

import voyager_lite as vl
from tests.jobs.test_solve import final_world

RING = 'legend.x = "oak_log"\nplan = ["xxx", "x.x", "xxx"]\n'


def near_the_end(run, rules="overworld"):
    """The final world, and the names of the blocks on its surface around the player."""
    world = final_world(run, rules)
    seen = world.observe()
    return world, np.array(world.rules.blocks)[world.survey(seen.x - 100, seen.y - 100, 200, 200)]


def rings_in(blocks):
    windows = np.lib.stride_tricks.sliding_window_view(blocks == "oak_log", (3, 3))
    return int((windows.sum(axis=(2, 3)) - windows[:, :, 1, 1] == 8).sum())


@pytest.mark.parametrize(("seed", "rings"), [(0, 1), (1, 1), (2, 2)])
def test_structures_stand_at_the_end_though_their_blocks_are_also_to_be_held(tmp_path, seed, rings):
    blueprints = "".join(f"[blueprints.ring{number}]\n{RING}" for number in range(rings))
    (tmp_path / "brief.toml").write_text(f'goals = ["4 oak_log"]\n{blueprints}')
    run = vl.solve(brief=tmp_path / "brief.toml", run=tmp_path / "run", seed=seed)
    world, blocks = near_the_end(run)
    assert (run.solved, world.bot.lacks("oak_log", 4), rings_in(blocks)) == (True, 0, rings)


def test_a_structure_that_later_work_takes_down_is_built_again(tmp_path, listed, rewrite):
    (tmp_path / "brief.toml").write_text(f"[blueprints.ring]\n{RING}")
    folder = vl.solve(brief=tmp_path / "brief.toml", run=tmp_path / "run").folder
    rewrite(*listed().values(), "mine 30 oak logs")
    with pytest.raises(vl.Stopped):
        vl.resume(folder, shifts=1)
    assert "does not all stand" in (folder / "progress.json").read_text()
    run = vl.resume(folder)
    assert (run.solved, rings_in(near_the_end(run)[1])) == (True, 1)


def test_placed_blocks_stand_at_the_end(tmp_path):
    run = vl.solve("place 4 oak logs", "6 oak logs", run=tmp_path)
    world, fresh = final_world(run, "overworld"), vl.World("overworld")
    log = world.rules.blocks.index("oak_log")
    left, top = world.observe().x - 200, world.observe().y - 200
    now, at_first = (each.survey(left, top, 400, 400) == log for each in (world, fresh))
    assert (run.solved, world.bot.lacks("oak_log", 6)) == (True, 0)
    assert (now & ~at_first).sum() >= 4


def test_armour_that_was_taken_off_is_worn_again(tmp_path, listed, rewrite):
    folder = vl.solve("wear leather boots", run=tmp_path / "run", seed=1, iterations=200).folder
    # Before each task, the built-in learner puts on any armour that is new to it.
    rewrite(*listed().values(), "iron boots", "a diamond")
    run = vl.resume(folder)
    with vl.Journal(folder) as journal:
        assert journal.knowledge().facts.about("equip", "iron_boots").works
    assert run.solved
    assert "leather_boots" in final_world(run, "overworld").observe().equipped


def test_two_pieces_for_one_slot_are_refused(tmp_path):
    with pytest.raises(vl.BadInput, match="cannot both be worn"):
        vl.solve("wear leather boots", "wear iron boots", run=tmp_path)
