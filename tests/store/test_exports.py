from dataclasses import replace

import pytest

import voyager_lite as vl
from tests.glade import lesson
from voyager_lite.store.exports import export, read_knowledge

REUSE = [lesson("pick", "def again(bot):\n    make_pick(bot)\n")]


def test_an_export_carries_the_skills_and_facts(play, tmp_path):
    knowledge = read_knowledge(play().folder)
    export(knowledge, tmp_path / "out")
    back = read_knowledge(tmp_path / "out")
    assert back.library.skills == knowledge.library.skills
    assert back.facts.entries == knowledge.facts.entries != {}
    assert back.facts.things == knowledge.facts.things


def test_a_run_or_its_export_starts_another_world_with_skills_but_no_items(play, tmp_path):
    first = play().folder
    export(read_knowledge(first), tmp_path / "out")
    for name, library in {"a": first, "b": tmp_path / "out"}.items():
        fresh = play(REUSE, name, seed=9, library=library, iterations=0)
        assert (fresh.skills, fresh.items) == (0, [])
        assert play(REUSE, name, seed=9, library=library).milestones == {"first_tool": 1}
        assert (fresh.folder / "skills/saw/SKILL.md").exists()


def test_an_export_keeps_the_imported_skills_that_its_run_never_needed(play, tmp_path):
    first = play().folder
    heir = play(REUSE, "heir", library=first, iterations=0).folder
    export(read_knowledge(heir), tmp_path / "out")
    back = read_knowledge(tmp_path / "out").library
    assert back.named.keys() == read_knowledge(first).library.named.keys() != set()
    for name, library in {"a": heir, "b": tmp_path / "out"}.items():
        assert play(REUSE, name, seed=9, library=library).milestones == {"first_tool": 1}


def test_an_export_reads_back_with_a_long_runs_inventories_and_any_description(play, tmp_path):
    knowledge = read_knowledge(play(iterations=1).folder)
    hoard = {f"thing_number_{n}": 1 for n in range(50_000)}  # as much as a whole family has
    skill = replace(knowledge.library.get("chop"), inventory=hoard, description="a \x85 🌲")
    knowledge.library.put(skill)
    export(knowledge, tmp_path / "out")
    assert read_knowledge(tmp_path / "out").library.get("chop") == skill


def test_an_export_overwrites_nothing(play, tmp_path):
    folder = play(iterations=1).folder
    with pytest.raises(vl.BadInput, match="not empty"):
        export(read_knowledge(folder), tmp_path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1,\n oops', "line 2"),
        ('{"format": 2, "facts": {}, "things": {}}', "format"),
        ('{"format": 1, "facts": {"x": 3}, "things": {}}', r"facts\.x"),
        pytest.param("[" * 100_000, "facts.json", id="deep"),
    ],
)
def test_broken_facts_are_refused_with_their_place(tmp_path, text, message):
    (tmp_path / "skills").mkdir()
    (tmp_path / "facts.json").write_text(text)
    with pytest.raises(vl.BadInput, match=message):
        read_knowledge(tmp_path)


def test_a_forced_export_replaces_an_older_one_whole_and_never_a_run(play, tmp_path):
    long, short, out = play().folder, play(folder="short", iterations=1).folder, tmp_path / "out"
    export(read_knowledge(long), out)
    (out / "notes.txt").write_text("mine")
    export(read_knowledge(short), out, force=True)
    assert list(read_knowledge(out).library.named) == ["chop"]
    assert (out / "notes.txt").read_text() == "mine"
    with pytest.raises(vl.BadInput, match="holds a run"):
        export(read_knowledge(short), long, force=True)
