"""What the Bot's primitives are built from: errands, single deeds, and refusals."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NoReturn

from voyager_lite import names
from voyager_lite.errors import ActionFailed, AttemptOver
from voyager_lite.records import Event, HintLevel, Need
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.body import Body
from voyager_lite.world.bot.events import EventLog
from voyager_lite.world.bot.hints import marks_of, told
from voyager_lite.world.bot.layout import (
    APPROACH,
    ARRIVED,
    FACE,
    NO_WAY,
    RIGHT_OF,
    SEARCH,
    STAND_ON,
    UNDER_WAY,
)
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    DX,
    DY,
    FIRST_MOVE,
    NONE,
    NOOP,
    THINGS,
    WAYS,
)
from voyager_lite.world.engine.tables import action_name

#: The most ticks spent on getting to something that is already known.
SHORT_TRIP = 400
#: A search keeps its heading for this many ticks, then turns left or right by turns.
_LEG = 500
#: How many places to try before a layer counts as out of reach.
_SHAFTS = 8


class Driver:
    def __init__(self, body: Body, hints: HintLevel) -> None:
        self.body, self.rules, self.hints = body, body.rules, hints
        self.log = EventLog(body.rules)
        #: The tick at which the attempt ends.
        self.deadline = math.inf

    def revive(self) -> None:
        if self.body.state["dead"]:
            self.body.play([NOOP])

    def _ticks_left(self) -> int:
        if self.deadline == math.inf:
            self.revive()
        self._check_alive()
        if self.body.tick >= self.deadline:
            raise AttemptOver("out_of_ticks", "The attempt ran out of ticks.")
        return int(min(self.deadline - self.body.tick, 2**31))

    def _check_alive(self) -> None:
        if self.body.state["dead"]:
            seen = senses.glance(self.body)
            hostile = [s.name for s in seen.nearby if "hostile" in seen.marks.get(s.name, ())]
            empty = [f"no {name}" for name, (now, _) in list(seen.meters.items())[1:] if not now]
            cause = ", ".join([*empty, *(f"{name} nearby" for name in hostile)])
            text = f"The player died{f' ({cause})' * bool(cause)}."
            self.log.add(Event("die", "", text, layer=seen.layer))
            raise AttemptOver("died", text)

    def _read_log(self) -> list[int]:
        """Turn the last burst's deeds into events, and return them."""
        entries = self.body.mind["entries"][: self.body.mind["n_entries"]]
        deeds = Counter(
            (deed, layer, tuple(notes[:count].tolist()))
            for deed, layer, count, notes in entries.tolist()
        )
        for (deed, layer, notes), times in deeds.items():
            self.log.add_deed(deed, layer, notes, times)
        self._check_alive()
        return [deed for deed, _, _ in deeds]

    def act(self, action: str) -> list[int]:
        """Play one action, and return the deeds that it finished."""
        self._ticks_left()
        self.body.play([self.rules.action_ids[action]])
        return self._read_log()

    def set_errand(
        self, errand: int, wanted: Collection[int] = (), at: tuple[int, int] = (0, 0)
    ) -> None:
        mind = self.body.mind
        mind["errand"], (mind["goal_x"], mind["goal_y"]) = errand, at
        mind["wanted"] = False
        mind["wanted"][list(wanted)] = True
        # Creatures move on, so it is no use going back to where one was.
        mind["lead"] = next((thing for thing in wanted if not BLOCKS <= thing < THINGS), NONE)
        seed, leg = int(self.body.state["seed"]), self.body.tick // _LEG
        mind["heading"] = (seed % 2, 2 + seed // 2 % 2)[leg % 2]

    def head(self, direction: str) -> None:
        self.body.mind["heading"] = WAYS.index(self.resolve(direction, WAYS, "a direction"))

    def burst(self, ticks: int) -> int:
        status = self.body.run(min(ticks, self._ticks_left()))
        self._read_log()
        shut_in = status == NO_WAY and self.body.mind["errand"] == SEARCH
        return UNDER_WAY if shut_in and self._break_out() else status

    def drive(self, ticks: int) -> int:
        """Carry on with the errand until it ends or the ticks are spent."""
        end, status = self.body.tick + ticks, UNDER_WAY
        while status == UNDER_WAY and self.body.tick < end:
            status = self.burst(end - self.body.tick)
        return status

    def approach(self, verb: str, name: str, targets: Iterable[str], item: str = "") -> None:
        """Go and face the nearest of some known things."""
        self.set_errand(APPROACH, [self.rules.thing_ids[target] for target in targets])
        status = self.drive(SHORT_TRIP)
        if status in (UNDER_WAY, NO_WAY):
            self.refuse(verb, name, "unreachable", "it is unreachable from here", item)
        if status != ARRIVED:
            self.refuse(verb, name, "not_found", "none is in sight; explore for one first", item)

    def missing(self, deeds: Iterable[int]) -> tuple[Need, ...]:
        """What is lacking for whichever of some deeds lacks least; stations count for little."""

        def lacks(deed: int) -> tuple[Need, ...]:
            unmet = self.body.unmet(deed)
            return tuple(n for i, n in enumerate(self.rules.deeds[deed].needs) if unmet >> i & 1)

        return min(map(lacks, deeds), key=lambda ns: sum(1 + 9 * (n.role != "station") for n in ns))

    def walk_to_stations(self, deeds: list[int]) -> None:
        """If stations are all that is lacking, and are in view, step to where all are in reach."""
        missing = self.missing(deeds)
        if not missing or any(need.role != "station" for need in missing):
            return
        deed = next(self.rules.deeds[d] for d in deeds if self.missing([d]) == missing)
        (width, height), reach = self.rules.book.world.view, self.rules.book.world.reach
        view = senses.things_around(self.body, width // 2, height // 2)
        stations = [
            [(x, y) for thing, x, y in view if self.rules.thing_names.get(thing) in need.names]
            for need in deed.needs
            if need.role == "station"
        ]
        for thing, x, y in view:
            beside = (any(max(abs(x - a), abs(y - b)) <= reach for a, b in at) for at in stations)
            if self._can_stand_on(thing) and all(beside):
                self._go_by(STAND_ON, x, y)
                return

    def face_a_site(self, sites: Collection[str]) -> None:
        """Face a tile to build on. Beside a station, it is one that keeps both within reach."""
        wanted, marks = {self.rules.thing_ids[name] for name in sites}, marks_of(self.rules)
        around = senses.things_around(self.body, 1, 1)
        if any("station" in marks.get(self.rules.thing_names.get(t, ""), ()) for t, _, _ in around):
            for x, y in [(x, y) for thing, x, y in around if thing in wanted and (x or y)][:1]:
                self._go_by(FACE, x, y)
        self.set_errand(SEARCH, wanted)
        self.drive(SHORT_TRIP)

    def _go_by(self, errand: int, dx: int, dy: int) -> None:
        """Try for a tile in view."""
        x, y, _ = self.body.place
        self.set_errand(errand, at=(x + dx, y + dy))
        self.drive(sum(self.rules.book.world.view))

    def _can_stand_on(self, thing: int) -> bool:
        block = self.rules.book.blocks.get(self.rules.thing_names.get(thing, ""))
        return block is not None and block.form == "ground" and not block.burns

    def require(self, deeds: list[int], name: str, item: str = "", but: str = "") -> None:
        """Refuse unless one of the deeds has all its needs met, leaving aside those of one role."""
        missing = tuple(need for need in self.missing(deeds) if need.role != but)
        if missing:
            self.lack(self.rules.deeds[deeds[0]].verb, name, missing, deeds[0], item)

    def perform(self, deeds: list[int], name: str, item: str = "") -> bool:
        """Work on one of some deeds that share an action. False if its target got away."""
        action = action_name(self.rules.deeds[deeds[0]])
        self.require(deeds, name, item)
        way = self.body.state["facing"]
        faced = self._cell(way)
        while not set(deeds).intersection(self.act(action)):
            if self.missing(deeds) or (action == "do" and self._cell(way) != faced):
                return False
        return True

    def _cell(self, way: int) -> int:
        return self.body.around(1, 1)[1 + DY[way], 1 + DX[way]]

    def _break_out(self) -> bool:
        """With no way on and no tool, smash through the tile ahead. False if that cannot be done."""
        smashing = self.rules.ways["smash"].get("")
        for _ in WAYS if smashing else ():
            heading = self.body.mind["heading"]
            move = self.rules.action_names[FIRST_MOVE + heading]
            if not self.rules.tables[0]["blocks"]["burns"][self._cell(heading) & BLOCK_MASK]:
                place = self.body.place
                self.act(move)
                if self.body.place != place or (
                    not self.missing(smashing) and self.perform(smashing, "")
                ):
                    return True
            self.body.mind["heading"] = RIGHT_OF[heading]
        return False

    def change_layer(self, layer: int) -> None:
        """Dig down or climb up to a layer, trying other places if the way is blocked."""
        shafts = 0
        while (here := self.body.place[2]) != layer:
            onward = here + (1 if layer > here else -1)
            fill = self.rules.thing_ids[self.rules.book.layers[onward].fill]
            digging = int(self.rules.tables[0]["gathering"][fill])
            if layer > here and digging != NONE and (missing := self.missing([digging])):
                self.lack("reach", f"layer_{onward}", missing)
            work = (self.body.state["working"], self.body.state["work"])
            self.act("dig_down" if layer > here else "climb_up")
            if self.body.place[2] == onward:
                name = f"layer_{onward}"
                self.log.add(Event("reach", name, f"Reached {name}.", layer=onward))
            elif work == (self.body.state["working"], self.body.state["work"]):
                shafts += 1
                self.set_errand(SEARCH)
                if shafts > _SHAFTS or self.drive(4 * shafts) == NO_WAY:
                    self.refuse("reach", f"layer_{onward}", "unreachable", "the way is blocked")

    def resolve(self, typed: object, options: Collection[str], what: str, verb: str = "") -> str:
        """The option that a typed name means."""
        if not isinstance(typed, str):
            self.fail(
                Event("", "", f"{typed!r:.60} is not the name of {what}.", refusal="bad_argument")
            )
        name = names.match(typed, options)
        if name is None:
            known = senses.known_names(self.body, self.hints).union(WAYS)
            is_a_typo = names.match(typed, known) is None
            nearest = names.suggestion(typed, known.intersection(options)) if is_a_typo else ""
            text = f"{typed!r:.60} is not {what}.{nearest}"
            self.fail(Event(verb, names.tidy(typed)[:60], text, refusal="unknown_name"))
        return name

    def whole(self, value: object, what: str, least: int, most: int) -> int:
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if not isinstance(value, int) or not least <= value <= most:
            text = f"{what} must be a whole number from {least} to {most}."
            self.fail(Event("", "", text, refusal="bad_argument"))
        return value

    def lack(
        self, verb: str, name: str, missing: tuple[Need, ...], deed: int = NONE, item: str = ""
    ) -> NoReturn:
        if self.hints == "opaque" and deed != NONE:
            # The world counts refusals by the actions tried, so that a replay counts the same.
            self.act(action_name(self.rules.deeds[deed]))
        missing = told(missing, self.hints, self.body.mind["refusals"])
        why = (
            "it needs " + " and ".join(map(self._stock_of, missing))
            if missing
            else "nothing happens"
        )
        self.refuse(verb, name, "missing", why, item, missing)

    def _stock_of(self, need: Need) -> str:
        held = senses.inventory(self.body)
        have = f" (have {sum(held.get(name, 0) for name in need.names)})"
        return f"{need}{have * (need.role == 'input')}"

    def refuse(
        self,
        verb: str,
        name: str,
        kind: str,
        why: str,
        item: str = "",
        needs: tuple[Need, ...] = (),
    ) -> NoReturn:
        what = " ".join(filter(None, (verb, item, "on" * bool(item and name), name)))
        layer = self.body.place[2]
        self.fail(Event(verb, name, f"Cannot {what}: {why}.", 1, layer, kind, item, needs))

    def fail(self, event: Event) -> NoReturn:
        self.log.add(event)
        raise ActionFailed(event.refusal, event.text)
