"""However a sweep is run or interrupted, it gives the same table."""

import io
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from filelock import FileLock

from voyager_lite import BadInput, Stopped
from voyager_lite.cli import main

#: At one moment of one run, it does whatever the file `trap` says, once.
TRAPPED = """
import os, pathlib, time
from voyager_lite.curriculum import Frontier

class Trapped(Frontier):
    def propose(self, situation):
        trap = pathlib.Path({trap!r})
        if (situation.seed, situation.iteration) == (101, 3) and trap.exists():
            order = trap.read_text()
            if "always" not in order:
                trap.unlink()
            if "die" in order:
                os._exit(9)
            while "hang" in order and not trap.with_name("release").exists():
                time.sleep(0.05)
            raise KeyError("a | slip")
        return super().propose(situation)
"""
ARMS = '[arms.first]\ncurriculum = "mine.py:Trapped"\n[arms.second]\nafter = "first"'


@pytest.fixture
def trap(lab):
    trap = lab.folder / "trap"
    (lab.folder / "mine.py").write_text(TRAPPED.format(trap=str(trap)))
    lab.write(ARMS)
    return trap


@pytest.fixture
def table(lab, trap):
    lab.run("plain")
    assert {row["state"] for row in lab.rows("plain")} == {"finished"}
    return lab.read("runs.csv", "plain")


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed", reason="it needs the cluster extra")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def until(test):
    for _ in range(2400):
        if test():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@contextmanager
def sweep_in_the_trap(lab, trap, *options):
    """The command, with one run hanging. It is killed, with no chance to tidy up, at the end."""
    trap.write_text("hang")
    command = [sys.executable, "-m", "voyager_lite", "experiment", "spec.toml", "--out", "out"]
    with subprocess.Popen([*command, *options], cwd=lab.folder) as sweep:
        try:
            until(lambda: not trap.exists())
            yield sweep
        finally:
            sweep.kill()


def test_a_killed_worker_changes_nothing(lab, trap, table):
    trap.write_text("die")
    lab.run(workers=2)
    assert not trap.exists()
    assert lab.read("runs.csv") == table


def test_a_killed_sweep_leaves_no_worker_and_resumes(lab, trap, table):
    with sweep_in_the_trap(lab, trap, "--workers", "2") as sweep:
        family = psutil.Process(sweep.pid).children(recursive=True)
    until(lambda: all(map(is_gone, family)))
    lab.run()
    assert lab.read("runs.csv") == table


def test_dask_gives_the_same_table_though_a_worker_dies(lab, trap, table, cluster):
    trap.write_text("die")
    lab.run(scheduler=cluster.scheduler_address)
    assert not trap.exists()
    assert lab.read("runs.csv") == table


def test_dask_gives_the_same_table_though_the_sweep_is_killed(lab, trap, table, cluster):
    with sweep_in_the_trap(lab, trap, "--scheduler", cluster.scheduler_address):
        until(lambda: list(lab.folder.glob("out/runs/*/100/state.txt")))
    lab.run(run=False)
    assert {"finished", "not run"} == {row["state"] for row in lab.rows()}
    # As if it had also been killed while a folder was arriving.
    litter = lab.run_folder(lab.rows()[1]).with_name(".arriving-1") / "new" / "run.db-wal"
    litter.parent.mkdir(parents=True, exist_ok=True)
    litter.write_text("half")
    (lab.folder / "release").touch()
    lab.run(scheduler=cluster.scheduler_address)
    assert lab.read("runs.csv") == table
    assert lab.read("report.md") == lab.read("report.md", "plain")
    assert not litter.parents[1].exists()


def test_a_folder_comes_back_from_dask_as_it_was_made(lab, cluster):
    lab.write('[arms.job]\ngoals = "log"', "seeds = 1")
    lab.run("plain")
    lab.run(scheduler=cluster.scheduler_address)
    here, there = (lab.run_folder(lab.rows()[0], out) / "init.py" for out in ("plain", "out"))
    assert there.stat().st_mode == here.stat().st_mode


def test_an_error_of_a_dask_worker_stops_the_sweep_with_its_cause(lab, trap, cluster):
    def lose_temporary_folder(path):
        import tempfile

        tempfile.tempdir = path

    with cluster.get_client() as client:
        client.run(lose_temporary_folder, str(lab.folder / "gone"))
        try:
            with pytest.raises(Stopped, match=r"the cluster failed \(FileNotFoundError: .*gone"):
                lab.run(scheduler=cluster.scheduler_address)
        finally:
            client.run(lose_temporary_folder, None)


def test_a_malformed_scheduler_address_is_refused_before_a_client_is_made(lab, trap, monkeypatch):
    pytest.importorskip("distributed", reason="it needs the cluster extra")
    monkeypatch.setattr("voyager_lite.lab.cluster.Client", None)
    with pytest.raises(BadInput, match="is not a scheduler's address"):
        lab.run(scheduler="127.0.0.1:x")


def test_a_run_that_always_kills_its_worker_fails_alone(lab, trap):
    lab.write('[arms.first]\ncurriculum = "mine.py:Trapped"')
    trap.write_text("always die")
    lab.run(workers=2)
    causes = [(row["state"], row["cause"]) for row in lab.rows()]
    assert causes == [("finished", ""), ("failed", "its worker died 3 times")]


def test_a_failure_is_reported_and_tried_again_next_time(lab, trap, table, capsys):
    trap.write_text("slip")
    with pytest.raises(SystemExit) as ended:
        main(f"experiment {lab.folder}/spec.toml --out {lab.folder}/out --workers 1".split())
    page, rows = capsys.readouterr().out, lab.rows()
    assert ended.value.code == 1
    assert [row["state"] for row in rows] == ["finished", "failed", "stopped", "finished"]
    assert "| first | 1 of 2 (1 failed) |" in page
    assert r"| first | 101 | failed | KeyError: 'a \| slip' |" in page
    assert "mine.py" in (lab.run_folder(rows[1]) / "traceback.txt").read_text()
    lab.run()
    assert lab.read("runs.csv") == table


def test_the_report_is_rebuilt_from_moved_run_folders(lab, table):
    shutil.move(lab.folder / "plain" / "runs", lab.folder / "out" / "runs")
    for cache in lab.folder.rglob("measures.json"):
        cache.unlink()
    lab.run(run=False)
    assert lab.read("runs.csv") == table
    assert lab.read("report.md") == lab.read("report.md", "plain")


def test_a_second_sweep_is_refused(lab, trap):
    with FileLock(lab.folder / "out/runs/.lock"), pytest.raises(BadInput, match="another sweep"):
        lab.run()


def test_a_run_that_spends_its_ticks_is_a_result(lab):
    lab.write("[arms.brief]\nmax_ticks = 1")
    lab.run()
    assert all(row["state"] == "finished" and int(row["iterations"]) < 8 for row in lab.rows())


def test_a_report_is_printed_to_a_pipe_that_lacks_its_characters(lab, monkeypatch):
    spec = lab.write("[arms.a]", 'title = "\\u65e5"')
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    with pytest.raises(SystemExit, match="0"):
        main(["experiment", str(spec), "--out", str(lab.folder / "out"), "--no-run"])
    assert pipe.buffer.getvalue().startswith(rb"# \u65e5")
    assert lab.read("report.md").startswith("# \u65e5")
