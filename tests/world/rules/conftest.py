import pytest

from voyager_lite.world.rules.load import read_rulebook

TINY = """
layers = [{ fill = "turf", floor = "turf" }]
terrain = [{ block = "tree", chance = 0.1 }]

[meters]
health = { max = 9, falls_after = 10 }

[blocks]
turf = { form = "ground" }
tree = { drops = { twig = 1 } }
"""


@pytest.fixture(scope="session")
def overworld():
    return read_rulebook("overworld")


@pytest.fixture
def read_text(tmp_path):
    """Reads a rulebook that extends a tiny one with the given text, or with another base."""
    (tmp_path / "tiny.toml").write_text(TINY, encoding="utf-8")

    def read(text, extends="tiny.toml"):
        path = tmp_path / "mine.toml"
        path.write_text(f'extends = "{extends}"\n{text}', encoding="utf-8")
        return read_rulebook(path)

    return read
