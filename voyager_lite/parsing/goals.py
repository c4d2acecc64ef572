"""The grammar of a goal: a verb, a count and a name. `Vocabulary` says what the name means."""

import re
from typing import cast, get_args

from voyager_lite.parsing import names
from voyager_lite.records import Goal, GoalVerb

_SYNONYMS = {
    "get": "craft make obtain collect gather acquire",
    "hold": "have keep",
    "mine": "chop harvest",
    "attack": "kill defeat slay hunt",
    "smelt": "cook roast",
    "equip": "wear",
    "reach": "visit",
}
#: Each word that can start a goal, and the verb that it stands for.
VERBS: dict[str, GoalVerb] = {
    verb: verb for verb in get_args(GoalVerb) if verb not in ("enter", "pass", "other")
} | {word: cast(GoalVerb, verb) for verb, words in _SYNONYMS.items() for word in words.split()}
#: Multi-word verbs, and the single verb that replaces each.
_PHRASES = {
    r"^go to (?=sleep)": "",
    r"^(?:go|get|travel|walk|dig)(?: down)? to ": "reach ",
    r"^(?:chop|cut) down ": "mine ",
    r"^put on ": "equip ",
}
_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_NUMBERS = {word: n for n, word in enumerate(_UNITS, 1)} | {
    word: 10 * n for n, word in enumerate(_TENS, 2)
}
_MULTIPLES = {"dozen": 12, "hundred": 100}
_BELOW_100 = rf"(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_UNITS[:9])}))?|{'|'.join(_UNITS)}"
_DIGITS = r"\d{1,3},\d{3}|\d{1,6}"
_COUNT = rf"{_DIGITS}|(?:(?:a|{_BELOW_100}) )?(?:dozen|hundred)|{_BELOW_100}"
LONGEST_LINE, MAX_COUNT = 200, 999_999
#: What can come before a goal: a bullet, a box to tick, a number or a label such as "Step 2:".
BULLET = re.compile(
    r"(?:\s*+(?:[-*+>•·◦▪‣☐\N{EN DASH}\N{EM DASH}]|\[[ x]\]|\(?\d++[.)](?!\d)|\(?[a-z]\)"
    r"|#\d++[.):]?(?=\s)|(?:goal|task|step)s? ?\d*+[:.](?=\s*+[^\s*])))++\s*",
    re.IGNORECASE,
)
#: A comment at the end of a line.
REMARK = re.compile(r"\s(?:#|//).*")
#: How a goal is to be met, as in "get NAME using TOOL". Only the result can be checked.
MEANS = re.compile(r"[ _](?:using|with|in|at|from)[ _](?:(?:an?|the|your)[ _])?(.+)", re.IGNORECASE)
#: Emphasis, quotes, brackets, a terminal's colour codes and invisible characters.
_MARKUP = re.compile(
    r"\x1b\[[\d;]*m|[`\"\u2018\u201c\u201d\[\]\u200b\ufeff]|\B['\u2019]|['\u2019]\B"
)
_ARTICLE = r"(?:(?:an?|the|some|any|another) )?"
_COUNT_FIRST = re.compile(
    rf"(?:at least |another |a total of )?x?(?P<count>{_COUNT})(?: ?x)? (?P<name>.+)"
)
_COUNT_LAST = re.compile(rf"(?P<name>.+?)(?: x ?| ?\(x?| ?[:=,;] ?| - )(?P<count>{_DIGITS})\)?")
#: Filler words around a name, as in "2 more pieces of NAME of any kind".
_PADDING = re.compile(
    rf"^{_ARTICLE}(?:(?:more|additional|extra) )?(?:(?:piece|pair|unit|kind|type)s? of |of )?"
    rf"{_ARTICLE}| (?:of any|\(any) (?:kind|type)\)?$"
)
_USE = re.compile(rf"(?:(.+) on {_ARTICLE})?(.*)")


def plain(line: str) -> str:
    """A line without its bullet, emphasis, trailing comment and final punctuation."""
    text = _MARKUP.sub("", REMARK.sub("", without_bullet(line)))
    text = re.sub(r"(?<=\d)\*(?=\w)|\N{MULTIPLICATION SIGN}", " x ", text).replace("*", "")
    return " ".join(text.split()).rstrip(".,;!")


def without_bullet(line: str) -> str:
    bullet = BULLET.match(line)
    return line[bullet.end() :] if bullet else line


def parse_goal(line: str, default: GoalVerb | None = None) -> Goal | None:
    """The verb, count and name in a line, with the name as it was typed; None for any other line.

    The count can be left out, and so can the verb if there is a `default`.
    """
    if len(line) > LONGEST_LINE:
        return None
    text = plain(line).lower()
    for phrase, word in _PHRASES.items():
        text = re.sub(phrase, word, text)
    first, _, rest = text.partition(" ")
    verb, text = (VERBS[word], rest) if (word := first.rstrip(":")) in VERBS else (default, text)
    count = 1
    if counted := _COUNT_FIRST.fullmatch(text) or _COUNT_LAST.fullmatch(text):
        text, count = counted["name"], _number(counted["count"])
    text = _PADDING.sub("", text)
    if not (verb and count and re.fullmatch(r"[\w :-]*", text) and (text or verb == "sleep")):
        return None
    item, name = "", text
    if verb == "use" and (parts := _USE.fullmatch(text)):
        item, name = parts[1] or "", parts[2]
    name = re.sub(r"^(?:depth|level|layer)_?(?=\d)", "layer_", names.tidy(name))
    return Goal(verb, name, count, names.tidy(item))


def _number(text: str) -> int:
    if text[0].isdecimal():
        return int(text.replace(",", ""))
    words = re.split("[ -]", text)
    return (sum(_NUMBERS.get(word, 0) for word in words) or 1) * _MULTIPLES.get(words[-1], 1)
