"""A challenge's rooms as JSON, so that a stored attempt replays even if its family has changed."""

import json
from collections.abc import Iterable

from voyager_lite.world.rules.rooms import Room


def rooms_to_json(rooms: Iterable[Room]) -> str:
    """Defaults are written too, so that a stored room stays the same if a default changes."""
    return json.dumps([room.model_dump() for room in rooms], separators=(",", ":"))


def rooms_from_json(text: str) -> list[Room]:
    return [Room.model_validate(room) for room in json.loads(text)]
