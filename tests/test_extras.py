"""A missing extra is named, with a command that installs it."""

import runpy
import sys
from importlib import metadata

import pytest

from voyager_lite import BadInput
from voyager_lite.cli import main
from voyager_lite.lab.pools import open_pool


@pytest.fixture(params=["absent", "too old"], autouse=True)
def no_extras(request, monkeypatch):
    def version(name):
        if request.param == "absent":
            raise metadata.PackageNotFoundError(name)
        return "1.0"

    monkeypatch.setattr(metadata, "version", version)


def test_the_mcp_command_names_its_extra_and_makes_no_run(tmp_path, capsys):
    with pytest.raises(SystemExit) as ended:
        main(["mcp", "--run", str(tmp_path / "run")])
    said = capsys.readouterr().err
    assert ended.value.code == 2
    assert "needs the mcp extra" in said and sys.executable in said
    assert '-m pip install "mcp>=' in said
    assert not (tmp_path / "run").exists()


def test_a_scheduler_names_its_extra():
    with pytest.raises(BadInput, match=r'cluster extra: .* install "distributed>=[\d.]+"$'):
        open_pool(None, "tcp://127.0.0.1:0")


def test_the_sb3_adapter_fails_as_an_import_that_names_its_extra():
    with pytest.raises(ImportError, match=r'rl extra: .* "sb3-contrib>=.* "stable-baselines3>='):
        runpy.run_path(f"{sys.modules['voyager_lite'].__path__[0]}/envs/sb3.py")
