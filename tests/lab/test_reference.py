from pathlib import Path

import pytest

from voyager_lite import Program
from voyager_lite.agent.critic import progress
from voyager_lite.lab.spec import read_spec
from voyager_lite.parsing.goals import parse_goal
from voyager_lite.sandbox import Sandbox
from voyager_lite.skills_lib import Library
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import load_rules

EXPERIMENTS = Path(__file__).parents[2] / "experiments"
CASES = read_spec(EXPERIMENTS / "self_evolution.toml").cases


@pytest.fixture(scope="module")
def environment():
    with Sandbox() as sandbox:
        yield WorldEnvironment(load_rules("overworld"), "feedback", 2000, sandbox)


@pytest.mark.parametrize("case", CASES)
def test_a_reference_solution_meets_its_goal_in_most_worlds(environment, case):
    solutions = (EXPERIMENTS / "self_evolution_reference.py").read_text(encoding="utf-8")
    program = Program(f"{solutions}\n\ndef main(bot):\n    {case}(bot)\n")
    goal = parse_goal(CASES[case]["goals"], "hold")
    outcomes = [environment.start(seed).perform(program, Library()) for seed in range(5)]
    failures = [str(each.failure) for each in outcomes if progress(goal, each) < goal.count]
    assert len(failures) <= 2, failures
