"""Checking a Bot call, and wording its refusal for the coder who must fix it."""

from collections.abc import Collection, Iterable
from numbers import Real
from typing import NoReturn

from voyager_lite.errors import ActionFailed
from voyager_lite.parsing import names
from voyager_lite.records import Event, HintLevel, Need, deed_key
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.hints import told
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.engine import queries
from voyager_lite.world.engine.layout import COUNT, NONE, WAYS
from voyager_lite.world.engine.tables import action_name
from voyager_lite.world.rules.deeds import MAKING_VERBS


class Validator:
    def __init__(self, turns: Turns, hints: HintLevel) -> None:
        self._turns, self._hints = turns, hints
        self._body, self._rules = turns.body, turns.body.rules

    def name(self, typed: object, options: Collection[str], what: str, verb: str = "") -> str:
        """The option that a typed name means."""
        if not isinstance(typed, str):
            self._bad_argument(f"{typed!r:.60} is not the name of {what}.")
        name = names.match(typed, options)
        if name is None:
            text = f"{typed!r:.60} is not {what}.{self._advice(typed, options)}"
            self._fail(Event(verb, names.tidy(typed)[:60], text, refusal="unknown_name"))
        return name

    def _advice(self, typed: str, options: Collection[str]) -> str:
        """What a wrong name may have meant, going only by names that the world has shown."""
        known = senses.known_names(self._body, self._hints).union(WAYS)
        other = names.match(typed, known)
        if other is None:
            return names.suggestion(typed, known.intersection(options))
        is_scenery = other in self._rules.thing_ids and other not in self._rules.slot_ids
        return " It is something in the world, and cannot be held." if is_scenery else ""

    def whole(self, value: object, what: str, least: int, most: int) -> int:
        if type(value) is int and least <= value <= most:  # quicker than the general check
            return value
        if not isinstance(value, Real) or value < least or not value <= most or value % 1:
            self._bad_argument(f"{what} must be a whole number from {least} to {most}.")
        return int(float(value))

    def missing(self, deeds: Iterable[int]) -> tuple[Need, ...]:
        """What is lacking for whichever of some deeds lacks least; stations count for little."""

        def lacks(deed: int) -> tuple[Need, ...]:
            unmet = self._body.unmet(deed)
            return tuple(n for i, n in enumerate(self._rules.deeds[deed].needs) if unmet >> i & 1)

        return min(map(lacks, deeds), key=lambda ns: sum(1 + 9 * (n.role != "station") for n in ns))

    def told_missing(self, deeds: Iterable[int]) -> tuple[Need, ...]:
        """As much of what is `missing` as the hints give away."""
        return told(self.missing(deeds), self._hints, self._body.controller["refusals"])

    def require(self, deeds: list[int], name: str, item: str = "", but: str = "") -> None:
        """Refuse unless one of the deeds has all its needs met, leaving aside those of one role."""
        if missing := tuple(need for need in self.missing(deeds) if need.role != but):
            self.lack(self._rules.deeds[deeds[0]].verb, name, missing, deeds[0], item)

    def require_room(self, deeds: list[int], name: str, item: str = "") -> None:
        """Refuse to spend inputs on a product that could not be held."""
        rules, bag = self._rules, self._body.bag
        deed = next((deed for deed in deeds if not self._body.unmet(deed)), deeds[0])
        verb, slot = rules.deeds[deed].verb, queries.item_without_room(rules.tables, bag, deed)
        # Mining and fighting go on with a full stack, but not if the drop has no stack to go in.
        if slot != NONE and (verb in MAKING_VERBS or (verb != "eat" and not bag[COUNT, slot])):
            why = f"there is no room for more {rules.slots[slot]} (have {bag[COUNT, slot]})"
            if rules.book.mechanics:
                why += f"; the inventory has {rules.book.mechanics.slots} slots, so drop something"
            self.refuse(verb, name, "refused", why, item)

    def lack(
        self, verb: str, name: str, missing: tuple[Need, ...], deed: int = NONE, item: str = ""
    ) -> NoReturn:
        """Refuse for want of something, telling as much as the hints allow."""
        if self._hints == "opaque" and deed != NONE:
            # The world counts refusals by the actions tried, so that a replay counts the same.
            self._turns.act(action_name(self._rules.deeds[deed]))
        missing = told(missing, self._hints, self._body.controller["refusals"])
        needs = " and ".join(map(self._stock_of, missing))
        why = f"it needs {needs}" if needs else "nothing happens"
        self.refuse(verb, name, "missing", why, item, missing)

    def refuse(
        self,
        verb: str,
        name: str,
        kind: str,
        why: str,
        item: str = "",
        needs: tuple[Need, ...] = (),
    ) -> NoReturn:
        text = f"Cannot {deed_key(verb, name, item).removesuffix(' on')}: {why}."
        self._fail(Event(verb, name, text, 1, self._body.place[2], kind, item, needs))

    def _stock_of(self, need: Need) -> str:
        held = senses.inventory(self._body)
        have = sum(held.get(name, 0) for name in need.names)
        return f"{need} (have {have})" if need.role == "input" else str(need)

    def _bad_argument(self, text: str) -> NoReturn:
        self._fail(Event("", "", text, refusal="bad_argument"))

    def _fail(self, event: Event) -> NoReturn:
        self._turns.log.add(event)
        raise ActionFailed(event.refusal, event.text)
