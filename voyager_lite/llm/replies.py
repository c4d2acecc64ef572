"""Reading what a model wrote: its answer without its thinking, and the values that it labels."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from voyager_lite.programs import MAX_SOURCE
from voyager_lite.store import Reply

_TAG = r"(?i:think|thinking|thought|reasoning)"
_OPENS, _CLOSES = rf"<{_TAG}>|\[THINK\]", rf"</{_TAG}>|\[/THINK\]"
_THOUGHT = re.compile(rf"(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", re.S)
#: The Markdown and the numbering that may stand before a label, and between it and its colon.
_BEFORE, _AFTER = r"^[ \t*#>_`\d.)•-]{0,9}", r"[ \d*_`]{0,6}"
_STRING = r'"(?:[^"\\]|\\.)*+"'


class Unusable(Exception):
    """A reply holds nothing to act on. The message goes back to the model."""


def said(reply: Reply) -> str:
    """The reply without its thinking. Raises `Unusable` if that leaves nothing, or too much."""
    text = _THOUGHT.sub("", re.sub("\r\n?", "\n", reply.text).removeprefix("\ufeff"))
    # Some chat templates open the tag themselves, so that the reply only closes it.
    text = re.split(_CLOSES, text)[-1]
    if len(text) > MAX_SOURCE:
        raise Unusable(f"the reply was longer than {MAX_SOURCE:,} characters")
    if text.strip():
        return text
    if reply.cut_off:
        raise Unusable("the reply was cut off before any answer; think less")
    raise Unusable("the reply was all thinking" if reply.text.strip() else "the reply was empty")


def labelled(text: str, label: str) -> list[str]:
    """What follows each "label:" that starts a line, in any case and Markdown; or else, in JSON."""
    # The value may be on the next line, unless that has a label of its own.
    below = rf"[ \t*_]*+\n\n?(?!{_BEFORE}\w+(?: \w+)?{_AFTER}:)"
    lines = re.findall(rf"{_BEFORE}{label}{_AFTER}(?::?{below}|:)(.*)", text, re.I | re.M)
    values = [value for line in lines if (value := line.strip(" \t*`\"'"))]
    return values or [" ".join(value.split()) for value in in_json(text, label) if value.strip()]


def in_json(text: str, key: str) -> Iterator[str]:
    """The strings and truth values under a key, or its plural, wherever it stands.

    No document is parsed, so prose around it, a trailing comma or deep nesting does no harm.
    """
    value = rf"{_STRING}|true|false"
    key = key.replace(" ", "[ _]")
    for found in re.findall(rf'"{key}s?"\s*:\s*(\[(?:\s*{_STRING},?)*+|{value})', text, re.I):
        for part in re.findall(value, found, re.I):
            with suppress(ValueError):
                yield json.loads(part, strict=False) if part[0] == '"' else part


def clipped(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}..."
