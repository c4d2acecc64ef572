from dataclasses import replace

import pytest

from voyager_lite.agent.critic import StateCritic
from voyager_lite.records import Event, Failure, Goal, Observation, Outcome, Task

START = Observation(0, 0, 0, 0, 3, "glade", False, {"health": (9, 9), "food": (5, 9)}, {"log": 5})


def judge(goal, *events, failure=None, **after):
    outcome = Outcome(START, replace(START, **{"tick": 10} | after), events, failure)
    return StateCritic().judge(Task(goal), outcome, None)


def test_holding_an_item_already_is_no_success_for_getting_more():
    verdict = judge(Goal("get", "log", 3), inventory={"log": 7})
    assert not verdict.passed
    assert "Gained 2 of the 3 log" in verdict.critique
    assert "the 5 held at the start do not count" in verdict.critique
    assert judge(Goal("get", "log", 3), inventory={"log": 8}).passed


def test_an_item_gained_and_spent_again_is_not_got():
    assert not judge(Goal("get", "log"), Event("mine", "tree", "", gained={"log": 1})).passed


def test_hold_counts_what_was_there():
    assert judge(Goal("hold", "log", 5)).passed
    assert "Holding 5 of the 6" in judge(Goal("hold", "log", 6)).critique


def test_a_meter_counts_what_was_gained_though_it_fell_meanwhile():
    meal = Event("eat", "apple", "", gained={"food": 2})
    assert judge(Goal("get", "food", 2), meal, meters={"food": (4, 9)}).passed
    assert not judge(Goal("get", "food", 3), meal, meters={"food": (9, 9)}).passed


def test_an_achievement_must_be_earned_in_this_attempt():
    done = {"achievements": {"wake_up": True}}
    assert not judge(Goal("get", "wake_up"), **done).passed
    assert judge(
        Goal("get", "wake_up"), Event("sleep", "", "", gained={"wake_up": 1}), **done
    ).passed


@pytest.mark.parametrize("verb", ["mine", "attack", "place", "eat", "equip", "use"])
def test_event_goals_count_only_successes_of_that_verb_and_name(verb):
    goal, deed = Goal(verb, "thing", 3), Event(verb, "thing", "", times=2)
    decoys = [replace(deed, refusal="missing"), replace(deed, name="x"), replace(deed, verb="say")]
    assert not judge(goal, deed, *decoys).passed
    assert judge(goal, deed, replace(deed, times=1)).passed


def test_a_use_must_be_with_the_right_item():
    goal = Goal("use", "water", item="bucket")
    assert judge(goal, Event("use", "water", "", item="bucket")).passed
    assert not judge(goal, Event("use", "water", "", item="rod")).passed


def test_sleep_needs_no_name():
    assert judge(Goal("sleep"), Event("sleep", "bed", "")).passed
    assert not judge(Goal("sleep")).passed


def test_reach_takes_a_layer_or_a_biome():
    assert judge(Goal("reach", "layer_2"), layer=2).passed
    assert judge(Goal("reach", "desert"), biome="desert").passed
    assert "ended on layer_1, in glade" in judge(Goal("reach", "layer_2"), layer=1).critique


def test_death_fails_an_attempt_that_met_its_goal():
    verdict = judge(Goal("get", "log"), Event("die", "", "Burnt."), inventory={"log": 9})
    assert not verdict.passed
    assert "Burnt." in verdict.critique


def test_prose_is_never_passed_unchecked():
    assert not judge(Goal("other", "build something fine")).passed


def test_the_critique_names_the_cause():
    goal = Goal("get", "pick")
    assert "no plank" in judge(goal, failure=Failure("missing", "no plank")).critique
    assert "no log" in judge(goal, Event("craft", "plank", "no log", refusal="missing")).critique
    assert "took no action" in judge(goal, tick=0).critique
