"""The checksum in each file that a run rewrites as it goes.

It shows that the run wrote the file and that nobody has changed it since, even when the journal
is older than the file and has never seen its text. It detects edits; it is no defence against them.
"""

import hashlib
import re

from voyager_lite.store.entries import Status

_BLANK = "0" * 16
_VALUE = re.compile(r'(?<=checksum": ")[0-9a-f]{16}|(?<=checksum: )[0-9a-f]{16}')
_KEY = r'"checksum"\s*:\s*"[0-9a-f]{16}"'
_WHOLE = re.compile(rf"{_KEY}\s*,|,\s*{_KEY}|<!-- [\w:, ]*checksum: \w+ -->")


def with_checksum(name: str, text: str, status: Status, covering: str = "") -> str:
    """The text to store in a Markdown or JSON file.

    It can also cover the text of a file that has no checksum of its own: a skill's page covers its
    script, and `progress.json` covers a changed rulebook.
    """
    covered = _hash(covering, status) if covering else ""
    if name.endswith(".md"):
        note = f"covers: {covered}, " if covered else ""
        text += f"\n<!-- {note}checksum: {_BLANK} -->\n"
    elif text.endswith("\n}\n"):
        note = f',\n  "covers": "{covered}"' if covered else ""
        text = text.removesuffix("\n}\n") + f'{note},\n  "checksum": "{_BLANK}"\n}}\n'
    else:
        text = f'{{"checksum": "{_BLANK}", ' + text.removeprefix("{")
    return _VALUE.sub(
        lambda found: _hash_around(text, status) if found[0] == _BLANK else found[0], text
    )


def without_checksum(text: str) -> str:
    """The Markdown or JSON that a person means. Every line keeps its number."""
    return _WHOLE.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)


def is_intact(text: str, status: Status) -> bool:
    """Whether this run wrote exactly this text."""
    return _hash_around(text, status) in _VALUE.findall(text)


def covers(text: str, other: str, status: Status) -> bool:
    """Whether this run wrote a text, and the other one along with it."""
    return is_intact(text, status) and _hash(other, status) in text


def as_read(text: str) -> str:
    """A byte-order mark and the kind of line ending make no difference to a file."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _hash_around(text: str, status: Status) -> str:
    return _hash(_VALUE.sub(_BLANK, text), status)


def _hash(text: str, status: Status) -> str:
    """It depends on the run, so that a file copied in from another run counts as an edit."""
    salted = f"{status.seed} {status.rules} {status.hints} {status.coder}\n{as_read(text)}"
    return hashlib.sha256(salted.encode(errors="replace")).hexdigest()[: len(_BLANK)]
