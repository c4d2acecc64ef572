"""Making room in an inventory that has a limited number of slots."""

import json
import math
import textwrap
from collections.abc import Collection

from voyager_lite.learner.writer import Writer
from voyager_lite.memory import Beliefs
from voyager_lite.records import Observation

#: With fewer than `_FEW` slots free before a task, the player makes `_PLENTY` free.
_FEW, _PLENTY = 12, 18
#: An item is valued at the ticks that it takes to get this many again, or as many as are held.
_A_BATCH = 8

_MAKE_ROOM = '''\
def make_room(bot, slots, items):
    """Drop items, in order, until so many slots are free."""
    for item in items:
        while bot.count(item) and bot.observe().free_slots < slots:
            bot.drop(item)'''


def is_crowded(seen: Observation) -> bool:
    return seen.free_slots is not None and seen.free_slots < _FEW


def tidying(seen: Observation, writer: Writer, keep: Collection[str]) -> list[str]:
    """The lines that make room before a task, if the inventory is nearly full."""
    if not is_crowded(seen):
        return []
    spare = [item for item in seen.inventory if item not in (*keep, *seen.equipped)]
    spare.sort(key=lambda item: _value(item, seen, writer.beliefs))
    return making_room(writer, _PLENTY, json.dumps(spare[: _PLENTY - (seen.free_slots or 0)]))


def making_room(writer: Writer, slots: int, items: str) -> list[str]:
    """The lines that free some slots. `items` is an expression for what may be dropped."""
    writer.functions["make_room"] = (None, _MAKE_ROOM.splitlines())
    call = f"make_room(bot, {slots}, {items})"
    return textwrap.wrap(call, 88, subsequent_indent="    ", break_long_words=False)


def _value(item: str, seen: Observation, beliefs: Beliefs) -> tuple[bool, float]:
    """What has no known use goes first, and then what is quickest to get again."""
    cost = beliefs.unit_cost((item,)) * min(seen.inventory[item], _A_BATCH)
    marks = {*seen.marks.get(item, ())} & {"food", "station"}
    needs = (need for fact in beliefs.facts.entries.values() for need in fact.needs)
    is_used = seen.hints.get(item) or marks or any(item in need.names for need in needs)
    return bool(is_used) or cost == math.inf, cost
