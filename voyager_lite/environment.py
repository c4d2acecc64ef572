"""All that the agent knows of its environment. `wiring/worlds.py` implements it for our worlds."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from voyager_lite.records import Observation, Outcome, Program
from voyager_lite.records.policies import Practice
from voyager_lite.skills_lib import Library, Skill


class Episode(Protocol):
    """One player in one world. It lasts for many attempts."""

    #: What the player can tell now, and the low-level actions of the last attempt.
    observation: Observation
    actions: list[int]

    def perform(
        self, program: Program, library: Library, overrides: Mapping[str, Skill] | None = None
    ) -> Outcome:
        """Run a program. `overrides` take the place of the library's skills of the same names."""

    def held(self) -> Iterable[str]:
        """Every item that has ever been held."""

    def digest(self) -> str:
        """A hash of the world's state."""

    def snapshot(self) -> bytes:
        """The world's state, for the journal."""

    def layout(self) -> str:
        """The rooms as they were at the start, for the journal. Only a challenge is asked."""


class Environment(Protocol):
    """Makes episodes: the run's own, and the fresh ones in which skills are rehearsed."""

    @property
    def milestones(self) -> Mapping[str, Sequence[str]]:
        """By name: the items of which any one, once held, reaches the milestone."""

    def start(
        self, seed: int, inventory: Mapping[str, int] | None = None, layer: int = 0
    ) -> Episode:
        """A player in a fresh world. Raises `BadInput` if it has no such items or layer."""


class Challenges(Protocol):
    """The challenges that a run is set, if it is set any."""

    @property
    def practice(self) -> Practice: ...

    def start(self, name: str, seed: int, room: int | None = None) -> Episode:
        """A player at the start of one layout of a challenge, or of one `room`, counted from 1.

        Raises `BadInput` if there is no such challenge or room.
        """
