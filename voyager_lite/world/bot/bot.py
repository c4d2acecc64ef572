"""The primitives that programs call. Prompts and docs quote these signatures and docstrings."""

from collections.abc import Sequence

from voyager_lite import names
from voyager_lite.records import Event, Need, Observation
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.driver import SHORT_TRIP, Driver
from voyager_lite.world.bot.layout import ARRIVED, FACE, IDLE, NO_WAY, SEARCH, STAND_ON, UNDER_WAY
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import COUNT, NONE, THINGS

_MOST = 100_000
_EDGE = 10**9
_LONGEST_REMARK = 300


class Bot:
    """The player's hands and feet. It knows only tiles that have been seen, and plans nothing.

    It walks around or digs through what is in its way, hits back when attacked, and picks the
    tool for a job by itself. A refusal raises `ActionFailed`.
    """

    def __init__(self, driver: Driver) -> None:
        self._driver, self._body, self._rules = driver, driver.body, driver.rules
        book = driver.rules.book
        self._most_held = max(book.world.stack, *(meter.max for meter in book.meters.values()))

    def observe(self) -> Observation:
        """The state now: x, y, layer, biome, night, meters {name: (level, max)}, inventory,
        uses_left, and nearby (in view) and seen (ever), each with name, count, x, y and layer."""
        return senses.glance(self._body)

    def inventory(self) -> dict[str, int]:
        """The count of each item held."""
        return senses.inventory(self._body)

    def count(self, item: str | Sequence[str]) -> int:
        """How many are held of an item, or of several together; or a meter's level."""
        slots = self._rules.slot_ids
        several = item if isinstance(item, list | tuple) else [item]
        found = {slots[self._driver.resolve(name, slots, "an item")] for name in several}
        return sum(int(self._body.bag[COUNT, slot]) for slot in found)

    def lacks(self, item: str | Sequence[str], count: int = 1) -> int:
        """How many more it would take for `bot.count(item)` to reach `count`; 0 if none."""
        return max(0, min(self._count(count), self._most_held) - self.count(item))

    def near(self, name: str) -> bool:
        """Whether a block or creature is within reach, as a station must be."""
        thing = self._rules.thing_ids[self._thing(name)]
        reach = self._rules.book.world.reach
        return any(thing == found for found, _, _ in senses.things_around(self._body, reach, reach))

    def explore(
        self,
        target: str | None = None,
        layer: int | None = None,
        direction: str | None = None,
        ticks: int = 600,
    ) -> bool:
        """Search for a block, creature or biome, and go up to it. Returns whether it was found
        before the ticks ran out or the tools wore out. It first digs or climbs to `layer` (by
        default, where the target has been seen). With no target it just roams."""
        driver, rules = self._driver, self._rules
        places = rules.thing_ids | {name: THINGS + i for i, name in enumerate(rules.biomes) if name}
        what = "a block, creature or biome"
        name = "" if target is None else driver.resolve(target, places, what)
        ticks = driver.whole(ticks, "ticks", 0, _MOST)
        if name and layer is None:
            counts = self._body.seen["count"][:, places[name]]
            layer = (
                int(counts.argmax()) if counts.any() and not counts[self._body.place[2]] else None
            )
        layer = self._layer(layer)
        fill = rules.book.layers[layer].fill
        digs = [
            d
            for n in (name, fill)
            for d in rules.ways["mine"].get(n, ())
            if not self._body.unmet(d)
        ]
        driver.change_layer(layer)
        driver.set_errand(SEARCH, [places[name]] if name else [])
        if direction is not None:
            driver.head(direction)
        end, status = self._body.tick + ticks, UNDER_WAY
        while status == UNDER_WAY and self._body.tick < end:
            status = driver.burst(end - self._body.tick)
            if any(map(self._body.unmet, digs)):
                driver.log.add(Event("explore", name, "Stopped exploring: a tool wore out."))
                return False
        if status == NO_WAY:
            driver.refuse("explore", name, "unreachable", "the player is shut in")
        if status == ARRIVED and name in rules.biomes:
            driver.log.add(Event("reach", name, f"Reached {name}.", layer=layer))
        elif status != ARRIVED and name:
            text = f"Explored layer {layer} and found no {name}."
            driver.log.add(Event("explore", name, text, layer=layer))
        return status == ARRIVED

    def goto(self, x: int, y: int, layer: int | None = None) -> None:
        """Go to a tile, or up to it if it cannot be entered."""
        at = self._tile((x, y))
        self._driver.change_layer(self._layer(layer))
        self._go(STAND_ON, at, "goto", f"{at}")

    def mine(self, block: str, count: int = 1) -> None:
        """Work `count` of the nearest such blocks seen around here, and take what they give."""
        self._gather("mine", block, count, "a block that can be mined")

    def attack(self, creature: str, count: int = 1) -> None:
        """Defeat `count` such creatures in view, with the best weapon held, and take the drops."""
        self._gather("attack", creature, count, "a creature")

    def craft(self, item: str, count: int = 1) -> None:
        """Craft at least `count` more of an item. Any station must be placed and in view."""
        self._make("craft", item, count)

    def smelt(self, item: str, count: int = 1) -> None:
        """Smelt `count` more of an item: name the product. It burns the best fuel held."""
        self._make("smelt", item, count)

    def place(self, item: str, at: tuple[int, int] | None = None) -> None:
        """Set something down beside the player, or on the free tile `at` (x, y)."""
        driver, ways = self._driver, self._rules.ways["place"]
        name = driver.resolve(item, ways, "something that can be placed", "place")
        driver.require(ways[name], name, but="target")
        if at is None:
            driver.face_a_site(self._rules.deeds[ways[name][0]].names_of("target"))
        else:
            self._go(FACE, self._tile(at), "place", name)
        driver.perform(ways[name], name)

    def use(self, item: str, on: str | None = None) -> None:
        """Use an item once on the nearest such block or creature seen around here."""
        driver, rules = self._driver, self._rules
        item = driver.resolve(item, rules.ways["use"], "an item that can be used")
        uses = rules.ways["use"][item]
        name = "" if on is None else self._thing(on)
        driver.require(uses, name, item, but="target")
        deeds = [use for use in uses if name in rules.deeds[use].names_of("target")][:1]
        if not deeds:
            targets = (name for use in uses for name in rules.deeds[use].names_of("target"))
            driver.lack("use", name, (Need("target", tuple(dict.fromkeys(targets))),), item=item)
        self._work_on("use", deeds, name, item)

    def eat(self, item: str) -> None:
        """Eat one of a food."""
        self._handle("eat", item, "a food")

    def equip(self, item: str) -> None:
        """Wear a piece of armour. Tools and weapons need no equipping."""
        if names.match(str(item), self._rules.ways["equip"]) or not self.count(item):
            self._handle("equip", item, "armour, or a held item")

    def sleep(self) -> None:
        """Sleep until rested, or until dawn. After a death, the player returns here."""
        driver, body, deeds = self._driver, self._body, self._rules.ways["sleep"][""]
        driver.walk_to_stations(deeds)
        driver.require(deeds, "")
        if not queries.may_sleep(self._rules.tables, body.states, body.bag):
            tires = self._rules.tables[0]["rest_meter"] != NONE
            driver.refuse("sleep", "", "refused", "the player is rested" if tires else "it is day")
        done = driver.act("sleep")
        while body.state["asleep"]:
            done = driver.act("noop")
        if not done:
            driver.refuse("sleep", "", "refused", "the player was hurt, and woke")

    def wait(self, ticks: int) -> None:
        """Let time pass."""
        self._driver.set_errand(IDLE)
        self._driver.drive(self._driver.whole(ticks, "ticks", 0, _MOST))

    def say(self, text: str) -> None:
        """Add a line to the feedback."""
        self._driver.log.add(Event("say", "", str(text)[:_LONGEST_REMARK]))

    def _count(self, count: object) -> int:
        return max(0, self._driver.whole(count, "count", -_MOST, _MOST))

    def _layer(self, layer: int | None) -> int:
        if layer is None:
            return self._body.place[2]
        return self._driver.whole(layer, "layer", 0, len(self._rules.book.layers) - 1)

    def _thing(self, name: str) -> str:
        return self._driver.resolve(name, self._rules.thing_ids, "a block or creature")

    def _tile(self, at: object) -> tuple[int, int]:
        x, y = at if isinstance(at, list | tuple) and len(at) == 2 else (None, None)
        return self._driver.whole(x, "x", -_EDGE, _EDGE), self._driver.whole(y, "y", -_EDGE, _EDGE)

    def _go(self, errand: int, at: tuple[int, int], verb: str, name: str) -> None:
        x, y, _ = self._body.place
        self._driver.set_errand(errand, at=at)
        if self._driver.drive(SHORT_TRIP + 8 * (abs(at[0] - x) + abs(at[1] - y))) != ARRIVED:
            self._driver.refuse(verb, name, "unreachable", "the place is unreachable")

    def _work_on(self, verb: str, deeds: list[int], name: str, item: str = "") -> None:
        """Face a thing and finish a deed on it, following it if it moves."""
        end = self._body.tick + SHORT_TRIP
        while self._body.tick < end:
            self._driver.approach(verb, name, [name], item)
            if self._driver.perform(deeds, name, item):
                return
        self._driver.refuse(verb, name, "unreachable", "it got away", item)

    def _gather(self, verb: str, typed: str, count: int, what: str) -> None:
        name = self._driver.resolve(typed, self._rules.ways[verb], what, verb)
        for _ in range(self._count(count)):
            self._work_on(verb, self._rules.ways[verb][name], name)

    def _make(self, verb: str, typed: str, count: int) -> None:
        driver, rules = self._driver, self._rules
        name, count = driver.resolve(typed, rules.slot_ids, "an item", verb), self._count(count)
        if name not in rules.ways[verb]:
            driver.refuse(verb, name, "refused", f"it is not made by {verb}ing")
        deeds, goal = rules.ways[verb][name], self.count(name) + count
        for _ in range(count):
            if self.count(name) >= goal:
                return
            driver.walk_to_stations(deeds)
            driver.perform(deeds, name)

    def _handle(self, verb: str, typed: str, what: str) -> None:
        name = self._driver.resolve(typed, self._rules.ways[verb], what, verb)
        self._driver.perform(self._rules.ways[verb][name], name)
