"""A tiny world and scripted roles, with which the loop and the store are tested by themselves."""

from pathlib import Path

import pytest

import voyager_lite as vl
from tests import glade


@pytest.fixture(scope="session", autouse=True)
def own_config_folder(tmp_path_factory: pytest.TempPathFactory):
    """So that the endpoints which tests name are not recorded as those of whoever runs them."""
    with pytest.MonkeyPatch.context() as patch:
        for variable in ("XDG_CONFIG_HOME", "APPDATA"):
            patch.setenv(variable, str(tmp_path_factory.mktemp("config")))
        yield


@pytest.fixture(scope="session")
def glade_rules(tmp_path_factory: pytest.TempPathFactory) -> Path:
    path = tmp_path_factory.mktemp("rules") / "glade.toml"
    path.write_text(glade.RULES)
    return path


@pytest.fixture
def play(tmp_path: Path, glade_rules: Path):
    """Start or resume a run in the glade whose roles follow some lessons, and never a replay."""

    def play(lessons=glade.COURSE, folder="run", **settings) -> vl.Run:
        settings = {"rules": glade_rules, "light_loop": False, **glade.roles(lessons), **settings}
        return vl.learn(tmp_path / folder, **settings)

    return play
