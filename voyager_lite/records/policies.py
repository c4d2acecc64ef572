"""Policies, the programs that practice can run in compiled code; and what practice tells of them.

A policy is a loop around a decision list. Each turn of the loop does the actions of the first rule
whose tests all hold. Tests and actions are Python expressions over the basic Bot, and over the few
variables that `parsing/policies.py` declares.
"""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol

from voyager_lite.records import Observation

if TYPE_CHECKING:
    from numpy.typing import NDArray

#: Where a policy stops: once the room's conditions are met, or once the room is left.
Checkpoint = Literal["met", "left"]
Value = str | int | bool
MOST_RULES, MOST_TESTS, MOST_ACTIONS = 12, 4, 5
#: Practice has this many instances of a room, numbered from 0.
INSTANCES = 100
#: The score of an episode that reaches its checkpoint, less a little for its ticks and its waste.
#: Any other scores at most 1.
PASS = 1.3
#: The sides of the player, by the number of right turns to each.
SIDES = ("ahead", "right", "back", "left")


class Rule(NamedTuple):
    tests: tuple[str, ...]
    actions: tuple[str, ...]
    #: If it has any, the tests are tried with `way` set to each of these sides. The rule is
    #: followed if they hold for one, and its actions have those for which they did as `ways`.
    sides: tuple[str, ...] = ()


#: The last rule has no tests, so every turn of the loop takes a tick.
Policy = tuple[Rule, ...]


class Shaping(NamedTuple):
    """Weights for signs of getting somewhere, which are added to an episode's best progress.

    Each sign comes from the Bot's own senses, and lies between 0 and 1.
    """

    #: Tiles stood on; and tiles beside those that had a level, as a powered wire has.
    visited: float = 0
    charged: float = 0
    #: Tiles on which a hand had an effect, and blows struck.
    worked: float = 0
    #: The share of the straight distance to the exit that was closed, at best.
    closeness: float = 0
    #: How near the conditions' counts were to their bounds when the episode ended.
    ending: float = 0


class Episode(NamedTuple):
    """How a policy did on one instance."""

    passed: bool
    score: float
    ticks: int
    #: Actions that had no effect.
    wasted: int
    #: The most of the room's goal that was met, from 0 to 1.
    progress: float


class PracticeOver(Exception):
    """The ticks that were allowed for practice are spent."""


class Trace(Protocol):
    """What some senses read at each turn of one episode's loop."""

    #: By turn, side and sense. Only a sense that names `way` differs between the sides.
    readings: "NDArray[Any]"
    #: For each turn: the index of the rule that it followed, and the side that the rule chose.
    rules: Sequence[int]
    sides: Sequence[int]
    #: The turn after which the episode got no further.
    last_gain: int
    #: Every item that was held.
    items: Sequence[str]

    def value(self, sense: int, reading: int) -> Value:
        """What a reading is in Python."""

    def is_futile(self, action: str, turn: int, side: int) -> bool:
        """Whether in this drill a hand has been tried on such a tile, and never had an effect."""


class Drill(Protocol):
    """The instances of one room, on which policies are run up to a checkpoint."""

    def run(
        self,
        policy: Policy,
        instances: Sequence[int],
        shaping: Shaping,
        floors: Sequence[float] = (),
        until_failure: bool = False,
    ) -> list[Episode]:
        """One episode on each instance, but only while the sum of the scores keeps to `floors`.

        With `until_failure`, it also stops after the first episode that does not pass.
        """

    def trace(self, policy: Policy, instance: int, senses: Sequence[str]) -> Trace: ...

    def can_run(self, policy: Policy) -> bool:
        """False if it names something that this world lacks, or that cannot be used so."""


class PracticeRoom(Protocol):
    def observe(self) -> Observation:
        """The start of one instance."""

    def drill(self, until: Checkpoint, after: Policy = (), frugal: bool = False) -> Drill:
        """Each instance starts where the policy `after` has met the room's conditions.

        If `frugal`, a policy fails once it tries to place what it has run out of. With a larger
        inventory it would have acted differently, and used up what other rooms need.
        """


class Practice(Protocol):
    """Fresh copies of the rooms of challenges. Every tick played in them is charged to the run."""

    @property
    def challenges(self) -> Sequence[str]:
        """The names of the challenges that the run is set. They say nothing of what is in them."""

    @property
    def ticks(self) -> int:
        """A count that rises by each tick of practice."""

    def rooms(self, challenge: str) -> Sequence[PracticeRoom]: ...

    def allowing(self, ticks: float) -> AbstractContextManager[None]:
        """Practice inside this block is broken off, by `PracticeOver`, after so many ticks."""


class NoPractice:
    """For a run that is set no challenges."""

    challenges: Sequence[str] = ()
    ticks = 0

    def rooms(self, challenge: str) -> Sequence[PracticeRoom]:
        return ()

    def allowing(self, ticks: float) -> AbstractContextManager[None]:
        return nullcontext()
