"""The world that a person plays in: the journal's world, plus any pending moves."""

import copy
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from voyager_lite.lifecycle.imports import Search
from voyager_lite.records import Event, Failure, Outcome, Program
from voyager_lite.session import Session
from voyager_lite.viewer.play import pending
from voyager_lite.viewer.play.pending import Pending
from voyager_lite.viewer.play.programs import as_stopped
from voyager_lite.viewer.tracing import TracePoint, tracing
from voyager_lite.wiring.worlds import WorldEpisode
from voyager_lite.world import World

_BY_HAND = "A person played this by hand."


class _Played(WorldEpisode):
    """Replaces the agent's episode, to record an attempt that was already played in a copy."""

    def __init__(self, episode: WorldEpisode, actions: tuple[int, ...], outcome: Outcome) -> None:
        super().__init__(episode.environment, episode.world)
        self.actions, self._outcome = list(actions), outcome

    def perform(self, *_: Any, **__: Any) -> Outcome:
        self.world.replay(self.actions)
        self.observation = self.world.observe()
        return self._outcome


class Game:
    """Plays in a copy of the session's world, so that the original always matches the journal."""

    def __init__(self, session: Session) -> None:
        self.session, self.store = session, session.agent.store
        self.world = copy.copy(session.world)
        attempts = [entry.attempt for entry in self.store.journal.entries()]
        self._journalled = [attempt.outcome for attempt in attempts]
        #: The program that was run last, if any was.
        self.last_source = next((a.program.source for a in attempts[::-1] if a.program.source), "")
        self.world.restore(session.world.snapshot())
        self.pending = pending.read(self.store.folder, self._journal_end())
        self.last_source = self.pending.source or self.last_source
        self.world.replay(self.pending.actions)

    def actions(self) -> list[int]:
        """The actions that lead to the present, from some point before this game began."""
        return self.session.world.actions + self.world.actions

    def outcomes(self) -> list[Outcome]:
        """The run's outcomes, oldest first. The last is that of the pending moves or program."""
        now, before = self.pending, self.session.agent.episode.observation
        latest = Outcome(before, self.world.observe(), now.events, now.failure, now.calls)
        return [*self._journalled, latest]

    def move(self, act: Callable[[World], list[Event]]) -> None:
        """Make one move by hand."""
        if self.pending.source is not None or len(self.world.actions) >= self.store.settings.ticks:
            self.commit()
        events = act(self.world)
        death = next((Failure("died", e.text) for e in events if e.verb == "die"), None)
        self._note(events=(*self.pending.events, *events), failure=death)
        if death:
            self.commit()

    def run(self, source: str) -> list[TracePoint]:
        """Run a program, which stays pending until something else is played."""
        self.commit()
        agent = self.session.agent
        search = Search(agent.gate, self.store.settings, agent.situation())
        search.called_by(Program(source))
        if search.rulings:
            self.store.take_in((), search.rulings)
        self.last_source = source
        return self._perform(source, self.store.settings.ticks)

    def stop(self, ticks: int) -> None:
        """End the pending program early. Programs are deterministic, so it is run again."""
        source = self.pending.source
        if source is not None and ticks < len(self.pending.actions):
            self._rewind()
            self._perform(source, ticks)
            self._note(failure=as_stopped(self.pending.failure))

    def undo(self) -> None:
        """Take back the pending program."""
        if self.pending.source is not None:
            self._rewind()
            self._note()

    def commit(self) -> None:
        """Record the pending moves or program in the journal, as one iteration."""
        if self.pending.is_empty:
            return
        agent, episode, source = self.session.agent, self.session.agent.episode, self.pending.source
        agent.episode = played = _Played(episode, self.pending.actions, self.outcomes()[-1])
        try:
            reason = _BY_HAND if source is None else ""
            entry = self.session.attempt(Program(source or ""), reason=reason)
        finally:
            agent.episode = episode
        episode.observation = played.observation
        self._journalled.append(entry.attempt.outcome)
        self._rewind()
        self._note()

    def _perform(self, source: str, ticks: int) -> list[TracePoint]:
        environment = replace(self.session.agent.episode.environment, ticks=ticks)
        with tracing(environment.sandbox, self.world) as trace:
            episode = WorldEpisode(environment, self.world)
            done = episode.perform(Program(source), self.session.library)
        self._note(source=source, events=done.events, failure=done.failure, calls=done.calls)
        return trace

    def _rewind(self) -> None:
        """Go back to the end of the journal."""
        self.world.restore(self.session.world.snapshot())
        self.pending = Pending(self._journal_end())

    def _journal_end(self) -> tuple[int, str]:
        return self.store.status.iterations, self.session.world.digest()

    def _note(self, **changes: Any) -> None:
        self.pending = replace(self.pending, actions=tuple(self.world.actions), **changes)
        pending.write(self.store.folder, self.pending)
