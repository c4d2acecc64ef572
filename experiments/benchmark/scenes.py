"""The names that the rows of Python may use."""

from functools import cache
from pathlib import Path as Path

import gymnasium as gym

import voyager_lite as vl
from voyager_lite.wiring.stored_worlds import open_world
from voyager_lite.world import load_rules
from voyager_lite.world.bot.bot import Bot

_STATIONS = ("crafting_table", "furnace", "white_bed")
_KIT = ("oak_planks", "raw_iron", "coal", "cobblestone", "iron_helmet", "bucket", "bread")
_compiled = cache(load_rules)


def lived(run: str) -> vl.World:
    """The world at the end of a run."""
    with vl.Journal(run) as journal:
        return open_world(journal)


def stocked(rulebook: str, kinds: int) -> vl.World:
    """A new world whose player holds many kinds of item, and stands among stations."""
    rules = _compiled(rulebook)
    world = vl.World(rules, inventory=dict.fromkeys([*rules.items[:kinds], *_KIT, *_STATIONS], 30))
    for station in _STATIONS:
        world.bot.place(station)
    return world


def after_dark(bot: Bot) -> Bot:
    while not bot.observe().night:
        bot.wait(10)
    return bot


def warm_up() -> None:
    """Import and compile all that a first call would, so that no row pays for it."""
    world = stocked("overworld", 0)
    after_dark(world.bot).sleep()
    vl.learn, world.bot.explore(ticks=1), world.survey(0, 0, 1, 1), world._repr_png_()
    for env in (gym.make("VoyagerLite/Overworld-v0"), gym.make_vec("VoyagerLite/Crafter-v0", 1)):
        env.reset(seed=0)
        env.step(env.action_space.sample())
