from pathlib import Path

import pytest

from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.check import depths, never_met, obtainable, unreachable
from voyager_lite.world.rules.describe import contents, recipe_book
from voyager_lite.world.rules.load import read_rulebook

EXAMPLES = Path(__file__).parents[3] / "world"
CELLAR = """
layers = [{ fill = "turf", floor = "turf" }, { fill = "rock", floor = "turf" }]
terrain = [{ block = "seam", layers = [1] }]
blocks.rock = { drops = {}, tool = "pick" }
blocks.seam.drops = { prize = 1 }
items.pick = {}
"""
BENCH = """
craft.prize = { needs = { twig = 1 }, at = "bench" }
craft.bench.needs = { twig = 1 }
"""
SEEDLING = """
place.shoot.needs = { twig = 1 }
blocks.bush.drops = { prize = 1 }
"""
IMP = "creatures.imp.drops = { prize = 1 }\n"
SPAWN = (
    'creatures.imp.spawn = { on = "turf", least = [1, 0], most = [1, 0], appear = 1, vanish = 1 }'
)
NEST = (
    'blocks.nest.drops = { prize = 1 }\nblocks.crag = {}\nterrain = [{ block = "nest", on = "%s" }]'
)


@pytest.mark.parametrize(
    ("closed", "opened"),
    [
        (CELLAR, CELLAR + "craft.pick.needs = { twig = 1 }"),
        (BENCH + "blocks.bench = {}", BENCH + "blocks.bench.placed = true"),
        (SEEDLING + "blocks.shoot = {}", SEEDLING + 'blocks.shoot.grows_into = "bush"'),
        (IMP, IMP + SPAWN),
        (NEST % "crag", NEST % "tree"),
        (
            "craft.prize.needs = { prize = 1 }",
            'use.u = { item = "twig", on = "tree", gives = { prize = 1 } }',
        ),
    ],
    ids=["digging", "station", "growth", "spawning", "terrain", "use"],
)
def test_an_item_is_obtainable_only_when_the_way_is_open(read_text, closed, opened):
    assert "prize" in unreachable(read_text(closed))
    assert "prize" in obtainable(read_text(opened))


def test_depth_counts_the_longest_chain_of_deeds(read_text):
    book = read_text(BENCH + "blocks.bench.placed = true")
    assert depths(book) == {"twig": 1, "bench": 2, "prize": 4}


@pytest.mark.parametrize("source", [*builtin_names(), *sorted(EXAMPLES.glob("*.toml"))], ids=str)
def test_nothing_is_out_of_reach_in_the_rulebooks_that_ship(source):
    assert unreachable(read_rulebook(source)) == ()


def test_the_example_adds_an_ore_and_its_tools(overworld):
    added = set(obtainable(read_rulebook(EXAMPLES / "silver.toml"))) - set(obtainable(overworld))
    assert {"raw_silver", "silver_ingot", "silver_pickaxe", "silver_sword"} <= added


def test_a_description_holds_only_what_can_be_obtained(read_text):
    book = read_text(IMP + "craft.pole = { needs = { twig = 2 }, makes = 3 }")
    assert recipe_book(book) == "twig\n  1 from mine tree\npole\n  3 from craft: 2 twig"
    assert (contents(book)["items"], contents(book)["unreachable"]) == (
        ("twig", "pole"),
        ("prize",),
    )


def test_a_misspelt_override_is_a_block_that_never_appears(tmp_path):
    (tmp_path / "typo.toml").write_text('extends = "overworld"\n[blocks]\noak_lgo = {hardness = 8}')
    assert never_met(read_rulebook(tmp_path / "typo.toml")) == ("oak_lgo",)
