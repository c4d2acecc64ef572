import pytest

import voyager_lite as vl
from tests.glade import CHOP, IDLE, lesson
from voyager_lite.records import TaskRecord


def entries(run):
    with vl.Journal(run.folder) as journal:
        return journal.entries()


def tasks(run):
    with vl.Journal(run.folder) as journal:
        return journal.knowledge().tasks


def test_a_run_reports_what_it_learned(play):
    run = play()
    assert (run.iterations, run.ended, run.coder) == (6, "nothing is left to learn", "script")
    assert run.items == ["log", "plank", "pick"]
    assert run.milestones == {"first_tool": 6}
    assert (run.skills, run.skills_calling_skills) == (3, 2)
    assert [entry.attempt.round for entry in entries(run)] == [1, 1, 1, 1, 2, 3]
    assert run.ticks == sum(entry.attempt.outcome.ticks for entry in entries(run)) > 0


def test_a_task_gets_at_most_its_rounds_and_counts_once(play):
    run = play([lesson("log", *[IDLE] * 9)] * 2, rounds=3)
    assert run.iterations == 6
    assert tasks(run) == {"get log": TaskRecord(vl.Goal("get", "log"), 0, 2, 2, 6)}


def test_a_pass_ends_a_streak(play):
    run = play([lesson("log", IDLE), lesson("log", CHOP)])
    assert tasks(run) == {"get log": TaskRecord(vl.Goal("get", "log"), 1, 1, 0, 2)}


def test_giving_up_after_a_failed_round_is_free(play):
    assert play([lesson("log", IDLE, None, CHOP)]).iterations == 1


@pytest.mark.parametrize("nothing", [None, vl.Program("", fault="the reply was empty")])
def test_no_program_costs_a_failed_iteration_even_if_the_goal_holds(play, nothing):
    run = play([lesson("log", CHOP), lesson(vl.Goal("hold", "log"), nothing)])
    attempt = entries(run)[-1].attempt
    assert (attempt.iteration, attempt.verdict.passed, attempt.outcome.ticks) == (2, False, 0)


def test_a_failed_attempt_keeps_its_consequences(play):
    run = play([lesson("plank", CHOP, IDLE)])
    assert entries(run)[1].attempt.outcome.before.inventory == {"log": 1}


def test_an_attempt_gets_only_its_ticks(play):
    run = play(
        [lesson("log", "def forever(bot):\n    while True:\n        bot.wait(7)\n")], ticks=30
    )
    assert run.ticks == 30


def test_whatever_a_program_says_is_stored(play):
    run = play(
        [
            lesson(
                "log",
                'def speak(bot):\n    bot.say("a\\ud800\\0 é")\n    raise ValueError("\\udfff")\n',
            )
        ]
    )
    assert "é" in entries(run)[0].attempt.outcome.events[0].text


def test_a_spent_budget_stops_the_run_until_it_is_raised(play):
    with pytest.raises(vl.Stopped, match="budget of ticks"):
        play(max_ticks=1)
    assert play(max_ticks=10**6).digest == play(folder="straight").digest


@pytest.mark.parametrize("stop", range(7))
def test_stopping_after_any_iteration_changes_nothing(play, stop):
    assert play(iterations=stop).ended == "the iterations are done"
    assert play().digest == play(folder="straight").digest


def test_the_digest_tells_runs_apart(play):
    runs = [play(folder="a"), play(folder="b", seed=1), play(folder="c", iterations=5)]
    assert len({run.digest for run in runs}) == 3


def test_an_own_critic_decides(play):
    class Lenient:
        def judge(self, task, outcome, situation):
            return vl.Verdict(True)

    assert tasks(play([lesson("axe", IDLE)], critic=Lenient()))["get axe"].passes == 1
