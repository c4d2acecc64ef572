import textwrap

import pytest

from voyager_lite.errors import ActionFailed, AttemptOver
from voyager_lite.records import Observation, Program, Sighting
from voyager_lite.sandbox import Limits, Sandbox


class FakeBot:
    def __init__(self):
        self.said, self.mined = [], []

    def say(self, text: str) -> None:
        self.said.append(text)

    def mine(self, name: str, count: int = 1) -> int:
        if name == "hard":
            raise ActionFailed("missing", "It takes a secret tool.")
        if name == "fatal":
            raise AttemptOver("died", "The player died.")
        if name == "bug":
            raise ZeroDivisionError
        self.mined.append((name, count))
        return count

    def echo(self, value):
        return value

    def observe(self) -> Observation:
        rock = Sighting("rock", "block", 3, 4, 5, 0)
        return Observation(0, 1, 2, 0, 3, "plain", False, {"life": (9, 9)}, {}, nearby=(rock,))


@pytest.fixture(scope="module")
def sandbox():
    with Sandbox(Limits(fuel=200_000)) as sandbox:
        yield sandbox


@pytest.fixture
def bot():
    return FakeBot()


@pytest.fixture
def run(sandbox, bot):
    """Run some lines as the body of an entry, `main`, which starts on the line after `top`."""

    def run(body, top="", **skills):
        source = f"{top}def main(bot):\n{textwrap.indent(body, '    ')}\n"
        return sandbox.run(Program(source), bot, skills)

    return run
