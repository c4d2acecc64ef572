"""Goals as people and models write them."""

import re
from typing import cast, get_args

from voyager_lite import names
from voyager_lite.records import Goal, GoalVerb

_SYNONYMS = {
    "get": "craft smelt make obtain collect gather cook",
    "mine": "chop",
    "attack": "kill defeat",
    "equip": "wear",
}
#: Each word that can start a goal, and the verb that it stands for.
VERBS = {verb: verb for verb in get_args(GoalVerb) if verb != "other"} | {
    word: verb for verb, words in _SYNONYMS.items() for word in words.split()
}
_LINE = re.compile(
    r"(?:[-*]\s+|\d+[.)]\s+)?(\w+)\s*(?:(\d{1,4})x?\s+|(?:an?|the)\s+)?([\w :-]*?)\.?", re.I
)


def parse_goal(line: str) -> Goal | None:
    """The goal in a line that has a verb, a count and a name; None for any other line."""
    parts = _LINE.fullmatch(line[:200])
    verb = VERBS.get(parts[1].lower()) if parts else None
    if not parts or not verb or not (parts[3] or verb == "sleep"):
        return None
    item, _, name = parts[3].lower().rpartition(" on ")
    count = max(1, int(parts[2] or 1))
    return Goal(cast(GoalVerb, verb), names.tidy(name), count, names.tidy(item))
