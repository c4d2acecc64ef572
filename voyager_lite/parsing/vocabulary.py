"""Resolving a typed line to a goal, using the names that exist in a world."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.parsing.goals import MAX_COUNT, MEANS, parse_goal, plain
from voyager_lite.records import Goal, GoalVerb

#: An unknown name with more words than this is treated as a sentence, not as a misspelling.
_WORDS_IN_A_NAME = 3
#: What each verb takes, for error messages. Any other verb takes an item.
_OBJECTS = {
    "attack": "a creature",
    "reach": "a biome or a layer",
    "mine": "a block that can be mined",
    "place": "something that can be placed",
    "build": "a block that can be built with",
    "eat": "a food",
    "equip": "armour",
    "use": "a block or a creature",
    "smelt": "something that is smelted, or made by smelting",
}
_OUT_OF_RANGE = re.compile(r"(?:^|[ (:])x?(?:0+|\d{7,})(?:[x )]|$)")
_BAD_COUNT = f"a count must be at least 1, and at most {MAX_COUNT:,}"
#: Typed verb -> the verbs that it may mean, in order of preference. "other" means no verb was
#: typed.
_MEANINGS: dict[str, tuple[GoalVerb, ...]] = {
    "other": ("get", "attack", "reach", "mine"),
    # People often use a block's name for the item that it drops, and the reverse.
    "get": ("get", "mine"),
    "mine": ("mine", "get"),
    "build": ("get",),
}
#: The verbs that also apply to later goals on the same line, as in "defeat a NAME and two NAMES".
_LASTING = ("attack", "mine", "place", "eat", "equip", "smelt")


class Prose(BadInput):
    """A line is a sentence, which only a model can read."""


@dataclass(frozen=True)
class Vocabulary:
    """The names that goals can use in one world. They are never put into a prompt."""

    #: Verb -> the names that its goals can use. "build" lists the blocks allowed in a blueprint,
    #: and "smelt" lists the products of smelting.
    names: Mapping[str, frozenset[str]]
    #: The most that can be held of one item.
    stack: int
    #: The width and height of the largest blueprint.
    site: tuple[int, int]
    #: Category name -> its members.
    kinds: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    #: Smelting input, or the block that drops it -> the product, where one input gives one product.
    products: Mapping[str, str] = field(default_factory=dict)
    #: Armour piece -> the slot where it is worn.
    slots: Mapping[str, str] = field(default_factory=dict)
    #: Tools and weapons. The Bot selects them automatically, so "equip TOOL" means "hold TOOL".
    tools: frozenset[str] = frozenset()
    meters: frozenset[str] = frozenset()

    @cached_property
    def everything(self) -> frozenset[str]:
        return frozenset().union(*self.names.values())

    def read(self, line: str, after: GoalVerb = "other", default: GoalVerb = "other") -> Goal:
        """The goal in a line. Raises `BadInput` if the line holds no achievable goal.

        A line with no verb uses `default`, such as the verb of its heading. Failing that it uses
        `after`, the verb of an earlier goal on the same line, if that verb fits. Otherwise the verb
        is "get" for an item, "attack" for a creature and "reach" for a place.
        """
        goal, text = parse_goal(line, default), plain(line)
        if not (goal and goal.name.startswith("layer_")) and _OUT_OF_RANGE.search(text):
            raise BadInput(_BAD_COUNT)
        if goal is None:
            raise Prose(f"{text[:60]!r} is not a goal, such as a count and a name.")
        if goal.name.isdecimal() and goal.verb != "sleep":
            raise BadInput(f'a count needs its name, in the same quotes: "{goal.name} NAME"')
        goal = self.with_bare_count(goal)
        if goal.verb == "other" and after in _LASTING:
            goal = self._meaning(replace(goal, verb=after)) or goal
        if meant := self._meaning(goal):
            return self.checked(meant)
        if goal.verb == "build":
            raise BadInput(f"{goal.name} has no blueprint; a TOML brief can hold one")
        if goal.verb == "sleep" or len(names.words(goal.name)) > _WORDS_IN_A_NAME:
            nearest = names.suggestion(goal.name, self.names["get"])
            raise Prose(f"{text[:60]!r} is not a goal, such as a count and a name.{nearest}")
        raise self._unknown(goal.name, "get" if goal.verb == "other" else goal.verb)

    def checked(self, goal: Goal) -> Goal:
        """The goal in the world's spelling. Raises `BadInput` if it could never be met."""
        if goal.verb == "other":
            raise BadInput("a goal needs a verb that the world can check")
        if not 1 <= goal.count <= MAX_COUNT:
            raise BadInput(_BAD_COUNT)
        if goal.verb == "build":
            return Goal("build", _identifier(goal.name), blueprint=self._blueprint(goal))
        if goal.verb == "use" and not goal.item:
            raise BadInput('say what to use it on, as in "use ITEM on TARGET"')
        meant = self._meaning(goal)
        if meant is None:
            raise self._unknown(goal.name, goal.verb)
        if meant.verb in ("get", "hold") and meant.count > self.stack:
            raise BadInput(f"no more than {self.stack} {meant.name[:60]} can be held")
        return replace(meant, item=goal.item and self.spelled(goal.item, "hold"))

    def of_skill(self, goal: Goal) -> Goal:
        """A skill's goal in the world's spelling. Raises `BadInput` if its name is unknown.

        Skills can have goals that briefs cannot: free text, a meter, or mining a placed block.
        """
        is_a_block = goal.verb == "mine" and goal.name in self.names["use"]
        is_free = goal.verb in ("other", "build", "enter", "pass")
        if is_free or goal.name in self.meters or is_a_block:
            return goal
        return self.checked(goal)

    def to_keep(self, goal: Goal) -> Goal:
        """Convert a goal for use in a job, where a requested item must still be held at the end."""
        is_an_item = goal.verb == "get" and self.names["hold"].issuperset(goal.names)
        return replace(goal, verb="hold") if is_an_item else goal

    def spelled(self, typed: str, verb: str) -> str:
        """The world's name for typed words, among the names valid for `verb`."""
        for spelling in self._spellings(typed):
            if name := names.match(spelling, self.names[verb]):
                return name
        raise self._unknown(typed, verb)

    def with_bare_count(self, goal: Goal) -> Goal:
        """Read "NAME 3" as a count, unless the number is part of the name."""
        name, _, count = goal.name.rpartition("_")
        is_a_count = goal.count == 1 and count.isdecimal() and goal.name not in self.everything
        if is_a_count and (goal.verb == "sleep" or self._meaning(replace(goal, name=name))):
            return replace(goal, name=name, count=int(count))
        return goal

    def _meaning(self, goal: Goal) -> Goal | None:
        """Resolve a typed goal's verb and its name or category; None if nothing matches."""
        typed = names.tidy(goal.name)
        if goal.verb == "sleep":
            is_plain = re.fullmatch(
                "(times?|nights?)?", self._without_means(f"_{typed}").strip("_")
            )
            return Goal("sleep", count=goal.count) if is_plain else None
        if goal.verb == "smelt":
            return self._product(typed, goal.count)
        options = _MEANINGS.get(goal.verb, (goal.verb,))
        verbs = {verb: self.names[verb] for verb in options}
        if goal.verb == "equip":
            verbs["hold"] = self.tools
        for spelling in self._spellings(self._without_means(typed)):
            for verb, known in verbs.items():
                if name := names.match(spelling, known):
                    return Goal(verb, name, goal.count, goal.item)
            kind = self._kind(spelling)
            for verb, known in verbs.items():
                if members := tuple(name for name in self.kinds.get(kind, ()) if name in known):
                    return Goal(verb, kind, goal.count, goal.item, any_of=members)
        return None

    def _kind(self, typed: str) -> str:
        """The shortest name of the category that `typed` means; "" if it is not a category."""
        kind = names.match(typed, self.kinds)
        if kind is None or names.match(typed, self.everything):
            return ""
        last = names.words(kind)[-1]
        return last if self.kinds.get(last) == self.kinds[kind] else kind

    def _product(self, typed: str, count: int) -> Goal | None:
        """Convert a `smelt` goal, which names the input or the product, to a `get` goal."""
        source, _, into = self._without_means(typed).partition("_into_")
        for spelling in self._spellings(source):
            product = None if into else names.match(spelling, self.names["smelt"])
            inputs = self.kinds.get(self._kind(spelling)) or [names.match(spelling, self.products)]
            made = {product} if product else {self.products.get(name or "") for name in inputs}
            if len(made) == 1 and (name := made.pop()) and names.match(into or name, [name]):
                return Goal("get", name, count)
        return None

    def _without_means(self, typed: str) -> str:
        """Drop "using TOOL" or "in STATION", if that is all that follows the name."""
        means = MEANS.search(typed)
        if means and (names.match(means[1], self.everything) or self._kind(means[1])):
            return typed[: means.start()]
        return typed

    def _spellings(self, typed: str) -> Iterator[str]:
        """The typed name, and then the alternative names that people may mean by it."""
        typed = names.tidy(typed)
        yield typed
        if names.match(typed, self.everything):
            return
        first, _, rest = typed.partition("_")
        if rest:  # a material as a noun or as an adjective
            yield (
                f"{first.removesuffix('en')}_{rest}"
                if first.endswith("en")
                else f"{first}en_{rest}"
            )
        if first == "raw" and names.match(rest, self.products):
            yield rest
        if holder := re.fullmatch(r"([a-z]+?)s?_of_(\w+)", typed):
            typed = f"{holder[2]}_{holder[1]}"
            yield typed
        block = re.fullmatch(r"(\w+)_blocks?", typed)
        if block and (names.match(block[1], self.names["use"]) or self._kind(block[1])):
            yield block[1]

    def _unknown(self, typed: str, verb: str) -> BadInput:
        known = self.names[verb].union(self.products if verb == "smelt" else ())
        if names.match(typed, self.everything):  # spelt correctly, so a suggestion would mislead
            known = frozenset()
        nearest = names.suggestion(typed, known)
        return BadInput(f"{typed[:60]!r} is not {_OBJECTS.get(verb, 'an item')}.{nearest}")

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
