"""Whatever the reader accepts, the rest of the product can use. All else is refused by name."""

import math
import tomllib
from contextlib import suppress

import pytest
import tomli_w

from tests.chance import examples, garbled
from tests.marks import warnings_are_errors
from tests.world.invented import BLOCKS, CREATURES, ITEMS, invented
from voyager_lite.errors import BadInput
from voyager_lite.world import World, load_rules
from voyager_lite.world.art import Sprites
from voyager_lite.world.engine.layout import CERTAIN, ROLES
from voyager_lite.world.rules.describe import recipe_book
from voyager_lite.world.rules.load import read_rulebook, to_toml

ODD = [0, -1, 0.5, 30_001, 2**63 - 1, 1e300, math.inf, math.nan, True, "", "#goods", "#none"]
ODD += ["{a}", "health", ITEMS[0], BLOCKS[0], CREATURES[0], [], [[]], [0, 0], {}, {"a": {}}]


def test_the_tables_say_what_the_rulebook_says(tmp_path):
    for dice in examples(20):
        rules = load_rules(invented(dice, tmp_path / "a.toml"))
        tables = rules.tables[0]
        for deed, row in zip(rules.deeds, tables["deeds"], strict=False):
            needs = []
            for (first, size), role, count in row["needs"][: row["n_needs"]].tolist():
                names = rules.thing_names if ROLES[role] in ("station", "target") else rules.slots
                members = tuple(names[m] for m in tables["members"][first : first + size])
                needs.append((ROLES[role], members, count))
            assert needs == [(need.role, need.names, need.count) for need in deed.needs]
            gifts = row["gifts"][: row["n_gifts"]].tolist()
            assert {rules.slots[s]: n + odds / CERTAIN for s, n, odds in gifts} == deed.gives
        for name, (_, size, first) in zip(rules.action_names, tables["actions"], strict=False):
            assert all(deed.name in name for deed in rules.deeds[first : first + size])
        worked = sum(tables["actions"]["size"])
        assert worked == sum(d.verb not in ("mine", "attack", "sleep") for d in rules.deeds)


def test_any_rulebook_is_written_and_read_back_the_same(tmp_path):
    for dice in examples(20):
        book = read_rulebook(invented(dice, tmp_path / "a.toml"))
        (tmp_path / "b.toml").write_text(to_toml(book), encoding="utf-8")
        assert read_rulebook(tmp_path / "b.toml") == book


def leaves(table, path=()):
    """Each value that holds no others: its path, and the table or list that it is in."""
    for key in table if isinstance(table, dict) else range(len(table)):
        if isinstance(table[key], dict | list):
            yield from leaves(table[key], (*path, key))
        else:
            yield (*path, key), table


@warnings_are_errors
def test_no_field_lets_through_a_name_or_a_number_that_cannot_be_compiled(tmp_path):
    tried, own = set(), {*ITEMS, *BLOCKS, *CREATURES}
    for dice in examples(6):
        path = invented(dice, tmp_path / "a.toml")
        document = tomllib.loads(path.read_text(encoding="utf-8"))
        for place, table in leaves(document):
            field = tuple(key for key in place if isinstance(key, str) and key not in own)
            if field not in tried:
                tried.add(field)
                value = table[place[-1]]
                table[place[-1]] = "nobody" if isinstance(value, str) else 2**40
                path.write_text(tomli_w.dumps(document), encoding="utf-8")
                table[place[-1]] = value
                with suppress(BadInput):
                    load_rules(path)
    assert len(tried) > 80


def with_an_odd_value(text, dice):
    document = tomllib.loads(text)
    place, table = dice.choice(list(leaves(document)))
    table[place[-1]] = dice.choice(ODD)
    return tomli_w.dumps(document)


@warnings_are_errors
@pytest.mark.parametrize("spoil", [with_an_odd_value, garbled])
def test_a_spoilt_rulebook_is_refused_by_name_or_can_be_played_and_drawn(tmp_path, spoil):
    refusals = []
    for dice in examples(40):
        path = invented(dice, tmp_path / "spoilt.toml")
        path.write_text(spoil(path.read_text(encoding="utf-8"), dice), encoding="utf-8")
        try:
            world = World(path)
        except BadInput as error:
            refusals.append(str(error))
            continue
        world.replay(dice.choices(range(len(world.rules.action_names)), k=100))
        assert world.observe().tick == 100
        assert len(Sprites(world.rules).blocks) == len(world.rules.blocks)
        recipe_book(world.rules.book)
    assert refusals
    assert all(refusal.startswith(str(path)) for refusal in refusals)
