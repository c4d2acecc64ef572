import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from skills_ref import validate

from voyager_lite.errors import BadInput
from voyager_lite.records import Goal, Origin, Program
from voyager_lite.skills_lib import make_skill, read_skill, read_skills, skill_files, skill_folder


def sample(name="dig_down", text="x"):
    program = Program(f"def {name}(bot, **k):\n    go(bot)\n", {"n": 2, "t": text, "b": True})
    goal, origin = Goal("use", text, 3, "tool"), Origin(text, 7)
    skill = make_skill(program, goal, origin, layer=2, inventory={text: 4}, calls=["go"])
    return replace(skill, description=text, version=3)


def write(skill, root):
    for path, text in skill_files(skill).items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    return root / skill_folder(skill.name)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.sampled_from(["dig_down", "_Dig__2", "größe", "con", "a" * 90]), st.text())
@example("dig", "a --- b ----- \"c\" 'd'\n---\n\\--: #")
@example("dig", "long " * 300)
def test_every_skill_is_valid_in_the_format_and_comes_back_whole(name, text):
    skill = sample(name, text)
    with tempfile.TemporaryDirectory() as root:
        assert validate(write(skill, Path(root))) == []
        assert read_skills(Path(root)) == {name: skill}


def test_the_shipped_library_is_written_back_byte_for_byte():
    root = Path(__file__).parents[2] / "skills_lib"
    for skill in read_skills(root).values():
        for name, text in skill_files(skill).items():
            assert text == (root / name).read_text(encoding="utf-8")


def test_a_bom_and_crlf_change_nothing(tmp_path):
    folder = write(sample(), tmp_path)
    for path in folder.rglob("*.*"):
        path.write_text(path.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert read_skill(folder) == sample()


def test_a_page_may_be_written_by_hand(tmp_path):
    page = write(sample(), tmp_path) / "SKILL.md"
    front = "Name: Dig_Down\nDescription: Dig.\nMetadata:\n  Goal: Mine 3 Oak Log\n  Layer: 1"
    page.write_text(f"---\n{front}\n  author: me\n---\n", encoding="utf-8")
    (tmp_path / "skills/__pycache__").mkdir()
    (skill,) = read_skills(tmp_path).values()
    assert (skill.goal, skill.layer) == (Goal("mine", "oak_log", 3), 1)


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("SKILL.md", "layer: '2'", "layer: 'deep'", "SKILL.md, line 7: metadata.layer"),
        ("SKILL.md", '"use"', '"fly"', "SKILL.md, line 5: metadata.goal.verb"),
        ("SKILL.md", "layer: '2'", "layer: a: b", "SKILL.md, line 7"),
        ("SKILL.md", "layer: '2'", "layer: " + "[" * 50, "line 7: nested too deeply"),
        ("SKILL.md", "layer: '2'", "layer: " + "[" * 5000, "line 7: .*nest"),
        ("SKILL.md", '"dig-down"', "other", "SKILL.md, line 2"),
        ("SKILL.md", "inventory:", "inventroy:", r"Did you mean inventory\?$"),
        ("SKILL.md", "layer: '2'", "layer: [2]", "layer must be in single quotes"),
        ("SKILL.md", "---", "", "expected front matter"),
        ("scripts/dig_down.py", "go(bot)", "go(", "dig_down.py, line 2"),
        ("scripts/dig_down.py", "dig_down", "other", "belongs in skills/other"),
        ("scripts/dig_down.py", "go(bot)", "#" * 500_000, "longer than"),
    ],
    ids=lambda value: value[:16],
)
def test_a_mistake_is_refused_with_its_place(tmp_path, file, old, new, words):
    path = write(sample(), tmp_path) / file
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(BadInput, match=words):
        read_skills(tmp_path)


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (["tips/SKILL.md"], "tips is skipped: it has no Python program"),
        (["pdf/SKILL.md", "pdf/scripts/fill.py"], "pdf is skipped: its SKILL.md has no `goal`"),
        (["dig/scripts/dig.py"], "dig is skipped: it has no SKILL.md"),
        (["dig.py", "README.md"], "dig.py is skipped: a skill is a folder"),
    ],
)
def test_what_is_no_skill_of_ours_is_skipped_with_a_note(tmp_path, caplog, files, words):
    write(sample(), tmp_path)
    for name in files:
        (tmp_path / "skills" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "skills" / name).write_text("---\nname: tips\ndescription: Tips.\n---\nDig.")
    assert read_skills(tmp_path) == {"dig_down": sample()}
    (note,) = caplog.messages
    assert words in note


@pytest.mark.skipif(sys.platform == "win32", reason="links need privileges")
@pytest.mark.parametrize("part", ["", "SKILL.md", "scripts"])
def test_a_link_out_of_the_folder_is_not_followed(tmp_path, part):
    path = write(sample(), tmp_path / "export") / part
    path.symlink_to(path.rename(tmp_path / "outside"))
    with pytest.raises(BadInput, match="link"):
        read_skills(tmp_path / "export")
