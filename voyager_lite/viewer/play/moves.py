"""What a person can do by hand: the keys, and the menu of things to make and use."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from voyager_lite.errors import ActionFailed, AttemptOver, BadInput
from voyager_lite.records import Event, Observation, Outcome
from voyager_lite.world import Rules, World
from voyager_lite.world.engine.layout import NOOP, WORK

_CLIMBS = {"dig_down": 1, "climb_up": -1}


def keys(rules: Rules) -> list[str]:
    """The actions that have a key. The others are in the menu."""
    kinds = zip(rules.action_names, rules.tables[0]["actions"]["does"], strict=False)
    return [name for name, does in kinds if does != WORK]


def faced(seen: Observation) -> str:
    return seen.beside[seen.facing]


def make(world: World, verb: str, item: str, ticks: int) -> list[Event]:
    """Press a key or take a choice of the menu. A player who dies of it is revived."""
    with world.attempt(ticks) as events, suppress(AttemptOver):
        with suppress(ActionFailed):
            if verb == "press":
                _press(world, item)
            elif verb == "use":
                world.bot.use(item, faced(world.observe()))
            else:
                getattr(world.bot, verb)(item)
        if world.body.state["dead"]:
            world.bot.wait(1)  # after a bare step, this is what makes the Bot report the death
    if not world.body.state["dead"]:
        return events
    events = [_with_cause(event, world) if event.verb == "die" else event for event in events]
    world.step(NOOP)
    return events


def _press(world: World, key: str) -> None:
    """Walking is a bare action. The Bot does the rest, to finish and report them."""
    bot, rules, seen = world.bot, world.rules, world.observe()
    if key not in keys(rules):
        raise BadInput(f"{key!r:.60} is not one of {', '.join(keys(rules))}.")
    if key == "do":
        (bot.attack if faced(seen) in rules.creatures else bot.mine)(faced(seen))
    elif key in _CLIMBS:
        bot.explore(layer=min(max(seen.layer + _CLIMBS[key], 0), seen.layers - 1), ticks=0)
    elif key == "sleep":
        bot.sleep()
    else:
        world.step(rules.action_ids[key])


def _with_cause(death: Event, world: World) -> Event:
    """The Bot names hunger and enemies. It never walks into what burns, but a person can."""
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
            yield {"verb": verb, "item": item, "ready": ready}


def _can(world: World, index: int) -> bool:
    deed, unmet = world.rules.deeds[index], world.body.unmet(index)
    lacking = {need.role for n, need in enumerate(deed.needs) if unmet >> n & 1}
    # Placing finds its own spot.
    return lacking <= ({"target"} if deed.verb == "place" else set())
