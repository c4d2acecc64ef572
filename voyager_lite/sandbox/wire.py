"""The pipe between host and worker: one line of JSON for each message.

worker: ["ready"]
host:   ["run", {"source": ..., "arguments": ..., "skills": ..., "primitives": ..., "watched": ...}]
worker: ["call", primitive, args, kwargs], any number of times, each answered by one of
host:       ["value", packed]  ["refused", kind, number]  ["misused", message]  ["over"]
worker: ["at", frames] before each call if the run is watched, answered by ["seen"]
worker: ["done", ending or null, calls]
"""

import json
from typing import Any

from voyager_lite.records import Hint, Need, Observation, Sighting
from voyager_lite.records.rooms import Condition, RoomGoal, TestStep, Tile

#: The most that the host reads as one message.
MAX_MESSAGE_BYTES = 1 << 20
PROGRAM_FILE = "<program>"

_RECORDS = {
    record.__name__: record
    for record in (Observation, Sighting, Hint, Need, Tile, RoomGoal, Condition, TestStep)
}
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_DECODER = json.JSONDecoder()
_SCALARS = (str, int, float, type(None))


def skill_file(name: str) -> str:
    """The file name that a skill's frames carry."""
    return f"<skill {name}>"


def encode(*message: object) -> bytes:
    """Encode a message as one line. A lone surrogate, which is invalid UTF-8, becomes "?"."""
    return _ENCODER.encode(message).encode(errors="replace") + b"\n"


def decode(line: bytes) -> list[Any]:
    return _DECODER.raw_decode(line.decode())[0]


def pack(value: Any) -> Any:
    """Convert a Bot's result to JSON data, with tags that distinguish tuples, lists and records."""
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, dict):
        return {key: pack(part) for key, part in value.items()}
    if isinstance(value, (tuple, list)):
        return ["list" if isinstance(value, list) else "tuple", *map(pack, value)]
    if type(value) in _RECORDS.values():
        return [type(value).__name__, *map(pack, vars(value).values())]
    raise TypeError(f"a primitive returned {type(value).__name__}, which is not plain data")


def unpack(data: Any) -> Any:
    """The inverse of `pack`."""
    if isinstance(data, dict):
        return {key: unpack(part) for key, part in data.items()}
    if not isinstance(data, list):
        return data
    kind, *parts = map(unpack, data)
    if kind in _RECORDS:
        return _RECORDS[kind](*parts)
    return parts if kind == "list" else tuple(parts)
