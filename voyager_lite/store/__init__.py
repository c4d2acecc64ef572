"""The run folder: `creation` makes it, `writer.Store` alone changes it, and `Journal` reads it.

Only the reader is offered here, because the writer is slow to import and `status` must be quick.
"""

from voyager_lite.store.entries import Ending, Entry, Fork, Rehearsal, Reply, Ruling, Status
from voyager_lite.store.journal import Journal

__all__ = ["Ending", "Entry", "Fork", "Journal", "Rehearsal", "Reply", "Ruling", "Status"]
