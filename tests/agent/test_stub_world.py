"""The loop needs no more of a world than the protocols of `environment.py`."""

from dataclasses import replace

from tests.glade import Script, lesson
from voyager_lite import Observation, Outcome, Settings
from voyager_lite.agent.critic import StateCritic
from voyager_lite.agent.loop import Agent
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.roles import Knowledge
from voyager_lite.store import Status
from voyager_lite.store.creation import create
from voyager_lite.store.writer import Store

GRAB, MISS = "def grab(bot):\n    bot.grab()\n", "def miss(bot):\n    pass\n"


class Mint:
    """An environment, and an episode in it. `bot.grab()` gives a coin, except in `empty` copies."""

    def __init__(self, empty=False, has_coins=True):
        self.milestones, self.actions = {"rich": ["coin"]}, []
        self.observation = Observation(0, 0, 0, 0, 1, "mint", False, {"health": (1, 1)}, {})
        self._empty, self._has_coins = empty, has_coins

    def start(self, seed, inventory=None, layer=0):
        return Mint(has_coins=not self._empty)

    def perform(self, program, library, overrides=None):
        before, self.actions = self.observation, [0]
        coins = before.inventory.get("coin", 0) + (self._has_coins and "grab()" in program.source)
        self.observation = replace(before, tick=before.tick + 1, inventory={"coin": coins})
        return Outcome(before, self.observation)

    def held(self):
        return [name for name, count in self.observation.inventory.items() if count]

    def digest(self):
        return str(self.observation)

    def snapshot(self):
        return b""


def learned(folder, world, **roles):
    script, critic = Script((lesson("coin", MISS, MISS, GRAB),)), StateCritic()
    create(folder, Settings(), Status(milestones={"rich": None}), Knowledge(), "", "", {}, {})
    with Store(folder) as store:
        Agent(store, world, script, script, critic, Gate(world, critic), **roles).run()
        return store.status, store.journal.entries()


def test_a_failed_round_is_retried_and_the_skill_is_verified_and_added(tmp_path):
    status, entries = learned(tmp_path, Mint())
    results = [(entry.attempt.round, entry.attempt.verdict.passed) for entry in entries]
    assert results == [(1, False), (2, False), (3, True)]
    assert (status.skills, status.rehearsal_ticks, status.milestones) == (1, 2, {"rich": 3})


def test_a_skill_that_fails_in_fresh_worlds_is_not_added(tmp_path):
    status, entries = learned(tmp_path, Mint(empty=True))
    assert (status.skills, entries[-1].attempt.verdict.passed) == (0, True)


def test_skills_and_memories_are_recalled_before_each_round(tmp_path):
    calls = []

    class Spy:
        def retrieve(self, task, situation):
            calls.append(f"retrieve after {len(situation.rounds)}")

        def recall(self, task, situation):
            calls.append("recall")

        def observe(self, attempt, situation):
            calls.append(f"observe {attempt.round}")

    learned(tmp_path, Mint(), retriever=Spy(), memory=Spy())
    assert calls[:4] == ["retrieve after 0", "recall", "observe 1", "retrieve after 1"]
