import json

import pytest

import voyager_lite as vl


@pytest.fixture
def solve(tmp_path, glade_rules):
    """Start or resume a job in the glade."""

    def solve(*goals, folder="run", **settings):
        return vl.solve(*goals, run=tmp_path / folder, **{"rules": glade_rules, **settings})

    return solve


@pytest.fixture
def listed(tmp_path):
    """The features in the run's file, by id."""

    def listed(folder="run"):
        file = json.loads((tmp_path / folder / "feature-list.json").read_text())
        return {feature["id"]: feature for feature in file["features"]}

    return listed


@pytest.fixture
def rewrite(tmp_path):
    def rewrite(*features):
        text = json.dumps({"format": 1, "features": features}, indent=2)
        (tmp_path / "run" / "feature-list.json").write_text(text)
        return text

    return rewrite
