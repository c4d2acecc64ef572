"""Markdown tables of goals, turned into the lines that a list would have."""

import re
from collections.abc import Sequence

from voyager_lite.errors import BadInput
from voyager_lite.parsing.goals import VERBS, plain

_SEPARATOR = re.compile(r"(?=.*\|)(?=.*-)[\s|:-]+")
_COUNT_COLUMNS = ("count", "quantity", "qty", "amount", "number", "how many", "n", "needed")
_INDEX_COLUMNS = ("#", "no", "id", "step", "order")
_REMARK_COLUMNS = ("note", "notes", "remark", "remarks", "comment", "comments", "why", "reason")


def is_separator(line: str) -> bool:
    """Whether a line is the one between a table's header and its rows."""
    return bool(_SEPARATOR.fullmatch(line))


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.removeprefix("|").removesuffix("|").split("|")]


def as_line(row: str, header: Sequence[str]) -> str:
    """A row as "VERB COUNT NAME # REMARK". The header, which may be empty, names the columns."""
    verbs, counts, words, remarks = [], [], [], []
    titles = [plain(title).lower() for title in header]
    for column, cell in enumerate(cells(row)):
        title = titles[column] if column < len(titles) else ""
        is_a_number = bool(re.fullmatch(r"x?[\d,]+x?", plain(cell)))
        if not cell or (title in _INDEX_COLUMNS and is_a_number):
            continue
        if title in _REMARK_COLUMNS:
            remarks.append(cell)
        elif title in _COUNT_COLUMNS or (is_a_number and not title):
            counts.append(cell)
        elif is_a_number:
            raise BadInput(f"{row[:60]!r} has a number under {title[:30]!r}. Is that its Count?")
        elif plain(cell).lower() in VERBS:
            verbs.append(cell)
        else:
            first, _, rest = cell.partition(" ")
            if plain(first).lower() in VERBS:
                verbs.append(first)
                cell = rest
            elif title in VERBS:
                verbs.append(title)
            words.append(cell)
    return " ".join([*verbs, *counts, *words, *(["#", *remarks] if remarks else [])])
