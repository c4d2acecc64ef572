"""The events of an attempt, from the engine's ledger. Repeats are folded into one event."""

from collections import Counter
from dataclasses import replace

from voyager_lite.records import Event, Need
from voyager_lite.world.engine.layout import GAIN, ROLES, STATION, TARGET
from voyager_lite.world.engine.tables import Rules

#: Lines of (role, slot or thing, amount).
Ledger = tuple[tuple[int, int, int], ...]

MOST_EVENTS = 200
_PAST = {
    "mine": "Mined",
    "attack": "Defeated",
    "craft": "Crafted",
    "smelt": "Smelted",
    "place": "Placed",
    "use": "Used",
    "eat": "Ate",
    "equip": "Equipped",
    "sleep": "Slept",
    "smash": "Smashed a way out by hand",
}


def _tell(event: Event) -> str:
    """The same facts as the event's fields, as a sentence. A gain of 0 is one that did not fit."""
    what = f"{event.item} on {event.name}" if event.item else event.name
    took = ", ".join(str(need) for need in event.needs if need.role != "target")
    gained = ", ".join(f"{count} {name}" for name, count in event.gained.items() if count)
    lost = ", ".join(name for name, count in event.gained.items() if not count)
    text = f"{_PAST[event.verb]} {what}".strip()
    if event.times > 1:
        text += f" x{event.times}"
    if took:
        text += f" with {took} each" if event.times > 1 else f" with {took}"
    if gained:
        text += f"; gained {gained}"
    if lost:
        text += f"; had no room for {lost}"
    if event.leaves not in ("", event.name):
        text += f"; left {event.leaves}"
    return f"{text}."


class EventLog:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.events: list[Event] = []
        self._places: dict[object, int] = {}

    def add(self, event: Event) -> None:
        """Record a refusal or a remark. Past the limit they are dropped; deeds never are.

        A repeat only adds to the count of the first. But remarks keep their order, since they may
        be the rows of a map.
        """
        last = len(self.events) - 1
        if event.text in self._places and (event.verb != "say" or self._places[event.text] == last):
            earlier = self.events[self._places[event.text]]
            self.events[self._places[event.text]] = replace(earlier, times=earlier.times + 1)
        elif len(self.events) < MOST_EVENTS or event.verb == "die":
            self._places[event.text] = len(self.events)
            self.events.append(event)

    def add_deed(self, index: int, layer: int, notes: Ledger, times: int) -> None:
        """Record a deed that was done `times` times with the same ledger."""
        paid = tuple(note for note in notes if note[0] != GAIN)
        key = (index, layer, paid)
        if key not in self._places:
            self._places[key] = len(self.events)
            self.events.append(self._describe(index, layer, paid))
        event = self.events[self._places[key]]
        gained = Counter(event.gained)
        for role, slot, amount in notes:
            if role == GAIN:
                gained[self.rules.slots[slot]] += amount * times
        event = replace(event, times=event.times + times, gained=dict(gained))
        self.events[self._places[key]] = replace(event, text=_tell(event))

    def _describe(self, index: int, layer: int, paid: Ledger) -> Event:
        """An event that names only the members of each need that were really used."""
        rules, deed = self.rules, self.rules.deeds[index]
        used = {
            (ROLES[role], rules.thing_names[i] if role in (STATION, TARGET) else rules.slots[i])
            for role, i, _ in paid
        }
        needs = tuple(
            Need(need.role, tuple(n for n in need.names if (need.role, n) in used), need.count)
            for need in deed.needs
            if any((need.role, name) in used for name in need.names)
        )
        event = Event(deed.verb, deed.name, "", 0, layer, needs=needs)
        if deed.verb == "use":
            event = replace(event, item=needs[0].names[0], name=needs[1].names[0])
        return replace(event, leaves=deed.leaves or "") if deed.verb in ("use", "place") else event
