"""Looking for mistakes in how a family draws its rooms."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.world.challenges.catalogue import Family, builtin_names, family
from voyager_lite.world.challenges.drawing import draw_rooms
from voyager_lite.world.rules.mechanics import LEVELS
from voyager_lite.world.rules.schema import Rulebook

#: For loading a family's file, and for each draw. A draw usually takes a few milliseconds.
SECONDS = 5.0


class _TooSlow(BaseException):
    """It is no `Exception`, so that it passes through the handlers in a family's code."""


@contextmanager
def _time_limit(what: str) -> Iterator[None]:
    """Stop Python code that runs on. Tracing does so in any thread and on any system."""
    deadline, earlier = time.monotonic() + SECONDS, sys.gettrace()

    def watch(*_: object) -> Any:
        if time.monotonic() > deadline:
            raise _TooSlow
        return watch

    sys.settrace(watch)
    try:
        yield
    except _TooSlow:
        raise BadInput(f"{what} took over {SECONDS:g} seconds. Does a loop never end?") from None
    finally:
        sys.settrace(earlier)


def load_in_time(path: str) -> Family:
    with _time_limit(f"loading {path}"):
        return family(path)


def drawing_mistakes(book: Rulebook, each: Family, seeds: range) -> Iterator[str]:
    """The first mistake of each level."""
    for level in range(1, LEVELS + 1):
        try:
            for seed in seeds:
                where, challenge = f"{each.name}, level {level}, seed {seed}", ((each, level),)
                with _time_limit(f"{where}: drawing it"):
                    first, again = (draw_rooms(book, challenge, seed) for _ in range(2))
                if first != again:
                    raise BadInput(f"{where}: two draws differ. Use room.rng for all randomness.")
        except BadInput as error:
            yield str(error)


def things_in_challenges(book: Rulebook) -> set[str]:
    """The blocks and creatures in a sample of the rooms of the built-in families."""
    rooms = []
    for each in map(family, builtin_names()):
        for level in range(1, LEVELS + 1):
            with suppress(BadInput):  # a rulebook need not have what the families are made of
                rooms += draw_rooms(book, ((each, level),), 0)
    tiles = (tile for room in rooms for tile in room.legend)
    return {name for tile in tiles for name in (tile.block, tile.creature) if name}
