"""The glade, a world of five items, and roles that follow a script in it."""

from dataclasses import dataclass

from voyager_lite import Goal, Program, Task

RULES = """
layers = [{ fill = "grass", floor = "grass", biome = "glade" }]
terrain = [{ block = "tree", chance = 0.1 }, { block = "rock", chance = 0.05 }]

[meters]
health = { max = 9, falls_after = 30000, rises_after = 30000 }

[milestones]
first_tool = ["pick"]

[blocks]
grass = { form = "ground" }
tree = { drops = { log = 1 } }
rock = { drops = { stone = 1 }, tool = "pick" }

[craft]
plank = { needs = { log = 1 }, makes = 2 }
pick = { needs = { plank = 2 } }
axe = { needs = { stone = 1, plank = 1 } }
"""

CHOP = 'def chop(bot, count=1):\n    """Fell trees."""\n    bot.mine("tree", count)\n'
SAW = 'def saw(bot):\n    """Saw planks."""\n    chop(bot)\n    bot.craft("plank", 2)\n'
PICK = 'def make_pick(bot):\n    """Make a pick."""\n    saw(bot)\n    bot.craft("pick")\n'
HASTY_PICK = 'def make_pick(bot):\n    bot.craft("axe")\n'
IDLE = "def idle(bot):\n    bot.wait(3)\n"


def lesson(goal: Goal | str, *sources: str | Program | None):
    """A goal, or an item to get, and the program for each round. After them the coder gives up."""
    return (Goal("get", goal) if isinstance(goal, str) else goal, sources)


#: Six iterations: passes, a repair, and a task that is given up.
COURSE = (
    lesson("log", CHOP),
    lesson("axe", IDLE),
    lesson("plank", SAW),
    lesson("pick", HASTY_PICK, IDLE, PICK),
)


@dataclass(frozen=True)
class Script:
    """A curriculum and a coder that, like all roles, answer from the situation alone."""

    lessons: tuple
    name: str = "script"

    def _current(self, situation):
        ended = sum(task.passes + task.failures for task in situation.knowledge.tasks.values())
        return self.lessons[ended] if ended < len(self.lessons) else None

    def propose(self, situation):
        current = self._current(situation)
        return current and Task(current[0])

    def write(self, task, situation):
        left = self._current(situation)[1][len(situation.rounds) :]
        source = left[0] if left else None
        return Program(source) if isinstance(source, str) else source

    def distil(self, attempt, situation):
        return [(attempt.task.goal, attempt.program)]


def roles(lessons=COURSE):
    return dict.fromkeys(("curriculum", "coder"), Script(tuple(lessons)))
