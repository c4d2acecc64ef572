"""Drawing the rooms of a challenge, and of a rulebook's structures, from a seed."""

import random
import traceback
from collections.abc import Collection, Mapping, Sequence

from pydantic import ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import first_mistake
from voyager_lite.world.challenges.catalogue import Challenge, rooms_of
from voyager_lite.world.challenges.draft import STEPS, Draft, area, mechanics_of
from voyager_lite.world.rules.mechanics import MOST_STACKS
from voyager_lite.world.rules.room_mistakes import chain_mistakes, room_mistakes
from voyager_lite.world.rules.rooms import Condition, Room, RoomTile, TestStep
from voyager_lite.world.rules.schema import Rulebook

#: How many layouts each structure has.
LAYOUTS = 8


def draw_rooms(
    book: Rulebook,
    challenge: Challenge,
    seed: int | str,
    loot: Mapping[str, int] | None = None,
    items: Collection[str] = (),
) -> list[Room]:
    """A room for each part of a challenge, and a last one that has any loot and no exit.

    `items` are the rulebook's. A caller that has them saves the time that listing them takes.
    """
    facing, rooms = random.Random(f"facing {seed}").choice(list(STEPS)), []
    items = items or book.item_names()
    for number, (each, level) in enumerate(challenge):
        draft = Draft(book, random.Random(f"{each.name} {level} {seed} {number}"))
        try:
            each.draw(draft, level)
            room, facing = draft.finish(facing)
            if room.exit is None:
                raise BadInput("it has no exit.")
            if problem := next(room_mistakes(room, book, items), ""):
                raise BadInput(problem)
        except (Exception, SystemExit) as error:  # a family may be the user's code
            where = f"{each.name}, level {level}, seed {seed}{_line_in_family(error)}"
            raise BadInput(f"{where}: {_message(error)}") from error
        rooms.append(room)
    return [*rooms, _last_room(book, loot or {}).finish(facing)[0]]


def checked_rooms(book: Rulebook, rooms: Sequence[Room]) -> list[Room]:
    """Rooms that were made by hand, once it is sure that they can be played one after another."""
    mechanics_of(book)
    items = book.item_names()
    for number, room in enumerate(rooms, 1):
        if problem := next(room_mistakes(room, book, items), ""):
            raise BadInput(f"room {number}: {problem}")
    if problem := next(chain_mistakes(rooms), ""):
        raise BadInput(problem)
    return list(rooms)


def _line_in_family(error: BaseException) -> str:
    """The last line of the family's own file that led to an error, which `draw_rooms` caught."""
    _, *frames = traceback.extract_tb(error.__traceback__)
    if not frames or frames[0].name == Draft.finish.__name__:
        return ""
    return f", line {[f.lineno for f in frames if f.filename == frames[0].filename][-1]}"


def _message(error: BaseException) -> str:
    if isinstance(error, ValidationError):
        fields = {*RoomTile.model_fields, *Condition.model_fields, *TestStep.model_fields}
        return first_mistake(error, fields)
    return str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"


def _last_room(book: Rulebook, loot: Mapping[str, int]) -> Draft:
    """The loot is in chests along the far wall, and the first is straight ahead."""
    draft, stacks = Draft(book, random.Random(0)), list(loot.items())
    draft.put(area(0, -1, 1, 1), fixed=True)
    draft.start((0, 0))
    for y, first in zip((0, -1, 1), range(0, len(stacks), MOST_STACKS), strict=False):
        holds = stacks[first : first + MOST_STACKS]
        draft.put((2, y), mechanics_of(book).loot_chest, holds=holds, fixed=True)
    return draft


def with_layouts(book: Rulebook) -> Rulebook:
    """The rulebook with the rooms of its structures drawn.

    A run stores this, so it replays the same even after a family has been changed.
    """
    rooms, structures = dict(book.rooms), dict(book.structures)
    for name, structure in book.structures.items():
        if structure.layouts:
            continue
        layouts = []
        for layout in range(1, LAYOUTS + 1):
            try:
                drawn = draw_rooms(book, rooms_of(structure), f"structure {layout}", structure.loot)
            except BadInput as error:
                raise BadInput(f"structures.{name}: {error}") from None
            layouts.append([f"{name}_{layout}_{n}" for n in range(1, len(drawn) + 1)])
            rooms |= zip(layouts[-1], drawn, strict=True)
        structures[name] = structure.model_copy(update={"layouts": layouts})
    return book.model_copy(update={"rooms": rooms, "structures": structures})
