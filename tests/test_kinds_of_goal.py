"""Goals about a kind of thing, or about cooking, from the reader through to the verdict."""

import pytest

import voyager_lite as vl
from tests.jobs.test_solve import final_world
from voyager_lite.agent.critic import progress
from voyager_lite.llm.curriculum import goal_in
from voyager_lite.memory import Fact, Facts, Thing, beliefs_of
from voyager_lite.records import Outcome
from voyager_lite.roles import Knowledge
from voyager_lite.world import load_rules
from voyager_lite.world.rules.vocabulary import vocabulary_of


@pytest.fixture(scope="module")
def vocabulary():
    return vocabulary_of(load_rules("overworld").book)


def outcome_of(play, **inventory):
    world = vl.World("overworld", inventory=inventory)
    before = world.observe()
    with world.attempt(ticks=3000) as events:
        play(world.bot)
    return Outcome(before, world.observe(), tuple(events))


def chop(bot):
    bot.explore("oak_log")
    bot.mine("oak_log")


@pytest.mark.parametrize("task", ["mine 1 wood log", "Obtain 1 more wooden log", "chop some wood"])
def test_any_log_passes_a_models_task_for_the_kind(vocabulary, task):
    assert progress(goal_in(task, Knowledge(), vocabulary), outcome_of(chop)) == 1


def test_a_models_task_for_one_member_is_not_met_by_another(vocabulary):
    seen = Knowledge(Facts(things={"oak_log": Thing("oak_log", "block")}))
    assert progress(goal_in("mine 1 birch log", seen, vocabulary), outcome_of(chop)) == 0


def test_cooking_is_met_by_the_product_and_not_by_the_input(vocabulary):
    def hunt(bot):
        bot.explore("chicken", ticks=2500)
        bot.attack("chicken")

    def cook(bot):
        bot.place("furnace")
        bot.smelt("cooked_chicken")

    hinted = Fact("smelt", "cooked_chicken", clues=("chicken",))
    raw, cooked = outcome_of(hunt), outcome_of(cook, furnace=1, coal=1, chicken=1)
    assert "chicken" in raw.after.inventory
    for knowledge, shown in (
        (Knowledge(), "smelt 1 chicken"),
        (Knowledge(Facts({hinted.key: hinted})), "get 1 cooked_chicken"),
    ):
        goal = goal_in("cook 1 chicken", knowledge, vocabulary)
        assert (str(goal), progress(goal, raw), progress(goal, cooked)) == (shown, 0, 1)


@pytest.mark.parametrize(
    "task",
    ["smelt 5 raw_iron", "smelt 2 logs", "get 1 gold_sword", "get 2 beds", "mine 1 wood_log"],
)
def test_a_models_task_shows_it_no_name_or_recipe_that_it_has_not_met(vocabulary, task):
    knowledge = Knowledge()
    goal = goal_in(task, knowledge, vocabulary)
    assert goal.any_of
    assert str(goal) == str(beliefs_of(knowledge.facts).narrowed(goal)) == task


def test_the_learner_solves_a_job_of_kinds(tmp_path):
    run = vl.solve("Mine 2 wood logs", "Craft 8 wooden planks", "a pickaxe", run=tmp_path, seed=3)
    held = final_world(run, "overworld").bot.inventory()
    assert run.solved
    assert sum(count for name, count in held.items() if name.endswith("_planks")) >= 8


def test_the_learner_follows_a_task_list_of_kinds(tmp_path):
    (tmp_path / "tasks.txt").write_text("Mine 3 wood logs\nCraft 4 wooden planks\n")
    run = vl.learn(tmp_path / "run", curriculum=str(tmp_path / "tasks.txt"))
    with vl.Journal(run.folder) as journal:
        tasks = journal.knowledge().tasks
    assert (tasks["mine log"].passes, tasks["get planks"].passes) == (1, 1)


@pytest.mark.parametrize("goal", ["get 2 oak logs", "Collect two wood logs"])
def test_a_hand_written_skill_is_used_for_its_goal_in_words(tmp_path, goal):
    folder = tmp_path / "library" / "skills" / "fell"
    (folder / "scripts").mkdir(parents=True)
    page = f"---\nname: fell\ndescription: Fell trees.\nmetadata:\n  goal: {goal}\n---\n"
    (folder / "SKILL.md").write_text(page)
    steps = '        bot.explore("oak_log")\n        bot.mine("oak_log")\n'
    (folder / "scripts" / "fell.py").write_text(f"def fell(bot):\n    for _ in range(2):\n{steps}")
    wanted = "4 oak logs" if "oak" in goal else "4 logs"
    run = vl.solve(wanted, run=tmp_path / "run", library=tmp_path / "library")
    with vl.Journal(run.folder) as journal:
        (entry,) = journal.entries()
    assert (run.solved, entry.attempt.outcome.calls) == (True, (("main", "fell", 2),))
