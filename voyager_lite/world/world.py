"""One world with one player in it."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from numbers import Integral
from pathlib import Path
from typing import Any, cast, get_args

from voyager_lite import names
from voyager_lite.errors import BadInput
from voyager_lite.records import Event, HintLevel, Observation
from voyager_lite.world.bot import senses
from voyager_lite.world.bot.body import Body
from voyager_lite.world.bot.bot import EDGE, Bot
from voyager_lite.world.bot.turns import Turns
from voyager_lite.world.engine.layout import Array
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.load import read_rulebook
from voyager_lite.world.rules.schema import Rulebook

RulesLike = Rules | Rulebook | Path | str
MAX_SURVEY = 100_000_000


def load_rules(source: RulesLike) -> Rules:
    """Compile a rulebook, given as itself, as a built-in name or as a path."""
    if isinstance(source, Rules):
        return source
    if isinstance(source, Rulebook):
        return Rules(source)
    # A file can change between calls; a built-in rulebook cannot.
    return _built_in(source) if source in builtin_names() else Rules(read_rulebook(source))


@lru_cache
def _built_in(name: str | Path) -> Rules:
    return Rules(read_rulebook(name))


class World:
    """A world, from a rulebook and a seed. Play it through `bot`, or tick by tick by `step`."""

    def __init__(
        self,
        rules: RulesLike = "overworld",
        seed: int = 0,
        inventory: Mapping[str, int] | None = None,
        layer: int = 0,
        hints: HintLevel = "feedback",
    ) -> None:
        self.rules, self.seed = load_rules(rules), seed
        self.hints = cast(HintLevel, names.tidy(str(hints)))
        if self.hints not in get_args(HintLevel):
            raise BadInput(f"hints must be one of {', '.join(get_args(HintLevel))}, not {hints!r}.")
        if not isinstance(seed, Integral):
            raise BadInput(f"The seed must be a whole number, not {seed!r:.60}.")
        stock = self._stock({} if inventory is None else inventory)
        self.body: Body = Body(self.rules, int(seed), self._layer(layer), stock)
        self._turns: Turns = Turns(self.body)
        self.bot: Bot = Bot(self._turns, self.hints)

    def _layer(self, layer: int) -> int:
        if layer not in range(len(self.rules.book.layers)):
            raise BadInput(f"This world's layers are 0 to {len(self.rules.book.layers) - 1}.")
        return int(layer)

    def _stock(self, inventory: Mapping[str, int]) -> dict[int, int]:
        """Counts by slot. Two spellings of one item add up."""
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
        return {rules.slot_ids[name]: count for name, count in stock.items()}

    @property
    def tick(self) -> int:
        return self.body.tick

    @property
    def actions(self) -> list[int]:
        """All actions since it was made or restored, as indices into `rules.action_names`."""
        return self.body.actions

    def step(self, action: int) -> None:
        """Play one tick. After a death, any action brings the player back."""
        self.body.step(action)

    def replay(self, actions: Sequence[int] | Array) -> None:
        self.body.play(actions)

    @contextmanager
    def attempt(self, ticks: int) -> Iterator[list[Event]]:
        """Collect the Bot's events. Its calls raise `AttemptOver` at death or after `ticks`."""
        self._turns.revive()
        self._turns.begin(ticks)
        try:
            yield self._turns.log.events
        finally:
            self._turns.begin(math.inf)

    def observe(self) -> Observation:
        """What the player can tell, with the hints that `bot.observe` leaves out."""
        return senses.observe(self.body, self.hints)

    def held(self) -> list[str]:
        """Every item that has ever been held."""
        return senses.ever_held(self.body)

    def survey(self, x: int, y: int, width: int, height: int, layer: int = 0) -> Array:
        """A map by rows, of indices into `rules.blocks`. It is for people: no agent sees it."""
        if min(width, height) < 0 or width * height > MAX_SURVEY or max(abs(x), abs(y)) > EDGE:
            raise BadInput(f"A survey has 0 to {MAX_SURVEY:,} tiles, within {EDGE:,} of the start.")
        return self.body.survey(x, y, width, height, self._layer(layer))

    def digest(self) -> str:
        """A hash of the whole state."""
        return self.body.digest()

    def snapshot(self) -> bytes:
        """The state, and what the player has seen."""
        return self.body.snapshot()

    def restore(self, snapshot: bytes) -> None:
        self.body.restore(snapshot)

    def _repr_png_(self) -> bytes:
        """In a notebook, a world shows what its player sees."""
        from voyager_lite.world.art.screen import png  # which imports this module

        return png(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return World, (self.rules, self.seed, None, 0, self.hints), (self.snapshot(), self.actions)

    def __setstate__(self, state: tuple[bytes, list[int]]) -> None:
        self.restore(state[0])
        self.body.actions = list(state[1])
