"""One world with one player in it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from numbers import Integral
from os import PathLike, fspath
from pathlib import Path
from typing import Any, cast, get_args

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.records import Event, HintLevel, Observation
from voyager_lite.world.bot import room_senses, senses
from voyager_lite.world.bot.base import EDGE
from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.bot.body import Body
from voyager_lite.world.bot.bot import Bot
from voyager_lite.world.bot.combined import CombinedBot
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.challenges.catalogue import Challenge, read_challenge
from voyager_lite.world.challenges.drawing import checked_rooms, draw_rooms, with_layouts
from voyager_lite.world.engine.layout import Array
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.load import read_rulebook
from voyager_lite.world.rules.rooms import Room
from voyager_lite.world.rules.schema import Rulebook

RulesLike = Rules | Rulebook | Path | str
BOTS = ("basic", "assisted")
MAX_SURVEY = 100_000_000


def load_rules(source: RulesLike) -> Rules:
    """Compile a rulebook, given as itself, as a built-in name or as a path."""
    if isinstance(source, Rules):
        return source
    if source in builtin_names():  # a file can change between calls, and these cannot
        return _built_in(source)
    return Rules(with_layouts(source if isinstance(source, Rulebook) else read_rulebook(source)))


@lru_cache
def _built_in(name: str | Path) -> Rules:
    return load_rules(read_rulebook(name))


def bot_class(rules: Rules, bot: str = "assisted") -> type[Bot | BasicBot]:
    """The class of the "basic" or the "assisted" Bot under a rulebook."""
    if (name := names.tidy(str(bot))) not in BOTS:
        raise BadInput(f"bot must be one of {', '.join(BOTS)}, not {bot!r:.60}.")
    if rules.book.mechanics:
        return BasicBot if name == "basic" else CombinedBot
    if name == "basic":
        raise BadInput("The basic Bot needs a rulebook with mechanics, such as survival.")
    return Bot


class World:
    """A world, from a rulebook and a seed. Play it through `bot`, or tick by tick by `step`.

    - `rules`: "overworld", "survival", "crafter", or the path of a rulebook.
    - `seed`: the same rules and seed give the same world.
    - `inventory`, `layer`: the counts of the items that the player starts with, and the layer on
      which it starts. Layer 0 is the surface. `x` grows east, and `y` south.
    - `hints`: what a held item shows: whole recipes ("book"), the names of its products
      ("feedback") or nothing ("opaque").
    - `bot`: "assisted", which finds its own way and fights by itself, or "basic", which has only
      hands and senses. The default is "basic" in a challenge, and "assisted" otherwise.
    - `challenge`: a family of rooms ("NAME" or "NAME:LEVEL"), several joined by "+", a structure,
      or a family's file. The player starts in the first room, with the challenge's kit. It needs
      a rulebook with mechanics, such as "survival".
    - `level`: 1 to 5, for each room that is named without one.

    `help(world.bot)` lists the Bot's methods. A wrong argument raises `BadInput`.
    """

    def __init__(
        self,
        rules: RulesLike = "overworld",
        seed: int = 0,
        inventory: Mapping[str, int] | None = None,
        layer: int = 0,
        hints: HintLevel = "feedback",
        bot: str | None = None,
        challenge: str | Challenge | Sequence[Room] | None = None,
        level: int = 1,
    ) -> None:
        self.rules, self.seed = load_rules(rules), seed
        self.hints = cast(HintLevel, names.tidy(str(hints)))
        if self.hints not in get_args(HintLevel):
            raise BadInput(f"hints must be one of {', '.join(get_args(HintLevel))}, not {hints!r}.")
        if not isinstance(seed, Integral):
            raise BadInput(f"The seed must be a whole number, not {seed!r:.60}.")
        #: The rooms of the challenge, if there is one. The last is where it ends.
        self.rooms: list[Room] = self._rooms(challenge, level)
        stock = self._stock({} if inventory is None else inventory)
        for item, count in (pair for room in self.rooms for pair in room.kit.items()):
            slot = self.rules.slot_ids[item]
            stock[slot] = min(stock[slot] + count, self.rules.book.world.stack)
        self.body: Body = Body(self.rules, int(seed), self._layer(layer), stock, self.rooms)
        self._turns: Turns = Turns(self.body)
        self._bot_name: str = bot or ("basic" if self.rooms else "assisted")
        self.bot: Any = bot_class(self.rules, self._bot_name)(self._turns, self.hints)

    def _rooms(self, challenge: Any, level: int) -> list[Room]:
        if isinstance(challenge, str | PathLike):
            challenge = read_challenge(fspath(challenge), level, self.rules.book)
        if not challenge:
            return []
        if isinstance(challenge[0], Room):
            return checked_rooms(self.rules.book, challenge)
        return draw_rooms(self.rules.book, challenge, self.seed, items=self.rules.items)

    def _layer(self, layer: int) -> int:
        if layer not in range(len(self.rules.book.layers)):
            raise BadInput(f"This world's layers are 0 to {len(self.rules.book.layers) - 1}.")
        return int(layer)

    def _stock(self, inventory: Mapping[str, int]) -> Counter[int]:
        """The starting inventory, as counts by slot. Two spellings of one item add up."""
        if not isinstance(inventory, Mapping):
            raise BadInput("The inventory must be a dict of names and counts.")
        rules, most, stock = self.rules, self.rules.book.world.stack, Counter[str]()
        for typed, count in inventory.items():
            name = names.match(str(typed), rules.slot_ids)
            if name is None or name in rules.book.meters:
                nearest = names.suggestion(str(typed), rules.items)
                raise BadInput(f"{typed!r:.60} is not an item.{nearest}")
            if count not in range(most + 1 - stock[name]):
                raise BadInput(f"The count of {name} must be a whole number from 0 to {most}.")
            stock[name] += count
        return Counter({rules.slot_ids[name]: count for name, count in stock.items()})

    @property
    def tick(self) -> int:
        """The number of ticks that have been played."""
        return self.body.tick

    @property
    def actions(self) -> list[int]:
        """All actions since it was made or restored, as indices into `rules.action_names`."""
        return self.body.actions

    @property
    def ticks_allowed(self) -> int:
        """The challenge's time limit, over all its rooms. It is 0 in the open world."""
        return sum(room.ticks for room in self.rooms if room.exit)

    @property
    def passed(self) -> bool:
        """Whether the player has left the last room of the challenge."""
        return bool(self.rooms) and self._rooms_passed() == len(self.rooms) - 1

    @property
    def progress(self) -> float:
        """The share of the challenge that is done. Meeting a room's goal is half of that room."""
        if self.passed or not self.rooms:
            return float(self.passed)
        goal = room_senses.goal(self.body)
        met = goal.progress if goal and (goal.conditions or goal.test) else 0
        return (self._rooms_passed() + met / 2) / (len(self.rooms) - 1)

    def _rooms_passed(self) -> int:
        assert self.body.mechanics is not None
        return int(self.body.mechanics[0]["room"]["number"])

    def step(self, action: int) -> None:
        """Play one tick, given an index into `rules.action_names`.

        After a death, any action brings the player back.
        """
        self.body.step(action)

    def replay(self, actions: Sequence[int] | Array) -> None:
        """Play a tick for each action, as `step` does but faster."""
        self.body.play(actions)

    @contextmanager
    def attempt(self, ticks: int) -> Iterator[list[Event]]:
        """Use as `with world.attempt(ticks) as events:` to collect the Bot's events in a list.

        In the block, a Bot call raises `AttemptOver` at death or once `ticks` ticks are played.
        """
        self._turns.revive()
        self._turns.begin(ticks)
        try:
            yield self._turns.log.events
        finally:
            self._turns.begin(math.inf)

    def observe(self) -> Observation:
        """The player's state and view, with the hints that `bot.observe` leaves out."""
        seen = senses.observe(self.body, self.hints)
        return replace(seen, ticks_allowed=self.ticks_allowed) if self.rooms else seen

    def held(self) -> list[str]:
        """Every item that has ever been held."""
        return senses.ever_held(self.body)

    def survey(self, x: int, y: int, width: int, height: int, layer: int = 0) -> Array:
        """The blocks of a rectangle whose north-west corner is (x, y), seen or not.

        The result has rows of indices into `rules.blocks`. It is for people: no agent sees it.
        """
        if min(width, height) < 0 or width * height > MAX_SURVEY or max(abs(x), abs(y)) > EDGE:
            raise BadInput(f"A survey has 0 to {MAX_SURVEY:,} tiles, within {EDGE:,} of the start.")
        return self.body.survey(x, y, width, height, self._layer(layer))

    def digest(self) -> str:
        """A hash of the whole state."""
        return self.body.digest()

    def snapshot(self) -> bytes:
        """The whole state, with what the player has seen, as bytes for `restore`."""
        return self.body.snapshot()

    def restore(self, snapshot: bytes) -> None:
        """Go back to a snapshot that was taken under the same rules."""
        self.body.restore(snapshot)

    def _repr_png_(self) -> bytes:
        """In a notebook, a world shows what its player sees."""
        from voyager_lite.world.art.screen import png  # which imports this module

        return png(self)

    def __reduce__(self) -> tuple[Any, ...]:
        arguments = self.rules, self.seed, None, 0, self.hints, self._bot_name, self.rooms
        return World, arguments, (self.snapshot(), self.actions)

    def __setstate__(self, state: tuple[bytes, list[int]]) -> None:
        self.restore(state[0])
        self.body.actions = list(state[1])
