import shutil
from dataclasses import replace

import pytest
from skills_ref import validate

import voyager_lite as vl
from tests.glade import CHOP, COURSE, lesson
from voyager_lite.lifecycle import consolidation
from voyager_lite.lifecycle.approval import decide
from voyager_lite.store.exports import export, read_knowledge
from voyager_lite.store.writer import Store

OFTEN = {"consolidate_attempts": 20, "consolidate_ticks": 100}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return vl.learn(tmp_path_factory.mktemp("learned") / "run", iterations=70).folder


@pytest.fixture
def folder(original, tmp_path):
    return shutil.copytree(original, tmp_path / "run")


def consolidate(folder):
    with Store(folder) as store:
        return consolidation.consolidate(store)


def all_but_skills_and_lessons(folder):
    with vl.Journal(folder) as journal:
        known = journal.knowledge()
        return journal.world_digest(), journal.entries(), known.facts, known.tasks


def test_families_are_merged_with_no_code_lost_and_nothing_else_touched(original, folder):
    report = consolidate(folder)
    before, after = read_knowledge(original).library, read_knowledge(folder).library
    assert report.families and len(after.skills) == report.after < len(before.skills)
    assert after.named == before.named
    assert len(list((folder / "skills").iterdir())) == report.after
    assert all_but_skills_and_lessons(folder) == all_but_skills_and_lessons(original)
    consolidate(folder)
    assert read_knowledge(folder).library.skills == after.skills


def test_an_export_with_families_is_valid_and_teaches_another_world(folder, tmp_path):
    consolidate(folder)
    export(read_knowledge(folder), tmp_path / "out")
    assert [validate(path) for path in (tmp_path / "out/skills").iterdir() if validate(path)] == []
    ours = read_knowledge(folder).library.named
    as_in_files = {name: replace(skill, unrehearsed=False) for name, skill in ours.items()}
    assert read_knowledge(tmp_path / "out").library.named == as_in_files
    run = vl.learn(tmp_path / "next", seed=5, library=tmp_path / "out", iterations=8)
    known = read_knowledge(run.folder)
    assert "library 1" in {skill.origin.source for skill in known.library.named.values()}
    assert "quarantined" not in {skill.standing for skill in known.reserve.named.values()}
    assert {lesson.standing for lesson in known.lessons.values()} == {"active"}


def test_a_pinned_skill_is_kept_out_of_its_family(folder):
    consolidate(folder)
    skills = read_knowledge(folder).library.skills.values()
    name = next(skill for skill in skills if skill.members).members[0].name
    decide(folder, "pin", [name])
    consolidate(folder)
    assert read_knowledge(folder).library.skills[name].pinned


def test_an_edit_to_a_familys_table_goes_through_the_gate(folder):
    consolidate(folder)
    skills = read_knowledge(folder).library.skills.values()
    family = next(skill for skill in skills if skill.members and "bot.mine(kind)" in skill.source)
    (script,) = (folder / "skills" / family.name.replace("_", "-")).glob("scripts/*.py")
    script.write_text(family.source.replace("bot.mine(kind)", "pass"))
    with pytest.raises(vl.BadInput, match="the gate refused"):
        vl.resume(folder)
    script.write_text(family.source.replace("count -= 1", "count = count - 1"))
    vl.resume(folder)
    named = read_knowledge(folder).library.named
    assert all("count = count - 1" in named[member.name].source for member in family.members)
    assert vl.resume(folder, iterations=71).iterations == 71


@pytest.mark.parametrize("step", ["lifecycle.consolidation.families", "store.saving.skill_files"])
def test_a_failure_part_of_the_way_changes_nothing(original, folder, monkeypatch, step):
    monkeypatch.setattr(f"voyager_lite.{step}", None)
    with Store(folder) as store:
        with pytest.raises(TypeError):
            consolidation.consolidate(store)
        assert store.knowledge == read_knowledge(folder) == read_knowledge(original)
    assert sorted(p.name for p in folder.glob("skills/*")) == sorted(
        p.name for p in original.glob("skills/*")
    )


def test_it_runs_between_tasks_and_a_resume_changes_nothing(tmp_path):
    straight = vl.learn(tmp_path / "a", iterations=64, **OFTEN)
    for stop in (20, 21, 45, 64):
        run = vl.learn(tmp_path / "b", iterations=stop, **OFTEN)
    assert run.digest == straight.digest and run.consolidated_at >= 60


@pytest.mark.parametrize(
    ("settings", "runs"),
    [
        ({"consolidate_attempts": 2, "consolidate_ticks": 1}, True),
        ({"consolidate_attempts": 2}, False),
        ({"consolidate_ticks": 1}, False),
        ({"consolidate_attempts": 2, "consolidate_ticks": 1, "consolidation": False}, False),
    ],
)
def test_it_waits_for_both_ticks_and_attempts(play, settings, runs):
    assert bool(play(**settings).consolidated_at) == runs


@pytest.mark.parametrize("limit", [{"max_skills": 2}, {"archive_after": 1}])
def test_what_is_archived_is_not_called_by_the_rest_and_returns_when_needed(play, limit):
    chops = [lesson("log", CHOP)] * 2
    course = [*COURSE, *chops, lesson("pick", "def again(bot):\n    make_pick(bot)\n")]
    folder = play(course, iterations=8, **limit).folder
    consolidate(folder)
    known = read_knowledge(folder)
    assert known.reserve.skills["make_pick"].standing == "archived"
    assert "chop" in known.library.skills
    assert play(course, **limit).last_passed
    assert "make_pick" in read_knowledge(folder).library.skills


def test_of_two_skills_for_one_goal_the_older_is_archived_unless_pinned(play):
    course = [lesson("log", CHOP.replace("chop", name)) for name in ("hew", "fell", "chop")]
    folder = play(course).folder
    decide(folder, "pin", ["hew"])
    consolidate(folder)
    assert set(read_knowledge(folder).library.skills) == {"hew", "chop"}
