"""The built-in coder at a structure: it looks in, practises on the rooms, and then loots it."""

import json
from collections.abc import Collection, Mapping

from voyager_lite.learner.inventory import making_room
from voyager_lite.learner.writer import Writer, indented, quoted
from voyager_lite.memory import Beliefs, Fact
from voyager_lite.memory.challenges import ChallengeRecord
from voyager_lite.skills_lib import Library

#: The slots that are freed before going in.
_LOOT_SLOTS = 12

_HELPERS = {
    "find_new_entrance": '''\
def find_new_entrance(bot, entrance, layer):
    """Go up to an entrance that was not seen before, since a known one may be looted or spoilt."""
    def sightings():
        return [s for s in bot.observe().seen if s.name == entrance and s.layer == layer]

    known = sum(s.count for s in sightings())
    for _ in range(10):
        bot.explore(layer=layer, ticks=20)
        for latest in sightings():
            if latest.count > known:
                bot.goto(latest.x, latest.y)
                return bot.look().name == entrance
    return False''',
    "materials": '''\
def materials(bot, keep):
    """The items held that are neither tools nor to be kept, the most plentiful first."""
    keep = [*keep, *bot.observe().uses_left]
    held = bot.inventory()
    return sorted([item for item in held if item not in keep], key=held.get, reverse=True)''',
    "empty_containers": '''\
def empty_containers(bot):
    """Take all that the containers in view hold."""
    for container in [tile for tile in bot.find() if tile.holds]:
        for _ in range(10):
            bot.turn(bot.way_to(container.x, container.y))
            if bot.look().holds and bot.use():
                continue
            if not bot.tile(container.x, container.y).holds:
                break
            bot.step() or bot.step("left")''',
    "climb_out": '''\
def climb_out(bot):
    """Leave a structure, from a tile that has nothing in the way overhead."""
    while bot.room() and not bot.climb():
        ways = [way for way in ("left", "ahead", "right") if bot.look(way).free]
        bot.step(ways[0] if ways else "back")''',
}


def helper(writer: Writer, name: str, *arguments: str) -> str:
    """The call of a helper function, which is also added to the program."""
    writer.functions[name] = (None, _HELPERS[name].splitlines())
    return f"{name}({', '.join(('bot', *arguments))})"


class StructureWriter(Writer):
    """A writer that can also write the function that passes a structure."""

    def __init__(
        self,
        practised: Mapping[str, ChallengeRecord],
        beliefs: Beliefs,
        library: Library,
        rewrite: Collection[str] = (),
        hidden: Collection[str] = (),
    ) -> None:
        super().__init__(beliefs, library, rewrite, hidden)
        self._practised = practised

    def _body(self, fact: Fact) -> list[str]:
        if fact.verb != "pass":
            return super()._body(fact)
        name, layer = quoted(fact.name), str(self.beliefs.layer_of(fact))
        ready, rooms = self.preparation(fact), self._room_calls(fact)
        if rooms:
            find = helper(self, "find_new_entrance", name, layer)
            visit = [*self._room_for_loot(fact), "bot.use()", *rooms]
            visit.append(helper(self, "empty_containers"))
        else:  # going in shows the kit, and lets the agent practise
            find, visit = f"bot.explore({name}, layer={layer})", ["bot.use()"]
        found = [f"if {find}:", *indented([*visit, helper(self, "climb_out"), "count -= 1"])]
        return ["while count > 0:", *indented([*ready, *found])]

    def _description(self, fact: Fact) -> str:
        if fact.verb != "pass":
            return super()._description(fact)
        loot = f", to get {' and '.join(fact.gained)}" if fact.gained else ""
        return f"Pass the rooms behind a {fact.name}{loot}."

    def _room_calls(self, fact: Fact) -> list[str]:
        """The calls that pass the rooms in turn; none until practice has solved every room."""
        record = self._practised.get(fact.name)
        if record is None or not all(room.solutions for room in record.rooms):
            return []
        solutions = [solution for room in record.rooms for solution in room.solutions]
        for each in solutions:
            if each.name not in self.library.named:
                self.functions.setdefault(each.name, (None, each.source.splitlines()))
        return [f"{each.name}(bot)" for each in solutions]

    def _room_for_loot(self, fact: Fact) -> list[str]:
        """Lines that free some slots. They keep the kit, and any loot that was taken elsewhere."""
        structures = (each for each in self.beliefs.facts.entries.values() if each.verb == "pass")
        keep = [need.names[0] for need in fact.needs]
        keep += [item for each in structures if each.name != fact.name for item in each.gained]
        return making_room(self, _LOOT_SLOTS, helper(self, "materials", json.dumps(keep)))
