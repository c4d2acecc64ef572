"""A result made by other code, or from other inputs, is never reused in silence."""

import importlib
import sys

import pytest
from dulwich import porcelain

import voyager_lite as vl
from voyager_lite.lab import fingerprint
from voyager_lite.lab.pools import InProcess
from voyager_lite.store.exports import export, read_knowledge

ROLE = """
from voyager_lite.curriculum import Frontier
{top}

class Mine(Frontier):
    def propose(self, situation):
        {inside}
        return super().propose(situation) if situation.iteration <= limits.LAST else None
"""


def forget_imports():
    """As when a command starts again."""
    importlib.invalidate_caches()
    for name in [name for name in sys.modules if name.startswith("my_")]:
        del sys.modules[name]


@pytest.fixture
def numbers(lab, monkeypatch):
    """A module that a curriculum reaches only through another."""
    package = lab.folder / "my_package"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "limits.py").write_text("from .numbers import LAST")
    (package / "numbers.py").write_text("LAST = 1")
    role = ROLE.format(top="from my_package import limits", inside="")
    (lab.folder / "my_role.py").write_text(role)
    lab.write('[arms.a]\ncurriculum = "my_role.py:Mine"\n[arms.b]\nafter = "a"', "seeds = 1")
    monkeypatch.syspath_prepend(lab.folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield package / "numbers.py"
    forget_imports()


def column(lab, name):
    forget_imports()
    lab.run()
    return [row[name] for row in lab.rows()]


@pytest.mark.parametrize(
    ("top", "inside"),
    [
        ("import my_package.limits as limits", ""),
        ("", "from my_package import limits"),
        ("import importlib", "limits = importlib.import_module('my_package.limits')"),
        ("import importlib\nlimits = importlib.import_module('my_package' + '.limits')", ""),
    ],
)
def test_editing_an_imported_module_gives_new_runs(lab, numbers, top, inside):
    (lab.folder / "my_role.py").write_text(ROLE.format(top=top, inside=inside))
    lab.write('[arms.a]\ncurriculum = "my_role.py:Mine"', "seeds = 1")
    assert column(lab, "iterations") == ["1"]
    numbers.write_text("LAST = 2")
    assert column(lab, "iterations") == ["2"]


def test_so_does_editing_a_role_in_a_package(lab, numbers):
    role = (lab.folder / "my_role.py").rename(numbers.with_name("role.py"))
    lab.write('[arms.a]\ncurriculum = "my_package.role:Mine"', "seeds = 1")
    assert column(lab, "iterations") == ["1"]
    role.write_text(role.read_text().replace("limits.LAST", "3"))
    assert column(lab, "iterations") == ["3"]


def test_an_edit_renews_the_runs_that_come_after_it_and_no_others(lab, numbers):
    first = column(lab, "folder")
    numbers.with_name("unused.py").write_text("plots = True")
    assert column(lab, "folder") == first
    numbers.write_text("LAST = 2")
    assert not set(column(lab, "folder")) & set(first)


def test_a_module_that_is_edited_during_a_sweep_stops_it(lab, numbers, monkeypatch):
    def submit(pool, trial, folder, real=InProcess.submit):
        numbers.write_text("LAST = 2")
        forget_imports()
        return real(pool, trial, folder)

    monkeypatch.setattr(InProcess, "submit", submit)
    assert "its worker has other code" in column(lab, "cause")[0]


def test_a_process_that_holds_the_old_module_refuses(lab, numbers):
    lab.run()
    numbers.write_text("LAST = 2")
    with pytest.raises(vl.BadInput, match=r"numbers\.py has changed"):
        lab.run()


@pytest.mark.parametrize(
    ("name", "renews"),
    [("agent/loop.py", True), ("llm/templates/coder.jinja", True), ("lab/report.py", False)],
)
def test_a_change_to_this_package_gives_new_runs_if_it_could_alter_one(
    lab, monkeypatch, name, renews
):
    lab.write("[arms.a]", "seeds = 1", "iterations = 1")
    first, files = column(lab, "folder"), fingerprint._package_files()
    assert name in files
    monkeypatch.setitem(files, name, "edited")
    assert (column(lab, "folder") != first) == renews


def test_a_new_commit_to_a_library_gives_new_runs(lab, play):
    library, secret = lab.folder / "library", lab.folder / "secret"
    export(read_knowledge(play().folder), library)
    secret.write_text("a key")
    (library / "link").symlink_to(secret)
    lab.write(f'[arms.a]\nlibrary = "{library.as_uri()}"', "seeds = 1", "iterations = 0")

    def facts_after_a_commit():
        porcelain.add(library)
        porcelain.commit(library, b"Add", author=b"A <a@localhost>", committer=b"A <a@localhost>")
        lab.run()
        return read_knowledge(lab.run_folder(lab.rows()[0])).facts

    porcelain.init(library).close()
    assert facts_after_a_commit().about("craft", "pick").works
    (library / "facts.json").write_text('{"format": 1}')
    assert not facts_after_a_commit().about("craft", "pick").works
    assert not list((lab.folder / "out").rglob("link"))


@pytest.mark.parametrize(
    ("setting", "name", "texts"),
    [
        ('curriculum = "tasks.txt"', "tasks.txt", ("log", "plank")),
        ('brief = "brief.txt"', "brief.txt", ("log", "plank")),
        ('prompts = "prompts"', "prompts/critic.system.jinja", ("Judge.", "Judge well.")),
        ('library = "library"', "library/facts.json", ('{"format": 1}', '{"format":1}')),
    ],
)
def test_editing_a_file_that_the_spec_names_gives_new_runs(lab, setting, name, texts):
    (lab.folder / "library/skills").mkdir(parents=True)
    (lab.folder / "prompts").mkdir()
    lab.write(f"[arms.a]\n{setting}", "seeds = 1", "iterations = 1")
    folders = set()
    for text in texts:
        (lab.folder / name).write_text(text)
        folders.update(column(lab, "folder"))
    assert len(folders) == 2
