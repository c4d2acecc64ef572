"""The overworld against Minecraft's data. Each exception here is listed in docs/overworld.md."""

import json
import re
from itertools import product
from pathlib import Path

import pytest

from voyager_lite.world.rules.check import obtainable

REFERENCE = Path(__file__).parents[4] / "shared" / "reference"
VARIANT = re.compile(
    "^(oak|birch|spruce|jungle|acacia|white|light_gray|gray|black|brown|red|orange|yellow|lime"
    "|green|cyan|light_blue|blue|purple|magenta|pink)_"
)


def reference(name):
    if not (REFERENCE / name).exists():
        pytest.skip(f"../shared/reference/{name} is absent")
    return (REFERENCE / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def minecraft():
    return json.loads(reference("minecraft-1.19.json"))


def test_it_is_large_even_with_woods_and_colours_counted_once(overworld):
    items = obtainable(overworld)
    assert len(items) >= 330
    assert len({VARIANT.sub("", name) for name in items}) >= 230
    assert len({s.biome for s in overworld.terrain if s.biome and s.layers == [0]}) >= 8


def test_every_tool_and_piece_of_armour_can_be_made(overworld):
    metals = ["iron", "golden", "diamond"]
    tools = product(["wooden", "stone", *metals], ["pickaxe", "axe", "shovel", "hoe", "sword"])
    armour = product(["leather", *metals], ["helmet", "chestplate", "leggings", "boots"])
    wanted = {"lava_bucket", "compass", *map("_".join, (*tools, *armour))}
    assert wanted <= set(obtainable(overworld))


def test_every_item_of_the_voyager_paper_can_be_obtained(overworld):
    assert set(reference("voyager-items.txt").split()) <= set(obtainable(overworld))


def test_names_are_minecrafts(overworld, minecraft):
    assert set(overworld.item_names()) <= set(minecraft["items"])
    invented = {name for name in overworld.blocks if name not in minecraft["blocks"]}
    assert {n for n in invented if not n.startswith("young_")} == {"bare_earth", "cave_floor"}


def test_recipes_are_minecrafts(overworld, minecraft):
    def same(ours, theirs):
        choices = product(*(overworld.members(ref) for ref in ours.needs))
        needs = (dict(zip(names, ours.needs.values(), strict=True)) for names in choices)
        shape = (ours.makes, ours.at == ["crafting_table"])
        return shape == (theirs["makes"], theirs["table"]) and theirs["needs"] in needs

    for name, recipes in overworld.craft.items():
        for ours in recipes:
            assert any(same(ours, theirs) for theirs in minecraft["recipes"][name]), name


def test_harvest_tools_are_minecrafts(overworld, minecraft):
    items = set(overworld.item_names())
    differing = {
        name
        for name, block in overworld.blocks.items()
        if name in minecraft["blocks"]
        and set(overworld.members(block.tool) if block.tool else ())
        != items.intersection(minecraft["blocks"][name]["tools"])
    }
    assert differing == {"vine"}


def test_durability_and_food_are_minecrafts(overworld, minecraft):
    durability = {name: item.durability for name, item in overworld.items.items()}
    food = {name: item.eat.get("food", 0) for name, item in overworld.items.items()}
    for name in overworld.item_names():
        assert durability.get(name, 0) == minecraft["durability"].get(name, 0), name
        assert food.get(name, 0) == minecraft["food_points"].get(name, 0), name
