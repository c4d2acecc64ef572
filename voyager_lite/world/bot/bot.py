"""The primitives that programs call. Prompts and docs quote these signatures and docstrings."""

from voyager_lite.records import HintLevel, Need
from voyager_lite.world.bot.base import MOST, BaseBot
from voyager_lite.world.bot.layout import FACE, STAND_ON
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import NONE, THINGS, WAYS


class Bot(BaseBot):
    """The player's hands and feet. It knows only tiles that have been seen, and plans nothing.

    It walks around or digs through what is in its way, even a station, and keeps the drops. It
    hits back when attacked, and picks the tool for a job. A refusal raises `ActionFailed`.
    """

    def __init__(self, turns: Turns, hints: HintLevel) -> None:
        super().__init__(turns, hints)
        biomes = enumerate(self._rules.biomes, THINGS)
        self._places = self._rules.thing_ids | {name: number for number, name in biomes if name}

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
        ticks = validator.whole(ticks, "ticks", 0, MOST)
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
        self._make("craft", item, count, walk=True)

    def smelt(self, item: str, count: int = 1) -> None:
        """Smelt `count` more of an item: name the product. It burns the best fuel held, and heat
        that is left over serves the next smelt, at any station."""
        self._make("smelt", item, count, walk=True)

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
        self._equip(item)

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
        self._driver.wait(self._validator.whole(ticks, "ticks", 0, MOST))

    def say(self, text: str) -> None:
        """Add a line to the feedback."""
        self._say(text)

    def _layer(self, layer: int | None) -> int:
        if layer is None:
            return self._body.place[2]
        return self._validator.whole(layer, "layer", 0, len(self._rules.book.layers) - 1)

    def _gather(self, verb: str, typed: str, count: int, what: str) -> None:
        name = self._validator.name(typed, self._rules.ways[verb], what, verb)
        for _ in range(self._count(count)):
            self._driver.work_on(self._rules.ways[verb][name], name)
