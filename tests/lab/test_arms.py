"""Each kind of arm gives the agent, or takes from it, what it says."""

import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import voyager_lite as vl
from voyager_lite.lab.head_start import carried
from voyager_lite.store.exports import read_knowledge

ROOT = Path(__file__).parents[2]


def start_of(lab, row):
    with vl.Journal(lab.run_folder(row)) as journal:
        return journal.knowledge(0)


def test_a_library_comes_from_another_world_and_holds_only_what_is_carried(lab):
    arms = '[arms.none]\n[arms.all]\nafter = "none"\n[arms.facts]\nafter = "none"\ncarry = "facts"'
    lab.write(arms, "seeds = 1")
    lab.run()
    none, everything, facts = (start_of(lab, row) for row in lab.rows())
    assert not none.facts.about("craft", "pick").works
    assert facts.facts.about("craft", "pick").works
    assert "craft_pick" in everything.reserve.named
    assert not facts.reserve.named
    assert (lab.run_folder(lab.rows()[0]).parent / "101").is_dir()


def test_what_is_withheld_is_named_nowhere(tmp_path, glade_rules):
    knowledge = read_knowledge(vl.learn(tmp_path, rules=glade_rules, iterations=10).folder)
    kept = carried(knowledge, ("skills", "facts", "lessons"), ["pick"])
    assert "craft_axe" in knowledge.library.named
    assert "craft_plank" in kept.library.named
    assert "craft_axe" not in kept.library.named  # it takes stone, which takes the pick
    assert "pick" not in repr(kept)


def test_the_ceiling_needs_less_trial(lab):
    top = 'seeds = 1\nmeasures = ["items", "refusals", "retention", "coverage", "distance"]'
    lab.write("[arms.ours]\n[arms.ceiling]\nevery_fact = true", top, "iterations = 20")
    lab.run()
    ours, ceiling = lab.rows()
    assert (ceiling["items"], ceiling["retention"]) == ("5", "100.0")
    assert int(ours["refusals"]) > int(ceiling["refusals"])
    assert int(ours["coverage"]) > float(ours["distance"]) > 0


def test_each_seed_gets_its_own_variant(lab):
    lab.write("[arms.strange]\nvariant = { rename = true }")
    lab.run()
    first, second = (set(start_of(lab, row).facts.things) for row in lab.rows())
    assert first != second
    assert "tree" not in first | second


def test_a_goal_that_is_not_met_is_shown_as_such(lab):
    cases = '[cases.easy]\ngoals = "log"\n[cases.hard]\ngoals = "axe"\niterations = 1'
    lab.write(f"[arms.a]\n{cases}", 'seeds = 1\nmeasures = "solved"')
    lab.run()
    assert [bool(row["solved"]) for row in lab.rows()] == [True, False]
    assert "| hard / a | 1 | never (0 of 1) |" in lab.read("report.md")


def test_the_curriculum_in_the_docs_is_compared_with_ours(lab):
    page = (ROOT / "docs/experiments.md").read_text(encoding="utf-8")
    files = dict(re.findall(r"```\w+\n# (\w+\.\w+)\n(.*?)```", page, re.S))
    assert len(files["cheapest.py"].splitlines()) <= 20
    (lab.folder / "cheapest.py").write_text(files["cheapest.py"])
    (lab.folder / "spec.toml").write_text(files["mine.toml"])
    lab.run(seeds=1, settings={"iterations": 8})
    ours, theirs = lab.rows()
    assert int(theirs["items"]) > 2
    assert ours["digest"] != theirs["digest"]
    assert (lab.folder / "out/items.png").read_bytes().startswith(b"\x89PNG")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    def course(**settings):
        run = vl.learn(tmp_path_factory.mktemp("run"), iterations=12, gate=False, **settings)
        with vl.Journal(run.folder) as journal:
            return [(e.attempt.task.goal, e.attempt.program) for e in journal.entries()]

    return course


@pytest.mark.parametrize(
    "change", [{"without": "feedback"}, {"without": "analogy"}, {"weights": {"unlocking": 0}}]
)
def test_a_switch_changes_what_the_agent_does(course, change):
    assert course(**change) != course()


def test_without_errors_the_learner_cannot_tell_that_a_search_was_in_vain(course):
    assert course(ticks=20, without="errors") != course(ticks=20)


def test_a_chain_of_teachers_hands_on_the_skills_that_one_never_needed(lab):
    arms = '[arms.a]\n[arms.b]\nafter = "a"\niterations = 0\n[arms.c]\nafter = "b"\niterations = 0'
    lab.write(arms, "seeds = 1")
    lab.run()
    skills = start_of(lab, lab.rows()[2]).reserve.named
    assert {"craft_plank", "craft_pick"} <= skills.keys()


def test_a_teacher_is_copied_with_the_part_of_its_journal_that_is_in_the_log(lab):
    lab.write("[arms.a]", "seeds = 1\nfirst_seed = 101")
    lab.run()
    teacher = lab.run_folder(lab.rows()[0])
    # A connection that stays open keeps the log from being folded in, as `view` does.
    with closing(sqlite3.connect(teacher / "run.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; DELETE FROM latest WHERE key = 'craft_pick'")
        lab.write(f'[arms.a]\n[arms.b]\nafter = "a"\n[arms.c]\nlibrary = "{teacher.as_posix()}"')
        lab.run(seeds=1)
    for row in lab.rows()[1:]:
        skills = start_of(lab, row).reserve.named
        assert ("craft_plank" in skills, "craft_pick" in skills) == (True, False)


def test_what_cannot_be_known_is_not_shown_as_zero(lab):
    (lab.folder / "mine.py").write_text("from voyager_lite.learner import Learner as Mine")
    arms = '[arms.ours]\n[arms.bare]\nskills = false\n[arms.own]\ncoder = "mine.py:Mine"'
    lab.write(arms, 'seeds = 1\nmeasures = "retention, skills_called, solved"')
    lab.run(run=False)
    assert {row[key] for row in lab.rows() for key in ("iterations", "tokens", "cost_usd")} == {""}
    lab.run(figures=["measures"])
    ours, bare, own = lab.rows()
    assert (ours["tokens"], ours["cost_usd"], ours["retention"]) == ("0", "0.0", "100.0")
    assert {bare["retention"], bare["skills_called"], own["tokens"], own["cost_usd"]} == {""}
    page = lab.read("report.md")
    assert "| bare | 1 | unknown | unknown | unknown |" in page
    assert "| bare | ours | 1 | unknown | unknown | unknown |" in page
    assert re.search(r"^\| own \|.*\| unknown \| [\w-]+ \|$", page, re.M)
