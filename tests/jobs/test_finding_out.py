"""`solve` from nothing, for goals whose names do not say how to meet them."""

import pytest

import voyager_lite as vl
from voyager_lite.memory import Facts, Thing, beliefs_of
from voyager_lite.memory.survey import plan_survey
from voyager_lite.records import Event, Observation


@pytest.mark.parametrize(("goal", "seed"), [("flint", 3), ("egg", 1), ("cake", 0), ("sleep", 1)])
def test_it_is_solved_within_the_default_budget(tmp_path, goal, seed):
    run = vl.solve(goal, run=tmp_path, seed=seed)
    assert run.solved, run.obstacle


def surveyed(*events):
    facts = Facts()
    facts.adopt({}, {name: Thing(name, "block") for name in ("moss", "shale")})
    facts.absorb(Observation(0, 0, 0, 0, 1, "", False, {}, {}), events, 1)
    return [sample.fact.name for sample in plan_survey("gem", beliefs_of(facts))]


NO_RECIPE = [Event(verb, "gem", "", refusal="refused") for verb in ("craft", "smelt")]


def test_sources_are_surveyed_only_once_no_recipe_is_possible():
    assert surveyed(NO_RECIPE[0]) == []
    assert surveyed(*NO_RECIPE) == ["moss", "shale"]


@pytest.mark.parametrize(
    ("event", "left"),
    [
        (Event("mine", "moss", "", gained={"moss": 1}), ["shale", "moss"]),
        (Event("explore", "moss", "found no moss"), ["shale", "moss"]),
        (Event("mine", "moss", "", times=20, gained={"moss": 20}), ["shale"]),
        (Event("mine", "moss", "", refusal="unknown_name"), ["shale"]),
    ],
)
def test_a_source_that_was_tried_in_vain_comes_later_or_not_at_all(event, left):
    assert surveyed(*NO_RECIPE, event) == left
