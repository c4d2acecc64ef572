"""Records to JSON and back.

Serialising is done by `json`, which, unlike pydantic's serialiser, round-trips every string and
float that a program can produce.
"""

import hashlib
import json
import zlib
from functools import cache
from typing import Any, TypeVar

Record = TypeVar("Record")


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter  # slow to import, and `Journal.status` does not need it

    return TypeAdapter(kind)


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def fingerprint(data: object) -> str:
    return hashlib.sha256(compact(data).encode()).hexdigest()


def as_data(record: object) -> Any:
    """Defaults are left out, so that a new field changes no stored run and no digest."""
    kind: type = type(record)
    return _adapter(kind).dump_python(record, exclude_defaults=True, warnings=False)


def from_data(kind: type[Record], data: object) -> Record:
    return _adapter(kind).validate_python(data)  # type: ignore[arg-type]


def encode(record: object) -> str:
    return compact(as_data(record))


def decode(kind: type[Record], text: str) -> Record:
    return from_data(kind, json.loads(text))


def unpacked(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else zlib.decompress(stored).decode()
