import random
from pathlib import Path

import pytest

from voyager_lite import BadInput, Goal
from voyager_lite.briefs import MAX_BYTES, Prose, read_brief, read_text
from voyager_lite.world import load_rules
from voyager_lite.world.rules.vocabulary import vocabulary_of

EXAMPLES = Path(__file__).parents[1] / "curriculum"
CLEAN = (Goal("get", "iron_ingot", 3), Goal("get", "torch", 2), Goal("get", "diamond_pickaxe"))


@pytest.fixture(scope="module")
def vocabulary():
    return vocabulary_of(load_rules("overworld").book)


@pytest.fixture
def read(vocabulary):
    return lambda text, name="brief.txt": read_brief(text, name, vocabulary).goals


@pytest.mark.parametrize(
    ("line", "goal"),
    [
        ("- 3 Iron Ingots", Goal("get", "iron_ingot", 3)),
        ("2x torch", Goal("get", "torch", 2)),
        ("torch x2", Goal("get", "torch", 2)),
        ("* [ ] **Torches** (12)  # for the mine", Goal("get", "torch", 12)),
        ("1. Craft three torches.", Goal("get", "torch", 3)),
        ("4 \N{MULTIPLICATION SIGN} minecraft:oak_log", Goal("get", "oak_log", 4)),
        ("an iron axe", Goal("get", "iron_axe")),
        ("flint and steel", Goal("get", "flint_and_steel")),
        ("a carrot on a stick", Goal("get", "carrot_on_a_stick")),
        ("minecart", Goal("get", "minecart")),
        ("mine 3 iron ore", Goal("mine", "iron_ore", 3)),
        ("mine 2 diamonds", Goal("get", "diamond", 2)),
        ("build a furnace", Goal("get", "furnace")),
        ("Kill 2 Zombies", Goal("attack", "zombie", 2)),
        ("go to the desert", Goal("reach", "desert")),
        ("reach depth 3", Goal("reach", "layer_3")),
        ("use a bucket on the cow", Goal("use", "cow", item="bucket")),
        ("sleep", Goal("sleep")),
    ],
)
def test_a_goal_is_read_as_people_type_it(read, line, goal):
    assert read(line) == (goal,)


@pytest.mark.parametrize(
    "text",
    [
        "# Kit\n\n- 3 Iron Ingots\n- 2x torch\n- a diamond pickaxe\n",
        "My 3 favourite torches\n- 3 iron ingot\n- 2 torches\n- diamond pickaxe",
        "Shopping list\n3 iron ingots\n2 torches\ndiamond pickaxe",
        "Kit\n===\nMetal:\n  3 iron ingots\n\n---\nOther:\n  2 torches\n  diamond pickaxe",
        "3 iron ingots, 2 torches and a diamond pickaxe",
    ],
)
def test_titles_and_layout_change_nothing(read, text, tmp_path):
    (tmp_path / "brief").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read(read_text(tmp_path / "brief")) == CLEAN


def test_every_item_can_be_asked_for_in_any_style(read, vocabulary):
    chance = random.Random(0)
    for item in sorted(vocabulary.names["hold"]):
        count, words = chance.randint(2, 99), item.replace("_", chance.choice(" _-"))
        style = chance.choice(["{n} {w}", "- {n}x {w}", "{w} x{n}", "3) get {n} {w}", "{w}: {n}"])
        line = style.format(n=count, w=chance.choice([words, words.title(), words.upper()]))
        assert read(line) == (Goal("get", item, count),), line


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("torch\n2 iron ingotz", r"brief.txt, line 2: .*Did you mean iron_ingot\?"),
        ("dimond pickaxe\ntorch", r"line 1: .*Did you mean diamond_pickaxe\?"),
        ("Dimond sword\n- 3 torches", r"line 1: .*Did you mean diamond_sword\?"),
        ("wood\nstone pickaxe", "line 1: .*A title starts with #"),
        ("a bed", r"Did you mean \w+_bed\?"),
        ("3", "a count needs its name"),
        ("netherite sword\ntorch", "line 1"),
        ("defeat a zomby", r"not a creature. Did you mean zombie\?"),
        ("reach layer 9", "not a biome or a layer"),
        ("0 torches", "line 1: a count must be at least 1"),
        ("-3.5 torches", "line 1"),
        ("5000 torches", "no more than 999"),
        ("build a castle", "castle has no blueprint"),
        ("# Only a title", "from 1 to"),
        ("torch\n" * 1001, "from 1 to"),
        ("x" * 90_000, "line 1"),
    ],
)
def test_a_bad_list_is_refused_with_its_line(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text)


def test_a_sentence_is_prose(read):
    with pytest.raises(Prose):
        read((EXAMPLES / "camp.txt").read_text())


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_text("\n" * (MAX_BYTES + 1))
    with pytest.raises(BadInput, match="longer than"):
        read_text(tmp_path / "big")


def blueprint(plan, block="Oak Planks"):
    return f'goals = ["build a wall"]\n[blueprints.Wall]\nlegend.x = "{block}"\nplan = """{plan}"""'


def test_a_blueprint_loses_its_margins(read):
    rows = (("oak_planks", "", "oak_planks"), ("", "oak_planks"))
    assert read(blueprint("\n\n   x.x\n    x\n  "), "b.toml") == (
        Goal("build", "wall", 1, "", rows),
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (blueprint("xy"), "blueprints.Wall: the legend does not say what 'y'"),
        (blueprint("xxxxxx"), "at most 5 wide"),
        (blueprint("..."), "empty"),
        (blueprint("x", "stick"), "not a block that can be built with"),
        ('goals = ["torch", "torhc"]', r"goal 2: .*Did you mean torch\?"),
        ('goal = ["torch"]', "b.toml: goal:"),
        ('title = "x"\ngoals = [torch]', "line 2"),
        ("goals = " + "[" * 5000, "b.toml"),
    ],
)
def test_a_bad_toml_brief_is_refused_with_its_entry(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text, "b.toml")


def test_the_examples_can_be_read(read):
    lists = (path for path in EXAMPLES.iterdir() if path.name != "camp.txt")
    goals = {path.name: read(read_text(path), path.name) for path in lists}
    assert len(set(goals["hundred.md"])) > 100
    assert len(goals["ten_to_diamond.txt"]) == 10
