import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import voyager_lite as vl
from tests import glade, standin
from tests.llm.server import Server, in_turn
from voyager_lite.lab.head_start import carried
from voyager_lite.store.exports import export, read_knowledge

EXAMPLES = Path(__file__).parents[2] / "curriculum"


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    return vl.learn(tmp_path_factory.mktemp("teacher"), iterations=60).folder


def final_world(run, rules):
    with vl.Journal(run.folder) as journal:
        world = vl.World(rules, run.seed)
        world.replay(journal.actions())
    return world


def test_the_initializer_lists_the_goals_and_nothing_from_the_rulebook(solve, listed, tmp_path):
    with pytest.raises(vl.Stopped, match="shifts"):
        solve("an axe", "2 logs", "3 logs", shifts=0)
    assert [(f["description"], f["passes"]) for f in listed().values()] == [
        ("hold 1 axe", False),
        ("hold 5 log", False),
    ]
    progress = json.loads((tmp_path / "run" / "progress.json").read_text())
    assert (progress["iterations"], progress["features"]) == (0, 2)


def test_prerequisites_are_appended_and_spending_one_sets_nothing_back(solve, listed, glade_rules):
    run = solve("axe")
    features = listed()
    assert run.solved
    assert "get stone" in features["hold axe"]["depends_on"]
    assert all(feature["passes"] for feature in features.values())
    assert final_world(run, glade_rules).bot.count("axe") == 1


def test_what_was_asked_for_is_held_together_at_the_end(solve, glade_rules):
    run = solve("log", "2 planks", "pick", "axe")
    bot = final_world(run, glade_rules).bot
    assert run.solved
    assert not any(map(bot.lacks, ("log", "plank", "pick", "axe"), (1, 2, 1, 1)))


def test_a_goal_that_is_met_does_not_pass_while_its_skill_fails_the_gate(solve, listed):
    class OnlyHere:
        name = "only here"

        def write(self, task, situation):
            return vl.Program(glade.CHOP)

        def distil(self, attempt, situation):
            return [(attempt.task.goal, vl.Program(glade.IDLE))]

    run = solve("log", coder=OnlyHere(), iterations=3)
    assert ("log" in run.items, run.solved, listed()["hold log"]["passes"]) == (True, False, False)
    assert run.obstacle.startswith("hold 1 log: the gate refused idle")


def test_a_critics_word_alone_passes_no_feature(solve):
    roles = glade.roles([glade.lesson("log", glade.IDLE)] * 3)
    run = solve("log", coder=roles["coder"], critic="no_error", iterations=3)
    assert (run.last_passed, run.passing, run.solved) == (True, 0, False)


def test_a_failed_replay_after_a_rule_changes_sets_a_feature_back(solve, listed, tmp_path):
    folder = solve("plank", "log").folder
    (tmp_path / "new.toml").write_text(
        glade.RULES.replace("needs = { log = 1 }", "needs = { log = 40 }")
    )
    with pytest.raises(vl.Stopped):
        vl.resume(folder, change_rules=tmp_path / "new.toml", shifts=0)
    assert [f["passes"] for f in listed().values()][:2] == [False, True]
    assert vl.resume(folder).solved


def test_one_shift_at_a_time_ends_the_same_as_one_go(solve):
    straight = solve("axe", "3 logs", folder="straight")
    for _ in range(straight.shifts - 1):
        with pytest.raises(vl.Stopped, match="shifts"):
            solve("axe", "3 logs", shifts=1)
    assert straight.shifts > 2
    assert solve("axe", "3 logs", shifts=1).digest == straight.digest
    assert solve("axe", "3 logs").digest == straight.digest


def test_the_budget_is_fifty_iterations_a_goal_unless_given(solve, tmp_path):
    (tmp_path / "config.toml").write_text("iterations = 160")
    for budget, settings in (
        (100, {}),
        (7, {"iterations": 7}),
        (160, {"config": tmp_path / "config.toml"}),
    ):
        with vl.Journal(solve("log", "plank", **settings).folder) as journal:
            assert journal.settings().iterations == budget


def test_run_toml_alone_repeats_a_job(solve, tmp_path):
    run = solve("pick", seed=4)
    assert vl.solve(run=tmp_path / "b", config=run.folder / "run.toml").digest == run.digest


@pytest.mark.parametrize(
    ("goals", "settings", "message"),
    [
        ((), {}, "nothing to solve"),
        ((" ",), {}, "empty"),
        (("pik",), {}, r"Did you mean pick\?"),
        (("600 logs", "600 logs"), {}, "no more than 999"),
        (("log",), {"brief": __file__}, "not both"),
        ((), {"brief": "nowhere.txt"}, "cannot read"),
        (("log",), {"skills": False}, "skills"),
        (("log",), {"shifts": -1}, "shifts"),
        (("find me something nice to sit on",), {}, "needs --model"),
    ],
)
def test_bad_input_leaves_no_folder(solve, tmp_path, goals, settings, message):
    with pytest.raises(vl.BadInput, match=message):
        solve(*goals, **settings)
    assert not (tmp_path / "run").exists()


def test_other_goals_in_the_same_folder_are_refused(solve):
    solve("log")
    with pytest.raises(vl.BadInput, match="goals"):
        solve("plank")


def test_the_init_script_resumes_a_moved_job_from_anywhere(solve, tmp_path):
    (tmp_path / "brief.md").write_text("# Tools\n- an axe")
    unfinished = solve(brief=tmp_path / "brief.md", iterations=1)
    (tmp_path / "brief.md").unlink()
    script = [sys.executable, unfinished.folder.rename(tmp_path / "a b é") / "init.py"]
    blocked, done = (
        subprocess.run([*script, *more], capture_output=True, text=True, cwd=tmp_path.anchor)
        for more in ([], ["--iterations", "50"])
    )
    assert (blocked.returncode, done.returncode) == (1, 0)
    assert "Blocked by" in blocked.stdout
    assert "[x] hold 1 axe\n              [x] get " in done.stdout


def test_an_export_alone_shortens_a_job_in_a_new_world(solve, listed, tmp_path):
    first = solve("axe", folder="first")
    export(read_knowledge(first.folder), tmp_path / "export")
    shutil.rmtree(first.folder)
    run = solve("axe", seed=1, library=tmp_path / "export")
    assert (run.solved, run.iterations) == (True, 1)
    assert "get stone" in listed()["hold axe"]["depends_on"]


def test_the_homestead_is_built_as_drawn(tmp_path):
    run = vl.solve(brief=EXAMPLES / "homestead.toml", run=tmp_path)
    assert run.solved
    with vl.Journal(tmp_path) as journal:
        (*_, built) = (e.attempt for e in journal.entries() if e.attempt.task.goal.verb == "build")
        world = vl.World("overworld")
        world.replay(journal.actions(last=built.iteration))
    marks = {"cobblestone": "#", "oak_door": "D", "furnace": "F", "torch": "*"}
    rows = world.survey(built.outcome.after.x - 4, built.outcome.after.y - 5, 5, 5)
    drawn = ["".join(marks.get(world.rules.blocks[block], ".") for block in row) for row in rows]
    assert drawn == ["#####", "#F.*#", "#...#", "#...#", "##D##"]


@pytest.fixture
def server():
    with Server() as server:
        server.script = dict(standin.SCRIPT)
        server.settings = {"model": "openai/gpt-4o", "api_base": server.url}
        yield server
        server.shutdown()


def test_a_model_reads_prose_once_and_codes_from_the_git_log(server, listed, tmp_path):
    job = {"brief": EXAMPLES / "camp.txt", "run": tmp_path / "run", **server.settings}
    with pytest.raises(vl.Stopped):
        vl.solve(**job, shifts=1)
    assert vl.solve(**job).solved
    (planning,) = server.asked("initializer")
    assert "> I would like to spend a night" in planning.user
    assert list(listed())[:2] == ["hold stone_sword", "hold furnace"]
    assert "The latest commits: Plan the job" in server.asked("coder")[0].user


def test_a_model_adds_only_steps_that_the_agent_has_heard_of(server, solve, listed):
    server.script["initializer"] = "Goal: get 1 log\nStep: mine 3 trees\nStep: get 1 pick"
    solve("axe", iterations=0, **server.settings)
    assert list(listed()) == ["mine tree", "hold axe"]


def test_a_models_unknown_goal_is_sent_back_and_never_dropped(server, solve, listed):
    server.script["initializer"] = in_turn("Goal: get 1 log\nGoal: get 1 pik", "Goal: get 1 pick")
    solve("something to break the rocks with", iterations=0, **server.settings)
    assert list(listed()) == ["hold pick"]
    assert "get 1 pik" in server.requests[1].user
    server.script["initializer"] = "Goal: get 1 log\nGoal: get 1 pik"
    with pytest.raises(vl.BadInput, match=r"Did you mean pick\?"):
        solve("something to break the rocks with", folder="other", **server.settings)


@pytest.mark.parametrize("goal", ["diamond_pickaxe", "lava_bucket"])
def test_a_library_that_never_names_the_goal_still_leads_to_it(tmp_path, teacher, goal):
    export(carried(read_knowledge(teacher), ("skills", "facts"), [goal]), tmp_path / "library")
    assert vl.solve(
        goal, run=tmp_path / "run", seed=1, library=tmp_path / "library", iterations=15
    ).solved


def test_a_rare_drop_is_hunted_once_every_lead_is_spent(solve, tmp_path):
    (tmp_path / "rare.toml").write_text(
        glade.RULES.replace("{ stone = 1 }", "{ stone = 1, gem = 0.1 }")
    )
    assert all(
        solve("gem", rules=tmp_path / "rare.toml", seed=n, folder=str(n)).solved for n in range(4)
    )


def test_a_job_that_cannot_be_done_ends_by_itself_and_says_why(solve, tmp_path):
    (tmp_path / "moon.toml").write_text(f"{glade.RULES}\n[items]\nmoon = {{}}")
    run = solve("log", "moon", rules=tmp_path / "moon.toml", iterations=999)
    assert (run.solved, run.passing, run.iterations < 99) == (False, 1, True)
    assert run.obstacle == "hold 1 moon: no way to it has been found yet"


def test_a_model_that_asks_for_a_wood_log_passes_with_any_log(server, tmp_path):
    server.script["curriculum"] = "Task: Mine 1 wood log"
    steps = '    bot.explore("oak_log")\n    bot.mine("oak_log")\n'
    server.script["coder"] = f'```python\ndef fell(bot):\n    """Fell a tree."""\n{steps}```'
    assert vl.learn(tmp_path, iterations=1, **server.settings).last_passed
