"""Checking, varying and storing a rulebook that has mechanics."""

import re
from pathlib import Path

import pytest

from tests.world.mechanics.board import room_of
from tests.world.rules.test_commands import run
from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import words
from voyager_lite.world import World, load_rules
from voyager_lite.world.rules.changes import refuse_other_things
from voyager_lite.world.rules.check import unreachable
from voyager_lite.world.rules.generate import generate
from voyager_lite.world.rules.load import from_toml, read_rulebook, to_toml

CELL = 'rows = ["000", "010", "000"], legend = [{ block = "bedrock" }, { block = "flagstone" }]'
END = f"rooms.end = {{ {CELL}, start = [1, 1] }}\n"


@pytest.fixture(scope="module")
def survival():
    return load_rules("survival").book


@pytest.mark.parametrize(
    ("text", "messages"),
    [
        (
            """
            mechanics = { light = "lihgt", pile = "pile", opaque = ["#rock"] }
            signals.power.carriers = "redstone_wier"
            reactions.lamp_on = { given = "powr", becomes = "lit_lamp", creature = "zombi" }
            blocks.lever = { toggles = "lever_onn", enters = "tempel" }
            structures.temple = { loot = { health = 1 }, layouts = [["hall"]] }
            """,
            [
                "mechanics.light: there is no signal lihgt. Did you mean light?",
                "mechanics.pile: there is no block pile.",
                "mechanics.opaque: there is no tag #rock. Did you mean #rocks?",
                "signals.power.carriers: there is no block redstone_wier. Did you mean",
                "reactions.lamp_on: there is no signal powr. Did you mean power?",
                "reactions.lamp_on: there is no block lit_lamp.",
                "reactions.lamp_on: there is no creature zombi. Did you mean zombie?",
                "blocks.lever.toggles: there is no block lever_onn. Did you mean lever_on?",
                "blocks.lever.enters: there is no structure tempel. Did you mean temple?",
                "structures.temple.loot: there is no item health.",
                "structures.temple.layouts: there is no room hall.",
            ],
        ),
        (
            """
            world = { view = [13, 5], reach = 3 }
            mechanics = { wall = "stone", pile = "sand", floor = "water", loot_chest = "stone" }
            signals.heat = { carriers = "redstone_wire", sent_ahead = "lever" }
            reactions.a = { on = "lever", does = "spawn", becomes = "sand" }
            reactions.b = { on = "chest", does = "transfer" }
            reactions.c = { on = "hopper", does = "smelt" }
            reactions.d = { on = "furnace", does = "craft" }
            """,
            [
                "world.view: with mechanics, it is at most 11 by 11.",
                "world.reach: with mechanics, all that is in reach must be in view.",
                "mechanics.wall: no rule may mine or change stone.",
                "mechanics.pile: sand must",
                "mechanics.floor: water must be a ground block that does not burn.",
                "mechanics.loot_chest: stone already has another job",
                "signals.heat.carriers: redstone_wire already carries power",
                "signals.heat: lever needs turns = true",
                'reactions.a: does = "spawn" and a creature go together.',
                'reactions.a: becomes and thrusts go only with does = "change".',
                "reactions.b: for this, chest needs turns = true.",
                "reactions.c: for this, hopper needs stacks = 4.",
                "reactions.d: furnace can do only one of smelting, crafting",
            ],
        ),
        (
            END
            + f"""
            rooms.a = {{ {CELL}, start = [0, 0], exit = [1, 1], night = [9, 3] }}
            rooms.b = {{ {CELL}, start = [1, 1], kit = {{ cole = 1 }} }}
            rooms.c = {{ rows = ["0"], legend = [{{ block = "flagstone" }}], start = [0, 0] }}
            rooms.d = {{ {CELL}, start = [1, 1], conditions = [{{ measure = "blocks", mark = 2 }}]}}
            structures.temple.layouts = [["a"], ["end", "end"]]
            """,
            [
                "rooms.a: its start must be on free, harmless ground.",
                "rooms.a: its exit must be on shut_gate",
                "rooms.a: its night must fall before it ends.",
                "rooms.b: there is no item cole. Did you mean coal?",
                "rooms.c: it must have bedrock all around.",
                "rooms.d: a condition on blocks needs at_least or at_most.",
                "rooms.d: a condition on blocks needs the names of what it counts.",
                "rooms.d: a condition refers to mark 2, which no tile has.",
                "structures.temple.layouts: they must all have the same number of rooms.",
                "the last room must have no exit.",
                "every room but the last needs an exit.",
            ],
        ),
        ("reactions.hop.dose = 1", ["there is no such field here. Did you mean does?"]),
        ("signals.a = {}\nsignals.b = {}", ["signals: Dictionary should have at most 8 items"]),
        (
            f'families.n = {[f"n{n}" for n in range(7400)]}\nitems."{{n}}".eat.food = 1',
            ["actions; the limit is 16,000."],
        ),
    ],
    ids=["names", "mechanics", "rooms", "field", "signals", "actions"],
)
def test_each_mistake_is_named(read_text, text, messages):
    with pytest.raises(BadInput) as refusal:
        read_text(text, "survival")
    assert [message for message in messages if message not in str(refusal.value)] == []


def test_what_needs_mechanics_says_so_without_them(read_text):
    text = """
    signals.a = {}
    blocks.tree = { stacks = 1, turns = true }
    creatures.rock = { behaviour = "rest", recoils = true }
    """
    with pytest.raises(BadInput) as refusal:
        read_text(text)
    entries = re.findall(r"(\S+): this needs a \[mechanics\] table", str(refusal.value))
    assert entries == [
        "signals",
        "blocks.tree.stacks",
        "blocks.tree.turns",
        "creatures.rock.behaviour",
        "creatures.rock.recoils",
    ]


def test_the_manuals_reaction_works(tmp_path):
    manual = (Path(__file__).parents[3] / "docs/rulebooks.md").read_text(encoding="utf-8")
    block = r'```toml\n(# buzzer.toml\nextends = "survival".*?)```'
    example = re.search(block, manual, re.DOTALL)[1]
    (tmp_path / "buzzer.toml").write_text(example, encoding="utf-8")
    room = room_of(">aL", {"a": {"block": "buzzer"}})
    bot = World(tmp_path / "buzzer.toml", challenge=[room]).bot
    bot.wait(5)
    assert bot.look().name == "ringing_buzzer"


def test_a_structure_of_an_unknown_family_is_named(read_text):
    book = read_text('structures.temple.rooms = [{ family = "mase" }]', "survival")
    with pytest.raises(BadInput, match=r"structures.temple: .* 'mase'. Did you mean maze"):
        load_rules(book)


def test_survival_checks_clean_and_shows_where_loot_is_found():
    assert re.fullmatch(r"survival: no mistakes; (\d+) of \1 items .*\n", run("check", "survival"))
    assert "\nquartz\n  32 from the loot of mineshaft" in run("show", "survival")


def test_a_rulebook_is_stored_with_its_rooms_and_reads_back_the_same(read_text, tmp_path):
    text = 'structures.temple.rooms = [{ family = "lamp", level = 3 }, { family = "harvest" }]'
    book = load_rules(read_text(text, "survival")).book
    (tmp_path / "rules.toml").write_text(to_toml(book), encoding="utf-8")
    assert load_rules(tmp_path / "rules.toml").book == from_toml(to_toml(book)) == book
    assert len(World(book, challenge="Temple").rooms) == 3


@pytest.mark.parametrize("naming", ["rename", "scramble"])
def test_a_variant_is_whole_and_has_other_constants(survival, tmp_path, naming):
    variant = generate(survival, rewire=True, grow=45, seed=1, **{naming: True})
    (tmp_path / "variant.toml").write_text(to_toml(variant), encoding="utf-8")
    assert read_rulebook(tmp_path / "variant.toml") == variant
    assert not unreachable(variant)
    power = variant.signals[variant.mechanics.renamed["power"]]
    assert power.range != survival.signals["power"].range
    assert not set(World(variant, challenge="lamp").bot.inventory()) & set(survival.item_names())


def test_scrambled_names_share_no_word(tmp_path):
    (tmp_path / "new.toml").write_text(run("generate", "--scramble"), encoding="utf-8")
    book = read_rulebook(tmp_path / "new.toml")
    names = {*book.item_names(), *book.blocks, *book.creatures, *book.biome_names(), *book.tags}
    assert len([word for name in names for word in words(name)]) == len(names)
    assert len(book.item_names()) == len(read_rulebook("overworld").item_names())


def test_constants_can_change_under_a_run_but_the_number_of_rooms_cannot(survival, read_text):
    refuse_other_things(survival, load_rules(generate(survival, rewire=True)).book)
    rooms = ", ".join(['{ family = "maze" }'] * 8)
    longer = load_rules(read_text(f"structures.farm.rooms = [{rooms}]", "survival")).book
    with pytest.raises(BadInput, match="the same structures"):
        refuse_other_things(survival, longer)
