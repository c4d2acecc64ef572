"""The tutorial's page is its source. The notebook is made from it, and is run here."""

import re
from pathlib import Path

import jupytext
import nbclient

import voyager_lite as vl
from tests.llm.server import Server

DOCS = Path(__file__).parent.parent / "docs"
PROGRAM = '```python\ndef fell(bot):\n    bot.explore("oak_log")\n    bot.mine("oak_log")\n```'


def cells(name):
    return [(cell.cell_type, cell.source) for cell in jupytext.read(DOCS / name).cells]


def test_the_notebook_says_what_the_page_says():
    advice = "run: jupytext --to notebook --set-kernel python3 docs/tutorial.md"
    assert cells("tutorial.ipynb") == cells("tutorial.md"), advice


def test_the_world_that_students_play_starts_with_a_tree_in_view():
    seed = re.search(r"play --seed (\d+)", (DOCS / "tutorial.md").read_text(encoding="utf-8"))[1]
    assert "oak_log" in [thing.name for thing in vl.World(seed=int(seed)).observe().nearby]


def test_the_notebook_runs_and_shows_what_it_promises(tmp_path, monkeypatch):
    notebook = jupytext.read(DOCS / "tutorial.ipynb")
    with Server() as model:
        model.script = {"curriculum": "Task: get 1 oak_log", "coder": PROGRAM}
        monkeypatch.setenv("TUTORIAL_MODEL", "openai/scripted")
        monkeypatch.setenv("TUTORIAL_API_BASE", f"{model.url}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        monkeypatch.setenv("TMPDIR", str(tmp_path))
        nbclient.execute(notebook, cwd=tmp_path, timeout=600)
        model.shutdown()
    outputs = [cell.outputs for cell in notebook.cells if cell.cell_type == "code"]
    _, refusal, skill, _, repair, crash, with_model = (
        "".join(output.get("text", "") for output in cell) for cell in outputs
    )
    assert "image/png" in outputs[0][-1].data
    assert "it needs" in refusal
    assert 0 < skill.index("Refused.") < skill.index("Kept.")
    assert "<iframe" in outputs[3][-1].data["text/html"]
    assert "Iteration" in repair and "dirt" in repair.partition("def ")[2]
    assert "The same run: True" in crash
    assert "oak_log" in with_model
