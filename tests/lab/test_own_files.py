"""`experiment` and `tune` replace their own earlier output, and nothing else."""

import shutil
import tarfile
from pathlib import Path

import pytest

EXPERIMENT = "experiment spec.toml --out out --workers 1"
TUNE = "tune spec.toml --out out --workers 1 --proposals 1"


@pytest.fixture
def spec(lab):
    path = lab.write("[arms.a]", "seeds = 1", "iterations = 1")
    path.write_text(path.read_text().replace("figures = []", 'figures = ["items"]'))
    (lab.folder / "out").mkdir()


@pytest.fixture
def released(lab):
    """What `experiment` and `tune` wrote in 0.2.0, with their specs."""
    with tarfile.open(Path(__file__).with_name("results-0.2.0.tar.xz")) as archive:
        archive.extractall(lab.folder, filter="data")


@pytest.mark.parametrize(
    ("command", "name"),
    [
        *((EXPERIMENT, name) for name in ("report.md", "runs.csv", "items.png")),
        *((TUNE, name) for name in ("tuned.toml", "tuned.diff", "proposal-1-target.md")),
    ],
)
def test_a_users_file_is_refused_before_any_run(lab, spec, cli, command, name):
    (lab.folder / "out" / name).write_text("mine")
    code, _, error = cli(*command.split())
    assert (code, name in error, "--force" in error) == (2, True, True)
    assert [path.name for path in (lab.folder / "out").iterdir()] == [name]
    assert lab.read(name) == "mine"


@pytest.mark.parametrize(("command", "name"), [(EXPERIMENT, "report.md"), (TUNE, "tuned.toml")])
def test_an_output_is_ours_until_it_is_edited(lab, spec, cli, command, name):
    assert cli(*command.split())[0] == cli(*command.split(), "--seeds", 2)[0] == 0
    edited = lab.read(name) + "# A note of mine\n"
    (lab.folder / "out" / name).write_text(edited)
    assert (cli(*command.split())[0], lab.read(name)) == (2, edited)
    assert cli(*command.split(), "--force")[0] == cli(*command.split())[0] == 0
    assert lab.read(name) != edited


def test_results_are_not_replaced_by_a_report_on_no_runs(lab, spec, cli):
    cli(*EXPERIMENT.split())
    table = lab.read("runs.csv")
    shutil.rmtree(lab.folder / "out/runs")
    assert cli(*EXPERIMENT.split(), "--no-run")[0] == 2
    assert lab.read("runs.csv") == table


@pytest.mark.parametrize("option", ["--no-run", "--reuse"])
def test_a_released_sweep_is_reported_as_made_by_other_code(lab, released, cli, option):
    before = [row | {"practice_ticks": "0"} for row in lab.rows()]  # a newer column
    code, page, _ = cli(*EXPERIMENT.split(), option)
    assert (code, "made by other code:** 1 of a, 1 of b" in page) == (0, True)
    # That release gave the arm with no library a retention of 0.
    assert lab.rows() == [before[0], before[1] | {"retention": ""}]


def test_repeating_a_released_sweep_makes_new_runs_and_keeps_the_old(lab, released, cli):
    old = {path: path.read_bytes() for path in lab.folder.rglob("run.db")}
    code, page, error = cli(*EXPERIMENT.split())
    assert (code, "other code" in page, "3 runs" in error) == (0, False, True)
    assert not {lab.run_folder(row) / "run.db" for row in lab.rows()} & old.keys()
    assert {path: path.read_bytes() for path in old} == old


def test_a_released_report_with_a_note_added_is_the_users(lab, released, cli):
    (lab.folder / "out/report.md").write_text(lab.read("report.md") + "\nA note of mine.\n")
    assert cli(*EXPERIMENT.split(), "--no-run")[0] == 2


def test_a_released_tuning_can_be_repeated(released, cli):
    assert cli("tune", "tune.toml", "--out", "tuned", "--workers", 1, "--proposals", 1)[0] == 0
