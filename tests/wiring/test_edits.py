import shutil

import pytest

import voyager_lite as vl
from tests import glade

SCRIPT, PAGE = "skills/chop/scripts/chop.py", "skills/chop/SKILL.md"


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))
    return path.read_text()


def resume(folder):
    return vl.resume(folder, **glade.roles())


def skill(folder, name="chop"):
    with vl.Journal(folder) as journal:
        return journal.knowledge().library.skills[name]


def test_an_edited_skill_goes_through_the_gate_once(play):
    run = play()
    text = edit(run.folder / SCRIPT, '"tree", count', '"tree", count + 1')
    resumed = resume(run.folder)
    assert resumed.rehearsal_ticks > run.rehearsal_ticks
    assert resume(run.folder) == resumed
    kept = skill(run.folder)
    assert (kept.source, kept.version, kept.origin.source) == (text, 2, "user")
    assert (run.folder / SCRIPT).read_text() == text


def test_an_edited_description_is_taken_in(play):
    folder = play().folder
    edit(folder / PAGE, "Fell trees.", "Cut wood.")
    resume(folder)
    assert skill(folder).description == "Cut wood."


def test_a_skill_copied_in_goes_through_the_gate(play):
    folder, other = play(iterations=1).folder, play(folder="other").folder
    shutil.copytree(other / "skills/make-pick", folder / "skills/make-pick")
    with pytest.raises(vl.BadInput, match="the gate refused make_pick"):
        resume(folder)
    shutil.rmtree(folder / "skills/make-pick")
    shutil.copytree(other / "skills/saw", folder / "skills/saw")
    resume(folder)
    resume(folder)
    assert (skill(folder, "saw").origin.source, skill(folder, "saw").version) == ("user", 1)


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        (SCRIPT, '"tree"', '"rock"', r"chop.py, line 3: the gate refused chop"),
        (SCRIPT, "count)", "count", r"chop.py, line 3"),
        (PAGE, "A Voyager", "My notes. A Voyager", r"SKILL.md, line \d+: only the front matter"),
        ("run.toml", "seed = 0", "seed = 5", r"run.toml, line 1: .*seed = 0, not 5"),
        ("run.toml", "seed = 0", "seed = ", r"run.toml: .*line 1"),
        (
            "rules.toml",
            "makes = 2",
            "makes = 9",
            r"rules.toml, line \d+: the rules .* change only by",
        ),
        ("progress.json", '"seed": 0', '"seed": 1', r"progress.json, line 4"),
        ("feature-list.json", "true", "tru", r"feature-list.json, line 2: it does not parse"),
    ],
)
def test_a_bad_edit_is_refused_and_kept_until_it_is_deleted(play, name, old, new, message):
    path = play(iterations=1).folder / name
    text = edit(path, old, new)
    with pytest.raises(vl.BadInput, match=message):
        play()
    assert path.read_text() == text
    path.unlink()
    assert play().digest == play(folder="straight").digest


def test_a_budget_edited_in_run_toml_is_taken_in(play):
    folder = play(iterations=1).folder
    text = edit(folder / "run.toml", "iterations = 1", "iterations = 3  # a few more")
    assert resume(folder).iterations == 3
    assert (folder / "run.toml").read_text() == text


def test_comments_and_layout_are_kept(play):
    folder = play(iterations=1).folder
    rules = edit(folder / "rules.toml", "[blocks]", "# Mine\n[blocks]")
    play()
    assert (folder / "rules.toml").read_text() == rules


def test_a_bom_and_crlf_are_no_edit(play):
    folder = play(iterations=3).folder
    for path in folder.rglob("*.*"):
        if path.suffix in (".md", ".py", ".toml", ".json"):
            path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert play().digest == play(folder="straight").digest


def test_an_edit_made_while_the_run_is_live_is_not_overwritten(play, tmp_path):
    script, mine = tmp_path / "run" / SCRIPT, glade.CHOP + "    # mine\n"
    lessons = [
        glade.lesson("log", glade.CHOP),
        glade.lesson("log", glade.CHOP + "    bot.wait(1)\n"),
    ]
    play(lessons, watch=lambda status, task: status.iterations and script.write_text(mine))
    assert skill(tmp_path / "run").version == 2
    assert script.read_text() == mine
    play(lessons)
    assert skill(tmp_path / "run").source == mine
