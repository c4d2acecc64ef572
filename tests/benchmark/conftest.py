import json
from pathlib import Path

import pytest

from tests.cli.test_commands import cli  # noqa: F401
from tests.llm.conftest import no_keys, server  # noqa: F401

#: It passes `maze:1` in any world, since it names nothing.
FOLLOW_WALL = '''def follow_wall(bot):
    """Follow the left wall."""
    room = bot.room()
    while bot.room() == room:
        bot.step(next(way for way in ("left", "ahead", "right", "back") if bot.look(way).free))
'''
PLUGINS = Path(__file__).with_name("plugins.py")


def write_suite(path, challenges, ticks=10_000, tokens=10_000, world="{}"):
    path.write_text(
        f'name = "tiny"\nworld = {world}\nbudget = {{ ticks = {ticks}, tokens = {tokens} }}\n'
        f"[test]\nfirst_seed = 5\nchallenges = {json.dumps(challenges)}\n"
    )
    return path


@pytest.fixture
def bench(cli, tmp_path):  # noqa: F811
    """Run one seed of a suite of a few challenges, and give the content of `score.json`."""

    def bench(*options, challenges=("maze:1",), status=0, **budget):
        suite = write_suite(tmp_path / "tiny.toml", challenges, **budget)
        common = "--out", "out", "--suite", suite, "--seeds", 1, "--workers", 1
        code, _, error = cli("bench", *common, *options)
        assert code == status, error
        return json.loads((tmp_path / "out" / "score.json").read_text())

    return bench
