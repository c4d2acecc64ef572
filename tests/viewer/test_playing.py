import json
import random
from contextlib import contextmanager, suppress

import pytest

import voyager_lite as vl
from tests import glade
from voyager_lite.errors import AttemptOver
from voyager_lite.memory.facts import MAKING
from voyager_lite.session import session
from voyager_lite.viewer.play.controller import Controller
from voyager_lite.viewer.play.skill_writer import goals_met, write_skill


@contextmanager
def playing(folder, **settings):
    with session(folder, "person", **settings) as opened:
        controller = Controller(opened)
        yield controller
        controller.game.commit()


def order(controller, do, item="", **more):
    return controller.handle_command(json.dumps({"do": do, "item": item, **more}).encode())


def gather(controller, block, count):
    """Walk up to each block with the Bot's legs, and press the key."""
    for _ in range(count):
        assert controller.game.world.bot.explore(block)
        order(controller, "press", "do")


def run(controller, *lines):
    """Run the lines as a program, and return its events."""
    reply = order(controller, "run", source="def program(bot):\n    " + "\n    ".join(lines))
    assert reply["result"]["failure"] is None
    return controller.game.pending.events


def times(events, verb, name):
    return sum(event.times for event in events if (event.verb, event.name) == (verb, name))


def test_a_skill_has_only_what_its_goal_rests_on_and_prepares_once(tmp_path):
    with playing(tmp_path / "run", seed=1) as controller:
        gather(controller, "oak_log", 2)
        gather(controller, "grass_block", 1)
        gather(controller, "oak_log", 1)
        for item in (*["oak_planks"] * 3, "stick", "crafting_table", "wooden_pickaxe"):
            reply = order(controller, "craft", item)
        assert "placed nearby" in reply["log"][-1]["text"]
        order(controller, "place", "crafting_table")
        assert order(controller, "craft", "wooden_pickaxe")["goals"][0] == "get wooden_pickaxe"
        ruling = order(controller, "save", goal="get wooden_pickaxe")["ruling"]
        assert ruling["kept"], ruling["reason"]
        source = controller.game.session.library.skills["get_wooden_pickaxe"].source
        assert "grass_block" not in source and source.count("bot.mine") == 1
        events = run(controller, "get_wooden_pickaxe(bot, 20)")
        assert controller.game.world.bot.count("wooden_pickaxe") == 21
        assert times(events, "place", "crafting_table") <= 1


@pytest.mark.parametrize(("rules", "iterations"), [("overworld", 22), ("crafter", 25)])
def test_skills_written_from_long_play_work_from_an_empty_inventory(tmp_path, rules, iterations):
    learned = vl.learn(tmp_path / "run", rules=rules, seed=1, iterations=iterations, gate=False)
    with vl.Journal(learned.folder) as journal:
        outcomes = [entry.attempt.outcome for entry in journal.entries()]
    made = {e.name for o in outcomes for e in o.events if e.verb in MAKING and not e.refusal}
    goals = [goal for goal in goals_met(outcomes) if goal.verb == "get" and goal.name in made]
    passed = 0
    for goal in goals:
        namespace, world = {}, vl.World(rules, seed=1)
        exec(write_skill(outcomes, goal, "skill").source, namespace)
        with world.attempt(2000) as events, suppress(AttemptOver):
            namespace["skill"](world.bot)
        assert world.bot.count(goal.name) or events[-1].verb == "die"
        passed += world.bot.count(goal.name) > 0
    assert passed >= 3


def test_a_stopped_program_is_journalled_as_far_as_it_was_shown(tmp_path, glade_rules):
    with playing(tmp_path / "run", rules=glade_rules) as controller:
        whole = order(controller, "run", source="def roam(bot):\n    bot.explore(ticks=90)\n")
        with pytest.raises(vl.BadInput, match="another tab"):
            order(controller, "undo", version="older")
        stopped = order(controller, "stop", ticks=37, version=whole["version"])
    assert stopped["frames"][-1] | {"counts": {}} == whole["frames"][37] | {"counts": {}}
    with vl.Journal(tmp_path / "run") as journal:
        assert len(journal.actions()) == 37
        assert journal.entries()[0].attempt.outcome.failure.kind == "stopped"


@pytest.mark.parametrize("name", ["two words!", "1st", "class", "f(bot): pass #", "Range", "bot"])
def test_a_bad_name_is_refused_and_the_play_is_kept(tmp_path, glade_rules, name):
    with playing(tmp_path / "run", rules=glade_rules) as controller:
        gather(controller, "tree", 1)
        with pytest.raises(vl.BadInput, match="not a name"):
            order(controller, "save", goal="get log", name=name)
        assert order(controller, "look")["goals"] == ["get log"]


def test_the_menu_offers_only_what_has_been_hinted(tmp_path, glade_rules):
    with playing(tmp_path / "run", rules=glade_rules) as controller:
        assert order(controller, "look")["menu"] == []
        gather(controller, "tree", 1)
        menu = order(controller, "craft", "plank")["menu"]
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
        with playing(tmp_path / "run", seed=seed, rules=rules, ticks=50) as controller:
            reply = order(controller, "look")
            for _ in range(60):
                choices = [("press", key) for key in reply["keys"]]
                choices += [(choice["verb"], choice["item"]) for choice in reply["menu"][:3]]
                reply = order(controller, *rng.choice(choices))
                if rng.random() < 0.1:
                    reply = order(controller, "run", source=glade.IDLE.replace("3", "30"))
                    ending = rng.choice(["stop", "undo", "commit", "look"])
                    reply = order(controller, ending, ticks=9, version=reply["version"])
                deaths += any("died" in line["text"] for line in reply["log"])
                assert reply["frames"][-1]["tick"] == controller.game.world.tick
    again = vl.World(rules, seed)
    with vl.Journal(tmp_path / "run") as journal:
        again.replay(journal.actions())
    assert again.digest() == controller.game.world.digest()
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
