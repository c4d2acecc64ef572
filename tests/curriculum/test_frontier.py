from dataclasses import replace

import pytest

from voyager_lite import Goal, World
from voyager_lite.curriculum import Frontier, RandomOrder
from voyager_lite.records import Event, Need, TaskRecord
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
