"""The basic Bot, of hands and senses only. Prompts and docs quote its signatures and docstrings."""

from collections import Counter

from voyager_lite.records import Event, deed_key
from voyager_lite.records.policies import SIDES
from voyager_lite.records.rooms import RoomGoal, Tile
from voyager_lite.world.bot import room_senses, structures, targets
from voyager_lite.world.bot.base import MOST, BaseBot
from voyager_lite.world.engine.layout import DX, DY, FIRST_MOVE, NONE, RIGHT_OF, WAYS
from voyager_lite.world.rules.rooms import MOST_MARKS

_WAY_NAMES = SIDES + WAYS
_A_WAY = f"one of {', '.join(_WAY_NAMES)}"
#: By way, what a step adds to x and to y.
_STEPS = tuple(zip(DX.tolist(), DY.tolist(), strict=True))


class BasicBot(BaseBot):
    """The player's hands and senses. It finds no path, and never fights by itself.

    A `way` is "ahead", "left", "right" or "back", or a compass direction such as "north". The
    hands work on the tile ahead. Each of their calls takes at least a tick, and returns whether it
    had an effect; the feedback says why not. Naming an item that can never be placed or used raises
    `ActionFailed`. Senses take no tick, and cannot see through rock.
    """

    SENSES = (
        *BaseBot.SENSES,
        *("position", "facing", "look", "tile", "find", "way_to", "toward", "distance"),
        *("room", "goal"),
    )

    def position(self) -> tuple[int, int]:
        """The player's (x, y). x grows east, and y south."""
        return self._body.place[:2]

    def facing(self) -> str:
        """The compass direction that the player faces."""
        return WAYS[self._body.fast_state.facing]

    def look(self, way: str = "ahead", distance: int = 1) -> Tile:
        """The tile that lies one way; at distance 0, the player's own. It has .x, .y, .name,
        .creature, .free (safe to step on), .facing, .level (of power, flow or moisture), .light,
        .mark, .input, .output, .fixed and .holds {item: count}. A hidden one is named "unseen"."""
        dx, dy = _STEPS[self._way(way)]
        steps = self._validator.whole(distance, "distance", 0, MOST)
        return room_senses.tile(self._body, dx * steps, dy * steps)

    def tile(self, x: int, y: int) -> Tile:
        """The tile at a place, as `look` gives it."""
        (x, y), (here_x, here_y) = self._tile((x, y)), self.position()
        return room_senses.tile(self._body, x - here_x, y - here_y)

    def find(self, name: str | None = None) -> list[Tile]:
        """The tiles in view that have such a block or creature, or all of them; nearest first."""
        thing = None if name is None else self._rules.thing_ids[self._thing(name)]
        return room_senses.tiles_in_view(self._body, thing)

    def way_to(self, x: int, y: int) -> str:
        """Which way a place mostly lies, walls or not: "ahead", "left", "right" or "back"."""
        (x, y), (here_x, here_y) = self._tile((x, y)), self.position()

        def gain(side: str) -> int:
            dx, dy = _STEPS[self._way(side)]
            return (x - here_x) * dx + (y - here_y) * dy

        return max(SIDES, key=gain)

    def toward(self, target: str | int) -> str:
        """Which way the nearest such block or creature in view mostly lies, walls or not; "ahead"
        if none is. `target` can also be "exit", or the number of a mark."""
        return SIDES[self._sense(target)[0]]

    def distance(self, target: str | int) -> int:
        """The steps to what `toward` points at, if nothing were in the way; 99 if none is in
        view."""
        return self._sense(target)[1]

    def room(self) -> int:
        """The number of the room that the player is in. It rises at each exit, the last one too.
        It is 0 in the open world."""
        return self._body.room_number()

    def goal(self) -> RoomGoal | None:
        """What opens this room's exit, or None outside: .exit (x, y), .is_open, .is_met (all that
        must hold before any test does), .progress (0 to 1), .conditions (each with .measure,
        .names, .mark, .at_least, .at_most, .count and .met) and .test (steps, each with .inputs,
        .ticks, .on, .off and .changes)."""
        return room_senses.goal(self._body)

    def step(self, way: str = "ahead") -> bool:
        """Face a way and move one tile, even onto what burns. It pushes an obstacle that can be
        pushed. Walking into a shut exit runs any test that it has, and goes through on a pass."""
        action = self._rules.action_names[FIRST_MOVE + self._way(way)]
        return self._do(action) or self._explain("step", why=self._obstacle("ahead"))

    def step_back(self) -> bool:
        """Move one tile backward, without turning."""
        return self._do("step_back") or self._explain("step back", why=self._obstacle("back"))

    def turn(self, way: str) -> None:
        """Face a way, without moving."""
        self._do(f"face_{WAYS[self._way(way)]}")

    def dig(self) -> bool:
        """Mine the block ahead, however long that takes, and keep what it drops."""
        name = self.look().name
        return self._do("dig") or self._explain("mine", name, self._rules.ways["mine"].get(name))

    def attack(self) -> bool:
        """Strike the creature ahead once, with the best weapon held."""
        return self._do("attack") or self._explain("attack")

    def place(self, item: str, facing: str | None = None) -> bool:
        """Set something down ahead. It faces away from the player, or is rotated to `facing`."""
        ways = self._rules.ways["place"]
        name = self._validator.name(item, ways, "something that can be placed", "place")
        way = NONE if facing is None else self._way(facing)
        if not self._do(f"place_{name}"):
            return self._explain("place", name, ways[name])
        self._rotate_to(way)
        return True

    def rotate(self) -> bool:
        """Turn the block ahead a quarter turn to the right."""
        return self._do("rotate") or self._explain("rotate")

    def use(self, item: str | None = None) -> bool:
        """Use an item on the tile ahead. With none, use an empty hand: to work a switch, to take a
        stack from a container, or to go in by an entrance."""
        if item is None:
            return self._use_hand()
        uses = self._rules.ways["use"]
        name = self._validator.name(item, uses, "an item that can be used")
        target = self.look().name
        return self._do(f"apply_{name}") or self._explain("use", target, uses[name], name)

    def put(self, item: str, count: int = 1) -> bool:
        """Put items in the container ahead, one in each tick. Showing an empty crafter an item in
        this way makes that its product."""
        name = self._validator.name(item, self._rules.items, "an item")
        done = all(self._do(f"put_{name}") for _ in range(self._count(count)))
        why = "" if self.count(name) else "none is held"
        return done or self._explain("put", name, why=why)

    def drop(self, item: str) -> bool:
        """Throw away one stack of an item for good, to free a slot of the inventory."""
        name = self._validator.name(item, self._rules.items, "an item")
        return self._do(f"drop_{name}") or self._explain("drop", name, why="none is held")

    def climb(self, down: bool = False) -> bool:
        """Go to the layer above or below. Going up also leaves a structure, from any room."""
        before = self._body.place[2], self.room()
        self._do("dig_down" if down else "climb_up")
        moved = (self._body.place[2], self.room()) != before
        return moved or self._explain("climb", why="there is no way through from this tile")

    def craft(self, item: str, count: int = 1) -> None:
        """Craft at least `count` more of an item. Any station that it takes must be near. A refusal
        raises `ActionFailed`, as it does for `smelt`, `eat` and `equip`."""
        self._make("craft", item, count, walk=False)

    def smelt(self, item: str, count: int = 1) -> None:
        """Smelt `count` more of an item by hand, at a station that is near: name the product."""
        self._make("smelt", item, count, walk=False)

    def eat(self, item: str) -> None:
        """Eat one of a food."""
        self._handle("eat", item, "a food")

    def equip(self, item: str) -> None:
        """Wear a piece of armour. Tools and weapons need no equipping."""
        self._equip(item)

    def wait(self, ticks: int = 1) -> None:
        """Let time pass."""
        for _ in range(self._validator.whole(ticks, "ticks", 0, MOST)):
            self._turns.act("noop")

    def say(self, text: str) -> None:
        """Add a line to the feedback."""
        self._say(text)

    def _way(self, typed: str) -> int:
        name = self._validator.name(typed, _WAY_NAMES, _A_WAY)
        if name in WAYS:
            return WAYS.index(name)
        way = self._body.fast_state.facing
        for _ in range(SIDES.index(name)):
            way = RIGHT_OF[way]
        return way

    def _sense(self, target: str | int) -> tuple[int, int]:
        body, things = self._body, self._rules.thing_ids
        if isinstance(target, str):
            name = self._validator.name(target, ("exit", *things), 'a block, a creature or "exit"')
            number = targets.EXIT if name == "exit" else things[name]
        else:
            number = targets.EXIT + self._validator.whole(target, "a mark", 1, MOST_MARKS)
        assert body.mechanics is not None
        return targets.sense_target(self._rules.tables, body.states, body.mechanics, number)

    def _do(self, action: str) -> bool:
        """Repeat an action until its work, or the test that it started, is over."""
        body, turns = self._body, self._turns
        room, tested = body.room_number(), False
        while self._makes_headway(action):
            pass
        acted = not turns.was_refused()
        while body.fast_state.room_floor and body.fast_mechanics.room.step:
            tested = True
            turns.act(action)
        if body.room_number() > room:
            turns.log.add(structures.arrival(body))
            return True
        if tested:
            turns.log.add(Event("test", "", room_senses.test_report(body)))
        return acted

    def _makes_headway(self, action: str) -> bool:
        """Play an action once. Did it put work into something that is still unfinished?"""
        state = self._body.fast_state
        before = state.working, state.work
        self._turns.act(action)
        return state.working != NONE and (state.working, state.work) != before

    def _obstacle(self, side: str) -> str:
        tile = self.look(side)
        if room_senses.exit_place(self._body) == (tile.x, tile.y) and (goal := self.goal()):
            unmet = [str(each) for each in goal.conditions if not (each.met or each.after_test)]
            return f"the exit needs {'; '.join(unmet)}" if unmet else "the exit stayed shut"
        if tile.free:  # creatures move after the player, in the same tick
            return "a creature was in the way"
        return f"{tile.creature or tile.name} is in the way"

    def _rotate_to(self, way: int) -> None:
        while way != NONE and self.look().facing not in ("", WAYS[way]) and self.rotate():
            pass

    def _use_hand(self) -> bool:
        name, before = self.look().name, Counter(self.inventory())
        if not self._do("interact"):
            return self._explain(
                "use", name, why="it does nothing, is locked, or has nothing that fits"
            )
        for item, count in (Counter(self.inventory()) - before).items():
            self._turns.log.add(structures.taking(self._body, name, item, count))
        return True

    def _explain(
        self,
        verb: str,
        name: str = "",
        deeds: list[int] | None = None,
        item: str = "",
        why: str = "",
    ) -> bool:
        """Say in the feedback why a hand had no effect. Returns False, for the caller to return."""
        missing = self._validator.told_missing(deeds) if deeds else ()
        if needs := " and ".join(str(need) for need in missing if need.role != "target"):
            why = f"it needs {needs}"
        if not why:
            tile = self.look()
            why = f"the tile ahead is {'fixed' if tile.fixed else tile.creature or tile.name}"
        text = f"Cannot {deed_key(verb, name, item)}: {why}."
        self._turns.log.add(Event("", "", text, refusal="refused"))
        return False
