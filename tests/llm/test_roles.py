import io

import pytest

import voyager_lite as vl
from tests.glade import CHOP, HASTY_PICK, IDLE, PICK, SAW
from tests.llm.server import in_turn


def test_a_model_builds_skills_on_its_own_skills(learn, server):
    server.script["curriculum"] = in_turn("Task: get log", "Task: get 2 plank", "Task: get pick")
    server.script["coder"] = in_turn(CHOP, SAW, PICK)
    run = learn(3)
    assert (run.skills, run.skills_calling_skills, run.coder) == (3, 2, "openai/gpt-4o")
    assert run.model_calls == 6  # state judged every goal, and the docstrings described the skills
    assert "- plank: craft " in server.asked("curriculum")[2].user
    assert "- saw(bot): Saw planks." in server.asked("coder")[2].user


def test_the_coder_sees_its_last_program_and_what_came_of_it(learn, server):
    hasty = 'def hasty(bot):\n    print("here")\n    bot.craft("pick")\n'
    server.script |= {"curriculum": "Task: get 1 pick", "coder": hasty}
    learn(2)
    prompt = server.asked("coder")[1].user
    assert hasty in prompt
    assert "Feedback:\n- here" in prompt
    assert "Error: missing: Cannot craft pick: it needs 2 plank" in prompt
    assert "):\n- craft pick: needs" in prompt
    assert "Critique: Gained 0 of the 1 pick" in prompt
    assert not server.asked("critic")


def test_the_skill_that_failed_is_shown_in_full(learn, server):
    server.script["coder"] = in_turn(CHOP, 'def more(bot):\n    chop(bot, "many")')
    learn(3)
    assert [CHOP in request.user for request in server.asked("coder")] == [False, False, True]


def test_the_critic_explains_a_silent_failure_but_cannot_overrule_state(learn, server, journal):
    server.script |= {"coder": IDLE, "critic": "Success: yes\nCritique: Waiting fells no tree."}
    run = learn(2)
    assert "Waiting fells no tree." in server.asked("coder")[1].user
    assert not any(entry.attempt.verdict.passed for entry in journal("entries"))
    assert run.skills == 0


@pytest.mark.parametrize(
    ("answer", "skills"),
    [
        ("**Success:** Yes.", 1),
        ("Success: no", 0),
        ('{"success": true, "critique": "",}', 1),
        ("Success was not achieved.", 0),
        ("Success: yes or no", 0),
    ],
)
def test_the_critic_judges_a_goal_in_prose(learn, server, answer, skills):
    server.script |= {"curriculum": "Task: Thin out the wood a little", "critic": answer}
    run = learn()
    assert (run.last_passed, run.skills, run.model_verdicts) == (bool(skills), skills, 0)


def test_a_skill_made_of_bare_statements_is_named_for_its_task(learn, server, journal):
    server.script["coder"] = '```python\nbot.mine("tree")\n```'
    learn()
    assert list(journal("knowledge").library.skills) == ["get_log"]


def test_standing_where_the_goal_is_earns_no_skill(learn, server):
    server.script |= {"curriculum": "Task: reach layer_0", "coder": IDLE}
    run = learn()
    assert (run.last_passed, run.skills) == (True, 0)


def test_a_guessed_plural_still_passes(learn, server):
    server.script["curriculum"] = "Task: get 1 Logs"
    assert learn().last_passed


def test_a_skill_with_no_docstring_is_described(learn, server, journal):
    server.script["coder"] = 'def chop(bot, count):\n    bot.mine("tree", count)'
    server.script["describer"] = 'Fells """trees"""\\\n for logs.'
    learn()
    skill = journal("knowledge").library.skills["chop"]
    assert skill.description == 'Fells """trees"""\\ for logs.'
    assert skill.arguments == {"count": 1}


def test_the_coder_may_give_up_only_after_a_failed_round(learn, server, journal):
    server.script["curriculum"] = in_turn("Task: get 1 axe", "Task: get 1 log")
    server.script["coder"] = in_turn("Give up: no", HASTY_PICK, "Give up: no stone", CHOP)
    learn(3)
    assert [entry.attempt.task.goal.name for entry in journal("entries")] == ["axe", "axe", "log"]


def test_a_comment_in_a_program_gives_nothing_up(learn, server):
    server.script["coder"] = in_turn(HASTY_PICK, f"{CHOP}    # Give up: there is no more to do")
    assert learn(2).last_passed
    assert len(server.asked("curriculum")) == 1


@pytest.mark.parametrize("terms", [150, 300, 450, 20_000])
def test_a_deeply_nested_program_costs_at_most_its_iteration(learn, server, terms):
    deep = "+".join("0" * terms)
    server.script["coder"] = f'def chop(bot, count=1+{deep}):\n    bot.mine("tree", count)'
    server.script["describer"] = "Fells trees."
    assert learn(2).iterations == 2


def test_the_curriculum_is_shown_more_as_it_progresses(learn, server):
    goals = ["get log", "mine tree", "hold log", "get 2 plank", "hold plank", "get log"]
    notes = "Question: Where are trees?\nAnswer: All around.\n"
    server.script["curriculum"] = in_turn(*(f"{notes}Task: {goal}" for goal in goals))
    server.script["coder"] = in_turn(CHOP, CHOP, CHOP, SAW)
    learn(6)
    prompts = [request.user for request in server.asked("curriculum")]
    assert ["Seen, and" in prompt for prompt in prompts] == [False] * 2 + [True] * 4
    assert ["Question:" in prompt for prompt in prompts] == [False] * 5 + [True]
    assert "Where are trees? All around." in server.asked("coder")[-1].user


def test_each_role_can_have_its_own_model(learn, server):
    learn(models={"Coder": "openai/gpt-4o-mini"})
    assert [request.body["model"] for request in server.requests] == ["gpt-4o", "gpt-4o-mini"]


@pytest.mark.parametrize(
    ("settings", "asked", "coder"),
    [
        ({"curriculum": "frontier"}, {"coder"}, "openai/gpt-4o"),
        ({"coder": "built-in"}, {"curriculum"}, "built-in"),
    ],
)
def test_a_role_can_stay_the_built_in_one(learn, server, settings, asked, coder):
    server.script["curriculum"] = "Task: mine 1 tree"
    run = learn(critic="built-in", **settings)
    assert ({request.role for request in server.requests}, run.coder) == (asked, coder)


def test_a_person_can_be_curriculum_and_critic(learn, server, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("mine 1 tree\nyes\n"))
    with pytest.raises(vl.Stopped, match="input ended"):
        learn(2, curriculum="human", critic="human", without="state_check", gate=False)
    run = learn(1, curriculum="human", critic="human", without="state_check", gate=False)
    assert (run.last_task, run.last_passed, run.model_calls) == ("mine 1 tree", True, 1)
    assert "Was the task done?" in capsys.readouterr().err


def test_an_embedding_model_finds_skills_and_another_indexes_again(learn, server):
    server.script["embedding"] = lambda request: [1.0, len(request.user)]
    server.script["curriculum"] = in_turn("Task: get 1 log", "Task: get 1 axe")

    def embedded():
        return [r.body["model"] for r in server.asked("embedding") if "Fell trees" in r.user]

    learn(2, embedding_model="openai/one")
    learn(3, embedding_model="openai/one")
    assert "- chop(bot, count=1)" in server.asked("coder")[1].user
    assert embedded() == ["one"]
    learn(4, embedding_model="openai/two")
    assert embedded() == ["one", "two"]
