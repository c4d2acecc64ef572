import json
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from importlib.metadata import version

import pytest
from typer.main import get_command

import voyager_lite as vl
from tests import glade
from voyager_lite.cli import app, main


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command in an empty folder, and give its exit status, stdout and stderr."""
    monkeypatch.chdir(tmp_path)
    handler = signal.getsignal(signal.SIGTERM)

    def cli(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return stop.value.code, *capsys.readouterr()

    yield cli
    signal.signal(signal.SIGTERM, handler)


def test_learn_makes_a_run_with_progress_on_stderr_and_a_summary_on_stdout(cli, tmp_path):
    code, out, err = cli("learn", "--iterations", 9)
    (folder,) = (tmp_path / "runs").iterdir()
    status = json.loads(cli("status", folder, "--json")[1])
    assert (code, status["iterations"], status["format"], status["cost_usd"]) == (0, 9, 1, 0)
    assert set(status["milestones"]) == {"wooden_tool", "stone_tool", "iron_tool", "diamond_tool"}
    assert status["items"][-1] in out
    assert "voyager-lite resume runs" in out
    assert "0/9" in err
    assert vl.learn("python", iterations=9).digest == status["digest"]


def test_resume_and_run_toml_both_give_the_straight_runs_digest(cli):
    cli("learn", "--run", "a", "--seed", 3, "--iterations", 4, "--curriculum", "random")
    resumed = cli("resume", "a", "--iterations", 9)[1]
    assert cli("learn", "--run", "b", "--config", "a/run.toml")[0] == 0
    status = json.loads(cli("status", "b", "--json")[1])
    assert status["iterations"] == 9
    assert status["digest"] in resumed


def test_a_run_keeps_its_own_copy_of_a_task_list(cli, tmp_path, glade_rules):
    (tmp_path / "list.txt").write_text("mine tree\nget plank\n")
    cli(
        "learn", "--run", "a", "--rules", glade_rules, "--curriculum", "list.txt", "--iterations", 1
    )
    (tmp_path / "list.txt").unlink()
    (tmp_path / "a/tasks.txt").unlink()
    run = vl.resume("a", iterations=20)
    assert (run.items, run.ended) == (["log", "plank"], "nothing is left to learn")


def test_a_spent_budget_exits_3_and_says_how_to_go_on(cli):
    code, out, err = cli("learn", "--run", "a", "--max-ticks", 1)
    assert code == 3
    assert "resume a --max-ticks" in out
    assert "budget of ticks" in err


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("learn --hints all", "hints"),
        ("learn --iterations -1", "iterations"),
        ("learn --curriculum fronteir", "Did you mean frontier"),
        ("learn --config nowhere.toml", "nowhere.toml"),
        ("learn --library nowhere", "nowhere"),
        ("resume nowhere", "not a run folder"),
        ("view nowhere --export a.html --first 3", "--first is for"),
        ("view nowhere --first 3", "--first is for"),
        ("view nowhere --export a.pdf", ".html or .gif"),
        ("status nowhere", "not a run folder"),
        ("try nowhere.py", "nowhere.py"),
        ("skills list nowhere", "nowhere"),
    ],
)
def test_bad_input_exits_2_with_its_cause_and_leaves_nothing(cli, tmp_path, command, message):
    code, out, err = cli(*command.split())
    assert (code, out) == (2, "")
    assert message in err
    assert not list(tmp_path.iterdir())


def test_the_folder_above_a_run_is_refused_with_the_way_to_the_run(cli, play):
    play()
    assert "Did you mean run?" in cli("status", ".")[2]


def test_skills_are_listed_shown_searched_and_exported(cli, play):
    play()
    assert cli("skills", "export", "run", "out")[0] == 0
    for folder in ("run", "out"):
        assert "Fell trees." in cli("skills", "list", folder)[1]
        assert cli("skills", "show", folder, "Make Pick")[1].endswith(
            f"# called: saw\n{glade.PICK}"
        )
        assert json.loads(cli("skills", "search", folder, "fell a tree", "--json")[1])[0] == "chop"
    assert "Did you mean chop" in cli("skills", "show", "run", "chip")[2]


def test_try_runs_a_program_and_exits_1_if_it_fails(cli, play, tmp_path, glade_rules):
    play()
    (tmp_path / "mine.py").write_text(glade.SAW, encoding="utf-8-sig", newline="\r\n")
    code, out, _ = cli("try", "mine.py", "--rules", glade_rules, "--library", "run")
    assert (code, "Inventory: 2 plank" in out) == (0, True)
    code, out, _ = cli("try", "mine.py", "--rules", glade_rules)
    assert (code, "line 3: chop(bot)" in out, "--library DIR" in out) == (1, True, True)
    (tmp_path / "mine.py").write_text("def f(bot):\n    bot.say(\n")
    code, _, err = cli("try", "mine.py")
    assert (code, "mine.py, line 2" in err) == (2, True)


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "voyager_lite", *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_help_and_status_import_nothing_heavy(play):
    heavy = {"numba", "numpy", "networkx", "litellm", "gymnasium"}
    for arguments in (["--help"], ["status", play(iterations=1).folder]):
        imported = imported_by(*arguments)
        assert "typer" in imported
        assert not imported & heavy


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_ctrl_c_sigterm_and_kill_change_nothing(tmp_path):
    folder = tmp_path / "run"

    def iterations():
        with suppress(vl.BadInput), vl.Journal(folder) as journal:
            return journal.status().iterations
        return 0

    for sent, expected in [(signal.SIGINT, 130), (signal.SIGKILL, -9), (signal.SIGTERM, 130)]:
        wanted = iterations() + 3
        with subprocess.Popen(
            [
                sys.executable,
                "-m",
                "voyager_lite",
                "learn",
                "--run",
                folder,
                "--iterations",
                "9999",
            ],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            # A shell makes a background job, as CI may be, ignore Ctrl-C.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while iterations() < wanted and process.poll() is None:
                time.sleep(0.01)
            process.send_signal(sent)
            out, err = process.communicate()
        assert process.returncode == expected, err
        assert b"Traceback" not in err
        assert (b"interrupted" in out) == (expected == 130)
    total = iterations() + 3
    straight = vl.learn(tmp_path / "straight", iterations=total)
    assert vl.resume(folder, iterations=total).digest == straight.digest


def test_history_searches_every_attempt_and_takes_any_text_as_words(cli, play):
    folder = play().folder
    found = json.loads(cli("history", folder, "sawing", "planks", "--json")[1])
    assert (found[0]["iteration"], found[0]["goal"]) == (3, "get 1 plank")
    assert cli("history", folder, 'NOT "zzz* (goal:')[0] == 0
    assert cli("history", folder, "zzz")[1] == "No attempts found.\n"
    assert cli("history", folder, "--top", 1)[1].split() == ["6", "passed", "get", "1", "pick"]


def test_entries_are_reviewed_mapped_and_consolidated(cli, play):
    folder = play(promotion="human", iterations=2).folder
    assert "chop  pending" in cli("skills", "list", folder, "--reserve")[1]
    assert "pending" in cli("skills", "lessons", folder)[1]
    assert "Did you mean chop?" in cli("skills", "approve", folder, "chip")[2]
    assert (
        cli("skills", "approve", folder, "--all")[0] == cli("skills", "pin", folder, "chop")[0] == 0
    )
    assert "# standing: active, pinned" in cli("skills", "show", folder, "chop")[1]
    rungs = json.loads(cli("skills", "map", folder, "--json")[1])
    assert [(row["goal"], row["rung"]) for row in rungs] == [
        ("get log", "generalized"),
        ("get axe", "understood"),
    ]
    assert "1 before, 1 after" in cli("consolidate", folder)[1]


def test_resume_changes_the_rules(cli, tmp_path, glade_rules):
    cli("learn", "--run", "run", "--rules", glade_rules, "--iterations", 2)
    (tmp_path / "new.toml").write_text(glade.RULES.replace("makes = 2", "makes = 3"))
    assert cli("resume", "run", "--change-rules", "new.toml", "--iterations", 3)[0] == 0
    assert "the rules were changed" in cli("history", "run")[1]
    assert cli("resume", "run", "--change-rules", "absent.toml")[0] == 2


@pytest.mark.parametrize("command", ["learn", "solve stick", "play --no-browser"])
def test_a_folder_of_other_files_is_not_made_into_a_run(cli, tmp_path, command):
    (tmp_path / "thesis.tex").write_text("")
    code, _, err = cli(*command.split(), "--run", ".")
    assert code == 2 and "holds thesis.tex" in err
    assert [path.name for path in tmp_path.iterdir()] == ["thesis.tex"]


def test_what_awaits_review_is_pointed_out(cli):
    _, out, _ = cli("learn", "--run", "h", "--promotion", "human", "--iterations", 8)
    assert "awaits your approval" in out
    assert "pending" in cli("skills", "list", "h")[2]
    assert "pending" not in cli("skills", "approve", "h", "--all")[2]
    assert "5 earlier attempts" in cli("history", "h", "--top", 3)[2]


def test_status_tells_a_live_run_from_a_killed_one(cli, play):
    def told(folder):
        return cli("status", folder)[1], json.loads(cli("status", folder, "--json")[1])["live"]

    def meanwhile(status, task):
        text, live = told("run")
        assert live and "it is running" in text and "resume" not in text
        shutil.copytree("run", "killed", ignore=shutil.ignore_patterns(".lock"))

    play(iterations=1, watch=meanwhile)
    text, live = told("killed")
    assert live is False and "it was killed" in text and "resume killed" in text


def test_history_ranks_an_exact_match_first(cli):
    cli("learn", "--run", "a", "--iterations", 45)
    goals = {row["goal"] for row in json.loads(cli("history", "a", "--top", 45, "--json")[1])}
    for goal in goals:
        verb, *_, name = goal.split()
        for query in (goal, name.replace("_", " ").title()):
            best = json.loads(cli("history", "a", query, "--json")[1])[0]["goal"]
            assert best.endswith(f" {name}") and (query != goal or best.startswith(verb))


def test_solve_takes_every_option_of_learn(cli):
    learn, solve = (
        set(re.findall(r"^  (--\S+)", cli(c, "-h")[1], re.M)) for c in ("learn", "solve")
    )
    assert solve - learn == {"--brief", "--shifts"} and learn < solve


def test_learn_and_fork_take_no_skills(cli):
    def skills(*command):
        assert cli(*command)[0] == 0
        return json.loads(cli("status", command[1], "--json")[1])["skills"]

    cli("learn", "--run", "a", "--iterations", 1, "--no-skills")
    cli("fork", "a", "same")
    cli("fork", "a", "on", "--skills")
    cli("fork", "on", "off", "--no-skills")
    counts = [skills("resume", run, "--iterations", 5) for run in ("same", "on", "off")]
    assert [bool(count) for count in counts] == [False, True, False]


def test_every_option_and_argument_has_help():
    def unexplained(command):
        yield from ((command.name, each.name) for each in command.params if not each.help)
        for inner in getattr(command, "commands", {}).values():
            yield from unexplained(inner)

    assert not list(unexplained(get_command(app)))


@pytest.mark.parametrize("group", [(), ("skills",), ("rules",)])
def test_the_list_of_commands_cuts_no_sentence_short(cli, group):
    assert "..." not in cli(*group, "--help")[1].partition("Commands:")[2]


def test_the_version_is_printed(cli):
    assert cli("--version")[:2] == (0, f"voyager-lite {version('voyager-lite')}\n")


@pytest.mark.parametrize(
    "command", ["skills export run out", "learn --run out --library run --iterations 0"]
)
def test_an_edited_skill_is_never_passed_on_as_it_was_before(cli, tmp_path, command):
    cli("learn", "--run", "run", "--iterations", 5)
    script = next(tmp_path.glob("run/skills/*/scripts/*.py"))
    script.write_text(script.read_text() + "    bot.wait(17)\n")
    code, _, error = cli(*command.split())
    assert (code, script.name in error, (tmp_path / "out").exists()) == (2, True, False)
    assert cli("resume", "run")[0] == cli(*command.split())[0] == 0
    assert "bot.wait(17)" in cli("skills", "show", "out", script.stem)[1]
