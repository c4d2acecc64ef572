"""State is stored by name, so a snapshot and a digest outlive a change to the engine's records."""

import io
import zipfile
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest

import voyager_lite as vl
from voyager_lite.world.engine import snapshots
from voyager_lite.world.engine.layout import STATE, record

WIDER = record(mana="i4", **{name: STATE[name] for name in reversed(STATE.names)})


def played():
    world = vl.World(seed=3)
    world.bot.explore(ticks=60)
    return world.body.states


def widened(states):
    wider = np.zeros(1, WIDER)
    snapshots.unpack(snapshots.pack({"state": states}), {"state": wider}, {}, "a world")
    return wider


def test_fields_are_matched_by_name_and_a_new_one_counts_only_once_it_is_used():
    states = played()
    wider = widened(states)
    assert wider["tick"] == 60 and (wider["cells"] == states["cells"]).all()
    assert snapshots.digest({"state": wider}, {}) == snapshots.digest({"state": states}, {})
    wider["mana"] = 1
    assert snapshots.digest({"state": wider}, {}) != snapshots.digest({"state": states}, {})


def test_a_snapshot_that_uses_an_unknown_field_or_version_is_refused_and_changes_nothing():
    states = played()
    wider, before = widened(states), states.tobytes()
    wider["mana"] = 1
    with pytest.raises(vl.BadInput, match=r"state\.mana"):
        snapshots.unpack(snapshots.pack({"state": wider}), {"state": states}, {}, "a world")
    future = io.BytesIO()
    with zipfile.ZipFile(future, "w") as bundle:
        bundle.comment = b"99"
    with pytest.raises(vl.BadInput, match="version 99"):
        snapshots.unpack(future.getvalue(), {"state": states}, {}, "a world")
    assert states.tobytes() == before


def test_a_vector_snapshot_of_version_1_goes_on_as_a_fresh_environment_does():
    old, new = (gym.make_vec("VoyagerLite/Crafter-v0", 2) for _ in range(2))
    new.reset(seed=5)
    for _ in range(30):
        new.step(np.array([1, 4]))
    old.restore(Path(__file__).with_name("vector-snapshot-1.zip").read_bytes())
    for actions in np.random.default_rng(0).integers(17, size=(200, 2)):
        assert (old.step(actions)[0] == new.step(actions)[0]).all()
