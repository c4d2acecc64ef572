"""Named arrays as bytes and back, for snapshots: a zip file of their raw memory."""

import io
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from voyager_lite.errors import BadInput
from voyager_lite.world.engine.layout import Array


def as_bytes(array: Array) -> Array:
    """A view that numpy copies in one piece, rather than field by field."""
    return array.reshape(-1).view(np.uint8)


def pack(parts: Mapping[str, Array]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        for name, part in parts.items():
            bundle.writestr(zipfile.ZipInfo(name), part.tobytes(), zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def unpack(
    snapshot: bytes, fixed: Mapping[str, Array], loose: Mapping[str, np.dtype[Any]], what: str
) -> list[Array]:
    """Fill the `fixed` arrays, and return the `loose` ones, of any length. It is all or nothing."""
    try:
        with zipfile.ZipFile(io.BytesIO(snapshot)) as bundle:
            found = [np.frombuffer(bundle.read(name), kind).copy() for name, kind in loose.items()]
            contents = [
                np.frombuffer(bundle.read(name), np.uint8).reshape(part.nbytes)
                for name, part in fixed.items()
            ]
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError) as error:
        raise BadInput(f"This is not a snapshot of {what} with this rulebook.") from error
    for part, content in zip(fixed.values(), contents, strict=True):
        as_bytes(part)[:] = content
    return found
