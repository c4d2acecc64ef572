"""A person's game on one layout of a challenge, saved in the run folder but not in the journal."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.records import Event, Failure, Outcome, Program
from voyager_lite.sandbox import Sandbox
from voyager_lite.store.codec import encode
from voyager_lite.trials import set_limits
from voyager_lite.viewer.camera import Camera, Frame
from voyager_lite.viewer.documents import short_hash
from voyager_lite.viewer.play import pending
from voyager_lite.viewer.play.programs import as_stopped
from voyager_lite.viewer.tracing import TracePoint, tracing
from voyager_lite.world import World

_MOST_EVENTS = 200


@dataclass(frozen=True)
class Play:
    """All that was done from the start of a layout."""

    #: The program, or None if the last moves were by hand.
    source: str | None = None
    actions: tuple[int, ...] = ()
    events: tuple[Event, ...] = ()
    failure: Failure | None = None


@dataclass(frozen=True)
class _Kept:
    #: The last play is the current one. The earlier ones were played by hand, and Undo restores
    #: them.
    plays: tuple[Play, ...] = (Play(),)


def ending(world: World) -> str:
    """Why a challenge is over, or "" while it can be played on."""
    if world.passed:
        return "passed"
    if world.body.state["dead"]:
        return "died"
    return "left" if world.body.room is None else ""


class LayoutGame:
    def __init__(self, new_world: Callable[[], World], folder: Path | None) -> None:
        """With no `folder`, the game is not saved."""
        self._new_world, self.world = new_world, new_world()
        self._start = self.world.observe()
        # The file is named by a hash of the rooms, since their family may be edited later.
        self._name = short_hash(f"{self.world.seed} {self.world.rooms}")
        self._file = folder and folder / f"{self._name}.json"
        kept = pending.load(self._file, _Kept) if self._file else None
        self._plays = list((kept or _Kept()).plays)
        self.world.replay(self.play.actions)
        self._camera, self._followed = Camera(new_world()), 0

    @property
    def play(self) -> Play:
        return self._plays[-1]

    @property
    def version(self) -> str:
        return short_hash(f"{self._name} {len(self._plays)} {encode(self.play)}")

    @property
    def can_undo(self) -> bool:
        return not self._is_by_hand() and (len(self._plays) > 1 or self.play != Play())

    def outcome(self) -> Outcome:
        return Outcome(self._start, self.world.observe(), self.play.events, self.play.failure)

    def frames(self, from_start: bool) -> list[Frame]:
        """The frames of the whole play, or of the moves since the last call."""
        if from_start:
            self._camera, self._followed = Camera(self._new_world()), 0
        actions, self._followed = self.play.actions[self._followed :], len(self.play.actions)
        return self._camera.record(actions)

    def move(self, act: Callable[[World], list[Event]]) -> None:
        """Make one move by hand, which may go on from where a program ended."""
        if not ending(self.world):
            events = (*self.play.events, *act(self.world))
            self._keep(Play(None, tuple(self.world.actions), events[-_MOST_EVENTS:]))

    def run(
        self, source: str, sandbox: Sandbox, skills: Mapping[str, str], ticks: int | None = None
    ) -> list[TracePoint]:
        """Run a program from the start: for the ticks allowed, or until it is stopped."""
        world = self._new_world()
        set_limits(sandbox, world)
        limit = world.ticks_allowed if ticks is None else ticks
        with tracing(sandbox, world) as trace, world.attempt(limit) as events:
            failure = sandbox.run(Program(source), world.bot, skills).failure
        failure = failure if ticks is None else as_stopped(failure)
        self._begin(Play(source, tuple(world.actions), tuple(events[-_MOST_EVENTS:]), failure))
        return trace

    def restart(self) -> None:
        self._begin(Play())

    def undo(self) -> None:
        """Take back a program or a restart."""
        if not self.can_undo:
            raise BadInput("There is nothing to undo.")
        self._plays = self._plays[:-1] or [Play()]
        self._show(self.play)

    def _is_by_hand(self) -> bool:
        return self.play.source is None and bool(self.play.actions)

    def _begin(self, play: Play) -> None:
        """Start a new play. If the current play was by hand, keep it for Undo to restore."""
        if self._is_by_hand():
            self._plays.append(play)
        self._show(play)

    def _show(self, play: Play) -> None:
        self.world = self._new_world()
        self.world.replay(play.actions)
        self._keep(play)

    def _keep(self, play: Play) -> None:
        self._plays[-1] = play
        if self._file:
            pending.keep(self._file, _Kept(tuple(self._plays)))
