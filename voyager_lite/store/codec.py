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
#: Longer entries are compressed. An entry lists the inventory twice, so it reaches this length at
#: about 300 items.
LONGEST_PLAIN = 16_000


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter  # slow to import, and `Journal.status` does not need it

    return TypeAdapter(kind)


def compact(data: object) -> str:
    return json.dumps(data, separators=(",", ":"))


def fingerprint(text: str) -> str:
    return hashlib.sha256(compact(text).encode()).hexdigest()


def encode(record: object) -> str:
    """Defaults are left out, so that a new field changes no stored run and no digest."""
    kind: type = type(record)
    return compact(_adapter(kind).dump_python(record, exclude_defaults=True, warnings=False))


def packed(text: str) -> str | bytes:
    return text if len(text) <= LONGEST_PLAIN else zlib.compress(text.encode(), 4)


def unpacked(stored: str | bytes) -> str:
    return stored if isinstance(stored, str) else zlib.decompress(stored).decode()


def decode(kind: type[Record], text: str) -> Record:
    return _adapter(kind).validate_python(json.loads(text))  # type: ignore[arg-type]
