"""Parsing a model's reply: removing its thinking, and reading its labelled values."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from voyager_lite.parsing.programs import MAX_SOURCE
from voyager_lite.store import Reply

_TAG = r"(?i:(?:\w{1,9}:)?think|thinking|thought|reasoning)"
#: What opens and closes thinking: tags, and the tokens of Mistral, Kimi, Cohere and Gemma.
_OPENS = rf"<{_TAG}>|\[THINK\]|◁think▷|<\|START_THINKING\|>|<\|channel>thought"
_CLOSES = rf"</{_TAG}>|\[/THINK\]|◁/think▷|<\|END_THINKING\|>|<channel\|>"
#: In gpt-oss's markup the answer is the final channel. Some servers drop the markup's tokens.
_FINAL_CHANNEL = re.compile(
    r"<\|channel\|>\s*final\b.{0,40}?<\|message\|>|\Aanalysis.*assistantfinal", re.S
)
_OTHER_CHANNEL = re.compile(r"<\|channel\|>|\Aanalysis(?=[A-Z])")
#: Tokens that frame an answer, which a server with the wrong chat template leaves in it.
_FRAMING = re.compile(
    r"<\|(?:end|return|im_end|eot_id|endoftext|START_RESPONSE|END_RESPONSE)\|>|<end_of_turn>"
)
_THOUGHT = re.compile(rf"(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", re.S)
#: The Markdown and the numbering that may stand before a label, and between it and its colon.
_BEFORE, _AFTER = r"^[ \t*#>_`\d.)•-]{0,9}", r"[ \d*_`]{0,6}"
_STRING = r'"(?:[^"\\]|\\.)*+"'


class Unusable(Exception):
    """A reply holds nothing to act on. The message goes back to the model."""


def said(reply: Reply) -> str:
    """The reply without its thinking. Raises `Unusable` if that leaves nothing, or too much."""
    if reply.refusal:
        raise Unusable(f"the provider ended the reply with {reply.refusal}")
    text = without_thinking(reply.text)
    if len(text) > MAX_SOURCE:
        raise Unusable(f"the reply was longer than {MAX_SOURCE:,} characters")
    if text.strip():
        return text
    if reply.cut_off:
        raise Unusable("the reply was cut off before any answer; think less")
    raise Unusable("the reply was all thinking" if reply.text.strip() else "the reply was empty")


def without_thinking(text: str) -> str:
    text = re.sub("\r\n?", "\n", text).removeprefix("\ufeff")
    *earlier, text = _FINAL_CHANNEL.split(text)
    if earlier:
        text = text.partition("<|start|>")[0]
    elif _OTHER_CHANNEL.search(text):
        return ""
    # Some chat templates open the tag themselves, so that the reply only closes it.
    return _FRAMING.sub("", re.split(_CLOSES, _THOUGHT.sub("", text))[-1])


def ran_out_thinking(reply: Reply) -> bool:
    """Whether the reply hit its token limit before its answer began."""
    return reply.cut_off and not without_thinking(reply.text).strip()


def labelled(text: str, label: str) -> list[str]:
    """The value of each "label:" that starts a line (in any case or Markdown), or else in JSON."""
    # The value may be on the next line, unless that has a label of its own.
    below = rf"[ \t*_]*+\n\n?(?!{_BEFORE}\w+(?: \w+)?{_AFTER}:)"
    lines = re.findall(rf"{_BEFORE}{label}{_AFTER}(?::?{below}|:)(.*)", text, re.I | re.M)
    values = [value for line in lines if (value := line.strip(" \t*`\"'"))]
    return values or [" ".join(value.split()) for value in in_json(text, label) if value.strip()]


def in_json(text: str, key: str) -> Iterator[str]:
    """The strings and booleans under a JSON key, or its plural, anywhere in a text.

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
