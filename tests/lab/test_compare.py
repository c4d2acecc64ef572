"""Setting runs side by side."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image

import voyager_lite as vl
from tests import glade
from tests.cli.test_commands import cli as cli


@pytest.fixture
def runs(play, tmp_path):
    parent = play()
    fork = vl.fork(parent.folder, tmp_path / "_$fork^$", 3, rounds=1)
    return parent, vl.resume(fork.folder, **glade.roles())


def test_the_table_shows_what_differs_and_the_runs_are_only_read(cli, runs, tmp_path):
    before = set(tmp_path.rglob("*"))
    code, out, _ = cli("compare", "run", "_$fork^$")
    rows = {title: cells for title, *cells in (re.split("  +", line) for line in out.splitlines())}
    assert code == 0
    assert rows["forked from"] == ["-", "run at 3"]
    assert [title for title in rows if title.endswith("=")] == ["rounds ="]
    assert rows["items"] == [str(len(run.items)) for run in runs]
    assert rows["first_tool (iteration)"] == ["6", "not reached"]
    assert rows["tokens"] == ["unknown", "unknown"]  # the scripted roles are not metered
    assert set(tmp_path.rglob("*")) - before == {tmp_path / "compare.png"}
    with Image.open("compare.png") as figure:
        assert (255, 127, 14, 255) in {colour for _, colour in figure.getcolors(10**6)}  # the fork


def test_only_its_own_figure_is_replaced_and_a_mistake_is_named(cli, runs):
    Image.new("RGB", (1, 1)).save("compare.png")
    mine = Path("compare.png").read_bytes()
    for arguments, cause in {
        "run": "--force",
        "run nowhere": "not a run folder",
        "run --measure dethas": "Did you mean deaths",
        "run --out figure.pdf": "must end in .png",
        "run " * 21: "at most 20",
    }.items():
        code, _, err = cli("compare", *arguments.split())
        assert (code, cause in err) == (2, True), err
    assert Path("compare.png").read_bytes() == mine

    assert cli("compare", "run", "--force")[0] == 0
    code, out, _ = cli("compare", "run", "--json", "--measure", "Plank")
    assert (code, json.loads(out)[0]["measures"]) == (0, {"plank": 3})
