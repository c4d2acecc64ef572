"""The run folder: `journal.Journal` reads it, and `writer.Store` is its only writer.

Only the reader is offered here, because the writer is slow to import and `status` must be quick.
"""

from voyager_lite.store.entries import Ending, Entry, Rehearsal, Reply, Ruling, Status
from voyager_lite.store.journal import Journal

__all__ = ["Ending", "Entry", "Journal", "Rehearsal", "Reply", "Ruling", "Status"]
