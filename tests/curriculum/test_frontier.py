from dataclasses import replace

import pytest

from voyager_lite import Goal, Journal, World, learn, solve
from voyager_lite.curriculum import Frontier, RandomOrder
from voyager_lite.jobs.curriculum import FeatureList
from voyager_lite.memory import Thing
from voyager_lite.records import Event, Feature, Need, TaskRecord
from voyager_lite.roles import Knowledge, Situation


def situation(seed=0, events=(), **options) -> Situation:
    knowledge, seen = Knowledge(), World(seed=seed, **options).observe()
    knowledge.facts.absorb(seen, events, 0)
    return Situation(seed, 1, seen, knowledge)


NO_PICK = Event("reach", "layer_1", "", refusal="missing", needs=(Need("tool", ("a_pick",)),))


@pytest.mark.parametrize("curriculum", [Frontier(), RandomOrder()])
def test_a_first_task_comes_from_what_is_in_view_and_is_not_fixed(curriculum):
    goals = set()
    for start in map(situation, range(30)):
        goal = curriculum.propose(start).goal
        assert goal.verb == "reach" or goal.name in {s.name for s in start.observation.seen}
        goals.add(goal.key)
    assert len(goals) > 1


def test_a_tool_that_the_world_asks_for_comes_first():
    task = Frontier().propose(situation(events=[NO_PICK]))
    assert task.goal == Goal("get", "a_pick")


def test_a_block_named_like_a_wanted_input_is_followed_up():
    lacks = Event("craft", "gizmo", "", refusal="missing", needs=(Need("input", ("grass_rope",)),))
    task = Frontier(pursued=("gizmo",)).propose(situation(events=[lacks]))
    assert task.goal.verb == "mine" and task.goal.name.startswith("grass")
    assert "gizmo" in task.reason


def test_a_failed_task_rests_and_returns():
    start = situation()
    start.knowledge.tasks["sleep"] = TaskRecord(Goal("sleep"), passes=1)
    goal = Frontier().propose(start).goal
    start.knowledge.tasks[goal.key] = TaskRecord(goal, failures=1, streak=1, last=1)

    def proposals(iterations):
        return {Frontier().propose(replace(start, iteration=i)).goal for i in iterations}

    assert goal not in proposals(range(2, 7))
    assert goal in proposals(range(7, 30))


def tasks_of(run):
    with Journal(run.folder) as journal:
        return [entry.attempt for entry in journal.entries()]


@pytest.mark.parametrize("lessons", [True, False])
def test_the_lesson_of_a_death_sends_it_for_a_weapon(tmp_path, lessons):
    attempts = tasks_of(learn(tmp_path, seed=2, iterations=16, lessons=lessons))
    death = next(a for a in attempts if any(e.verb == "die" for e in a.outcome.events))
    arming = [a.iteration for a in attempts if "a weapon" in a.task.reason]
    assert arming[:1] == [death.iteration + 1] * lessons


def test_with_no_lead_it_tries_the_creatures_before_it_searches_the_depths_again(tmp_path):
    run = solve("cooked_beef", run=tmp_path, seed=0)
    journeys = [
        a.task.goal for a in tasks_of(run) if a.task.goal.verb == "reach" and a.outcome.ticks
    ]
    assert run.solved
    assert len(journeys) == len(set(journeys))


def test_a_feature_that_has_failed_is_tried_again_with_its_inputs_at_hand():
    mined = Event("mine", "rock", "", gained={"tin": 1})
    made = Event("craft", "cup", "", needs=(Need("input", ("tin",), 3),), gained={"cup": 1})
    start = situation(events=[mined, made])
    start.knowledge.tasks["get cup"] = TaskRecord(Goal("get", "cup"), failures=1, streak=1, last=1)
    start.knowledge.features["cup"] = Feature("cup", "a cup", Goal("hold", "cup"), setbacks=1)
    assert FeatureList(Frontier).propose(start).goal == Goal("hold", "tin", 3)


@pytest.mark.parametrize(("made", "verb"), [("tin_hat", "mine"), ("tin_cup", "get")])
def test_a_lead_comes_before_a_blind_try_if_the_like_has_been_made(made, verb):
    event = Event("craft", made, "", needs=(Need("input", ("tin",)),), gained={made: 1})
    start = situation(events=[event])
    start.knowledge.facts.adopt({}, {"ruby_ore": Thing("ruby_ore", "block", rarity=11)})
    assert Frontier(pursued=("ruby_hat",)).propose(start).goal.verb == verb
