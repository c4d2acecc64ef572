"""A run as it stood before each of its iterations, so that no prompt shows what came later."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from voyager_lite.records import ON_CALL
from voyager_lite.roles import Knowledge
from voyager_lite.store import Entry, Journal, Status
from voyager_lite.store.codec import decode
from voyager_lite.store.entries import words_of
from voyager_lite.store.journal import END
from voyager_lite.store.knowledge_tables import KINDS, Shelves, assemble


class PastJournal(Journal):
    """While `walk` is at an entry, the attempts and the status end just before that entry."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._done, self._open_rounds = END, 0
        self._shelves: Shelves = {name: {} for name in KINDS}

    def walk(self) -> Iterator[Entry]:
        """Every iteration, in order. A journal can be walked once."""
        entries = self.entries()
        changes: dict[int, list[tuple[str, str, str | None]]] = defaultdict(list)
        for shelf in KINDS:
            for iteration, key, text in self.history(shelf):
                changes[iteration].append((shelf, key, text))
        # SQLite looks in `temp` first, so searches now use this empty copy of the index.
        ((index,),) = self.rows("SELECT sql FROM sqlite_master WHERE name = 'attempt_words'")
        self.rows(index.replace("attempt_words", "temp.attempt_words"))
        for entry in entries:
            self._done, self._open_rounds = entry.attempt.iteration - 1, entry.attempt.round - 1
            for shelf, key, text in changes.pop(self._done, ()):
                if text is None:
                    del self._shelves[shelf][key]
                else:
                    self._shelves[shelf][key] = decode(KINDS[shelf], text)
            yield entry
            insert = "INSERT INTO temp.attempt_words (rowid, goal, story) VALUES (?, ?, ?)"
            self.rows(insert, entry.attempt.iteration, *words_of(entry))
            self._db.commit()

    def knowledge_for(self, entry: Entry) -> Knowledge:
        """What the coder of the present entry knew, with the skills just imported for its task."""
        knowledge = assemble({name: dict(shelf) for name, shelf in self._shelves.items()})
        for ruling in entry.rulings:
            skill = knowledge.reserve.get(ruling.skill)
            if ruling.kept and skill and skill.standing in ON_CALL:
                knowledge.library.put(skill)
        return knowledge

    def entries(self, first: int = 1, last: int = END) -> list[Entry]:
        return super().entries(first, min(last, self._done))

    def status(self) -> Status:
        status = super().status()
        done = min(status.iterations, self._done)
        return replace(status, iterations=done, open_rounds=self._open_rounds)
