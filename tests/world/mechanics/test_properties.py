"""What holds for any board: nothing comes from nothing, and pausing or saving changes nothing."""

import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from tests.world.mechanics.board import Board, plain, room_of
from voyager_lite import World
from voyager_lite.world.engine.layout import BLOCK_MASK, WINDOW
from voyager_lite.world.engine.mechanics.layout import AMOUNT, ITEM, LEVEL

SEEDS = range(12)
WAYS = ("west", "east", "north", "south")
#: Each sign of a block that faces a way has three more, for the other ways.
TURNED = {
    chr(0x100 + 4 * number + turn): {"block": block, "facing": way}
    for number, block in enumerate(("hopper", "piston", "repeater", "redstone_torch"))
    for turn, way in enumerate(WAYS)
}
HOPPERS, PISTONS = "".join(TURNED)[:4], "".join(TURNED)[4:8]
SIGNS = TURNED | {
    "a": {"block": "chest", "holds": [("raw_iron", 9), ("coal", 2), ("stick", 9)]},
    "b": {"block": "chest", "holds": [("coal", 9), ("raw_iron", 5)]},
    "f": {"holds": [("raw_iron", 3), ("raw_iron", 0), ("coal", 1)]},
    "k": {"holds": [("stick", 2), ("coal", 1), ("coal", 0), ("torch", 0)]},
}
EVERYTHING = "".join(TURNED) + "abcfk" + "." * 20 + "-" * 10 + "WV==++lL_mDoBy$"
KIT = {"iron_pickaxe": 1, "bucket": 2, "hopper": 9, "furnace": 3, "redstone": 9, "coal": 9}


def drawing(seed, signs, side=8):
    dice = random.Random(seed)
    tiles = [">", *dice.choices(signs, k=side * side - 1)]
    dice.shuffle(tiles)
    return " ".join("".join(tiles[start : start + side]) for start in range(0, len(tiles), side))


def actions(world, seed, count, *more):
    """Moves, hands, and whatever can be done with the kit."""
    names = [
        f"{verb}_{item}" for item in [*KIT, "water_bucket"] for verb in ("place", "apply", "put")
    ]
    names += ["dig", "interact", "rotate", "move_left", "move_right", "move_up", "move_down"] * 2
    ids = world.rules.action_ids
    return random.Random(seed).choices([ids[n] for n in [*names, *more] if n in ids], k=count)


def everything_in(world):
    """The items in the inventory and in containers, the blocks, and the heat left in machines."""
    rules, tiles = world.rules, world.body.mechanics[0]["tiles"]
    blocks = [rules.blocks[block] for block in world.body.state["cells"] & BLOCK_MASK]
    total = Counter(world.bot.inventory()) + Counter(blocks)
    for at, stack in zip(*tiles[:, AMOUNT:].nonzero(), strict=True):
        total[rules.slots[tiles[at, ITEM + stack]]] += int(tiles[at, AMOUNT + stack])
    total["heat"] = int(tiles[np.array(blocks) == "furnace", LEVEL].sum())
    return total


@pytest.mark.parametrize("seed", SEEDS)
def test_machines_make_nothing_from_nothing(seed):
    world = Board(drawing(seed, HOPPERS * 3 + PISTONS + "abfkl..."), SIGNS, kit=KIT).world

    def worth(n):
        """The iron, the sticks, the heat that fuel holds or has given, and the machines."""
        sticks = n["stick"] + n["torch"] / 4
        heat = 8 * (n["coal"] + n["torch"] / 4) + sticks + n["heat"] + n["iron_ingot"]
        machines = n["hopper"], n["furnace"], n["piston"] + n["extended_piston"], n["crafter"]
        return (n["raw_iron"] + n["iron_ingot"], *machines), sticks, heat

    first = last = everything_in(world)
    for burst in range(20):
        world.replay(actions(world, seed * 100 + burst, 30))
        now = everything_in(world)
        (kept, sticks, heat), (kept_before, sticks_before, heat_before) = worth(now), worth(last)
        # Sticks can be burnt, and a furnace that is mined loses its heat.
        assert kept == kept_before and sticks <= sticks_before and heat <= heat_before
        last = now
    assert last["iron_ingot"] > first["iron_ingot"]


@pytest.mark.parametrize("seed", SEEDS)
def test_fluids_make_no_new_source_and_obsidian_takes_one(seed):
    kit = {"bucket": 3, "lava_bucket": 1}
    board = Board(drawing(seed, "." * 20 + "::WWV"), kit=kit)

    def sources():
        n = everything_in(board.world)
        return n["water"] + n["water_bucket"], n["lava"] + n["lava_bucket"] + n["obsidian"]

    start = sources()
    for action in actions(board.world, seed, 300, "apply_lava_bucket"):
        if not board.rules.action_names[action].startswith("place"):
            board.set_health(20)
            board.world.step(action)
    assert sources() == start


@pytest.mark.parametrize("seed", SEEDS)
def test_a_snapshot_or_a_replay_changes_no_outcome(seed):
    rooms = [room_of(drawing(seed, EVERYTHING + "ZSC"), SIGNS, kit=KIT)]
    world, restored, replayed = (World("survival", seed, challenge=rooms) for _ in range(3))
    for action in actions(world, seed, 60):
        world.step(action)
    restored.restore(world.snapshot())
    copied = pickle.loads(pickle.dumps(world)) if seed == 0 else restored
    for each in {world, restored, copied}:
        each.replay(actions(world, seed + 1, 200))
    replayed.replay(world.actions)
    assert world.digest() == restored.digest() == copied.digest() == replayed.digest()


def test_what_a_bot_did_replays_to_the_same_world():
    inventory = KIT | {"water_bucket": 1, "lever": 1}
    world = World("survival", 3, inventory)
    world.bot.place("furnace")
    world.bot.put("coal", 2)
    world.bot.place("lever")
    world.bot.use()
    world.bot.explore(layer=1, ticks=300)
    world.bot.goto(0, 0, 0)
    replayed = World("survival", 3, inventory)
    replayed.replay(world.actions)
    assert replayed.digest() == world.digest()


def window(world):
    """The blocks and creatures, and each tile's state."""
    body = world.body
    return body.state["cells"].tolist(), body.mechanics[0]["tiles"].tolist()


def enter(world):
    world.bot.place("temple_entrance")
    assert world.bot.use()


@pytest.mark.parametrize("seed", range(4))
def test_a_structure_pauses_while_the_player_is_away(seed):
    board = drawing(seed, EVERYTHING.replace("$", "")).replace(">", ".")
    rules = plain(room_of(f">X###### ######## {board}", SIGNS))
    stays, leaves = (World(rules, seed, {"temple_entrance": 1}, bot="basic") for _ in range(2))
    for world in (stays, leaves):
        enter(world)
        world.bot.wait(5 + seed)
    assert leaves.bot.climb()
    leaves.bot.wait(100)
    leaves.bot.turn("south")
    assert leaves.bot.use()
    for _ in range(5):
        assert window(leaves) == window(stays)
        stays.bot.wait(7), leaves.bot.wait(7)


def test_a_structure_keeps_its_wounded_monsters_and_the_progress_in_a_room():
    gained = {"measure": "gained", "names": ["oak_planks"], "at_least": 2}
    rules = plain(room_of("Z>= #X#", conditions=[gained]))
    world = World(rules, 0, {"temple_entrance": 1, "diamond_sword": 1, "oak_log": 1}, bot="basic")
    bot = world.bot
    enter(world)
    bot.turn("west"), bot.attack(), bot.attack(), bot.turn("east"), bot.dig()
    assert bot.climb()
    bot.craft("oak_planks")
    bot.turn("south"), bot.use()
    assert bot.goal().conditions[0].count == 1
    bot.turn("west")
    assert [bot.attack(), bot.attack()] == [True, False]


def test_a_room_that_was_passed_stays_open():
    rules = plain(room_of(">X", test=[{"ticks": 3}]))
    world = World(rules, 0, {"temple_entrance": 1}, bot="basic")
    bot = world.bot
    enter(world)
    assert bot.step() and bot.room() == 2
    assert bot.climb()
    bot.step("west"), bot.turn("south"), bot.use()
    assert bot.goal().is_open


def test_climbing_out_never_destroys_the_entrance():
    world = World(plain(room_of("v . X")), 0, {"temple_entrance": 1}, bot="basic")
    enter(world)
    world.bot.step()
    assert not world.bot.climb()
    world.bot.step_back()
    assert world.bot.climb()
    assert world.bot.look("south").name == "temple_entrance"


def test_a_room_that_changes_with_the_rules_is_laid_out_anew():
    before, after = (plain(room_of(rows)) for rows in (">=X", ">..X"))
    world, changed = (
        World(rules, 0, {"temple_entrance": 1}, bot="basic") for rules in (before, after)
    )
    enter(world)
    world.bot.climb()
    changed.restore(world.snapshot())
    changed.bot.turn("south"), changed.bot.use()
    assert all(changed.bot.step() for _ in range(3))
    assert changed.bot.room() == 2


def test_the_room_that_the_player_is_in_keeps_its_goal_when_the_rules_change():
    waiting = {"conditions": [{"measure": "ticks", "at_least": 9}], "test": [{"ticks": 2}]}
    world = World(plain(room_of(">X", **waiting)), 0, {"temple_entrance": 1}, bot="basic")
    changed = World(plain(room_of(">.X")), bot="basic")
    enter(world)
    changed.restore(world.snapshot())
    assert changed.bot.goal() == world.bot.goal()


def smelting_line(ore=30):
    """A player who has just built, along y = 1: a chest, a hopper, a furnace, a hopper, a chest."""
    stock = {"chest": 2, "hopper": 2, "furnace": 1, "raw_iron": ore, "coal": 4}
    world = World(plain(), 0, stock, bot="basic")
    for block in ("chest", "hopper", "furnace", "hopper", "chest"):
        world.bot.step("west"), world.bot.turn("south")
        world.bot.place(block, "east")
    world.bot.put("coal", 4), world.bot.put("raw_iron", ore)
    return world


def walk(world, way, steps):
    assert all(world.bot.step(way) for _ in range(steps))


def test_a_machine_loses_no_tick_when_the_window_slides():
    stays, roams = smelting_line(), smelting_line()
    corners = set()
    for way, steps in (("east", 12), ("west", 12)):
        walk(roams, way, steps)
        corners.add(int(roams.body.state["left"]))
    stays.bot.wait(24)
    assert len(corners) > 1
    for _ in range(10):
        assert stays.bot.find() == roams.bot.find()
        stays.bot.wait(), roams.bot.wait()


def test_a_machine_pauses_whole_while_the_player_is_on_another_layer():
    stays, leaves = smelting_line(), smelting_line()
    assert leaves.bot.climb(down=True)
    leaves.bot.wait(100)
    assert leaves.bot.climb()
    for _ in range(10):
        stays.bot.wait()
        assert stays.bot.find() == leaves.bot.find()
        leaves.bot.wait()


def test_a_hopper_feeds_no_chest_on_the_rim_of_the_window():
    world = World(plain(), 0, {"chest": 2, "hopper": 1, "coal": 64}, bot="basic")
    bot = world.bot
    for block in ("chest", "hopper", "chest"):
        bot.turn("south"), bot.place(block, "west"), bot.step("east")
    bot.step("west"), bot.turn("south"), bot.put("coal", 64)
    walk(world, "east", 20)
    assert world.body.state["left"] == 0  # where the first chest is
    rim = world.body.mechanics[0]["tiles"][::WINDOW].copy()
    bot.wait(20)
    assert (world.body.mechanics[0]["tiles"][::WINDOW] == rim).all()
    walk(world, "west", 20)
    assert sum(tile.holds.get("coal", 0) for tile in bot.find()) == 64


@pytest.mark.parametrize(
    ("tile", "ends_as"),
    [("=", "."), (".", "w"), ("T", None)],
    ids=["fire", "flood", "circuit"],
)
def test_a_runaway_stays_in_its_room_and_takes_no_memory(tile, ends_as):
    rows = {"=": "*" + "=" * 21, ".": "W......." * 2 + "W.....", "T": "-T-" * 7 + "-"}[tile]
    board = Board(" ".join([">" + ":" * 21, *[rows, "-" * 22 if tile == "T" else rows] * 10]))
    size = len(board.body.archive)
    board.wait(600)
    assert (len(board.body.archive), board.body.state["n_pages"]) == (size, 0)
    if ends_as:
        assert set(str(board)[23:]) <= {ends_as, "W", " "}
        assert not board.body.mechanics[0]["waiting"]["rows"]
    else:
        assert len(board.film(10)) == 10


def test_a_fire_in_an_endless_forest_stops_at_the_rim_of_the_window():
    book = plain().book
    layers = [layer.model_copy(update={"fill": "oak_log"}) for layer in book.layers]
    world = World(
        book.model_copy(update={"layers": layers}), 0, {"flint_and_steel": 1}, bot="basic"
    )
    world.bot.use("flint_and_steel")
    world.bot.wait(600)
    logs = world.survey(-40, -40, 80, 80) == world.rules.thing_ids["oak_log"]
    assert (~logs).sum() == (WINDOW - 2) ** 2
    assert world.body.state["n_pages"] == 0


def digest_after_a_visit():
    """Rough play in the open, in a structure, and in the open again."""
    rules = plain(room_of(">X###### " + drawing(0, EVERYTHING + "ZSC").replace(">", "."), SIGNS))
    world = World(rules, 0, KIT | {"temple_entrance": 1, "water_bucket": 1}, bot="basic")
    enter(world)
    world.replay(actions(world, 0, 60))
    world.replay(actions(world, 1, 60, "climb_up", "climb_up"))
    assert not world.bot.room()
    return world.digest()


def test_the_interpreter_plays_as_the_compiled_code_does():
    script = "import tests.world.mechanics.test_properties as t; print(t.digest_after_a_visit())"
    command, variables = [sys.executable, "-W", "ignore", "-c", script], {"NUMBA_DISABLE_JIT": "1"}
    root = Path(__file__).parents[3]
    printed = subprocess.check_output(command, cwd=root, env=os.environ | variables, text=True)
    assert printed.strip() == digest_after_a_visit()
