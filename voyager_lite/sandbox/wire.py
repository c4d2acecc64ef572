"""The pipe between host and worker. Each sends one line in turn, and a message is a JSON list.

worker: ["ready"]
host:   ["run", job], where the job is a `Job`
worker: ["call", primitive, args, kwargs], any number of times, each answered by one of
host:       ["value", packed]  ["refused", kind, number]  ["misused", message]  ["over"]
worker: ["at", frames] before each call if the run is watched, answered by ["seen"]
worker: ["done", ending or null, calls]

A line can hold several calls, with tabs between them. The reply then holds an answer to each.
"""

import dataclasses
import json
from collections.abc import Iterable
from typing import Any, TypedDict

from voyager_lite.records import Hint, Need, Observation, Sighting
from voyager_lite.records.quick import quick_record
from voyager_lite.records.rooms import Condition, RoomGoal, TestStep, Tile

MAX_LINE_BYTES = 1 << 20
MAX_CALL_BYTES = 10_000
MAX_CALLS_IN_A_LINE = 16
#: JSON escapes a tab inside a string, so no message contains one.
SEPARATOR = b"\t"
#: How two kinds of message begin.
CALL, VALUE = b'["call",', b'["value",'
PROGRAM_FILE = "<program>"

#: A place in a program's stack: the file, the function and the line number.
Frame = tuple[str, str, int]

#: Records whose fields are JSON data already, with no tuples, lists or records inside.
_FLAT_RECORDS = (Tile, Sighting)
_RECORDS = (*_FLAT_RECORDS, Observation, Hint, Need, RoomGoal, Condition, TestStep)
_RECORD_BY_NAME = {record.__name__: record for record in _RECORDS}
_FIELDS = {record: [field.name for field in dataclasses.fields(record)] for record in _RECORDS}
_SCALARS = (str, int, bool, float, type(None))
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False, separators=(",", ":"))
_DECODER = json.JSONDecoder()


class Job(TypedDict):
    """All that the worker needs to run one program."""

    source: str
    arguments: dict[str, Any]
    #: The source of each skill, by name.
    skills: dict[str, str]
    #: The names of the Bot's methods, and of those among them that only answer a question.
    primitives: list[str]
    senses: list[str]
    fuel: int
    cpu_seconds: float
    #: Whether to send the program's stack to the host before each Bot call.
    watched: bool


class Garbled(Exception):
    """The worker sent `text` in place of a valid message. It is usually dying."""

    def __init__(self, text: bytes) -> None:
        self.text = text


def skill_file(name: str) -> str:
    """The file name that a skill's frames carry."""
    return f"<skill {name}>"


def encode(*message: object) -> bytes:
    """A lone surrogate, which is invalid UTF-8, becomes "?"."""
    return _ENCODER.encode(message).encode(errors="replace")


def decode(text: bytes) -> list[Any]:
    return _DECODER.raw_decode(text.decode())[0]


def decode_untrusted(text: bytes) -> Any:
    """Decode what the worker sent, which may be anything."""
    try:
        return decode(text)
    except (ValueError, RecursionError):
        raise Garbled(text) from None


def pack(value: Any) -> Any:
    """Convert a Bot's result to JSON data, with tags that distinguish tuples, lists and records."""
    kind = type(value)
    if kind in _FLAT_RECORDS:
        return [kind.__name__, *vars(value).values()]
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, dict):
        return dict(zip(value, _pack_each(value.values()), strict=True))
    if isinstance(value, (tuple, list)):
        return ["list" if isinstance(value, list) else "tuple", *_pack_each(value)]
    if kind in _RECORDS:
        return [kind.__name__, *_pack_each(vars(value).values())]
    raise TypeError(f"a primitive returned {kind.__name__}, which is not plain data")


def unpack(data: Any) -> Any:
    """The inverse of `pack`."""
    if type(data) is dict:
        return dict(zip(data, _unpack_each(data.values()), strict=True))
    if type(data) is not list:
        return data
    tag, parts = data[0], data[1:]
    record = _RECORD_BY_NAME.get(tag)
    if record not in _FLAT_RECORDS:
        parts = _unpack_each(parts)
    if record:
        return quick_record(record, dict(zip(_FIELDS[record], parts, strict=True)))
    return parts if tag == "list" else tuple(parts)


# Most parts are scalars, and these two save a call for each of them.


def _pack_each(parts: Iterable[Any]) -> list[Any]:
    return [part if isinstance(part, _SCALARS) else pack(part) for part in parts]


def _unpack_each(parts: Iterable[Any]) -> list[Any]:
    return [part if isinstance(part, _SCALARS) else unpack(part) for part in parts]
