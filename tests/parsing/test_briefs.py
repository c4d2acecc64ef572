import re
from pathlib import Path

import pytest

from tests.chance import examples, garbled
from voyager_lite import BadInput, Goal
from voyager_lite.parsing.briefs import brief_text, read_brief
from voyager_lite.parsing.vocabulary import Prose
from voyager_lite.world import load_rules
from voyager_lite.world.rules.vocabulary import vocabulary_of

EXAMPLES = Path(__file__).parents[2] / "curriculum"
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
        ("flint and steel 2", Goal("get", "flint_and_steel", 2)),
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
        ("go to sleep", Goal("sleep")),
        ("sleep 2", Goal("sleep", count=2)),
        ("Step 2: cook 2 cooked beef", Goal("get", "cooked_beef", 2)),
        ("> 1.\u201cminecraft: Iron\xa0Axe\u201d\u200b // soon", Goal("get", "iron_axe")),
        ("\x1b[32m3*torch\x1b[0m", Goal("get", "torch", 3)),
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
        "3 iron ingots,2 torches, then a diamond pickaxe",
        "Goals: iron ingot, 3; torch, 2 & diamond pickaxe",
        "Item\tCount\niron ingot\t3\ntorch\t2\ndiamond pickaxe\t1",
        '[\n  "3 iron ingots",\n  "2 torches",\n  "diamond pickaxe"\n]',
        "```text\n3 iron ingots\n2 torches\ndiamond pickaxe\n```",
        "Layer 1:\n3 iron ingots\n\nTorches:\n2 torches\n\nStep 3:\ndiamond pickaxe",
        "\x1b[32m# Kit\x1b[0m\n1.\n---\n3 iron ingots\n2 torches\ndiamond pickaxe",
        "2.:\n3 iron ingots\n2 torches\ndiamond pickaxe",
        # None of these goals is a heading or a title.
        "3 iron ingots\n---\n2 torches:\ndiamond pickaxe",
        "3 iron ingots\n2 torches\ndiamond pickaxe\n---",
        "Task 1: 3 iron ingots\n- 2 torches\n- diamond pickaxe",
        "iron ingot 3, torch 2\n- diamond pickaxe",
    ],
)
def test_titles_and_layout_change_nothing(read, text, tmp_path):
    (tmp_path / "brief").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read(brief_text(tmp_path / "brief")) == CLEAN


def test_a_verb_carries_on_along_its_line_where_it_can(read):
    goals = read("kill a cow and 2 chickens, flint and steel and a torch\nchicken")
    assert list(map(str, goals)) == [
        *("attack 1 cow", "attack 2 chicken"),
        *("get 1 flint_and_steel", "get 1 torch", "get 1 chicken"),
    ]


def test_a_guessed_title_is_told(vocabulary, caplog):
    for text in ("# Kit\ntorch", "Eye of Ender\ntorch"):
        read_brief(text, "b.txt", vocabulary).log_notes()
    assert caplog.messages == ["b.txt, line 1: 'Eye of Ender' is read as a title, not a goal."]


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("Collect 2 more birch logs", "get 2 birch_log"),
        ("Mine 4 obsidian blocks", "mine 4 obsidian"),
        ("2 blocks of iron, a bucket of water", "get 2 iron_block; get 1 water_bucket"),
        ("obtain iron ore", "mine 1 iron_ore"),
        ("twenty torches, thirty-two sticks", "get 20 torch; get 32 stick"),
        ("two dozen torches and 1,000 zombies", "get 24 torch; attack 1000 zombie"),
        ("Smelt 4 raw gold", "get 4 gold_ingot"),
        ("Smelt 2 gold ores into gold ingots", "get 2 gold_ingot"),
        ("cook 2 raw beef and 3 mutton", "get 2 cooked_beef; get 3 cooked_mutton"),
        ("smelt 3 logs", "get 3 charcoal"),
        ("a gold sword, a wood axe", "get 1 golden_sword; get 1 wooden_axe"),
        ("Craft golden leggings and boots", "get 1 golden_leggings; get 1 golden_boots"),
        ("Equip a stone axe", "hold 1 stone_axe"),
        ("#1 iron pickaxe\n#2 furnace\ntorch", "get 1 iron_pickaxe; get 1 furnace; get 1 torch"),
        ("Iron pickaxe:\n- 3 iron ingots", "get 1 iron_pickaxe; get 3 iron_ingot"),
        ("## Furnace\n- 8 cobblestone", "get 1 furnace; get 8 cobblestone"),
        ("Stone:\n- stone axe\nLogs:\n- oak log", "get 1 stone_axe; get 1 oak_log"),
        ("Kill:\n- 2 chickens", "attack 2 chicken"),
        ("Kill: 2 chickens", "attack 2 chicken"),
        ("**Things to cook**\n- 2 chickens", "get 2 cooked_chicken"),
        ("## Kill\nBirds:\n- chicken\n## Bag\n- chicken", "attack 1 chicken; get 1 chicken"),
        ("1. Kill\n   - 2 chickens\n2. chicken", "attack 2 chicken; get 1 chicken"),
        ("| # | Item | Qty |\n|---|:--|--:|\n| 1 | Oak logs | 3 |", "get 3 oak_log"),
        ("Count | Task\n--|--\n2 | Kill chickens\n| | torch |", "attack 2 chicken; get 1 torch"),
        ("| Kill | Count |\n|---|---|\n| chicken | 2 |", "attack 2 chicken"),
        ("| torch | 2 |\n|---|---|\n| stick | 3 |", "get 2 torch; get 3 stick"),
    ],
)
def test_wordings_headings_and_tables_are_read_as_meant(read, text, meant):
    assert "; ".join(map(str, read(text))) == meant


@pytest.mark.parametrize(
    ("line", "key", "member", "outsider"),
    [
        ("Mine 2 wood logs", "mine log", "birch_log", "oak_leaves"),
        ("Craft 8 wooden planks", "get planks", "spruce_planks", "stick"),
        ("a wooden door", "get wooden_door", "oak_door", "iron_door"),
        ("a bed", "get bed", "red_bed", "red_wool"),
        ("3 wood", "get wood", "oak_log", "wooden_axe"),
        ("any strong pickaxe", "get strong_pickaxes", "iron_pickaxe", "wooden_pickaxe"),
    ],
)
def test_a_kind_means_any_of_its_members(read, vocabulary, line, key, member, outsider):
    (goal,) = read(line)
    assert (goal.key, member in goal.names, outsider in goal.names) == (key, True, False)
    assert vocabulary.read(str(goal)) == goal


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("torch\nDo not get:\n- stick", 2),
        ("2 of each:\n- stick", 1),
        ("torch\n## Optional\n- stick", 2),
        ("torch\n# 3 sticks", 2),
        ("torch\nKill:", 2),
        ("Kill:\n- 2 torches", 2),
        ("Dimond pickaxe:\n- 2 sticks", 1),
        ("| Item | Priority |\n|---|---|\n| torch | 2 |", 3),
        ("stone and iron pickaxes", 1),
        ("torch\nsleep and 3 of everything", 2),
        ("torch\nsleep 8 hours", 2),
        ("torch\nan iron log", 2),
        ("torch\nkill a slime block", 2),
    ],
)
def test_a_line_that_cannot_be_placed_is_quoted(read, text, line):
    with pytest.raises(BadInput, match=f"line {line}: ") as refusal:
        read(text)
    assert repr(text.splitlines()[line - 1]) in str(refusal.value)


def test_a_list_that_a_run_has_stored_keeps_its_headings(vocabulary):
    text = "torch\n# 3 sticks\nOptional:\n- bowl\nFurnace:\n- coal"
    goals = read_brief(text, "tasks.txt", vocabulary, stored=True).goals
    assert [goal.name for goal in goals] == ["torch", "bowl", "coal"]


#: Ways to write a line that holds a goal, some of which make it look like something else.
DISGUISES = [
    *("{}", "- {}", "#3 {}", "# {}", "## {}", "{}:", "**{}**", "- **{}:**", "{}\n==="),
    *(
        "| {} |",
        "| {} |\n|---|",
        "bowl # {}",
        "## Kit # {}",
        "```{}",
        "  {}",
        "Kit: {}",
        "Kill {}:",
    ),
]
OTHER_LINES = ["", "---", "Later:", "## More", "My own list", "Get these:", "- bowl", "```"]


def test_no_line_is_dropped_or_changed_without_a_message(vocabulary):
    items, accepted = sorted(vocabulary.names["hold"] - {"bowl", *vocabulary.names["attack"]}), 0
    for dice in examples(600):
        lines, wanted = [], {}
        for name in dice.sample(items, dice.randint(1, 3)):
            goal = Goal("get", name, dice.choice([1, 1, 7]))
            words = f"{goal.count} {name}" if goal.count > 1 else name.replace("_", " ")
            lines += dice.sample(OTHER_LINES, dice.randint(0, 1))
            wanted[len(lines) + 1] = goal
            lines += dice.choice(DISGUISES).format(words).split("\n")
        text = "\n".join([*lines, "- bowl"])
        try:
            brief = read_brief(text, "b", vocabulary)
        except BadInput as error:
            number = int(re.match(r"b, line (\d+): ", str(error))[1])
            assert text.split("\n")[number - 1].strip("|:* ")[:20] in str(error), text
            continue
        accepted, messages = accepted + 1, brief.notes
        assert set(brief.goals) <= {*wanted.values(), Goal("get", "bowl")}, text
        for number, goal in wanted.items():
            is_told = any(message.startswith(f"b, line {number}: ") for message in messages)
            assert goal in brief.goals or is_told, text
    assert accepted > 200


VERBS = {"get": ["", "get ", "Craft "], "mine": ["mine "], "attack": ["Kill "], "place": ["place "]}
COUNTS = ["{n} {w}", "{n}x {w}", "{w} x{n}", "{w}: {n}", "{w} ({n})", "{w} {n}", "{w} = {n}"]
BULLETS = ["", "- ", "  * [ ] ", "12. ", "3) ", "\N{BULLET} ", "Step 4: "]
ENDS = ["\n", ".\n", "  # soon\n", "\n\n", "\n---\n", "\n\nLater:\n", "\n## More\n"]


def typed(goal, dice):
    words = goal.name.replace("_", dice.choice(" _-"))
    words = dice.choice([words, words.title(), words.upper(), f"minecraft:{goal.name}"])
    words = dice.choice(["{}", "**{}**", "`{}`", "'{}'"]).format(words)
    return dice.choice(VERBS[goal.verb]) + dice.choice(COUNTS).format(n=goal.count, w=words)


def any_list(vocabulary, dice):
    """Some goals, and a list of them as somebody might type it."""
    goals = [
        Goal(verb, dice.choice(sorted(vocabulary.names[verb])), dice.randint(2, 999))
        for verb in dice.choices(list(VERBS), k=dice.randint(1, 8))
    ]
    lines = (dice.choice(BULLETS) + typed(goal, dice) + dice.choice(ENDS) for goal in goals)
    return tuple(goals), dice.choice(["", "# Kit\n", "Kit\n===\n"]) + "".join(lines)


def test_any_goals_in_any_style_are_read_whole_and_in_order(read, vocabulary):
    for dice in examples(300):
        goals, text = any_list(vocabulary, dice)
        assert read(text) == goals, text


def test_a_garbled_brief_gives_sound_goals_or_a_refusal_that_names_it(read, vocabulary):
    homestead = (EXAMPLES / "homestead.toml").read_text(encoding="utf-8")
    for dice in examples(200):
        for name, text in {"b.txt": any_list(vocabulary, dice)[1], "b.toml": homestead}.items():
            try:
                goals, refusal = read(garbled(text, dice), name), name
            except BadInput as error:
                goals, refusal = (), str(error)
            assert refusal.startswith(name)
            assert all(vocabulary.checked(goal) == goal for goal in goals)
            assert all(goal.count >= 1 for goal in goals)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("torch\n2 iron ingotz", r"brief.txt, line 2: .*Did you mean iron_ingot\?"),
        ("dimond pickaxe\ntorch", r"line 1: .*Did you mean diamond_pickaxe\?"),
        ("Dimond sword\n- 3 torches", r"line 1: .*Did you mean diamond_sword\?"),
        ("metal\nstone pickaxe", "line 1: .*A title starts with #"),
        ("3", "a count needs its name"),
        ("netherite sword\ntorch", "line 1"),
        ("defeat a zomby", r"not a creature. Did you mean zombie\?"),
        ("reach layer 9", "not a biome or a layer"),
        ("0 torches", "line 1: a count must be at least 1"),
        ("torch x0", "a count must be at least 1"),
        ("kill 1234567 zombies", "at most 999,999"),
        ("cook 2 sticks", "'sticks' is not something that is smelted"),
        ("5 netherite scrap\n- torch", "line 1: .*A title starts with #"),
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
    with pytest.raises(Prose):
        read("First, make me something that I can dig for iron with.")


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "big").write_text("\n" * 100_001)
    with pytest.raises(BadInput, match="longer than"):
        brief_text(tmp_path / "big")


def blueprint(plan, block="Oak Planks"):
    return f'goals = ["build a wall"]\n[blueprints.Wall]\nlegend.x = "{block}"\nplan = """{plan}"""'


def test_a_blueprint_loses_its_margins(read):
    rows = (("oak_planks", "", "oak_planks"), ("", "oak_planks"))
    assert read(blueprint("\n\n   x.x\n    x\n  "), "b.toml") == (
        Goal("build", "wall", 1, "", rows),
    )


def test_toml_may_be_written_as_people_write(read):
    text = 'Goals = "a torch"\n[Blueprints.wall]\nLEGEND.X = "dirt"\nPlan = ["\tX.", "\tXX"]'
    wall = Goal("build", "wall", blueprint=(("dirt", ""), ("dirt", "dirt")))
    assert read(text, "B.TOML") == (Goal("get", "torch"), wall)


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
        ("goals = " + "[" * 5000, "b.toml: it nests"),
        ('goals = ["torch"]\nGoals = ["stick"]', "'goals' and 'Goals' are the same key"),
        (blueprint("x") + '\ntitle = "Mine"', r"Wall.title: .* above the first \[table\]"),
        (blueprint("x") + '\n[blueprints.wall]\nplan = "x"\nlegend.x = "dirt"', "the same key"),
    ],
)
def test_a_bad_toml_brief_is_refused_with_its_entry(read, text, message):
    with pytest.raises(BadInput, match=message):
        read(text, "b.toml")


def test_the_examples_can_be_read(read):
    lists = (path for path in EXAMPLES.iterdir() if path.name != "camp.txt")
    goals = {path.name: read(brief_text(path), path.name) for path in lists}
    assert len(set(goals["hundred.md"])) > 100
    assert len(goals["ten_to_diamond.txt"]) == 10
