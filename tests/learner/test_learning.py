"""Whole runs of the built-in curriculum and coder, checked from their journals."""

import re
from pathlib import Path

import pytest

import voyager_lite as vl
from voyager_lite.curriculum import Frontier
from voyager_lite.memory import Fact
from voyager_lite.world.rules.check import obtainable
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import read_rulebook, to_toml

ROOT = Path(__file__).parents[2]


def entries(run):
    with vl.Journal(run.folder) as journal:
        return list(journal.entries())


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return vl.learn(tmp_path_factory.mktemp("default") / "run", seed=0)


def test_a_default_run_reaches_diamond_tools_and_builds_on_its_skills(run):
    assert run.milestones["diamond_tool"] <= 35
    assert len(run.items) >= 126
    assert run.skills_calling_skills > run.skills / 2


def test_a_program_tries_at_most_one_deed_that_has_never_succeeded(run):
    worked = set()
    for entry in entries(run):
        events = [e for e in entry.attempt.outcome.events if e.verb in ("craft", "smelt", "use")]
        assert len({(e.verb, e.item, e.name) for e in events} - worked) <= 1, entry.attempt.task
        worked |= {(e.verb, e.item, e.name) for e in events if not e.refusal}
    assert len(worked) > 50


def named_too_early(run):
    """The names in programs that no observation or event of the replayed world had shown."""
    world, shown, early = vl.World(seed=run.seed), set(), set()
    names = set(obtainable(read_rulebook("overworld")))
    with vl.Journal(run.folder) as journal:
        for number, entry in enumerate(journal.entries(1, 40), 1):
            shown |= set(re.findall(r"\w+", repr(world.observe())))
            early |= names & set(re.findall(r'"(\w+)"', entry.attempt.program.source)) - shown
            shown |= set(re.findall(r"\w+", repr(entry.attempt.outcome.events)))
            world.replay(journal.actions(number, number))
    return early


def test_no_program_names_a_thing_before_the_world_has(run):
    assert named_too_early(run) == set()


def test_a_name_that_is_planted_in_the_facts_is_caught(tmp_path):
    class Cheat(Frontier):
        def propose(self, situation):
            fact = Fact("craft", "iron_pickaxe")
            situation.knowledge.facts.entries[fact.key] = fact
            return vl.Task(fact.goal()) if situation.iteration == 2 else super().propose(situation)

    assert "iron_pickaxe" in named_too_early(vl.learn(tmp_path, curriculum=Cheat(), iterations=2))


def test_the_learner_eats_when_hungry(run):
    events = [event for entry in entries(run) for event in entry.attempt.outcome.events]
    assert any(event.verb == "eat" and event.gained.get("food") for event in events)
    assert not any(event.verb == "die" and "no food" in event.text for event in events)


@pytest.mark.parametrize(("variant", "iterations"), [("rename", 40), ("rewire", 160)])
def test_it_reaches_the_top_tier_in_a_world_that_it_cannot_know(tmp_path, variant, iterations):
    rules = tmp_path / "rules.toml"
    rules.write_text(to_toml(generate(read_rulebook("overworld"), seed=1, **{variant: True})))
    run = vl.learn(tmp_path / "run", rules=rules, iterations=iterations)
    assert run.milestones["diamond_tool"]


def test_it_reaches_the_top_tier_though_no_two_names_share_a_word(tmp_path):
    rules = tmp_path / "rules.toml"
    rules.write_text(to_toml(generate(read_rulebook("overworld"), seed=1, scramble=True)))
    assert vl.learn(tmp_path / "run", rules=rules, iterations=50).milestones["diamond_tool"]


def test_an_ore_added_by_file_alone_is_learned(tmp_path):
    run = vl.learn(tmp_path / "run", rules=ROOT / "world" / "silver.toml", iterations=50)
    assert "silver_pickaxe" in run.items


def test_it_says_so_when_nothing_is_left_to_learn(tmp_path, glade_rules):
    run = vl.learn(tmp_path / "run", rules=glade_rules)
    assert set(run.items) == {"log", "plank", "pick", "stone", "axe"}
    assert run.iterations < 40 and "nothing is left" in run.ended
