"""The checksum in each file that a run rewrites as it goes.

The checksum shows that the run wrote the file and that nobody has changed it since, even when the
journal is older than the file and has no record of its text. It detects ordinary edits, and is not
meant to resist deliberate tampering.
"""

import hashlib
import re

from voyager_lite.store.entries import Status

_BLANK = "0" * 16
#: A checksum's label, and its value.
_CHECKSUM = re.compile(r'(checksum": "|checksum: )([0-9a-f]{16})')
_KEY = r'"checksum"\s*:\s*"[0-9a-f]{16}"'
_WHOLE = re.compile(rf"{_KEY}\s*,|,\s*{_KEY}|<!-- [\w:, ]*checksum: \w+ -->")


def with_checksum(name: str, text: str, status: Status, covering: str = "") -> str:
    """Add a checksum to the text of a Markdown or JSON file.

    `covering` is the text of a file that has no checksum of its own, whose hash is added too: a
    skill's page covers its script, and `progress.json` covers a changed rulebook.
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
    value = _hash_around(text, status)
    return _CHECKSUM.sub(lambda found: found[1] + value if found[2] == _BLANK else found[0], text)


def without_checksum(text: str) -> str:
    """Remove the checksum from Markdown or JSON, without changing any line's number."""
    return _WHOLE.sub(lambda found: "\n" * found[0].count("\n"), text, count=1)


def is_intact(text: str, status: Status) -> bool:
    """Whether this run wrote exactly this text."""
    return _hash_around(text, status) in (value for _, value in _CHECKSUM.findall(text))


def covers(text: str, other: str, status: Status) -> bool:
    """Whether this run wrote `text`, and recorded the hash of `other` in it."""
    return is_intact(text, status) and _hash(other, status) in text


def as_read(text: str) -> str:
    """Drop any byte-order mark and normalise line endings, so that neither counts as an edit."""
    return text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def _hash_around(text: str, status: Status) -> str:
    return _hash(_CHECKSUM.sub(rf"\g<1>{_BLANK}", text), status)


def _hash(text: str, status: Status) -> str:
    """A hash salted with the run's identity, so a file from another run counts as an edit."""
    salted = f"{status.seed} {status.rules} {status.hints} {status.coder}\n{as_read(text)}"
    return hashlib.sha256(salted.encode(errors="replace")).hexdigest()[: len(_BLANK)]
