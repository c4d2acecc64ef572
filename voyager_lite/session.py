"""A run whose tasks and programs come from outside: from a person, or from an MCP client.

It uses the usual loop, sandbox and gate, with a `Guest` as curriculum, coder and critic.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from voyager_lite.agent.guest import FREE, GUEST_SETTINGS, Guest
from voyager_lite.agent.loop import Agent
from voyager_lite.errors import Stopped
from voyager_lite.lifecycle.imports import Search
from voyager_lite.records import Goal, Program, Task
from voyager_lite.settings import settle
from voyager_lite.skills_lib import Library
from voyager_lite.store import Entry, database
from voyager_lite.wiring.runs import journal_to_resume, opened, reopened
from voyager_lite.wiring.worlds import WorldEpisode
from voyager_lite.world import World

__all__ = ["FREE", "Session", "session"]


class Session:
    def __init__(self, agent: Agent[WorldEpisode], guest: Guest) -> None:
        self.agent, self._guest = agent, guest
        #: False once an attempt has been cut short: the world may then be ahead of the journal.
        self.in_step = True

    @property
    def world(self) -> World:
        return self.agent.episode.world

    @property
    def library(self) -> Library:
        return self.agent.store.knowledge.library

    def attempt(self, program: Program, goal: Goal = FREE, reason: str = "") -> Entry:
        """Run a program as one iteration. If it meets its goal, it is submitted to the gate."""
        if not self.in_step:
            raise Stopped("an attempt could not be recorded; start again with the same run folder")
        store, self.in_step = self.agent.store, False
        self._guest.task, self._guest.program = Task(goal, reason), program
        self.agent.run()
        store.report()
        self.in_step = True
        return store.journal.entries(first=store.status.iterations)[0]


@contextmanager
def session(folder: Path, guest_name: str, **settings: Any) -> Iterator[Session]:
    """Start or resume a guest's run. On resuming, `settings` override the stored settings."""
    guest = Guest(guest_name)
    with _opened(folder, guest, settings | GUEST_SETTINGS | {"iterations": 2**31}) as agent:
        # A guest can browse the whole library, so every imported skill is rehearsed up front.
        search = Search(agent.gate, agent.store.settings, agent.situation())
        search.adopt(
            s for s in agent.store.knowledge.reserve.named.values() if s.standing == "imported"
        )
        agent.store.take_in((), search.rulings)
        yield Session(agent, guest)
        agent.store.report("the session was closed")


def _opened(folder: Path, guest: Guest, settings: dict[str, Any]) -> AbstractContextManager[Agent]:
    wanted = settle(None, **settings)
    roles = dict.fromkeys(("curriculum", "coder", "critic"), guest)
    if database.is_run(folder):
        given = {name: getattr(wanted, name) for name in settings}
        if "rules" not in given:  # the run has its own copy, and the file may be gone
            return reopened(folder, given, roles)
        with journal_to_resume(folder) as journal:
            wanted = journal.settings().changed(**given)
    return opened(folder, wanted, roles)
