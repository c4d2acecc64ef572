from dataclasses import replace

import pytest

import voyager_lite as vl
from voyager_lite.cli.display import summary
from voyager_lite.cli.highlights import highlights
from voyager_lite.curriculum import Frontier
from voyager_lite.curriculum.armour import armour_task
from voyager_lite.curriculum.structures import Expeditions
from voyager_lite.learner import Learner
from voyager_lite.memory import Facts, beliefs_of
from voyager_lite.records import Event, Goal, Need, Program, Task, TaskRecord
from voyager_lite.roles import Knowledge, Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import Settings
from voyager_lite.store import Journal
from voyager_lite.viewer.documents import Documents
from voyager_lite.wiring.challenges import with_time_for_structures
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import load_rules
from voyager_lite.world.practice.structures import StructurePractice

#: Rooms that take little practice. Only the mineshaft's have a kit.
EASY = """
extends = "survival"
[structures]
temple = { rooms = [{ family = "keys", level = 1 }] }
farm = { rooms = [{ family = "keys", level = 1 }, { family = "keys", level = 1 }] }
mineshaft = { rooms = [{ family = "lighting", level = 1 }] }
fortress = { rooms = [{ family = "keys", level = 1 }] }
"""
SETTINGS = {"seed": 2, "iterations": 22}


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    path = tmp_path_factory.mktemp("easy") / "easy.toml"
    path.write_text(EASY)
    return path


@pytest.fixture(scope="module")
def learned(rules):
    return vl.learn(rules.with_name("run"), rules=rules, **SETTINGS)


@pytest.fixture
def journal(learned):
    with Journal(learned.folder) as opened:
        yield opened


@pytest.fixture
def start(rules):
    with Sandbox() as sandbox:
        yield WorldEnvironment(load_rules(rules), "feedback", 2000, sandbox).start


def lootings(journal):
    attempts = ((entry, entry.attempt) for entry in journal.entries())
    return {
        a.task.goal.name: e for e, a in attempts if a.task.goal.verb == "pass" and a.verdict.passed
    }


def attempt(goal, episode, knowledge):
    situation = Situation(0, 1, episode.observation, knowledge)
    return episode.perform(Learner().write(Task(goal), situation), knowledge.library)


def test_it_takes_all_the_loot_and_learns_that_the_structure_gives_it(journal, rules):
    book, facts = load_rules(rules).book, journal.knowledge().facts
    assert {"temple_entrance", "mineshaft_entrance"} <= lootings(journal).keys()
    for name, entry in lootings(journal).items():
        loot, after = book.structures[book.blocks[name].enters].loot, entry.attempt.outcome.after
        assert after.room is None and loot.items() <= after.inventory.items()
        assert {item: facts.about("pass", name).gives(item) for item in loot} == loot
    assert [need.names for need in facts.about("pass", "mineshaft_entrance").needs] == [("torch",)]


def test_what_exists_only_in_rooms_is_no_source_of_items(journal):
    events = lootings(journal)["temple_entrance"].attempt.outcome.events
    assert any(event.gained.get("key") for event in events if event.verb == "mine")
    keys = journal.knowledge().facts.entries.keys()
    assert keys.isdisjoint({"mine key_stand", "use key on locked_door", "take chest", "enter"})


def test_practice_is_charged(learned, journal):
    rooms = [room for record in journal.knowledge().challenges.values() for room in record.rooms]
    assert learned.practice_ticks == sum(room.ticks for room in rooms) > 0


def test_a_plan_for_more_loot_goes_to_another_entrance_each_time(journal, start):
    episode = start(5)
    outcome = attempt(Goal("get", "sponge", 5), episode, journal.knowledge())
    assert outcome.after.inventory["sponge"] == 6
    assert [event.times for event in outcome.events if event.verb == "pass"] == [3]
    assert "pass_temple_entrance" in {callee for _, callee, _ in outcome.calls}


def test_a_program_that_starts_in_a_room_climbs_out_first(journal, start):
    episode, knowledge = start(5), journal.knowledge()
    going_in = 'def f(bot):\n    bot.explore("temple_entrance", ticks=1500)\n    bot.use()'
    assert episode.perform(Program(going_in), knowledge.library).after.room
    assert attempt(Goal("mine", "oak_log"), episode, knowledge).after.inventory["oak_log"]


@pytest.mark.parametrize("item", ["sponge", "oak_planks"])
def test_a_full_inventory_is_no_obstacle(journal, start, item):
    junk = [name for name in load_rules("survival").items if name.endswith(("_dye", "_wool"))]
    episode = start(5, dict.fromkeys(junk, 1) | {"cobblestone": 64 * (36 - len(junk))})
    assert episode.observation.free_slots == 0
    outcome = attempt(Goal("get", item), episode, journal.knowledge())
    assert outcome.failure is None and outcome.after.inventory[item]


def test_a_craft_that_did_not_fit_is_not_taken_for_impossible():
    facts, seen = Facts(), vl.World("survival").observe()
    facts.absorb(replace(seen, free_slots=0), [Event("craft", "stick", "", refusal="refused")], 1)
    assert not facts.about("craft", "stick").refuted


def test_a_run_that_stops_anywhere_resumes_to_the_same_digest(learned, journal, rules, tmp_path):
    first = min(entry.attempt.iteration for entry in lootings(journal).values())
    for stop in (first - 1, first, SETTINGS["iterations"]):
        run = vl.learn(tmp_path / "run", rules=rules, **SETTINGS | {"iterations": stop})
    assert run.digest == learned.digest


def test_the_viewer_replays_a_visit(learned, journal):
    visit = lootings(journal)["temple_entrance"].attempt
    frames = Documents(learned.folder).get(f"step/{visit.iteration}")["frames"]
    assert (frames[-1]["x"], frames[-1]["y"]) == (visit.outcome.after.x, visit.outcome.after.y)


def test_the_terminal_tells_of_structures(journal):
    told = " ".join(highlights(lootings(journal)["temple_entrance"], journal.status()))
    assert "Passed every room behind temple_entrance" in told and "3 netherite_upgrade" in told
    assert "temple_entrance passed" in summary(journal)


def test_a_coder_that_never_practises_is_not_set_a_structure_for_ever():
    world, knowledge, goal = vl.World("survival"), Knowledge(), Goal("pass", "temple_entrance")
    knowledge.facts.absorb(world.observe(), [Event("enter", goal.name, "")], 1)
    practice = StructurePractice(world.rules, 0)
    situation = Situation(0, 2, world.observe(), knowledge, practice=practice)
    assert Expeditions(Frontier()).propose(situation).goal == goal
    knowledge.tasks[goal.key] = TaskRecord(goal, failures=1, streak=1, last=1)
    assert Expeditions(Frontier()).propose(situation).goal != goal


def test_lost_armour_is_replaced_from_the_cheapest_material():
    knowledge, pieces = Knowledge(), {"iron_boots": "raw_iron", "diamond_boots": "diamond"}
    events = [
        Event("mine", "a", "", gained={"raw_iron": 9}),
        Event("mine", "b", "", gained={"diamond": 1}),
    ]
    events += [
        Event("craft", piece, "", needs=(Need("input", (material,), 4),), gained={piece: 1})
        for piece, material in pieces.items()
    ]
    knowledge.facts.absorb(vl.World("survival", 0, dict.fromkeys(pieces, 1)).observe(), events, 1)
    assert pieces.keys() <= beliefs_of(knowledge.facts).plans.keys()
    bare = Situation(0, 2, vl.World("survival").observe(), knowledge)
    assert armour_task(bare).goal == Goal("equip", "iron_boots")
    dressed = replace(bare, observation=replace(bare.observation, equipped=("iron_boots",)))
    assert armour_task(dressed) is None


@pytest.mark.parametrize(
    ("given", "is_raised"),
    [
        ({"rules": "survival"}, True),
        ({"rules": "overworld"}, False),
        ({"rules": "survival", "iterations": 160}, False),
        ({"rules": "survival", "model": "some/model"}, False),
    ],
)
def test_only_a_free_run_with_structures_is_longer_by_default(given, is_raised):
    settings = with_time_for_structures(Settings(**given), load_rules(given["rules"]))
    assert (settings.iterations > Settings().iterations) == is_raised


def test_a_skill_for_the_basic_bot_places_a_block_the_same_way_with_the_assisted_one():
    program = Program('def f(bot):\n    bot.place("repeater", "left")')
    worlds = [vl.World("survival", challenge="lamp:2", bot=bot) for bot in ("basic", "assisted")]
    with Sandbox() as sandbox:
        assert [sandbox.run(program, world.bot, {}).failure for world in worlds] == [None, None]
    assert worlds[0].bot.look().name == "repeater"
    assert worlds[0].digest() == worlds[1].digest()
