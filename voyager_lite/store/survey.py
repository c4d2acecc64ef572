"""Comparing a run's readable files with its journal, to tell the run's own files from edits.

After a power cut, or in a copy of a live run, a file can be older or newer than the journal, or
cut short. Such a file is stale, and is written again. Nothing here writes.
"""

from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from voyager_lite.skills_lib import Skill, skill_files, why_not_a_skill
from voyager_lite.store import checksums, database
from voyager_lite.store.checksums import as_read
from voyager_lite.store.codec import decode
from voyager_lite.store.files import FEATURES, MEMORY, PROGRESS, RULES, Edit, read, read_edit

if TYPE_CHECKING:
    from voyager_lite.store.journal import Journal

PAGE = "SKILL.md"


class Survey:
    """Sorts a run's files into `missing`, `stale` and `edits`. Any other file is up to date."""

    def __init__(self, journal: "Journal") -> None:
        self._journal, self._status = journal, journal.status()
        self._expected, self._previous = journal.files()
        names = dict.fromkeys([*self._expected, PROGRESS, FEATURES, *self._skill_files()])
        self._found = {name: read(journal.folder, name, self._ours(name)) for name in names}
        is_closed = not (journal.folder / database.LOG).exists()
        #: Whether the run stopped cleanly, and its files date from that same stop.
        self.in_step = is_closed and bool(self._status.ended) and self._is_current(PROGRESS)

        self.missing: list[str] = []
        self.stale: list[str] = []
        self.edits: list[Edit] = []
        for name, text in self._found.items():
            if text is None:
                self.missing.append(name)
            elif self._is_current(name) or self._awaits_writing(name):
                continue
            elif self._is_stale(name, text):
                self.stale.append(name)
            elif name in self._expected or self._is_in_an_added_skill(name):
                self.edits.append(read_edit(journal.folder, name, self._ours(name)))

    def _skill_files(self) -> Iterator[str]:
        """The files of the skill folders on disk that the journal does not know."""
        root = self._journal.folder
        for folder in sorted(root.glob("skills/[!.]*/")):
            if f"skills/{folder.name}/{PAGE}" not in self._expected:
                paths = (*folder.glob(PAGE), *folder.glob("scripts/*.py"))
                yield from (path.relative_to(root).as_posix() for path in paths)

    def _is_in_an_added_skill(self, name: str) -> bool:
        folder = (self._journal.folder / _page_of(name)).parent
        return name.startswith("skills/") and not why_not_a_skill(folder)

    def _ours(self, name: str) -> str:
        return self._expected.get(name, "")

    def _is_current(self, name: str) -> bool:
        return bool(self._ours(name)) and self._found.get(name) == as_read(self._ours(name))

    def _awaits_writing(self, name: str) -> bool:
        return name in self._previous and self._found[name] == as_read(self._previous[name])

    def _is_stale(self, name: str, text: str) -> bool:
        if name in self._expected and _is_torn(name, text, as_read(self._ours(name))):
            return True
        if name.startswith("skills/"):
            return self._is_stale_skill_file(name, text)
        if name == FEATURES and self._status.features and self.in_step:
            return False  # restoring an earlier version of a job's list counts as an edit
        if name == RULES:
            iterations = (-1, *self._journal.rule_changes())
            is_earlier = text in (as_read(self._journal.rulebook(each)) for each in iterations)
            return is_earlier or checksums.covers(
                self._found.get(PROGRESS) or "", text, self._status
            )
        if name.endswith(".json") and not self.in_step and _ends_too_soon(text):
            return True
        return checksums.is_intact(text, self._status) or (name, text) == (MEMORY, "# Memory\n")

    def _is_stale_skill_file(self, name: str, text: str) -> bool:
        page_name = _page_of(name)
        page = self._found.get(page_name)
        is_known = page_name in self._expected
        if self.in_step and (not is_known or self._is_current(page_name)):
            return False  # a person has added the skill, or has changed just its script
        if page is None:
            return not _written(text) or (name, text) in self._earlier_versions
        if not is_known and "\n---" not in page and '---\nname: "'.startswith(_written(page)[:11]):
            return True  # the page is truncated, so this is not a skill
        if name != page_name:
            covered = checksums.covers(page, text, self._status)
            return covered or not _written(text) or (name, text) in self._earlier_versions
        if not (checksums.is_intact(page, self._status) or (name, text) in self._earlier_versions):
            return False
        # The journal cannot rewrite the page of a skill that it does not know, so the page is kept
        # if one of the skill's scripts was edited.
        return is_known or all(
            self._is_stale_skill_file(other, script)
            for other, script in self._found.items()
            if script is not None and other != name and _page_of(other) == name
        )

    @cached_property
    def _earlier_versions(self) -> set[tuple[str, str]]:
        """The name and text of every version of every skill file in the journal's history."""
        skills = (decode(Skill, value) for _, _, value in self._journal.history("skills") if value)
        files = (file for skill in skills for file in skill_files(skill).items())
        return {(name, as_read(text)) for name, text in files}


def _page_of(name: str) -> str:
    return PurePosixPath(*name.split("/")[:2], PAGE).as_posix()


def _written(text: str) -> str:
    """Strip the zero bytes or the partial character that a truncated file can end with."""
    return text.rstrip("\0\ufffd") if text.strip() else ""


def _is_torn(name: str, text: str, ours: str) -> bool:
    """Whether `text` is a truncated copy of `ours`. Deleting whole last lines counts as an edit."""
    start = _written(text)
    if not ours.startswith(start):
        return False
    if not start or start != text or name.endswith((".json", PAGE)):
        return True
    at_a_line_end = start.endswith("\n") or ours[len(start) :].startswith("\n")
    return ours.endswith("\n") and not at_a_line_end


def _ends_too_soon(text: str) -> bool:
    """Whether JSON is empty, or breaks off in the middle of a line."""
    is_open = text.count("{") > text.count("}")
    return not _written(text) or (is_open and not text.endswith("\n"))
