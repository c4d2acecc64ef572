import csv
from pathlib import Path

import pytest

from tests import glade
from tests.cli.test_commands import cli  # noqa: F401
from tests.llm.conftest import no_keys, server  # noqa: F401
from voyager_lite.lab.experiment import experiment
from voyager_lite.lab.spec import read_spec
from voyager_lite.lab.sweep import Runner


class Lab:
    """A folder in which specs about the glade are written and run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        (folder / "glade.toml").write_text(glade.RULES)

    def write(self, arms: str, top: str = "seeds = 2", settings: str = "iterations = 8") -> Path:
        path = self.folder / "spec.toml"
        path.write_text(
            f'figures = []\n{top}\n[settings]\nrules = "glade.toml"\n{settings}\n{arms}'
        )
        return path

    def run(self, out="out", workers=1, scheduler=None, run=True, **changes):
        spec = read_spec(self.folder / "spec.toml", **changes)
        runner = Runner(self.folder / out / "runs", workers, scheduler)
        return experiment(spec, self.folder, self.folder / out, runner, run=run)

    def read(self, name: str, out: str = "out") -> str:
        return (self.folder / out / name).read_text(encoding="utf-8")

    def rows(self, out: str = "out") -> list[dict[str, str]]:
        return list(csv.DictReader(self.read("runs.csv", out).splitlines()))

    def run_folder(self, row: dict[str, str], out: str = "out") -> Path:
        return self.folder / out / "runs" / row["folder"]


@pytest.fixture
def lab(tmp_path: Path) -> Lab:
    return Lab(tmp_path)
