"""The primitives that programs call. Prompts and docs quote these signatures and docstrings."""

from collections.abc import Sequence

from voyager_lite import names
from voyager_lite.records import Event, HintLevel, Need, Observation
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.driver import Driver
from voyager_lite.world.bot.layout import FACE, STAND_ON
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.bot.validation import Validator
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import COUNT, NONE, THINGS, WAYS

_MOST = 100_000
#: No tile farther than this from the start can be named.
EDGE = 10**9
_LONGEST_REMARK = 300


class Bot:
    """The player's hands and feet. It knows only tiles that have been seen, and plans nothing.

    It walks around or digs through what is in its way, even a station, and keeps the drops. It
    hits back when attacked, and picks the tool for a job. A refusal raises `ActionFailed`.
    """

    def __init__(self, turns: Turns, hints: HintLevel) -> None:
        self._turns, self._body, self._rules = turns, turns.body, turns.body.rules
        self._validator = Validator(turns, hints)
        self._driver = Driver(turns, self._validator)
        book, biomes = self._rules.book, enumerate(self._rules.biomes, THINGS)
        self._places = self._rules.thing_ids | {name: number for number, name in biomes if name}
        self._most_held = max(book.world.stack, *(meter.max for meter in book.meters.values()))

    def observe(self) -> Observation:
        """The state now, as attributes: x, y, layer, biome, night, meters {name: (level, max)},
        inventory, uses_left, and the lists nearby (in view) and seen (ever), whose entries have
        .name, .count, .x, .y and .layer."""
        return senses.glance(self._body)

    def inventory(self) -> dict[str, int]:
        """The count of each item held."""
        return senses.inventory(self._body)

    def count(self, item: str | Sequence[str]) -> int:
        """How many are held. `item` is one name, a list of names to add up, or a meter."""
        slots = self._rules.slot_ids
        several = item if isinstance(item, list | tuple) else [item]
        found = {slots[self._validator.name(name, slots, "an item")] for name in several}
        return sum(int(self._body.bag[COUNT, slot]) for slot in found)

    def lacks(self, item: str | Sequence[str], count: int = 1) -> int:
        """How many more it would take to hold `count`; 0 if none. `item` is as in `count`."""
        return max(0, min(self._count(count), self._most_held) - self.count(item))

    def near(self, name: str) -> bool:
        """Whether a block or creature is within reach, so that a station needs no walk."""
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
        validator, places = self._validator, self._places
        name = (
            "" if target is None else validator.name(target, places, "a block, creature or biome")
        )
        way = (
            NONE
            if direction is None
            else WAYS.index(validator.name(direction, WAYS, "a direction"))
        )
        if name and layer is None:
            counts = self._body.seen["count"][:, places[name]]
            if counts.any() and not counts[self._body.place[2]]:
                layer = int(counts.argmax())
        ticks = validator.whole(ticks, "ticks", 0, _MOST)
        return self._driver.search(name, places.get(name, NONE), self._layer(layer), way, ticks)

    def goto(self, x: int, y: int, layer: int | None = None) -> None:
        """Go to a tile, or up to it if it cannot be entered."""
        at = self._tile((x, y))
        self._driver.change_layer(self._layer(layer))
        self._driver.go(STAND_ON, at, "goto", f"{at}")

    def mine(self, block: str, count: int = 1) -> None:
        """Work `count` of the nearest such blocks seen around here, and take what they give."""
        self._gather("mine", block, count, "a block that can be mined")

    def attack(self, creature: str, count: int = 1) -> None:
        """Defeat `count` such creatures in view, with the best weapon held, and take the drops."""
        self._gather("attack", creature, count, "a creature")

    def craft(self, item: str, count: int = 1) -> None:
        """Craft at least `count` more of an item. It walks to any station that it takes, which must
        be placed and in view."""
        self._make("craft", item, count)

    def smelt(self, item: str, count: int = 1) -> None:
        """Smelt `count` more of an item: name the product. It burns the best fuel held, and heat
        that is left over serves the next smelt, at any station."""
        self._make("smelt", item, count)

    def place(self, item: str, at: tuple[int, int] | None = None) -> None:
        """Set something down beside the player, or on the free tile `at` (x, y). A later walk or
        `place` can dig up a station that is in its way, so check `near` before counting on it."""
        driver, ways = self._driver, self._rules.ways["place"]
        name = self._validator.name(item, ways, "something that can be placed", "place")
        self._validator.require(ways[name], name, but="target")
        if at is None:
            driver.face_a_site(self._rules.deeds[ways[name][0]].names_of("target"))
        else:
            driver.go(FACE, self._tile(at), "place", name)
        driver.perform(ways[name], name)

    def use(self, item: str, on: str | None = None) -> None:
        """Use an item once on the nearest such block or creature seen around here."""
        rules = self._rules
        item = self._validator.name(item, rules.ways["use"], "an item that can be used")
        uses = rules.ways["use"][item]
        name = "" if on is None else self._thing(on)
        self._validator.require(uses, name, item, but="target")
        deeds = [use for use in uses if name in rules.deeds[use].names_of("target")][:1]
        if not deeds:
            targets = (name for use in uses for name in rules.deeds[use].names_of("target"))
            self._validator.lack(
                "use", name, (Need("target", tuple(dict.fromkeys(targets))),), item=item
            )
        self._driver.work_on(deeds, name, item)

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
        self._validator.require(deeds, "")
        if not queries.may_sleep(self._rules.tables, body.states, body.bag):
            tires = self._rules.tables[0]["rest_meter"] != NONE
            self._validator.refuse(
                "sleep", "", "refused", "the player is rested" if tires else "it is day"
            )
        done = self._turns.act("sleep")
        while body.state["asleep"]:
            done = self._turns.act("noop")
        if not done:
            self._validator.refuse("sleep", "", "refused", "the player was hurt, and woke")

    def wait(self, ticks: int) -> None:
        """Let time pass."""
        self._driver.wait(self._validator.whole(ticks, "ticks", 0, _MOST))

    def say(self, text: str) -> None:
        """Add a line to the feedback."""
        self._turns.log.add(Event("say", "", str(text)[:_LONGEST_REMARK]))

    def _count(self, count: object) -> int:
        return max(0, self._validator.whole(count, "count", -_MOST, _MOST))

    def _layer(self, layer: int | None) -> int:
        if layer is None:
            return self._body.place[2]
        return self._validator.whole(layer, "layer", 0, len(self._rules.book.layers) - 1)

    def _thing(self, name: str) -> str:
        return self._validator.name(name, self._rules.thing_ids, "a block or creature")

    def _tile(self, at: object) -> tuple[int, int]:
        x, y = at if isinstance(at, list | tuple) and len(at) == 2 else (None, None)
        whole = self._validator.whole
        return whole(x, "x", -EDGE, EDGE), whole(y, "y", -EDGE, EDGE)

    def _gather(self, verb: str, typed: str, count: int, what: str) -> None:
        name = self._validator.name(typed, self._rules.ways[verb], what, verb)
        for _ in range(self._count(count)):
            self._driver.work_on(self._rules.ways[verb][name], name)

    def _make(self, verb: str, typed: str, count: int) -> None:
        driver, rules = self._driver, self._rules
        name, count = (
            self._validator.name(typed, rules.slot_ids, "an item", verb),
            self._count(count),
        )
        if name not in rules.ways[verb]:
            self._validator.refuse(verb, name, "refused", f"it is not made by {verb}ing")
        deeds, goal = rules.ways[verb][name], self.count(name) + count
        for _ in range(count):
            if self.count(name) >= goal:
                return
            driver.walk_to_stations(deeds)
            driver.perform(deeds, name)

    def _handle(self, verb: str, typed: str, what: str) -> None:
        name = self._validator.name(typed, self._rules.ways[verb], what, verb)
        self._driver.perform(self._rules.ways[verb][name], name)
