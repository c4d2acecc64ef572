"""The arrays of many worlds under one rulebook."""

import hashlib

import numpy as np

from voyager_lite.envs.game import Worlds
from voyager_lite.envs.records import ROW_INFO
from voyager_lite.world.engine import pages
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import CANVAS, EVER, PAGE, STATE, Array
from voyager_lite.world.engine.mechanics.layout import MECHANICS
from voyager_lite.world.engine.snapshots import as_bytes, pack, unpack
from voyager_lite.world.engine.tables import Rules


class Batch:
    """Each world has a small table for its archive of changed chunks.

    An archive that outgrows its table moves to the annex, one array that all rows share, until the
    row's next reset. On a bounded map it stays there, since most episodes need as much room again.
    """

    def __init__(self, rules: Rules, size: int, threads: int, label: str) -> None:
        self.rules, self._game_label = rules, label
        self.states, self.row_infos = blank(size, STATE), blank(size, ROW_INFO)
        self.bags = np.zeros((size, EVER + 1, len(rules.slots)), np.int32)
        self.mechanics = blank(size, MECHANICS) if rules.book.mechanics else None
        self.tables = blank((size, pages.size_for(0, rules.pages_per_tick)), PAGE)
        self.annex, self._annex_used = blank(0, PAGE), 0
        self.canvases = blank(threads, CANVAS)
        #: Which archives must grow before the next tick, and which episodes have ended.
        self.cramped, self.over = np.zeros(size, np.bool_), np.zeros(size, np.bool_)

    def worlds(self, rows: Array | slice = slice(None)) -> Worlds:
        mechanics = None if self.mechanics is None else self.mechanics[rows]
        return self.states[rows], self.bags[rows], mechanics

    def parts(self) -> tuple[Array | None, ...]:
        """The arrays as `kernels.advance` takes them, after growing any full archive."""
        for row in self.cramped.nonzero()[0].tolist():
            archive, n_pages = self._archive(row), self.states[row]["n_pages"]
            self._move_to_annex(row, pages.table_of(archive, n_pages, self.rules.pages_per_tick))
            self.cramped[row] = False
        archives = (self.row_infos, self.tables, self.annex)
        return self.states, self.bags, self.mechanics, *archives, self.canvases, self.cramped

    def _archive(self, row: int) -> Array:
        _, start, size = self.row_infos[row].item()
        return self.annex[start : start + size] if size else self.tables[row]

    def _move_to_annex(self, row: int, archive: Array) -> None:
        if self._annex_used + len(archive) > len(self.annex):
            self._rebuild_annex(len(archive))
        start, self._annex_used = self._annex_used, self._annex_used + len(archive)
        as_bytes(self.annex[start : self._annex_used])[:] = as_bytes(archive)
        row_info = self.row_infos[row]
        row_info["start"], row_info["size"] = start, len(archive)

    def _rebuild_annex(self, wanted: int) -> None:
        """Make a new annex that holds the archives in use and `wanted` pages, twice over."""
        in_use = {row: self._archive(row) for row in self.row_infos["size"].nonzero()[0].tolist()}
        self.annex = blank(2 * (wanted + int(self.row_infos["size"].sum())), PAGE)
        self._annex_used = 0
        for row, archive in in_use.items():
            self._move_to_annex(row, archive)

    def _fixed(self) -> dict[str, Array]:
        """The arrays whose size never changes, by the names that snapshots store them under."""
        names = ("states", "bags", "tables", "cramped", "over")
        fixed = {name: getattr(self, name) for name in names} | {"berths": self.row_infos}
        return fixed if self.mechanics is None else fixed | {"mechanics": self.mechanics}

    def _label(self) -> str:
        """A hash of the rulebook and any challenge, so that others refuse the snapshot."""
        text = self.rules.book.model_dump_json(exclude_defaults=True) + self._game_label
        return hashlib.sha256(text.encode()).hexdigest()

    def snapshot(self) -> bytes:
        return pack(self._fixed() | {"annex": self.annex[: self._annex_used]}, self._label())

    def restore(self, snapshot: bytes) -> None:
        what = f"{len(self.states)} worlds"
        [self.annex] = unpack(snapshot, self._fixed(), {"annex": PAGE}, what, self._label())
        self._annex_used = len(self.annex)
