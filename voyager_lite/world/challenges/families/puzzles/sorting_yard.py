"""The top levels of `courier`: a yard of locked chests, joined by hoppers that levers hold still.

Chests stand on a grid, with a hopper between each two and a lever in each square. A hopper runs
only while the levers on both its sides are off. Each time it runs, it passes on the item that it
holds and then draws the first item of the chest behind it, whether that is wanted or not. A chest
puts an item in its first empty slot. No way leads back, so one wrong move can be fatal.
"""

import random

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area
from voyager_lite.world.challenges.families.common.grid import distance
from voyager_lite.world.challenges.moves import (
    COMPASS,
    goal_of,
    leave,
    neighbours,
    survey,
    walk_to,
    way_between,
)
from voyager_lite.world.rules.rooms import MOST_CONDITIONS

SLOTS = 4
DYES = ("red", "blue", "yellow", "green", "white", "black", "orange", "pink", "purple", "brown")
GOODS = [f"{dye}_{kind}" for kind in ("wool", "dye") for dye in DYES]
#: What every slot of the yard holds, or "". A chest or a hopper is known by its first slot's index.
Stock = tuple[str, ...]
#: For each hopper: the chest behind it, and the chest ahead.
Links = dict[int, tuple[int, int]]
#: For each set of blocked chests: the slots from which each marked chest can be reached.
Upstream = dict[tuple[int, ...], dict[int, set[int]]]


def run_hopper(stock: Stock, hopper: int, links: Links) -> Stock:
    """The stock after a hopper has run once."""
    slots, (behind, ahead) = list(stock), links[hopper]
    if slots[hopper]:
        if "" not in slots[ahead : ahead + SLOTS]:
            return stock
        slots[slots.index("", ahead)], slots[hopper] = slots[hopper], ""
    for slot in range(behind, behind + SLOTS):
        if slots[slot]:
            slots[hopper], slots[slot] = slots[slot], ""
            break
    return tuple(slots)


def number_slots(chests: list[Place], ways: dict[Place, str]) -> tuple[dict[Place, int], Links]:
    """The first slot of each chest and hopper, and the links. `ways` are the hoppers' facings."""
    slot_of = {place: SLOTS * n for n, place in enumerate(chests)}
    links: Links = {}
    for slot, ((x, y), way) in enumerate(ways.items(), SLOTS * len(chests)):
        dx, dy = COMPASS[way]
        slot_of[x, y] = slot
        links[slot] = slot_of[x - dx, y - dy], slot_of[x + dx, y + dy]
    return slot_of, links


def draw_yard(room: Draft, columns: int, rows: int, count: int, runs: int) -> None:
    """Fill the first chests, run hoppers at random, and ask for the goods where they end up."""
    rng = room.rng
    grid = [(2 * x, 2 * y) for x in range(columns) for y in range(rows)]
    chests = sorted(grid, key=lambda place: sum(place) + rng.uniform(0, 3))
    ways = {
        (x + dx, y + dy): way
        for n, (x, y) in enumerate(chests)
        for way, (dx, dy) in COMPASS.items()
        if (x + 2 * dx, y + 2 * dy) in chests[n:]
    }
    slot_of, links = number_slots(chests, ways)
    first = last = (*rng.sample(GOODS, count), *[""] * (SLOTS * len(chests) + len(ways) - count))
    runs_done = 0
    for hopper in rng.choices(list(links), k=20 * runs):
        if runs_done < runs and (after := run_hopper(last, hopper, links)) != last:
            last, runs_done = after, runs_done + 1

    def goods_in(stock: Stock, chest: Place) -> list[str]:
        return [item for item in stock[slot_of[chest] : slot_of[chest] + SLOTS] if item]

    floor = area(-1, -1, 2 * columns - 1, 2 * rows - 1)
    room.put(floor, "flagstone", fixed=True)
    room.put([(x, y) for x, y in floor if x % 2 and y % 2], "lever_on", fixed=True)
    for place, way in ways.items():
        room.put(place, "hopper", facing=way, locked=True)
    for chest in chests:
        room.put(chest, "chest", holds=dict.fromkeys(goods_in(first, chest), 1), locked=True)
    chests.sort(key=lambda chest: -len(set(goods_in(last, chest)) - set(goods_in(first, chest))))
    for mark, chest in enumerate(chests[:MOST_CONDITIONS], 1):
        if goods := sorted(goods_in(last, chest)):
            room.change(chest, mark=mark)
            room.require("stored", *goods, mark=mark, at_least=len(goods))
    room.start((-1, 2 * rng.randrange(rows)))
    room.exit((2 * columns, 2 * rng.randrange(rows)))
    room.ticks = 150 + runs * (7 + room.delay("hop"))


def upstream(chest: int, links: Links, blocked: tuple[int, ...] = ()) -> set[int]:
    """The slots from which an item can get to a chest, if nothing leaves the blocked chests."""
    slots, queue = set(range(chest, chest + SLOTS)), [chest]
    for reached in queue:
        for hopper, (behind, ahead) in links.items():
            if ahead == reached and behind not in blocked:
                slots.add(hopper)
                if behind not in slots:
                    slots.update(range(behind, behind + SLOTS))
                    queue.append(behind)
    return slots


def can_be_sorted(stock: Stock, targets: dict[str, int], links: Links, cache: Upstream) -> bool:
    """A quick test that finds most dead ends. `targets` has the chest that wants each item.

    An item that has arrived must never be drawn. So what lies after it in its chest stays there,
    and a hopper behind that chest can let go of an item only by drawing an unwanted one instead.
    """
    slot_of = {item: slot for slot, item in enumerate(stock)}
    spare = [slot for item, slot in slot_of.items() if item and item not in targets]
    blocked, wanted = [], list(targets.values())
    for chest in cache[()]:
        arrived = [n for n in range(chest, chest + SLOTS) if targets.get(stock[n]) == chest]
        if arrived:
            later = range(arrived[0], chest + SLOTS)
            stuck = [stock[n] for n in later if stock[n] and n not in arrived]
            if len(stuck) + wanted.count(chest) > SLOTS or targets.keys() & stuck:
                return False
            if arrived[0] == chest or cache[()][chest].intersection(spare).issubset(later):
                blocked.append(chest)
    key = tuple(blocked)
    if key not in cache:
        cache[key] = {chest: upstream(chest, links, key) for chest in cache[()]}
    return all(slot_of[item] in cache[key][chest] for item, chest in targets.items())


def plan_runs(first: Stock, targets: dict[str, int], links: Links) -> list[int]:
    """Run hoppers greedily until none is safe. Then start again, with the late items first."""
    rng, urgency = random.Random(0), dict.fromkeys(first, 0.0)
    cache: Upstream = {(): {chest: upstream(chest, links) for chest in targets.values()}}

    def priority(hopper: int) -> float:
        behind = links[hopper][0]
        drawn = next(filter(None, stock[behind : behind + SLOTS]), "")
        return -max(urgency[drawn], urgency[stock[hopper]]) - rng.random()

    stock, plan = first, list[int]()
    while late := [item for item, at in targets.items() if item not in stock[at : at + SLOTS]]:
        for hopper in sorted(links, key=priority):
            after = run_hopper(stock, hopper, links)
            if after != stock and can_be_sorted(after, targets, links, cache):
                stock = after
                plan.append(hopper)
                break
        else:
            for item in urgency:
                urgency[item] = 0.8 * urgency[item] + 0.4 * (item in late)
            stock, plan = first, []
    return plan


def set_lever(bot: BasicBot, lever: Place, name: str) -> None:
    if bot.tile(*lever).name != name:
        if bot.facing() != (way := way_between(bot.position(), lever)):
            bot.turn(way)
        bot.use()


def release_once(bot: BasicBot, again: bool) -> None:
    """Let the hopper underfoot run once. If it is to run `again`, one lever is left off."""
    here = bot.position()
    levers = [place for place in neighbours(here) if bot.tile(*place).name in ("lever", "lever_on")]
    held = bot.tile(*here).holds
    # The lever ahead goes first each time, since a turn can take long enough for a second run.
    for lever in sorted(levers, key=lambda lever: way_between(here, lever) != bot.facing()):
        set_lever(bot, lever, "lever")
    while bot.tile(*here).holds == held:
        bot.wait()
    bot.use()
    for lever in [] if again else levers:
        set_lever(bot, lever, "lever_on")


def sort_goods(bot: BasicBot) -> None:
    """Plan every run of a hopper, and then make the runs in an order that saves walking."""
    known = survey(bot)
    chests = [place for place, tile in known.items() if tile.name == "chest"]
    ways = {place: tile.facing for place, tile in known.items() if tile.name == "hopper"}
    slot_of, links = number_slots(chests, ways)
    stock = [item for chest in chests for item in [*known[chest].holds, *[""] * SLOTS][:SLOTS]]
    marked = {known[chest].mark: slot_of[chest] for chest in chests}
    targets = {item: marked[each.mark] for each in goal_of(bot).conditions for item in each.names}
    place_of = {slot_of[place]: place for place in ways}
    plan = plan_runs((*stock, *[""] * len(ways)), targets, links)
    while plan:
        # A run can be brought forward past those that use other chests.
        ready, used = [], set[int]()
        for hopper in plan:
            if used.isdisjoint(links[hopper]):
                ready.append(hopper)
            used.update(links[hopper])
        here = bot.position()
        hopper = min(ready, key=lambda each: distance(here, place_of[each]))
        plan.remove(hopper)
        following = [each for each in plan if set(links[each]) & set(links[hopper])]
        walk_to(bot, [place_of[hopper]], known)
        release_once(bot, again=following[:1] == [hopper])
    leave(bot, known)
