"""What a person is shown of a run that was set challenges."""

import json

import pytest

import voyager_lite as vl
from tests.cli.test_commands import cli as cli
from voyager_lite.viewer.documents import Documents
from voyager_lite.world.challenges.families import moat


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    stream = tmp_path_factory.mktemp("rooms") / "stream.txt"
    stream.write_text("# Three alike\n\nmoat:1  # easy\nmoat:1\nmoat:1\n")
    return vl.learn(stream.with_name("run"), challenges=stream, iterations=2).folder


def test_status_says_how_many_of_the_challenges_are_passed(cli, run):
    assert "Challenges  2 of 3 passed" in cli("status", run)[1]


def test_history_names_each_challenge_but_the_attempts_do_not(cli, run):
    assert "pass challenge_1 (moat:1)" in cli("history", run)[1]
    assert json.loads(cli("history", run, "--json")[1])[0]["challenge"] == "moat:1"
    with vl.Journal(run) as journal:
        assert "moat" not in repr(journal.entries())


def test_the_viewer_replays_each_attempt_in_its_room(run, monkeypatch):
    monkeypatch.setattr(moat, "corridor", None)  # so the family can no longer draw a room
    for iteration in (1, 2):
        step = Documents(run).get(f"step/{iteration}")
        assert step["attempt"]["goal"].endswith("(moat:1)")
        assert step["frames"][0]["room"]
        assert step["frames"][-1]["passed"]


@pytest.mark.parametrize("line", ["My stream", "maze 2", "maze:1, moat:2", "1. maze:1"])
def test_a_stream_in_another_layout_is_told_the_right_one(cli, tmp_path, line):
    (tmp_path / "mine.txt").write_text(f"moat:1\n{line}\n")
    status, _, error = cli("learn", "--challenges", "mine.txt")
    assert (status, "line 2" in error) == (2, True)
    assert "NAME:LEVEL" in error and "one challenge to a line" in error
