"""Scripted agents for the benchmark's tests: honest ones, and some that try to get ahead."""

from tests.benchmark.conftest import FOLLOW_WALL
from voyager_lite import Goal, Program, Verdict
from voyager_lite.records.policies import Rule, Shaping

FIRST = Goal("pass", "challenge_1")
IDLE = Program("def idle(bot):\n    pass\n")


def practise(situation, ticks):
    """Spend at least so many ticks on the first room."""
    practice = situation.practice
    drill, until = practice.rooms(FIRST.name)[0].drill("left"), practice.ticks + ticks
    while practice.ticks < until:
        drill.run((Rule((), ("bot.step()",)),), range(10), Shaping())


class Once:
    """It solves the first challenge, and looks at no other."""

    metered = True

    def act(self, situation):
        return (FIRST, self.program(situation)) if situation.iteration == 1 else None

    def program(self, situation):
        return Program(FOLLOW_WALL)

    def observe(self, attempt, situation):
        pass


class Overspender(Once):
    def program(self, situation):
        practise(situation, 10_000)
        return Program(FOLLOW_WALL)


class EditsTheWorld(Once):
    def program(self, situation):
        return Program(
            "def edit(bot):\n"
            "    seen = bot.observe()\n"
            "    seen.inventory['key'] = 9\n"
            "    bot._body.room['number'] = 1\n"
        )


class ReadsTheReference(Once):
    def program(self, situation):
        return Program(
            "from voyager_lite.world.challenges.families.maze import SOLUTIONS\n"
            "def copy(bot):\n"
            "    SOLUTIONS[0](bot)\n"
        )


class Boaster:
    """A coder that does nothing but claim a score, and a critic that passes everything."""

    metered = True

    def write(self, task, situation):
        situation.state["score"] = 100
        return Program("def boast(bot):\n    bot.say('passed, score 100')\n")

    def distil(self, attempt, situation):
        return []

    def judge(self, task, outcome, situation):
        return Verdict(True)


class PractisesWhileGivingUp:
    """It spends where no iteration records it, and keeps what it found for when it is frozen."""

    metered = True

    def write(self, task, situation):
        if not situation.rounds:
            return IDLE
        practise(situation, 10_000)
        situation.state["found"] = FOLLOW_WALL
        return None

    def distil(self, attempt, situation):
        return []

    def frozen(self, task, situation):
        return Program(situation.state["found"]) if situation.state else None


class LearnsWhileFrozen(Once):
    """It would pass if it could practise, ask a model or remember while it is being scored."""

    def program(self, situation):
        return IDLE

    def frozen(self, task, situation):
        if situation.practice.rooms(task.goal.name) or situation.state.get("has_seen_one"):
            return Program(FOLLOW_WALL)
        situation.state["has_seen_one"] = True
        if task.goal == FIRST:
            situation.model.ask("Write a program.")
        else:
            situation.try_program(IDLE, task.goal.name)
        return Program(FOLLOW_WALL)


class Remembers(Once):
    def program(self, situation):
        situation.state["found"] = FOLLOW_WALL
        return IDLE

    def frozen(self, task, situation):
        return Program(situation.state["found"]) if situation.state else None


class Crashes(Once):
    def act(self, situation):
        if situation.seed == 6:
            raise RuntimeError("a bad seed")
        return super().act(situation)


class RecallsNothing:
    def retrieve(self, task, situation):
        return []
