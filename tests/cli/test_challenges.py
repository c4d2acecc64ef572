"""`challenges`, `try --challenge` and `rules check FAMILY.py`, on the manual's own examples."""

import json
import re
from pathlib import Path

import pytest
from typer.testing import CliRunner

from voyager_lite.cli import challenges, main
from voyager_lite.records import Goal
from voyager_lite.roles import Knowledge
from voyager_lite.skills_lib import Skill
from voyager_lite.store.exports import export
from voyager_lite.trials import limits_for
from voyager_lite.world.challenges import checking

MANUAL = (Path(__file__).parents[2] / "docs/challenges.md").read_text(encoding="utf-8")
EXAMPLES = dict(re.findall(r"```python\n# (\w+\.py)\n(.*?)```", MANUAL, re.DOTALL))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command beside the examples, and gives its exit status and its output or its error."""
    monkeypatch.chdir(tmp_path)
    for name, text in (EXAMPLES | {"idle.py": "def idle(bot): bot.say('hello')"}).items():
        Path(name).write_text(text, encoding="utf-8")

    def run(command):
        with pytest.raises(SystemExit) as ending:
            main(command.split())
        printed = capsys.readouterr()
        return ending.value.code, printed.out or printed.err

    return run


def test_challenges_lists_each_family_with_its_group_and_levels():
    listed = json.loads(CliRunner().invoke(challenges.app, ["--json"]).stdout)
    maze = next(family for family in listed if family["name"] == "maze")
    assert (maze["group"], maze["levels"], len(maze["level_descriptions"])) == ("routes", 5, 5)
    assert re.search(r"^Routes\n(  .*\n)*  maze +\w", CliRunner().invoke(challenges.app).stdout)


def test_challenges_shows_the_levels_of_one_family(run):
    (maze,) = json.loads(run("challenges maze --json")[1])
    status, printed = run("challenges Maze")
    assert status == 0
    assert re.findall(r"^  \d\. (.*)", printed, re.MULTILINE) == maze["level_descriptions"]
    assert "hay (land): Dig through the hay" in run("challenges hay.py")[1]
    assert "Did you mean maze?" in run("challenges mase")[1]


def test_try_counts_passes_and_ticks(run):
    status, printed = run("try wall.py --challenge Maze --level 1 --seed 5 --seeds 3 --json")
    result = json.loads(printed)
    assert (status, result["passed"], result["tried"], result["challenge"]) == (0, 3, 3, "maze:1")
    assert [instance["seed"] for instance in result["instances"]] == [5, 6, 7]
    assert result["ticks"] == sum(instance["ticks"] for instance in result["instances"]) > 0


def test_try_shows_the_goal_the_feedback_and_the_first_failing_seed(run):
    status, printed = run("try idle.py --challenge hay.py --seed 4 --seeds 2")
    assert status == 1
    for part in ("hay_block gained since coming in", "hello", "Passed 0 of 2", "failing seed is 4"):
        assert part in printed


def test_a_dungeon_is_passed_only_by_leaving_its_last_room(run):
    result = json.loads(run("try wall.py --challenge maze:1+maze:2 --json")[1])
    assert (result["passed"], result["progress"]) == (0, 0.5)


def test_a_pass_stands_when_the_program_then_fails_and_skills_can_be_called(run):
    knowledge, goal = Knowledge(), Goal("reach", "layer_0")
    knowledge.library.put(Skill("follow_wall", "Follow a wall.", EXAMPLES["wall.py"], goal))
    export(knowledge, Path("skills"))
    Path("on.py").write_text("def on(bot):\n  follow_wall(bot)\n  bot.wait(9999)", encoding="utf-8")
    status, printed = run("try on.py --challenge maze --library skills --json")
    assert status == 0
    assert "out_of_ticks" in json.loads(printed)["instances"][0]["failure"]


def test_the_assisted_bot_finds_no_path_in_a_challenge(run):
    Path("go.py").write_text("def go(bot): bot.goto(*bot.goal().exit)", encoding="utf-8")
    assert "path-finding does not work" in run("try go.py --challenge maze --bot assisted")[1]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--challenge mase", "Did you mean maze?"),
        ("--challenge maze+", "there is no challenge called ''"),
        ("--challenge maze --level 0", "a level is a whole number from 1 to 5"),
        ("--challenge maze:6", "a level is a whole number from 1 to 5"),
        ("--challenge maze --seeds 0", "--seeds"),
        ("--challenge none.py", "cannot read none.py"),
        ("--challenge maze --bot clever", "bot must be one of basic, assisted"),
        ("--challenge maze --rules overworld", "Challenges need a rulebook with mechanics"),
        ("--challenge maze --ticks 5", "each room has its own limit"),
        ("--seeds 3", "only with --challenge"),
    ],
)
def test_try_refuses_bad_options(run, options, message):
    status, printed = run(f"try wall.py {options}")
    assert status == 2
    assert message in printed


def test_fuel_and_time_grow_with_the_ticks_allowed():
    short, long = limits_for(1000), limits_for(2001)
    assert (long.fuel, long.cpu_seconds) == (3 * short.fuel, 3 * short.cpu_seconds)


def test_the_manuals_family_has_no_mistakes(run):
    status, printed = run("rules check hay.py")
    assert (status, "its solution passed" in printed) == (0, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('GROUP = "land"', "", "needs a GROUP"),
        ("def draw(room, level):", "def draw(room, level)", "SyntaxError"),
        ("* 5", "* 4", "SOLUTIONS needs one function for each of the 5 levels"),
        ('bales, "hay_block"', 'bales, "hay_blok"', "no block hay_blok. Did you mean hay_block?"),
        ('bales, "hay_block"', "bales, fixd=True", "Did you mean fixed?"),
        ('bales, "hay_block"', 'bales, facing="up"', "facing must be one of"),
        ('bales, "hay_block"', "(10**9, 0)", "at most 22 fit"),
        ('bales, "hay_block"', "bale", "seed 0, line 11: NameError"),
        ('bales, "hay_block"', 'bales, "hay_blok"', "line 11: there is no block"),
        ('bales, "hay_block"', 'bales, creature="zombi"', "line 11: there is no creature zombi"),
        ('bales, "hay_block"', 'bales, "zombie"', 'Write creature="zombie".'),
        ('put(bales, "hay_block"', 'change(bales, block="hay"', "line 11: there is no block"),
        (
            "room.ticks",
            "room.tick",
            "line 13: a room has no setting called tick. Did you mean ticks?",
        ),
        ("room.ticks", "room.zzz", "The settings are kit, ticks"),
        ("room.ticks", "room.exit", "Call it: room.exit(...)"),
        ("room.rng.sample", "__import__('random').sample", "Use room.rng for all randomness"),
        ("room.ticks = 4 * len(path)", "raise SystemExit", "SystemExit"),
        ("4 * len(path)", "3", "seed 0: its solution did not pass: out_of_ticks"),
        ("[dig_through]", "[lambda bot: 0]", "only functions made by def"),
    ],
)
def test_check_names_a_familys_mistake(run, monkeypatch, old, new, message):
    monkeypatch.setattr("voyager_lite.trials._DRAWN", range(2))
    Path("hay.py").write_text(EXAMPLES["hay.py"].replace(old, new), encoding="utf-8")
    status, printed = run("rules check hay.py")
    assert status == 2
    assert message in printed


@pytest.mark.parametrize(
    ("encoding", "blank_lines", "message"),
    [("utf-16", 0, "Save it as UTF-8"), ("utf-8", 500_000, "longer than 500,000 characters")],
)
def test_a_family_file_is_utf_8_of_limited_length(run, encoding, blank_lines, message):
    Path("hay.py").write_text(EXAMPLES["hay.py"] + "\n" * blank_lines, encoding=encoding)
    status, printed = run("rules check hay.py")
    assert (status, message in printed) == (2, True)


def test_check_names_a_mistake_once_with_its_levels(run):
    wrong = '{1: "lavva", 3: "hay_block"}.get(level, "hay_blok")'
    source = EXAMPLES["hay.py"].replace('bales, "hay_block"', f"bales, {wrong}")
    Path("hay.py").write_text(source, encoding="utf-8")
    first, second = run("rules check hay.py")[1].splitlines()
    assert "hay, level 1, seed 0, line 11: there is no block lavva." in first
    assert second.startswith("hay, levels 2, 4 and 5, seed 0, line 11: there is no block hay_blok.")


@pytest.mark.parametrize("name", ["dig_through", "main"])
def test_a_failing_solutions_trace_has_only_what_the_user_wrote(run, name):
    source = EXAMPLES["hay.py"].replace("bot.room()\n", "1 / 0\n").replace("dig_through", name)
    Path("hay.py").write_text(source, encoding="utf-8")
    message, *trace = run("rules check hay.py")[1].splitlines()
    assert "levels 1, 2, 3, 4 and 5, seed 0: its solution did not pass: ZeroDivision" in message
    assert trace == [f"  in {name}: room = 1 / 0"]


@pytest.mark.parametrize("old", ["room.ticks = 4 * len(path)", 'GROUP = "land"'])
def test_check_stops_a_family_that_never_ends(run, monkeypatch, old):
    monkeypatch.setattr(checking, "SECONDS", 0.1)
    Path("hay.py").write_text(EXAMPLES["hay.py"].replace(old, "while True: pass"), encoding="utf-8")
    assert "Does a loop never end?" in run("rules check hay.py")[1]
