"""Records to JSON and back.

The text itself is left to `json`, which, unlike pydantic's, carries any string and any float that
a program can make.
"""

import hashlib
import json
import zlib
from functools import cache
from typing import Any, TypeVar

Record = TypeVar("Record")
#: An entry lists the inventory twice, which makes it longer than this from some 300 items on.
LONGEST_PLAIN = 16_000


@cache
def _adapter(kind: type) -> Any:
    from pydantic import TypeAdapter  # slow to import, and `Journal.status` does without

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
