"""The store knows its own files, however far from the journal they are, and a person's edits."""

import shutil
from zipfile import ZipFile

import pytest

import voyager_lite as vl
from tests import glade
from tests.store.test_run_folder import contents, readable

SCRIPT, PAGE = "skills/chop/scripts/chop.py", "skills/chop/SKILL.md"
#: The course, and then a second version of its first skill.
REVISED = (*glade.COURSE, glade.lesson("log", glade.CHOP + "    bot.wait(1)\n"))


@pytest.fixture
def earlier(play, tmp_path):
    """A copy of the run after one iteration. The run itself has gone on to its end."""
    copy = shutil.copytree(play(REVISED, iterations=1).folder, tmp_path / "earlier")
    play(REVISED)
    return copy


def resume(folder, **budgets):
    return vl.resume(folder, **glade.roles(REVISED), **budgets)


def test_an_earlier_journal_goes_on_among_newer_files(earlier, tmp_path, caplog):
    folder = tmp_path / "run"
    files = readable(folder)
    shutil.copy(earlier / "run.db", folder)
    with vl.Journal(folder) as journal:
        assert [edit.name for edit in journal.edits()] == ["run.toml"]  # it has a newer budget
    resume(folder, iterations=1)
    assert readable(folder) == readable(earlier)
    assert "skills/" in caplog.text
    with ZipFile(*folder.glob(".set-aside-*.zip")) as archive:
        assert archive.read("skills/saw/SKILL.md") == files["skills/saw/SKILL.md"]
    resume(folder, iterations=160)
    assert readable(folder) == files


def test_earlier_files_give_way_to_the_journal(earlier, tmp_path):
    folder = tmp_path / "run"
    files = readable(folder)
    shutil.copy(folder / "run.db", earlier)
    resume(earlier, iterations=160)
    assert readable(earlier) == files


@pytest.mark.parametrize("name", [SCRIPT, "skills/saw/scripts/saw.py"])
def test_an_edit_among_newer_files_is_still_an_edit(earlier, tmp_path, name):
    script = tmp_path / "run" / name
    script.write_text(mine := script.read_text() + "    # mine\n")
    shutil.copy(earlier / "run.db", tmp_path / "run")
    resume(tmp_path / "run", iterations=1)
    with vl.Journal(tmp_path / "run") as journal:
        assert journal.knowledge().library.skills[script.stem].source == script.read_text() == mine


def test_an_edit_that_was_taken_in_outlives_the_journal_that_took_it_in(earlier, tmp_path):
    folder = tmp_path / "run"
    (folder / SCRIPT).write_text(mine := glade.CHOP + "    # mine\n")
    resume(folder)
    shutil.copy(earlier / "run.db", folder)
    resume(folder, iterations=1)
    assert (folder / SCRIPT).read_text() == mine


def test_a_script_put_back_by_hand_is_an_edit(earlier, tmp_path):
    """It is both an earlier version and the start of the current one."""
    script = tmp_path / "run" / SCRIPT
    script.write_text(glade.CHOP)
    resume(tmp_path / "run")
    assert script.read_text() == glade.CHOP


def test_a_change_of_rules_that_the_journal_has_lost_is_undone(play, tmp_path):
    folder = play(iterations=1).folder
    files, journal = readable(folder), (folder / "run.db").read_bytes()
    (tmp_path / "new.toml").write_text(glade.RULES.replace("makes = 2", "makes = 4"))
    resume(folder, change_rules=tmp_path / "new.toml")
    (folder / "run.db").write_bytes(journal)
    resume(folder)
    assert readable(folder) == files


@pytest.mark.parametrize(
    "tear",
    [lambda data: b"", lambda data: bytes(len(data)), lambda data: data.rstrip()[:-2]],
    ids=["emptied", "zeroed", "cut short"],
)
def test_torn_files_are_written_again(play, tear):
    folder = play().folder
    files = readable(folder)
    for name, data in files.items():
        (folder / name).write_bytes(tear(data))
    play()
    assert readable(folder) == files


def test_an_edited_script_is_taken_in_though_its_page_is_emptied(play):
    folder = play().folder
    (folder / PAGE).write_text("")
    (folder / SCRIPT).write_text(mine := glade.CHOP + "    # mine\n")
    play()
    assert (folder / SCRIPT).read_text() == mine
    assert "version: '2'" in (folder / PAGE).read_text()


def test_an_emptied_init_script_is_named_and_written_again(tmp_path, glade_rules, caplog):
    script = vl.solve("log", run=tmp_path / "run", rules=glade_rules).folder / "init.py"
    text = script.read_text()
    script.write_text("")
    vl.resume(script.parent)
    assert "init.py: empty" in caplog.text
    assert script.read_text() == text


def test_a_refusal_writes_nothing(play):
    folder = play().folder
    shutil.rmtree(folder / "skills/saw")
    for name, old, new in [("run.toml", "= 160", "= 170"), (SCRIPT, '"tree"', '"rock"')]:
        (folder / name).write_text((folder / name).read_text().replace(old, new))
    before = contents(folder)
    with pytest.raises(vl.BadInput, match="the gate refused"):
        resume(folder, iterations=200)
    assert contents(folder) == before


def test_a_budget_below_what_is_done_is_named(play, caplog):
    folder = play(iterations=4).folder
    before = contents(folder)
    with pytest.raises(vl.BadInput, match=r"done 4 iterations.*iterations = 2"):
        resume(folder, iterations=2)
    assert contents(folder) == before
    play(iterations=2)
    assert "done 4 iterations" in caplog.text


def test_new_budgets_keep_the_comments_in_run_toml(play):
    path = play(iterations=1).folder / "run.toml"
    text = "# Mine\n" + path.read_text().replace("iterations = 1", "Iterations = 1  # so far")
    path.write_text(text)
    resume(path.parent, iterations=2)
    assert path.read_text() == text.replace("= 1  # so far", "= 2  # so far")
    resume(path.parent, max_ticks=9999)
    assert vl.api.settle(path).max_ticks == 9999
    resume(path.parent, max_ticks=None)
    assert "max_ticks" not in path.read_text()
    assert "# so far" in path.read_text()


def test_a_reader_lists_edits_and_changes_nothing(play):
    folder = play().folder
    (folder / SCRIPT).write_text(glade.CHOP + "    # mine\n")
    (folder / "MEMORY.md").unlink()
    before = contents(folder)
    with vl.Journal(folder) as journal:
        assert [edit.name for edit in journal.edits()] == [SCRIPT]
    assert contents(folder) == before
