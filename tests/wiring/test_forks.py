"""Forking a run. tests/store/test_format.py forks the runs that 0.2.0 stored."""

import itertools
import json
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from dulwich.repo import Repo

import voyager_lite as vl
from tests import glade
from tests.chance import examples
from voyager_lite.lifecycle import approval
from voyager_lite.viewer.documents import Documents

EXAMPLES = Path(__file__).parents[2] / "examples"
#: The fields of a fork's status that are not its parent's.
OWN = ("folder", "parent", "forked_at", "inherited_calls", "inherited_cost_usd")


def shared(status):
    return {name: value for name, value in vars(status).items() if name not in OWN}


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def read(folder, method, *arguments):
    with vl.Journal(folder) as journal:
        return getattr(journal, method)(*arguments)


@pytest.fixture
def fickle(server):
    """A model that never gives the same reply twice, so only a stored reply can repeat a run."""
    dice, calls = random.Random(0), itertools.count()
    programs = (glade.CHOP, glade.IDLE, glade.IDLE)
    server.script |= {
        "initializer": "Goal: get 2 logs\nGoal: get 1 pick",
        "coder": lambda _: f"{dice.choice(programs)}# {next(calls)}",
        "critic": lambda _: f"Try {next(calls)}.",
        "other": lambda _: f"Note {next(calls)}.",
    }
    return server


@pytest.mark.parametrize("kind", ["learn", "job", "stream", "model", "model job", "plug-in"])
def test_a_fork_with_nothing_changed_ends_as_its_parent_did(
    kind, tmp_path, glade_rules, learn, fickle
):
    (tmp_path / "stream.txt").write_text("moat:1\nmoat:1\n")
    (tmp_path / "brief.txt").write_text("Please make yourself comfortable out there.")
    often = {"consolidate_attempts": 3, "consolidate_ticks": 0}
    make = {
        "learn": lambda at, **more: vl.learn(at, iterations=8, **often, **more),
        "job": lambda at, **more: vl.solve("axe", run=at, rules=glade_rules, **more),
        "stream": lambda at, **more: vl.learn(at, challenges=tmp_path / "stream.txt", **more),
        "model": lambda at, **more: learn(5, at, **more),
        "model job": lambda at, **more: learn(4, at, brief=tmp_path / "brief.txt", **more),
        "plug-in": lambda at, **more: learn(
            5, at, memory=f"{EXAMPLES}/memory.py:Reflections", **more
        ),
    }[kind]
    for number, dice in enumerate(examples(1)):
        parent = make(tmp_path / f"parent-{number}", seed=dice.randrange(100))
        before, asked = contents(parent.folder), len(fickle.requests)
        attempts = [entry.attempt for entry in read(parent.folder, "entries")]
        failed = [attempt.iteration for attempt in attempts if not attempt.verdict.passed]
        assert failed or kind in ("stream", "job")
        mid_task = dice.sample(failed, min(1, len(failed)))
        for at in {0, *mid_task, dice.randint(1, parent.iterations)}:
            fork = vl.fork(parent.folder, tmp_path / f"fork-{number}-{at}", at)
            assert (fork.iterations, read(fork.folder, "edits")) == (at, [])
            assert shared(vl.resume(fork.folder)) == shared(parent)
            assert read(fork.folder, "search", "log", 9) == read(parent.folder, "search", "log", 9)
        assert len(fickle.requests) == asked
        assert contents(parent.folder) == before


def test_a_fork_is_the_run_that_was_stopped_there_and_the_viewer_shows_the_same(play, tmp_path):
    parent = play()
    for at in range(parent.iterations + 1):
        stopped = play(folder=f"stopped-{at}", iterations=at)
        fork = vl.fork(parent.folder, tmp_path / f"fork-{at}", at)
        assert shared(fork) == shared(stopped) | {"ended": "it has just been forked"}
        assert contents(fork.folder / "skills") == contents(stopped.folder / "skills")
        for name in (f"step/{at}", "known/skills"):
            assert Documents(fork.folder).get(name) == Documents(stopped.folder).get(name)


def test_a_fork_point_that_was_not_stored_is_worked_out(play, tmp_path):
    rules = tmp_path / "richer.toml"
    rules.write_text(glade.RULES.replace("makes = 2", "makes = 4"))
    folder = play(iterations=2, consolidate_attempts=2, consolidate_ticks=0).folder
    vl.resume(folder, change_rules=rules, iterations=9, **glade.roles())
    old = shutil.copytree(folder, tmp_path / "old")
    with closing(sqlite3.connect(old / "run.db")) as db:
        db.execute("DROP TABLE fork_points")
    for at in (2, 3, 5):
        stored, worked_out = (vl.fork(each, f"{each}-{at}", at) for each in (folder, old))
        assert shared(worked_out) == shared(stored)


def test_a_live_run_is_forked_and_goes_on_undisturbed(play, tmp_path):
    def fork_now(status, task):
        vl.fork(tmp_path / "run", tmp_path / f"fork-{status.iterations}-{status.open_rounds}")

    parent = play(watch=fork_now)
    assert parent.digest == play(folder="alone").digest
    assert vl.resume(tmp_path / "fork-4-1", **glade.roles()).digest == parent.digest


def test_a_forks_coder_decides_again_whether_to_give_a_task_up(play, tmp_path):
    parent = play()  # gives up on the axe after iteration 2
    stubborn = glade.roles([glade.COURSE[0], glade.lesson("axe", glade.IDLE, glade.CHOP)])
    fork = vl.resume(vl.fork(parent.folder, tmp_path / "fork", 2, **stubborn).folder, **stubborn)
    assert [entry.attempt.round for entry in read(fork.folder, "entries")] == [1, 1, 2]


def test_a_task_ends_if_it_has_had_all_the_rounds_that_the_fork_allows(play, tmp_path):
    fork = vl.fork(play().folder, tmp_path / "fork", 5, rounds=2)
    assert fork.open_rounds == 2
    assert vl.resume(fork.folder, **glade.roles()).iterations == 5
    assert read(fork.folder, "knowledge").tasks["get pick"].failures == 1


def test_a_jobs_fork_has_the_git_history_so_far(tmp_path, glade_rules):
    def history(folder):
        with Repo(folder) as repo:
            return [step.commit.id for step in repo.get_walker()][::-1]

    parent = vl.solve("plank", "axe", run=tmp_path / "job", rules=glade_rules)
    fork = vl.fork(parent.folder, tmp_path / "fork", parent.iterations - 1)
    assert not fork.solved and history(fork.folder) == history(parent.folder)[:-1]
    assert vl.fork(parent.folder, tmp_path / "whole").solved


def test_other_rules_hold_from_the_fork_on_and_are_left_out_of_an_earlier_fork(
    play, tmp_path, caplog
):
    rules = tmp_path / "richer.toml"
    rules.write_text(glade.RULES.replace("log = 1 } }\nrock", "log = 3 } }\nrock"))
    parent, stopped = play(), play(folder="stopped", iterations=2)
    fork = vl.fork(parent.folder, tmp_path / "fork", 2, rules=rules, hints="feedback")
    changed = vl.resume(stopped.folder, change_rules=rules, iterations=9, **glade.roles())
    rules.unlink()
    assert vl.resume(fork.folder, **glade.roles()).digest == changed.digest != parent.digest
    assert (fork.rules, read(fork.folder, "rule_changes")) == ("richer.toml", [2])

    for at, same_as in ((1, parent), (2, changed), (4, changed)):
        again = vl.fork(fork.folder, tmp_path / f"again-{at}", at)
        assert vl.resume(again.folder, **glade.roles()).digest == same_as.digest
    assert caplog.text.count("changed after iteration 2") == 1
    assert [each.iteration for each in read(again.folder, "forks")] == [2, 4]


def test_a_library_is_drawn_on_from_the_fork_on_and_can_be_taken_away(play, tmp_path):
    teacher, pupil = play(folder="teacher"), play(glade.COURSE[:1], "pupil")
    fork = vl.fork(pupil.folder, tmp_path / "fork", library=teacher.folder)
    knowledge = read(fork.folder, "knowledge")
    assert set(knowledge.reserve.named) == {"saw", "make_pick"}
    assert knowledge.library.named == read(pupil.folder, "knowledge").library.named
    assert knowledge.facts.entries["craft pick"].works

    without = vl.fork(fork.folder, tmp_path / "without", library=[])
    assert not read(without.folder, "knowledge").reserve.named
    course = [glade.COURSE[0], glade.lesson("pick", "def go(bot):\n    make_pick(bot)\n")]
    assert "pick" in vl.resume(fork.folder, **glade.roles(course)).items


def test_notes_and_decisions_up_to_the_fork_are_kept(play, tmp_path):
    folder = play(iterations=3).folder
    (folder / "USER.md").write_text("Mind the rocks.")
    approval.decide(folder, "pin", ["chop"])
    parent = play()
    fork = vl.fork(folder, tmp_path / "fork", 3)
    assert vl.resume(fork.folder, **glade.roles()).digest == parent.digest
    assert not (vl.fork(folder, tmp_path / "early", 2).folder / "USER.md").exists()


def test_a_model_takes_over_the_roles_and_hands_them_back(tmp_path, glade_rules, server):
    parent = vl.learn(tmp_path / "run", rules=glade_rules, iterations=2)
    model = {"model": "openai/gpt-4o", "api_base": f"{server.url}/v1", "light_loop": False}
    fork = vl.resume(
        vl.fork(parent.folder, tmp_path / "model", 1, rounds=1, **model).folder, iterations=3
    )
    assert (fork.coder, fork.inherited_calls) == ("built-in, then openai/gpt-4o", 0)
    assert server.asked("curriculum") and server.asked("coder")
    back = vl.fork(fork.folder, tmp_path / "back", model="", iterations=4)
    assert vl.resume(back.folder).model_calls == fork.model_calls
    assert back.coder == "built-in, then openai/gpt-4o, then built-in"


def test_only_calls_that_the_parent_never_made_are_paid_for(learn, fickle, tmp_path, cli):
    parent = learn(3)
    fork = vl.fork(parent.folder, tmp_path / "fork", 1, iterations=4)
    shutil.rmtree(parent.folder)
    early = vl.fork(fork.folder, tmp_path / "early", 0, iterations=3)
    assert vl.resume(early.folder).digest == parent.digest
    fork = vl.resume(fork.folder)
    assert len(fickle.requests) == fork.model_calls > fork.inherited_calls == parent.model_calls
    assert fork.cost_usd > fork.inherited_cost_usd == pytest.approx(parent.cost_usd)
    assert f"{parent.model_calls} of those calls" in cli("status", fork.folder)[1]

    capped = vl.fork(fork.folder, tmp_path / "capped", 0, max_calls=2)
    with pytest.raises(vl.Stopped, match="max-calls 2"):
        vl.resume(capped.folder)
    assert read(capped.folder, "status").model_calls == 2


@pytest.mark.parametrize(
    ("forking", "resuming"),
    [
        ({"temperature": 0.5}, {}),
        ({"fresh_replies": True}, {}),
        ({}, {"request": {"top_p": 0.5}}),
    ],
)
def test_a_model_is_asked_again_if_it_would_answer_otherwise(
    learn, fickle, tmp_path, forking, resuming
):
    fork = vl.fork(learn(2).folder, tmp_path / "fork", 1, **forking)
    ended = vl.resume(fork.folder, **resuming)
    assert ended.model_calls > ended.inherited_calls == fork.model_calls


def test_a_plugin_is_put_in_and_taken_out(play, tmp_path):
    retriever = f"{EXAMPLES}/retriever.py:ByUsefulness"
    options = {"retriever": retriever, "arguments": {"retriever": {"top": 1}}}
    fork = vl.fork(play().folder, tmp_path / "fork", 1, **options)
    vl.resume(fork.folder, **glade.roles())
    assert read(fork.folder, "knowledge").state
    assert fork.cost_usd is None  # the scripted roles are not metered

    roles = {"retriever": "", "curriculum": "auto", "coder": "auto"}
    plain = vl.resume(vl.fork(fork.folder, tmp_path / "plain", 3, iterations=4, **roles).folder)
    assert (plain.coder, plain.iterations) == ("script, then built-in", 4)


def test_a_plugin_that_keeps_state_of_its_own_cannot_go_on_from_an_earlier_iteration(
    play, tmp_path
):
    class Counting:
        asked = 0

        def retrieve(self, task, situation):
            self.asked += 1
            return []

    parent = play(retriever=Counting())
    fork = vl.fork(parent.folder, tmp_path / "fork", 2)
    with pytest.raises(vl.BadInput, match="lost its retriever's variable asked"):
        vl.resume(fork.folder, retriever=Counting(), **glade.roles())
    without = vl.fork(parent.folder, tmp_path / "without", 2, retriever="")
    assert vl.resume(without.folder, **glade.roles()).iterations == parent.iterations


def test_a_stream_can_change_except_for_the_challenges_that_were_met(tmp_path):
    stream = tmp_path / "stream.txt"
    stream.write_text("moat:1\n")
    parent = vl.learn(tmp_path / "run", challenges=stream)
    stream.write_text("maze:1\nmoat:1\n")
    with pytest.raises(vl.BadInput, match="number 1, moat:1"):
        vl.fork(parent.folder, tmp_path / "fork", challenges=stream)
    stream.write_text("moat:1\nmoat:1\n")
    fork = vl.resume(vl.fork(parent.folder, tmp_path / "fork", challenges=stream).folder)
    assert fork.last_task == "pass challenge_2"
    assert read(fork.folder, "layout", 1) == read(parent.folder, "layout", 1) != ""


def test_the_command_takes_the_options_of_learn_and_says_where_the_fork_came_from(
    cli, tmp_path, glade_rules
):
    shutil.copy(glade_rules, "gone.toml")
    cli("learn", "--run", "run", "--rules", "gone.toml", "--iterations", 3)
    Path("gone.toml").unlink()
    Path("tasks.txt").write_text("get 2 planks\n")
    edited = Path("run/run.toml").read_text().replace("rounds = 4", "rounds = 2")
    Path("edited.toml").write_text(edited)
    options = ("--hints", "book", "--curriculum", "tasks.txt", "--config", "edited.toml")
    code, out, _ = cli("fork", "run", "new", "--at", 1, *options)
    assert code == 0 and "voyager-lite resume new" in out
    assert f'from {tmp_path / "run"} after iteration 1, with hints = "book", curriculum' in out
    assert "rounds = 2" in out and "book hints" in out

    Path("tasks.txt").unlink()
    assert cli("resume", "new")[0] == 0
    status = json.loads(cli("status", "new", "--json")[1])
    assert (status["parent"], status["forked_at"], status["last_task"]) == ("run", 1, "get 2 plank")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run new --at 3", "0 to 2"),
        ("run new --at -1", "0 to 2"),
        ("nowhere new", "not a run folder"),
        ("run run", "never changes its parent"),
        ("run run/inside", "never changes its parent"),
        ("run notes.txt", "is there already"),
        ("run .", "is there already"),
        ("run notes.txt/new", "cannot make the folder"),
        (f"run {'n' * 300}", "cannot make the folder"),
        ("run new --seed 1", "seed stays 0"),
        ("run new --iterations 1", "cannot be fewer"),
        ("run new --rules overworld", "must have the same"),
        ("run new --bot basic", "needs a rulebook with mechanics"),
        ("run new --hints loud", "hints"),
        ("run new --curriculum model", "needs a model"),
        ("run new --curriculum missing.txt", "or a file"),
        ("run new --library nowhere", "no such folder"),
        ("run new --challenges mixed", "mechanics"),
        ("run new --plugin coder=missing.py:Coder", "cannot make the coder"),
        ("run new --config notes.txt", "goals or a brief"),
    ],
    ids=lambda value: value[:40],
)
def test_a_mistake_is_named_and_nothing_is_made(cli, tmp_path, short_run, arguments, cause):
    shutil.copytree(short_run, "run")
    Path("notes.txt").write_text('goals = ["log"]')
    before = contents(tmp_path), sorted(tmp_path.iterdir())
    code, _, err = cli("fork", *arguments.split())
    assert (code, cause in err) == (2, True), err
    assert (contents(tmp_path), sorted(tmp_path.iterdir())) == before


@pytest.fixture(scope="module")
def short_run(tmp_path_factory, glade_rules):
    return vl.learn(tmp_path_factory.mktemp("short"), rules=glade_rules, iterations=2).folder


def _fork_until_killed(parent, new, writes):
    left = itertools.count(writes, -1)

    def before_a_write(event, _):
        if event in ("os.rename", "os.mkdir", "sqlite3.connect") and next(left) == 0:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(before_a_write)
    vl.fork(parent, new, 1)


@pytest.mark.skipif(os.name != "posix", reason="it forks a process")
def test_a_fork_that_is_killed_leaves_no_run_and_the_next_try_tidies_up(short_run, tmp_path):
    new = tmp_path / "new"
    for writes in itertools.count(3, 4):
        child = multiprocessing.get_context("fork").Process(
            target=_fork_until_killed, args=(short_run, new, writes)
        )
        child.start()
        child.join()
        if child.exitcode == 0:
            break
        assert child.exitcode == -signal.SIGKILL and not new.exists()
    assert writes > 10 and list(tmp_path.iterdir()) == [new]
    assert vl.resume(new).digest == read(short_run, "status").digest
