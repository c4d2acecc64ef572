"""The experiment in which a model plays challenges with its library and without."""

from experiments import model_challenges
from tests.llm.server import in_turn
from tests.llm.test_practice import PROBE, WALL

TWICE = (
    "```python\ndef twice(bot):\n    'Two mazes.'\n    follow_wall(bot)\n    follow_wall(bot)\n```"
)


def test_the_report_counts_passes_calls_and_programs_that_call_a_skill(server, tmp_path):
    (tmp_path / "stream.txt").write_text("maze:1\nmoat:1\nmaze:1+maze:1\nmaze:1")
    copy = WALL.removesuffix("```") + "def again(bot):\n    'A maze.'\n    follow_wall(bot)\n```"
    replies = WALL, f"{PROBE}\nPractice: all", PROBE, "Give up: no", TWICE, copy
    server.script = {"coder": in_turn(*replies)}
    model = {"model": "openai/gpt-4o", "api_base": f"{server.url}/v1"}
    run = model_challenges.play(tmp_path, True, 0, challenges=tmp_path / "stream.txt", **model)
    report = model_challenges.report(tmp_path)
    assert f"passed 3 of 4 in 4 attempts and {run.tokens:,} tokens" in report
    assert "1 of 3 programs called a skill" in report and "is finished" in report
    assert "| challenge_2: `moat:1` | 0 | 1 | 0 | 3 |" in report
    assert "| challenge_3: `maze:1+maze:1` | 1 | 1 | 1 | 1 |" in report
