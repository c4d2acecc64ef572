"""Looking for mistakes in how a family draws its rooms."""

import _thread
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from voyager_lite.errors import BadInput
from voyager_lite.world.challenges.catalogue import Family, builtin_names, family
from voyager_lite.world.challenges.drawing import draw_rooms
from voyager_lite.world.rules.mechanics import LEVELS
from voyager_lite.world.rules.schema import Rulebook

#: For loading a family's file, and for each draw. A draw usually takes a few milliseconds.
SECONDS = 5.0


@dataclass(frozen=True)
class Mistake:
    """What went wrong in one instance of a family."""

    level: int
    seed: int
    #: What follows the level and the seed in a message, such as ", line 3: there is no block x."
    text: str


def describe_mistakes(name: str, mistakes: Iterable[Mistake]) -> str:
    """A line for each different mistake of a family, with the levels that have it."""
    by_text: dict[str, list[Mistake]] = {}
    for mistake in mistakes:
        by_text.setdefault(mistake.text, []).append(mistake)
    lines = []
    for text, same in by_text.items():
        levels = _numbered("level", [mistake.level for mistake in same])
        seeds = _numbered("seed", [mistake.seed for mistake in same])
        lines.append(f"{name}, {levels}, {seeds}{text}")
    return "\n".join(lines)


def _numbered(noun: str, numbers: list[int]) -> str:
    if len(set(numbers)) == 1:
        return f"{noun} {numbers[0]}"
    return f"{noun}s {', '.join(map(str, numbers[:-1]))} and {numbers[-1]}"


class _TooSlow(BaseException):
    """It is no `Exception`, so that it passes through the handlers in a family's code."""


@contextmanager
def _time_limit(what: str) -> Iterator[None]:
    """Stop Python code that runs on, in the main thread. Unlike an alarm, this works on Windows."""

    def stop(*_: object) -> None:
        raise _TooSlow

    earlier = signal.signal(signal.SIGABRT, stop)
    timer = threading.Timer(SECONDS, _thread.interrupt_main, [signal.SIGABRT])
    try:
        timer.start()
        yield
    except _TooSlow:
        raise BadInput(f"{what} took over {SECONDS:g} seconds. Does a loop never end?") from None
    finally:
        timer.cancel()
        signal.signal(signal.SIGABRT, earlier)


def load_in_time(path: str) -> Family:
    with _time_limit(f"loading {path}"):
        return family(path)


def drawing_mistakes(book: Rulebook, each: Family, seeds: range) -> Iterator[Mistake]:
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
            yield Mistake(level, seed, str(error).removeprefix(where))


def things_in_challenges(book: Rulebook) -> set[str]:
    """The blocks and creatures in a sample of the rooms of the built-in families."""
    rooms = []
    for each in map(family, builtin_names()):
        for level in range(1, LEVELS + 1):
            with suppress(BadInput):  # a rulebook need not have what the families are made of
                rooms += draw_rooms(book, ((each, level),), 0)
    tiles = (tile for room in rooms for tile in room.legend)
    return {name for tile in tiles for name in (tile.block, tile.creature) if name}
