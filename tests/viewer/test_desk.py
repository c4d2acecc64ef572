import json
import random
from contextlib import contextmanager

import pytest

import voyager_lite as vl
from tests import glade
from voyager_lite.session import session
from voyager_lite.viewer.desk import Desk


@contextmanager
def playing(folder, **settings):
    with session(folder, "person", **settings) as opened:
        desk = Desk(opened)
        yield desk
        desk.close_stretch()


def order(desk, do, item="", **more):
    return desk.obey(json.dumps({"do": do, "item": item, **more}).encode())


def gather(desk, block, count):
    """Walk up to each block with the Bot's legs, and press the key."""
    for _ in range(count):
        assert desk.world.bot.explore(block)
        order(desk, "press", "do")


def test_a_long_stretch_becomes_a_skill_of_only_what_its_goal_rests_on(tmp_path):
    with playing(tmp_path / "run", seed=1) as desk:
        gather(desk, "oak_log", 2)
        gather(desk, "grass_block", 1)
        gather(desk, "oak_log", 1)
        for item in (*["oak_planks"] * 3, "stick", "crafting_table", "wooden_pickaxe"):
            reply = order(desk, "craft", item)
        assert "placed nearby" in reply["events"][0]["text"]
        order(desk, "place", "crafting_table")
        assert order(desk, "craft", "wooden_pickaxe")["goals"][0] == "get wooden_pickaxe"
        (ruling,) = order(desk, "save", goal="get wooden_pickaxe")["rulings"]
        assert ruling["kept"], ruling["reason"]
        source = desk.session.library.skills["get_wooden_pickaxe"].source
        assert "grass_block" not in source and source.count("bot.mine") == 1
        order(desk, "run", source="def more(bot):\n    get_wooden_pickaxe(bot, 2)\n")
        assert desk.world.bot.count("wooden_pickaxe") == 3


def test_the_gate_refuses_play_that_leaned_on_an_earlier_stretch(tmp_path):
    with playing(tmp_path / "run", seed=1) as desk:
        gather(desk, "oak_log", 2)
        for item in ("oak_planks", "oak_planks", "crafting_table"):
            order(desk, "craft", item)
        order(desk, "place", "crafting_table")
        order(desk, "cut")
        order(desk, "craft", "bowl")
        (ruling,) = order(desk, "save", goal="get bowl")["rulings"]
        assert not ruling["kept"] and "crafting_table" in ruling["reason"]


@pytest.mark.parametrize("name", ["two words!", "1st", "class", "f(bot): pass #"])
def test_a_bad_name_is_refused_and_the_stretch_is_kept(tmp_path, glade_rules, name):
    with playing(tmp_path / "run", rules=glade_rules) as desk:
        gather(desk, "tree", 1)
        with pytest.raises(vl.BadInput, match="not a name"):
            order(desk, "save", goal="get log", name=name)
        assert order(desk, "look")["goals"] == ["get log"]


def test_the_menu_offers_only_what_has_been_hinted(tmp_path, glade_rules):
    with playing(tmp_path / "run", rules=glade_rules) as desk:
        assert order(desk, "look")["menu"] == []
        gather(desk, "tree", 1)
        menu = order(desk, "craft", "plank")["menu"]
        ready = {choice["item"]: choice["ready"] for choice in menu}
        assert ready == {"pick": True, "plank": False, "axe": False}


@pytest.mark.parametrize("seed", range(2))
def test_any_play_replays_from_its_journal_and_can_be_taken_up_again(tmp_path, seed):
    rules, rng, deaths = tmp_path / "harsh.toml", random.Random(seed), 0
    rules.write_text(
        'extends = "overworld"\n[meters]\n'
        "health = { max = 3, falls_after = 9 }\nfood = { max = 3, falls_after = 9 }\n"
    )
    for _ in range(2):
        with playing(tmp_path / "run", seed=seed, rules=rules, ticks=50) as desk:
            reply = order(desk, "look")
            for _ in range(120):
                choices = [("press", key) for key in reply["actions"]]
                choices += [(choice["verb"], choice["item"]) for choice in reply["menu"][:3]]
                reply = order(desk, *rng.choice(choices))
                deaths += any("died" in event["text"] for event in reply["events"])
                assert reply["film"][-1]["tick"] == desk.world.tick
    again = vl.World(rules, seed)
    with vl.Journal(tmp_path / "run") as journal:
        again.replay(journal.actions())
    assert again.digest() == desk.world.digest()
    assert deaths


def test_after_an_interrupted_program_nothing_more_is_journalled(tmp_path, glade_rules):
    def interrupt(*_):
        raise KeyboardInterrupt

    with session(tmp_path / "run", "person", rules=glade_rules) as opened:
        opened.agent.critic.judge = interrupt
        with pytest.raises(KeyboardInterrupt):
            opened.attempt(vl.Program(glade.CHOP))
        with pytest.raises(vl.Stopped, match="start again"):
            opened.attempt(vl.Program(glade.IDLE))
    with session(tmp_path / "run", "person", rules=glade_rules) as opened:
        assert opened.world.tick == 0
