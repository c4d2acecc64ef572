"""The arrays of many worlds under one rulebook."""

import hashlib
import io
import zipfile

import numpy as np

from voyager_lite.envs.kernels import BERTH
from voyager_lite.errors import BadInput
from voyager_lite.world.engine import pages
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import CANVAS, EVER, PAGE, STATE, Array
from voyager_lite.world.engine.tables import Rules


class Fleet:
    """Each world has a small archive. One that outgrows it uses the annex until its next reset."""

    def __init__(self, rules: Rules, size: int, threads: int) -> None:
        self.rules = rules
        self.states, self.berths = blank(size, STATE), blank(size, BERTH)
        self.bags = np.zeros((size, EVER + 1, len(rules.slots)), np.int32)
        self.tables = blank((size, pages.FIRST_SIZE), PAGE)
        self.annex, self._annex_used = blank(0, PAGE), 0
        self.canvases = blank(threads, CANVAS)
        #: Which archives must grow before the next tick, and which episodes have ended.
        self.cramped, self.over = np.zeros(size, np.bool_), np.zeros(size, np.bool_)

    def parts(self) -> tuple[Array, ...]:
        """The arrays as `kernels.advance` takes them, with room for another tick."""
        for row in self.cramped.nonzero()[0].tolist():
            self._lodge(row, pages.table_of(self._archive(row), self.states[row]["n_pages"]))
            self.cramped[row] = False
        archives = (self.berths, self.tables, self.annex)
        return self.states, self.bags, *archives, self.canvases, self.cramped

    def _archive(self, row: int) -> Array:
        _, start, size = self.berths[row].item()
        return self.annex[start : start + size] if size else self.tables[row]

    def _lodge(self, row: int, archive: Array) -> None:
        if self._annex_used + len(archive) > len(self.annex):
            self._rebuild_annex(len(archive))
        start, self._annex_used = self._annex_used, self._annex_used + len(archive)
        _as_bytes(self.annex[start : self._annex_used])[:] = _as_bytes(archive)
        berth = self.berths[row]
        berth["start"], berth["size"] = start, len(archive)

    def _rebuild_annex(self, wanted: int) -> None:
        """Keep only the archives in use, with as much room again."""
        lodgers = {row: self._archive(row) for row in self.berths["size"].nonzero()[0].tolist()}
        self.annex = blank(2 * (wanted + int(self.berths["size"].sum())), PAGE)
        self._annex_used = 0
        for row, archive in lodgers.items():
            self._lodge(row, archive)

    def _fixed(self) -> dict[str, Array]:
        names = ("states", "bags", "berths", "tables", "cramped", "over")
        return {name: getattr(self, name) for name in names}

    def _annex_name(self) -> str:
        """It holds a hash of the rulebook, so that no other rulebook finds it."""
        return f"annex-{hashlib.sha256(self.rules.book.model_dump_json().encode()).hexdigest()}"

    def snapshot(self) -> bytes:
        buffer = io.BytesIO()
        parts = self._fixed() | {self._annex_name(): self.annex[: self._annex_used]}
        with zipfile.ZipFile(buffer, "w") as bundle:
            for name, part in parts.items():
                bundle.writestr(zipfile.ZipInfo(name), part.tobytes(), zipfile.ZIP_DEFLATED, 1)
        return buffer.getvalue()

    def restore(self, snapshot: bytes) -> None:
        try:
            with zipfile.ZipFile(io.BytesIO(snapshot)) as bundle:
                annex = np.frombuffer(bundle.read(self._annex_name()), self.annex.dtype).copy()
                read = [
                    (part, np.frombuffer(bundle.read(name), np.uint8).reshape(part.nbytes))
                    for name, part in self._fixed().items()
                ]
        except (zipfile.BadZipFile, KeyError, ValueError) as error:
            worlds = f"{len(self.states)} worlds"
            raise BadInput(f"This is not a snapshot of {worlds} with this rulebook.") from error
        for part, content in read:
            _as_bytes(part)[:] = content
        self.annex, self._annex_used = annex, len(annex)


def _as_bytes(array: Array) -> Array:
    """A view that numpy copies in one piece, rather than field by field."""
    return array.reshape(-1).view(np.uint8)
