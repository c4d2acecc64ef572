"""Snapshots and digests of the engine's arrays. Every array and field goes by its name.

A snapshot is a zip file of `.npy` arrays, which record their own field names. A field or an array
that a snapshot lacks is read as zero, and a zero that is new since version 1 adds nothing to a
digest. So to add a mechanic, give it fields that stay zero under a rulebook that does not use it.
"""

import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from voyager_lite.errors import BadInput
from voyager_lite.world.engine import first_layout
from voyager_lite.world.engine.layout import Array

VERSION = 2


def as_bytes(array: Array) -> Array:
    """A view that numpy copies in one piece, rather than field by field."""
    return array.reshape(-1).view(np.uint8)


def pack(parts: Mapping[str, Array], label: str = "") -> bytes:
    """A snapshot that `unpack` reads only when it is given the same `label`."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as bundle:
        bundle.comment = f"{VERSION} {label}".encode()
        for name, part in parts.items():
            content = io.BytesIO()
            np.save(content, part, allow_pickle=False)
            bundle.writestr(zipfile.ZipInfo(name), content.getvalue(), zipfile.ZIP_DEFLATED, 1)
    return buffer.getvalue()


def unpack(
    snapshot: bytes,
    fixed: Mapping[str, Array],
    loose: Mapping[str, np.dtype[Any]],
    what: str,
    label: str = "",
) -> list[Array]:
    """Fill the `fixed` arrays, and return the `loose` ones, of any length. It is all or nothing."""
    kinds = {name: part.dtype for name, part in fixed.items()} | dict(loose)
    try:
        stored = _read(snapshot, kinds, label)
        found = [stored[name] for name in loose]
        stored = {name: stored[name].reshape(fixed[name].shape) for name in fixed.keys() & stored}
    except BadInput:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise BadInput(f"This is not a snapshot of {what} with this rulebook.") from error
    for name, part in fixed.items():
        as_bytes(part)[:] = as_bytes(stored[name]) if name in stored else 0
    return found


def digest(parts: Mapping[str, Array], newer_parts: Mapping[str, Array]) -> str:
    """A hash of the `parts` that version 1 had, and of all that is newer and not zero."""
    total = hashlib.sha256()
    newer: dict[str, Array] = {}
    for name, part in newer_parts.items():
        newer.update(_fields_missing_from(None, part, name))
    for name, part in parts.items():
        kind: Any = first_layout.RECORDS.get(name, part.dtype)
        first = _converted(part, kind)
        total.update(first.tobytes())
        newer.update(_fields_missing_from(first, part, name))
    for name, values in sorted(newer.items()):
        if values.any():
            total.update(name.encode() + values.tobytes())
    return total.hexdigest()


def _read(snapshot: bytes, kinds: Mapping[str, np.dtype[Any]], label: str) -> dict[str, Array]:
    """Every array of a snapshot, in today's layout."""
    with zipfile.ZipFile(io.BytesIO(snapshot)) as bundle:
        version, _, stored_label = bundle.comment.decode().partition(" ")
        # In version 1, one name ends in a hyphen and a hash.
        files = {name.partition("-")[0]: bundle.read(name) for name in bundle.namelist()}
    if version and int(version) > VERSION:
        raise BadInput(f"This snapshot has version {version}, and needs a newer release.")
    if version and stored_label != label:
        raise ValueError("it has another label")
    arrays = {}
    for name, content in files.items():
        if version:
            stored = np.load(io.BytesIO(content), allow_pickle=False)
        else:
            stored = np.frombuffer(content, first_layout.RECORDS.get(name, kinds[name]))
        arrays[name] = _converted(stored, kinds[name])
        for field, values in _fields_missing_from(arrays[name], stored, name):
            if values.any():
                raise BadInput(f"This snapshot uses {field}, and needs a newer release.")
    return arrays


def _converted(array: Array, kind: np.dtype[Any]) -> Array:
    """A copy in another layout, with fields matched by name and all the rest zero."""
    copy = np.zeros(array.shape, kind)
    _copy_by_name(array, copy)
    return copy


def _copy_by_name(source: Array, target: Array) -> None:
    if target.dtype.names is None:
        target[...] = source
        return
    for name in target.dtype.names:
        if name in (source.dtype.names or ()):
            _copy_by_name(source[name], target[name])


def _fields_missing_from(
    other: Array | None, array: Array, path: str
) -> Iterator[tuple[str, Array]]:
    """The plain fields of `array` that `other` lacks, each under its dotted name."""
    if array.dtype.names is None and other is None:
        yield path, array
    for name in array.dtype.names or ():
        inner = other[name] if other is not None and name in (other.dtype.names or ()) else None
        yield from _fields_missing_from(inner, array[name], f"{path}.{name}")
