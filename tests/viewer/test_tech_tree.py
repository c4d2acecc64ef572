"""Over seeds and iterations, the tree has no circle, and shows no mere alternative as required."""

import networkx as nx
import pytest

import voyager_lite as vl
from voyager_lite.memory import Fact
from voyager_lite.memory.facts import MAKING
from voyager_lite.store.codec import decode
from voyager_lite.viewer.documents import Documents

#: Planks of two woods, and a gem that a pick is needed for and that makes a better pick.
WOODS = """
layers = [{ fill = "grass", floor = "grass", biome = "glade" }]
terrain = [
  { block = "oak", chance = 0.01 },
  { block = "elm", chance = 0.06 },
  { block = "seam", chance = 0.04 },
]
meters.health = { max = 9, falls_after = 30000, rises_after = 30000 }
tags.picks = ["gem_pick", "pick"]
tags.planks = ["oak_plank", "elm_plank"]

[blocks]
grass = { form = "ground" }
oak = { drops = { oak_log = 1 } }
elm = { drops = { elm_log = 1 } }
seam = { drops = { gem = 1 }, tool = "#picks" }

[craft]
oak_plank = { needs = { oak_log = 1 }, makes = 2 }
elm_plank = { needs = { elm_log = 1 }, makes = 2 }
pick = { needs = { "#planks" = 2 } }
gem_pick = { needs = { gem = 1, "#planks" = 1 } }
gem_block = { needs = { gem = 2 } }
gem = { needs = { gem_block = 1 }, makes = 2 }
"""


def states(lines, iterations):
    """What a history holds after each iteration."""
    records, lines = {}, list(lines)
    for now in range(iterations + 1):
        records |= {key: record for when, key, record in lines if when == now}
        yield now, {key: record for key, record in records.items() if record}


def check(folder):
    with vl.Journal(folder) as journal:
        iterations, held = journal.status().iterations, journal.items()
        facts = [(n, key, text and decode(Fact, text)) for n, key, text in journal.history("facts")]
        events = {e.attempt.iteration: e.attempt.outcome.events for e in journal.entries()}
    trees = states(Documents(folder).get("known/tree"), iterations)
    for (now, tree), (_, known) in zip(trees, states(facts, iterations), strict=True):
        edges = [(need, name) for name, node in tree.items() for need in node["needs"]]
        assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
        for name, node in tree.items():
            if held.get(name, now + 1) <= now:
                first = next(e for e in events[held[name]] if name in e.gained)
                used = [need.names for need in first.needs if need.role != "target"]
                assert set(node["needs"]) == set().union(*used), (now, name)
                assert all(held.get(need, 0) <= held[name] for need in node["needs"])
            else:
                for fact in (f for f in known.values() if name == f.name and f.verb in MAKING):
                    only_choices = {need.names[0] for need in fact.needs if len(need.names) == 1}
                    assert fact.refuted or set(node["needs"]) <= only_choices, (now, name)
    assert len(edges) > 3


@pytest.mark.parametrize("seed", range(4))
def test_the_tree_of_a_world_with_alternatives_and_circles(tmp_path, seed):
    (tmp_path / "woods.toml").write_text(WOODS)
    hints = ("feedback", "book")[seed % 2]
    settings = {"rules": tmp_path / "woods.toml", "seed": seed, "hints": hints, "gate": False}
    check(vl.learn(tmp_path / "run", iterations=20, **settings).folder)


@pytest.mark.parametrize("seed", [0, 2])
def test_the_tree_of_the_overworld(tmp_path, seed):
    check(vl.learn(tmp_path / "run", seed=seed, iterations=60, gate=False).folder)
