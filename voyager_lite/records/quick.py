"""Making a frozen record quickly, where a program's every tick needs several."""

from typing import Any, TypeVar

Record = TypeVar("Record")


def quick_record(kind: type[Record], fields: dict[str, Any]) -> Record:
    """Like `kind(**fields)` with every field given, in order. The record keeps the dict.

    A frozen dataclass's `__init__` sets each field by a separate call, which is far slower.
    """
    record = object.__new__(kind)
    object.__setattr__(record, "__dict__", fields)
    return record
