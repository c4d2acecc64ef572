"""Real use as evidence: a new skill is rehearsed only if it fails, or leaves the run."""

import pytest
from typer.testing import CliRunner

import voyager_lite as vl
from tests import glade
from tests.glade import CHOP, SAW, lesson
from voyager_lite.cli import app
from voyager_lite.records import Origin
from voyager_lite.roles import Knowledge
from voyager_lite.session import session
from voyager_lite.skills_lib import Library, make_skill, read_skills
from voyager_lite.store.exports import export

#: It works only at one tick of the run's own world: just after `START`.
ONCE = 'def once(bot):\n    assert bot.observe().tick == 3\n    bot.mine("tree")\n'
START = lesson("axe", glade.IDLE)
SAW_HELD = 'def saw(bot):\n    bot.craft("plank", 2)\n'


def calling(name):
    return f"def main(bot):\n    {name}(bot)\n"


def after(run):
    with vl.Journal(run.folder) as journal:
        return journal.entries()[-1], journal.knowledge()


@pytest.fixture
def deferring(play):
    return lambda *args, **settings: play(*args, rehearse="after_failure", **settings)


def test_by_default_the_learner_keeps_every_skill_and_rehearses_none(tmp_path, glade_rules):
    ours = vl.learn(tmp_path / "ours", rules=glade_rules, iterations=8)
    gated = vl.learn(tmp_path / "gated", rules=glade_rules, iterations=8, rehearse="at_once")
    assert ours.rehearsal_ticks == 0 < gated.rehearsal_ticks
    assert len(read_skills(ours.folder)) == ours.skills == gated.skills > 3
    assert after(ours)[1].lessons.keys() == after(gated)[1].lessons.keys() != set()


def test_a_run_begun_under_the_old_default_goes_on_under_it(tmp_path, glade_rules):
    whole = vl.learn(tmp_path / "whole", rules=glade_rules, iterations=6, rehearse="at_once")
    vl.learn(tmp_path / "old", rules=glade_rules, iterations=2, rehearse="at_once")
    assert vl.learn(tmp_path / "old", rules=glade_rules, iterations=6).digest == whole.digest


def test_a_skill_that_fails_in_use_and_in_fresh_worlds_is_set_aside(deferring):
    run = deferring([START, lesson("log", ONCE), lesson("log", calling("once"))])
    entry, knowledge = after(run)
    assert entry.rulings[0].refused
    assert knowledge.reserve.named["once"].note.startswith("it failed in use, and again")
    assert run.skills == 0 < len(entry.rulings[0].rehearsals)


def test_a_skill_that_was_set_aside_returns_only_through_the_gate(deferring):
    again = ONCE.replace("== 3", "> 0")
    run = deferring([START, lesson("log", ONCE), lesson("log", calling("once"), again)])
    assert run.last_passed
    assert run.skills == 0


def test_a_sound_skill_that_was_misused_is_rehearsed_once_and_stays(deferring):
    course = [
        lesson("log", CHOP),
        lesson("plank", SAW_HELD),
        lesson("plank", *[calling("saw")] * 2),
    ]
    entry, knowledge = after(deferring(course, iterations=3))
    assert entry.rulings[0].kept and entry.rulings[0].rehearsals
    assert not knowledge.library.named["saw"].unrehearsed
    assert after(deferring(course))[0].rulings == ()


def test_a_program_that_ended_in_an_error_meets_the_gate_at_once(deferring):
    assert deferring([lesson("log", CHOP + "    stumble()\n")]).skills == 0


def test_a_verified_skill_gives_way_only_to_a_verified_one(play, deferring):
    teacher = play([lesson("log", CHOP)], "teacher")
    run = deferring([START, lesson("log", ONCE.replace("once", "chop"))], library=teacher.folder)
    assert run.last_passed
    assert "assert" not in after(run)[1].library.named["chop"].source


def test_three_passes_in_use_make_a_skill_trusted(deferring):
    run = deferring([lesson("log", CHOP)] * 4, light_loop=True)
    with vl.Journal(run.folder) as journal:
        assert [entry.light for entry in journal.entries()] == [False, False, False, True]


def test_the_agenda_leaves_alone_a_skill_that_has_never_failed(play, deferring):
    course = [lesson("log", CHOP)] * 6
    deferred, ungated = deferring(course, agenda=True), play(course, "off", agenda=True, gate=False)
    assert [after(run)[1].capabilities["get log"].practices for run in (deferred, ungated)] == [
        0,
        1,
    ]


@pytest.mark.parametrize("rehearse", ["after_failure", "on_demand"])
def test_an_export_rehearses_what_the_run_did_not(play, tmp_path, caplog, rehearse):
    lucky = ONCE.replace("== 3", "> 0")
    course = [lesson("log", CHOP), lesson("plank", SAW), lesson(vl.Goal("mine", "tree"), lucky)]
    run, out = play(course, rehearse=rehearse), tmp_path / "out"
    assert CliRunner().invoke(app, ["skills", "export", str(run.folder), str(out)]).exit_code == 0
    assert sorted(read_skills(out)) == ["chop", "saw"]
    assert "once is left out, since in fresh worlds it failed: AssertionError" in caplog.text
    assert play(course, rehearse=rehearse).digest == run.digest


@pytest.mark.parametrize(("body", "kept"), [("bot.explore(layer=1, ticks=50)", 1), ("pass", 0)])
def test_an_import_learned_on_the_layer_that_it_reaches_starts_on_the_next(tmp_path, body, kept):
    program, goal = vl.Program(f"def descend(bot):\n    {body}\n"), vl.Goal("reach", "layer_1")
    skill = make_skill(program, goal, Origin("user"), layer=1, inventory={"iron_pickaxe": 1})
    export(Knowledge(library=Library({skill.name: skill})), tmp_path / "library")
    with session(tmp_path / "run", "guest", library=tmp_path / "library") as guest:
        assert len(guest.library.named) == kept
