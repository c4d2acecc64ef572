"""One goal, checked against the names that a world has."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

from voyager_lite import names
from voyager_lite.errors import BadInput
from voyager_lite.parsing.goals import MAX_COUNT, parse_goal, plain
from voyager_lite.records import Goal, GoalVerb

#: A line that names nothing in more words than this is a sentence, not a misspelt name.
_WORDS_IN_A_NAME = 3
_KINDS = {
    "attack": "a creature",
    "reach": "a biome or a layer",
    "mine": "a block that can be mined",
    "place": "something that can be placed",
    "build": "a block that can be built with",
    "eat": "a food",
    "equip": "armour",
    "use": "a block or a creature",
    "smelt": "made by smelting; name the product",
}
_OUT_OF_RANGE = re.compile(r"(?:^|[ (:])x?(?:0+|\d{7,})(?:[x )]|$)")
_BAD_COUNT = f"a count must be at least 1, and at most {MAX_COUNT:,}"
#: The verbs that a line may stand for, by the one that it has. "other" is none.
_MEANINGS: dict[str, tuple[GoalVerb, ...]] = {
    "other": ("get", "attack", "reach"),
    "mine": ("mine", "get"),  # people name the drop as often as the block
    "build": ("get",),
}
#: The verbs that carry on along a line, as in "defeat a NAME and two NAMES".
_LASTING = ("attack", "mine", "place", "eat", "equip")


class Prose(BadInput):
    """A line is a sentence, which only a model can read."""


@dataclass(frozen=True)
class Vocabulary:
    """What a user's goals are checked against. It holds names and limits, and no rule."""

    #: By verb: what a goal can name. Under "build" are the blocks that a blueprint can, and under
    #: "smelt" the products of smelting.
    names: Mapping[str, frozenset[str]]
    #: The most that can be held of one item.
    stack: int
    #: The width and height of the largest blueprint.
    site: tuple[int, int]

    @cached_property
    def everything(self) -> frozenset[str]:
        return frozenset().union(*self.names.values())

    def spelled(self, typed: str, verb: str) -> str:
        if name := names.match(typed, self.names[verb]):
            return name
        nearest = names.suggestion(typed, self.names[verb])
        raise BadInput(f"{typed[:60]!r} is not {_KINDS.get(verb, 'an item')}.{nearest}")

    def checked(self, goal: Goal) -> Goal:
        """The goal in the world's spelling. Raises `BadInput` if it could never be met."""
        if goal.verb == "other":
            raise BadInput("a goal needs a verb that the world can check")
        if not 1 <= goal.count <= MAX_COUNT:
            raise BadInput(_BAD_COUNT)
        if goal.verb == "build":
            return Goal("build", _identifier(goal.name), blueprint=self._blueprint(goal))
        if goal.verb == "sleep":
            return Goal("sleep", count=goal.count)
        if goal.verb == "use" and not goal.item:
            raise BadInput('say what to use it on, as in "use ITEM on TARGET"')
        if goal.verb in ("get", "hold") and goal.count > self.stack:
            raise BadInput(f"no more than {self.stack} {goal.name[:60]} can be held")
        item = goal.item and self.spelled(goal.item, "hold")
        return Goal(goal.verb, self.spelled(goal.name, goal.verb), goal.count, item)

    def to_keep(self, goal: Goal) -> Goal:
        """The goal as part of a job, where an item that is asked for is to be held at the end."""
        is_an_item = goal.verb == "get" and goal.name in self.names["hold"]
        return replace(goal, verb="hold") if is_an_item else goal

    def read(self, line: str, after: GoalVerb = "other") -> Goal:
        """The goal in a line. With no verb, an item is to be got and a creature defeated.

        `after` is the verb of an earlier goal on the same line, which this one takes if it can.
        """
        goal, text = parse_goal(line, default="other"), plain(line)
        if not (goal and goal.name.startswith("layer_")) and _OUT_OF_RANGE.search(text):
            raise BadInput(_BAD_COUNT)
        if goal is None:
            raise Prose(f"{text[:60]!r} is not a goal, such as a count and a name.")
        if goal.name.isdecimal() and goal.verb != "sleep":
            raise BadInput(f'a count needs its name, in the same quotes: "{goal.name} NAME"')
        goal = self.with_bare_count(goal)
        verbs = _MEANINGS.get(goal.verb, (goal.verb,))
        options = (after, *verbs) if goal.verb == "other" and after in _LASTING else verbs
        known = [verb for verb in options if names.match(goal.name, self.names[verb])]
        if goal.verb == "build" and not known:
            raise BadInput(f"{goal.name} has no blueprint; a TOML brief can hold one")
        if not known and len(names.words(goal.name)) > _WORDS_IN_A_NAME:
            nearest = names.suggestion(goal.name, self.names["get"])
            raise Prose(f"{text[:60]!r} is not a goal, such as a count and a name.{nearest}")
        if text.lower().startswith(("smelt ", "cook ")):
            # Otherwise "smelt INPUT" would pass as soon as the input was held.
            self.spelled(goal.name, "smelt")
        return self.checked(replace(goal, verb=(known or verbs)[0]))

    def with_bare_count(self, goal: Goal) -> Goal:
        """Read "NAME 3" as a count, unless the number is part of the name."""
        name, _, count = goal.name.rpartition("_")
        is_a_count = goal.count == 1 and count.isdecimal() and goal.name not in self.everything
        if is_a_count and (goal.verb == "sleep" or names.match(name, self.everything - {""})):
            return replace(goal, name=name, count=int(count))
        return goal

    def _blueprint(self, goal: Goal) -> tuple[tuple[str, ...], ...]:
        rows, (width, height) = goal.blueprint, self.site
        if not any(map(any, rows)):
            raise BadInput(f"the blueprint of {goal.name} is empty")
        if len(rows) > height or max(map(len, rows)) > width:
            raise BadInput(f"a blueprint can be at most {width} wide and {height} high")
        return tuple(tuple(name and self.spelled(name, "build") for name in row) for row in rows)


def _identifier(name: str) -> str:
    """A structure's name, which also names the skill that builds it."""
    if not re.fullmatch(r"[a-z0-9_]{1,40}", names.tidy(name)):
        raise BadInput("a structure's name is up to 40 plain letters, digits and spaces")
    return names.tidy(name)
