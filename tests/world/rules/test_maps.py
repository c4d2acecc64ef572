"""Rulebooks as the engine plays them."""

import numpy as np
import pytest

from voyager_lite.errors import AttemptOver
from voyager_lite.world import World, load_rules
from voyager_lite.world.rules.generate import generate


def blocks_in(world, layer, side=400):
    ids = np.unique(world.survey(-side // 2, -side // 2, side, side, layer))
    return {world.rules.blocks[number] for number in ids}


def test_every_stroke_of_the_overworld_paints_something(overworld):
    world = World("overworld", seed=0)
    for layer in range(len(overworld.layers)):
        meant = {s.block for s in overworld.terrain if s.block and layer in s.layers}
        assert meant <= blocks_in(world, layer)


def test_every_start_is_on_land_and_leads_to_wood_and_stone(overworld):
    for seed in range(200):
        world = World("overworld", seed=seed)
        assert blocks_in(world, 0, side=2) == {"grass_block"}
        bot = world.bot
        with world.attempt(2000):
            while not (logs := [s.name for s in bot.observe().seen if s.name.endswith("_log")]):
                bot.explore(ticks=10)
            for _ in range(3):
                assert bot.explore(logs[0]), seed
                bot.mine(logs[0])
            bot.craft(logs[0].replace("_log", "_planks"), 12)
            bot.craft("stick")
            bot.craft("crafting_table")
            bot.place("crafting_table")
            bot.craft("wooden_pickaxe")
            assert bot.explore("stone"), seed
            bot.mine("stone")
        assert bot.count("cobblestone"), seed


def test_random_play_makes_no_iron_tool():
    world = World("overworld", seed=0)
    world.replay(np.random.default_rng(0).integers(len(world.rules.action_names), size=320_000))
    assert world.held()
    assert not set(world.held()) & set(world.rules.milestones["iron_tool"])


def test_a_night_in_the_open_kills_some_unarmed_players():
    def dies(seed):
        world = World("overworld", seed=seed)
        try:
            with world.attempt(3000):
                world.bot.wait(2400)
        except AttemptOver:
            return True
        return False

    assert 0 < sum(map(dies, range(20))) < 20


def test_a_renamed_world_has_the_same_map(overworld):
    worlds = World(overworld, seed=3), World(generate(overworld, rename=True), seed=3)
    assert np.array_equal(*(world.survey(0, 0, 100, 100) for world in worlds))


@pytest.mark.parametrize("count", [2000, 7000])
def test_every_grown_ore_is_on_the_map(overworld, count):
    rules = load_rules(generate(overworld, grow=count))
    world, layers = World(rules, seed=0), range(len(overworld.layers), len(rules.book.layers))
    found = set().union(*(blocks_in(world, layer, side=100) for layer in layers))
    assert rules.book.blocks.keys() - overworld.blocks.keys() <= found
