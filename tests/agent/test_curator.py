"""The light loop, repair, freshness, lessons and the agenda, each as it changes a run."""

import pytest

import voyager_lite as vl
from tests import glade
from tests.glade import CHOP, COURSE, PICK, SAW, lesson
from voyager_lite import Goal
from voyager_lite.memory import Rung
from voyager_lite.skills_lib.trace import blamed

AGAIN = "def again(bot):\n    make_pick(bot)\n"
SAW_HELD = 'def saw(bot):\n    bot.craft("plank", 2)\n'


def read(run):
    with vl.Journal(run.folder) as journal:
        return journal.entries(), journal.knowledge()


def changed(tmp_path, old, new):
    path = tmp_path / "changed.toml"
    path.write_text(glade.RULES.replace(old, new))
    return path


@pytest.mark.parametrize("light_loop", [True, False])
def test_a_repeated_task_is_replayed_with_its_new_count(play, light_loop):
    course = [lesson("log", CHOP), lesson(Goal("get", "log", 3), glade.IDLE)]
    entries, knowledge = read(play(course, light_loop=light_loop))
    assert (entries[1].light, entries[1].attempt.verdict.passed) == (light_loop, light_loop)
    assert knowledge.capabilities["get log"].evidence.rung == Rung.GENERALIZED


def test_a_skill_that_has_not_carried_over_is_not_trusted(play):
    entries, _ = read(play([lesson("log", CHOP)] * 2, light_loop=True, gate=False))
    assert not entries[1].light


def test_a_missing_input_hands_over_before_anything_is_run(play):
    course = [lesson("log", CHOP), lesson("plank", SAW_HELD), lesson("plank", SAW)]
    entries, _ = read(play(course, light_loop=True))
    assert [(e.light, e.attempt.verdict.passed) for e in entries] == [(False, True)] * 3


def test_a_step_that_gave_nothing_is_blamed_and_not_its_caller(play):
    idle_saw = "def saw(bot):\n    pass\n\ndef again(bot):\n" + "    make_pick(bot)\n" * 2
    entries, knowledge = read(play([*COURSE, lesson(Goal("get", "pick", 2), idle_saw)]))
    outcome = entries[-1].attempt.outcome
    assert outcome.failure.frames[-1][0] == "make_pick"
    assert blamed(outcome, knowledge.library).name == "saw"
    assert knowledge.capabilities["get plank"].evidence.modes == {"missing": 1}


@pytest.mark.parametrize("freshness", [True, False])
def test_a_changed_recipe_makes_stale_only_what_rests_on_it(play, tmp_path, freshness):
    course = [*COURSE, lesson("pick", AGAIN)]
    run = play(course, iterations=6, freshness=freshness)
    rules = changed(tmp_path, "log = 1 }, makes", "log = 3 }, makes")
    run = vl.resume(run.folder, iterations=7, change_rules=rules, **glade.roles(course))
    entries, knowledge = read(run)
    assert not entries[-1].attempt.verdict.passed
    standings = {name: skill.standing for name, skill in knowledge.reserve.named.items()}
    assert standings == ({"saw": "stale", "make_pick": "suspended"} if freshness else {})
    assert (run.folder / "skills/saw").exists() != freshness
    assert "chop" in knowledge.library.skills


def test_a_failed_replay_hands_over_and_the_suspended_caller_returns_once_mended(play, tmp_path):
    mended = SAW.replace("chop(bot)", "chop(bot, 3)")
    course = [lesson("log", CHOP), lesson("plank", SAW), lesson("pick", PICK)]
    course += [lesson("plank", None, mended), lesson("pick", None)]
    run = play(course, iterations=3, light_loop=True)
    rules = changed(tmp_path, "log = 1 }, makes", "log = 3 }, makes")
    entries, knowledge = read(
        vl.resume(run.folder, iterations=9, change_rules=rules, **glade.roles(course))
    )
    story = [(entry.light, entry.attempt.verdict.passed) for entry in entries[3:]]
    assert story == [(True, False), (False, True), (True, True)]
    assert (knowledge.library.skills["saw"].version, knowledge.reserve.skills) == (2, {})


def test_a_change_of_rules_is_on_the_record_and_survives_a_resume(play, tmp_path):
    rules = changed(tmp_path, "makes = 2", "makes = 4")
    digests = []
    for folder, stops in {"a": [6], "b": [4, 5, 6]}.items():
        run = play(folder=folder, iterations=2)
        for stop in stops:
            run = vl.resume(run.folder, iterations=stop, change_rules=rules, **glade.roles())
        digests.append(run.digest)
    assert digests[0] == digests[1] == play(folder="b").digest != play(folder="c").digest
    with vl.Journal(run.folder) as journal:
        assert journal.rule_changes() == [2]
        assert "makes = 2" in journal.rulebook(1)
        assert "makes = 4" in journal.rulebook() == (run.folder / "rules.toml").read_text()


def test_new_rules_with_other_things_are_refused_and_change_nothing(play, tmp_path):
    run = play(iterations=2)
    with pytest.raises(vl.BadInput, match=r"same items.*hatchet in place of axe"):
        vl.resume(run.folder, change_rules=changed(tmp_path, "axe =", "hatchet ="), **glade.roles())
    assert play(iterations=2).digest == run.digest


def test_the_agenda_spends_iterations_on_what_is_weak_and_then_stops(play):
    class Once(glade.Script):
        def propose(self, situation):
            return None if situation.knowledge.tasks else vl.Task(Goal("get", "log"))

        def write(self, task, situation):
            if situation.knowledge.tasks:
                return vl.Program(CHOP, {"count": task.goal.count})
            return vl.Program(CHOP + "    stumble()\n")  # so the gate refuses it

    roles = dict.fromkeys(("curriculum", "coder"), Once(()))
    assert play(folder="off", **roles).iterations == 1
    entries, knowledge = read(play(agenda=True, **roles))
    assert [entry.attempt.task.goal.count for entry in entries] == [1, 2]
    assert entries[1].attempt.task.reason.startswith("Practice")
    assert knowledge.capabilities["get log"].trusted
