"""What every Bot has: the questions that cost no tick, and the checks on its arguments."""

from collections.abc import Sequence

from voyager_lite.parsing import names
from voyager_lite.records import Event, HintLevel, Observation
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.driver import Driver
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.bot.validation import Validator
from voyager_lite.world.engine.layout import COUNT

#: The most for a count, or for a number of ticks.
MOST = 100_000
#: No tile farther than this from the start can be named.
EDGE = 10**9
_LONGEST_REMARK = 1000


class BaseBot:
    #: The methods that only answer a question. If one has answered some arguments once, it always
    #: will, and with no effect on anything. So the sandbox may call it early, or reuse its answer.
    SENSES: tuple[str, ...] = ("observe", "inventory", "count", "lacks", "near")

    def __init__(self, turns: Turns, hints: HintLevel) -> None:
        self._turns, self._body, self._rules = turns, turns.body, turns.body.rules
        self._validator = Validator(turns, hints)
        self._driver = Driver(turns, self._validator)
        book = self._rules.book
        self._most_held = max(book.world.stack, *(meter.max for meter in book.meters.values()))

    def observe(self) -> Observation:
        """The state now, as attributes: x, y, layer, biome, night, meters {name: (level, max)},
        inventory, uses_left, free_slots, and the lists nearby (in view) and seen (ever), whose
        entries have .name, .count, .x, .y and .layer."""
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

    def _count(self, count: object) -> int:
        return max(0, self._validator.whole(count, "count", -MOST, MOST))

    def _thing(self, name: str) -> str:
        return self._validator.name(name, self._rules.thing_ids, "a block or creature")

    def _tile(self, at: object) -> tuple[int, int]:
        x, y = at if isinstance(at, list | tuple) and len(at) == 2 else (None, None)
        whole = self._validator.whole
        return whole(x, "x", -EDGE, EDGE), whole(y, "y", -EDGE, EDGE)

    def _say(self, text: str) -> None:
        self._turns.log.add(Event("say", "", str(text)[:_LONGEST_REMARK]))

    def _equip(self, item: str) -> None:
        if names.match(str(item), self._rules.ways["equip"]) or not self.count(item):
            self._handle("equip", item, "armour, or a held item")

    def _make(self, verb: str, typed: str, count: int, walk: bool) -> None:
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
            if walk:
                driver.walk_to_stations(deeds)
            driver.perform(deeds, name)

    def _handle(self, verb: str, typed: str, what: str) -> None:
        name = self._validator.name(typed, self._rules.ways[verb], what, verb)
        self._driver.perform(self._rules.ways[verb][name], name)
