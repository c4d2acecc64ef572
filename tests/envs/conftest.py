import pytest

from voyager_lite.records import Goal, Origin, Program
from voyager_lite.skills_lib import make_skill, skill_files

SKILLS = {
    'def chop(bot, count=1):\n    bot.mine("tree", count)\n': {"count": 2},
    'def build(bot):\n    chop(bot, 2)\n    bot.place("table")\n': {},
    'def dream(bot):\n    bot.craft("iron_sword")\n': {},
    "def idle(bot):\n    bot.wait(1000)\n": {},
    'def snoop(bot):\n    open("secrets.txt")\n': {},
}


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    """An export with a few skills for Crafter's rules."""
    folder = tmp_path_factory.mktemp("library")
    for source, arguments in SKILLS.items():
        skill = make_skill(Program(source, arguments), Goal("get", "wood"), Origin("user"))
        for name, text in skill_files(skill).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
    return folder
