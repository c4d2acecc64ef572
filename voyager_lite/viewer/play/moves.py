"""What a person can do by hand: the keys, and the menu of things to make and use."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from voyager_lite.errors import ActionFailed, AttemptOver, BadInput
from voyager_lite.records import Event, Observation, Outcome
from voyager_lite.world import World
from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.bot.bot import Bot
from voyager_lite.world.engine.layout import APPLY, DROP, FIRST_MOVE, NOOP, PUT, WAYS, WORK

_CLIMBS = {"dig_down": 1, "climb_up": -1}
_IN_MENU = (WORK, APPLY, PUT, DROP)


def keys(world: World) -> list[str]:
    """The actions that can have a key. The others are in the menu."""
    rules = world.rules
    kinds = zip(rules.action_names, rules.tables[0]["actions"]["does"], strict=False)
    # Climbing would abandon a challenge, and its key is too easily pressed by mistake.
    left_out = (*_CLIMBS, "sleep") if world.rooms else ()
    return [name for name, does in kinds if does not in _IN_MENU and name not in left_out]


def _is_assisted(world: World) -> bool:
    """Whether the Bot walks up to things by itself, as it never does in a room."""
    return isinstance(world.bot, Bot) and world.body.room is None


def faced(seen: Observation) -> str:
    return seen.beside[seen.facing]


def make(world: World, verb: str, item: str, ticks: int) -> list[Event]:
    """Apply a key press or a menu choice. A player who dies is revived, except in a challenge."""
    with world.attempt(ticks) as events, suppress(AttemptOver):
        with suppress(ActionFailed):
            if verb == "press":
                _press(world, item)
            elif not hasattr(world.bot, verb):
                raise BadInput(f"This world's Bot cannot {verb}.")
            elif verb == "use" and _is_assisted(world):
                world.bot.use(item, faced(world.observe()))
            else:
                getattr(world.bot, verb)(item)
        if world.body.state["dead"]:
            world.bot.wait(1)  # after a raw step, the Bot reports a death only at its next call
    if not world.body.state["dead"]:
        return events
    events = [_with_cause(event, world) if event.verb == "die" else event for event in events]
    if not world.rooms:
        world.step(NOOP)
    return events


def _press(world: World, key: str) -> None:
    """Apply a key: through the Bot if it takes several ticks or reports events, else as a step."""
    bot, rules, seen = world.bot, world.rules, world.observe()
    if key not in keys(world):
        raise BadInput(f"{key!r:.60} is not one of {', '.join(keys(world))}.")
    action, is_assisted = rules.action_ids[key], _is_assisted(world)
    is_creature = faced(seen) in rules.creatures
    if is_assisted and key == "do":
        (bot.attack if is_creature else bot.mine)(faced(seen))
    elif is_assisted and key in _CLIMBS:
        bot.explore(layer=min(max(seen.layer + _CLIMBS[key], 0), seen.layers - 1), ticks=0)
    elif is_assisted and key == "sleep":
        bot.sleep()
    elif not isinstance(bot, BasicBot):
        world.step(action)
    elif key == "do":
        (bot.attack if is_creature else bot.dig)()
    elif key in _CLIMBS:
        bot.climb(down=_CLIMBS[key] > 0)
    elif key == "interact":
        bot.use()
    elif action - FIRST_MOVE in range(len(WAYS)):
        bot.step(WAYS[action - FIRST_MOVE])
    else:
        world.step(action)


def _with_cause(death: Event, world: World) -> Event:
    """Add the cause of a death on a burning block. The Bot reports only hunger and enemies."""
    rows = world.observe().tiles
    underfoot = rows[len(rows) // 2][len(rows[0]) // 2]
    block = world.rules.book.blocks.get(underfoot)
    if block and block.burns:
        return replace(death, text=f"The player died (stepped into {underfoot}).")
    return death


def menu(world: World, outcomes: Sequence[Outcome]) -> Iterator[dict[str, Any]]:
    """What can be done with each item ever held, and all that it has hinted at.

    Items come in the order in which they were first gained, so the menu only grows at its end.
    """
    ways, hints = world.rules.ways, outcomes[-1].after.hints
    gained = [name for outcome in outcomes for event in outcome.events for name in event.gained]
    choices = []
    for item in dict.fromkeys([*outcomes[0].before.inventory, *gained, *hints]):
        if item in hints:
            choices += [(verb, item) for verb in ("place", "eat", "equip", "use")]
            choices += [(hint.verb, hint.product) for hint in hints[item] if hint.verb != "use"]
    for verb, item in dict.fromkeys(choices):
        if item in ways[verb]:
            ready = any(_can(world, deed) for deed in ways[verb][item])
            # A challenge is not about finding recipes, so those that cannot be made are left out.
            if ready or not (world.rooms and verb in ("craft", "smelt")):
                yield {"verb": verb, "item": item, "ready": ready}
    if isinstance(world.bot, BasicBot):
        verbs = {"put": _faces_container(world), "drop": world.bot.observe().free_slots == 0}
        for verb in filter(verbs.get, verbs):
            yield from ({"verb": verb, "item": it, "ready": True} for it in world.bot.inventory())


def _faces_container(world: World) -> bool:
    block = world.rules.book.blocks.get(world.bot.look().name)
    return bool(block and block.stacks)


def _can(world: World, index: int) -> bool:
    deed, unmet = world.rules.deeds[index], world.body.unmet(index)
    lacking = {need.role for n, need in enumerate(deed.needs) if unmet >> n & 1}
    # The Bot finds a free tile for placing, so a missing target does not matter.
    return lacking <= ({"target"} if deed.verb == "place" else set())
