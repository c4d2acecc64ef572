"""Getting the player to where a deed can be done, and doing it."""

from collections.abc import Collection

from voyager_lite.records import Event
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.hints import marks_of
from voyager_lite.world.bot.layout import (
    APPROACH,
    ARRIVED,
    FACE,
    IDLE,
    NO_WAY,
    NOT_FOUND,
    SEARCH,
    STAND_ON,
    UNDER_WAY,
)
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.bot.validation import Validator
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    DX,
    DY,
    FIRST_MOVE,
    NONE,
    RIGHT_OF,
    THINGS,
    WAYS,
)
from voyager_lite.world.engine.tables import action_name

#: The most ticks spent on getting to something that is already known, and for each tile to go.
_SHORT_TRIP, _TICKS_A_TILE = 400, 8
#: A search keeps its heading for this many ticks, then turns left or right by turns.
_LEG = 500
#: How many places to try before a layer counts as out of reach.
_SHAFTS = 8


class Driver:
    def __init__(self, turns: Turns, validator: Validator) -> None:
        self._turns, self._validator = turns, validator
        self._body, self._rules = turns.body, turns.body.rules

    def search(self, name: str, thing: int, layer: int, heading: int, ticks: int) -> bool:
        """Look on a layer for a thing or a biome, or with NONE for nothing. Was it reached?"""
        body, mining = self._body, self._rules.ways["mine"]
        digs = [d for n in (name, self._rules.book.layers[layer].fill) for d in mining.get(n, ())]
        digs = [deed for deed in digs if not body.unmet(deed)]
        self.change_layer(layer)
        self._set_target(SEARCH, [] if thing == NONE else [thing])
        if heading != NONE:
            body.controller["heading"] = heading
        status = self._drive(ticks, while_able_to=digs)
        if any(map(body.unmet, digs)):
            self._turns.log.add(Event("explore", name, "Stopped exploring: a tool wore out."))
            return False
        if status == NO_WAY:
            self._validator.refuse("explore", name, "unreachable", "the player is shut in")
        if status == ARRIVED and thing >= THINGS:
            self._turns.log.add(Event("reach", name, f"Reached {name}.", layer=layer))
        elif status != ARRIVED and name:
            text = f"Explored layer {layer} and found no {name}."
            self._turns.log.add(Event("explore", name, text, layer=layer))
        return status == ARRIVED

    def go(self, mode: int, at: tuple[int, int], verb: str, name: str) -> None:
        """Stand on a tile, or face it."""
        x, y, _ = self._body.place
        self._set_target(mode, at=at)
        if self._drive(_SHORT_TRIP + _TICKS_A_TILE * (abs(at[0] - x) + abs(at[1] - y))) != ARRIVED:
            self._validator.refuse(verb, name, "unreachable", "the place is unreachable")

    def wait(self, ticks: int) -> None:
        self._set_target(IDLE)
        self._drive(ticks)

    def change_layer(self, layer: int) -> None:
        """Dig down or climb up to a layer, trying other places if the way is blocked."""
        self._refuse_in_a_room()
        state, shafts = self._body.state, 0
        while (here := self._body.place[2]) != layer:
            onward = here + (1 if layer > here else -1)
            name = f"layer_{onward}"
            digging = self._rules.ways["mine"].get(self._rules.book.layers[onward].fill)
            if layer > here and digging and (missing := self._validator.missing(digging)):
                self._validator.lack("reach", name, missing)
            work = (state["working"], state["work"])
            self._turns.act("dig_down" if layer > here else "climb_up")
            if self._body.place[2] == onward:
                self._turns.log.add(Event("reach", name, f"Reached {name}.", layer=onward))
            elif work == (state["working"], state["work"]):
                shafts += 1
                self._set_target(SEARCH)
                if shafts > _SHAFTS or self._drive(4 * shafts) == NO_WAY:
                    self._validator.refuse("reach", name, "unreachable", "the way is blocked")

    def walk_to_stations(self, deeds: list[int]) -> None:
        """If stations are all that is lacking, and are in view, step to where all are in reach."""
        rules, missing = self._rules, self._validator.missing(deeds)
        if (
            self._body.room is not None
            or not missing
            or any(need.role != "station" for need in missing)
        ):
            return
        deed = next(rules.deeds[d] for d in deeds if self._validator.missing([d]) == missing)
        view, reach = senses.things_around(self._body, *self._body.sight), rules.book.world.reach
        stations = [
            [(x, y) for thing, x, y in view if rules.thing_names.get(thing) in need.names]
            for need in deed.needs
            if need.role == "station"
        ]
        for thing, x, y in view:
            beside = (any(max(abs(x - a), abs(y - b)) <= reach for a, b in at) for at in stations)
            block = rules.book.blocks.get(rules.thing_names.get(thing, ""))
            if block and block.form == "ground" and not block.burns and all(beside):
                self._try_for(STAND_ON, x, y)
                return

    def face_a_site(self, sites: Collection[str]) -> None:
        """Face a tile to build on. Beside a station, it is one that keeps both within reach."""
        rules, around = self._rules, senses.things_around(self._body, 1, 1)
        wanted, marks = {rules.thing_ids[name] for name in sites}, marks_of(rules)
        free = [(x, y) for thing, x, y in around if thing in wanted and (x or y)]
        near = (marks.get(rules.thing_names.get(thing, ""), ()) for thing, _, _ in around)
        if free and any("station" in each for each in near):
            self._try_for(FACE, *free[0])
        self._set_target(SEARCH, wanted)
        self._drive(_SHORT_TRIP)

    def approach(self, verb: str, name: str, item: str = "") -> None:
        """Face the nearest known thing of a name."""
        self._set_target(APPROACH, [self._rules.thing_ids[name]])
        status = self._drive(_SHORT_TRIP)
        if status == NOT_FOUND:
            why = "none is in sight; explore for one first"
            self._validator.refuse(verb, name, "not_found", why, item)
        if status != ARRIVED:
            self._validator.refuse(verb, name, "unreachable", "it is unreachable from here", item)

    def work_on(self, deeds: list[int], name: str, item: str = "") -> None:
        """Face the nearest known thing of a name and finish a deed on it, chasing it if need be."""
        verb, end = self._rules.deeds[deeds[0]].verb, self._body.tick + _SHORT_TRIP
        while self._body.tick < end:
            self.approach(verb, name, item)
            if self.perform(deeds, name, item):
                return
        self._validator.refuse(verb, name, "unreachable", "it got away", item)

    def perform(self, deeds: list[int], name: str, item: str = "") -> bool:
        """Work on one of some deeds that share an action. False if its target got away."""
        action = action_name(self._rules.deeds[deeds[0]])
        self._validator.require(deeds, name, item)
        self._validator.require_room(deeds, name, item)
        way = self._body.state["facing"]
        faced = self._cell(way)
        while not set(deeds).intersection(self._turns.act(action)):
            if self._turns.was_refused():
                self._validator.refuse(
                    self._rules.deeds[deeds[0]].verb, name, "refused", "the tile is fixed", item
                )
            if self._validator.missing(deeds) or (action == "do" and self._cell(way) != faced):
                return False
        return True

    def _refuse_in_a_room(self) -> None:
        if self._body.room is not None:
            why = "path-finding does not work in a room, so use step, turn and dig"
            self._validator.refuse("find a path", "", "refused", why)

    def _set_target(
        self, mode: int, wanted: Collection[int] = (), at: tuple[int, int] = (0, 0)
    ) -> None:
        self._refuse_in_a_room()
        controller = self._body.controller
        controller["mode"], (controller["goal_x"], controller["goal_y"]) = mode, at
        controller["wanted"] = False
        controller["wanted"][list(wanted)] = True
        # Creatures move on, so it is no use going back to where one was.
        controller["lead"] = next((thing for thing in wanted if not BLOCKS <= thing < THINGS), NONE)
        seed, leg = int(self._body.state["seed"]), self._body.tick // _LEG
        controller["heading"] = (seed % 2, 2 + seed // 2 % 2)[leg % 2]

    def _drive(self, ticks: int, while_able_to: Collection[int] = ()) -> int:
        """Travel until the trip ends, the ticks are spent, or one of some deeds cannot be done."""
        body, status = self._body, UNDER_WAY
        end = body.tick + ticks
        while status == UNDER_WAY and body.tick < end:
            status = self._turns.burst(end - body.tick)
            if any(map(body.unmet, while_able_to)):
                break
            if status == NO_WAY and body.controller["mode"] == SEARCH and self._break_out():
                status = UNDER_WAY
        return status

    def _try_for(self, mode: int, dx: int, dy: int) -> None:
        """Make for a tile in view, whether or not that works out."""
        x, y, _ = self._body.place
        self._set_target(mode, at=(x + dx, y + dy))
        self._drive(sum(self._rules.book.world.view))

    def _cell(self, way: int) -> int:
        return self._body.around(1, 1)[1 + DY[way], 1 + DX[way]]

    def _break_out(self) -> bool:
        """With no way on and no tool, smash through the tile ahead. False if none will give."""
        body, smashing = self._body, self._rules.ways["smash"].get("", [])
        for _ in WAYS if smashing else ():
            heading, place = body.controller["heading"], body.place
            if not self._rules.tables[0]["blocks"]["burns"][self._cell(heading) & BLOCK_MASK]:
                self._turns.act(self._rules.action_names[FIRST_MOVE + heading])
                if body.place != place:
                    return True
                if not self._validator.missing(smashing):
                    return self.perform(smashing, "")
            body.controller["heading"] = RIGHT_OF[heading]
        return False
