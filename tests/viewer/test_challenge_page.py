"""Challenges in `play`, with real keys and clicks."""

import re

import pytest
from playwright.sync_api import expect

from tests.viewer.conftest import Servers
from voyager_lite.world import World

KEYS = {"west": "ArrowLeft", "east": "ArrowRight", "north": "ArrowUp", "south": "ArrowDown"}
#: As it is typed: the editor indents after a colon, and Backspace unindents.
KEEP_RIGHT = [
    "def solve(bot):\nwhile bot.room() == 1:\n",
    'ways = [w for w in ("right", "ahead", "left", "back") if bot.look(w).free]\nbot.step(ways[0])',
]
CROSS = (
    "def cross(bot):\nroom = bot.room()\nwhile bot.room() == room:\n"
    'if bot.look().name == "lava": bot.place("dirt")\nbot.step()'
)


@pytest.fixture
def start(page, serve, tmp_path):
    def start(*options):
        page.goto(serve("play", "--run", tmp_path / "mine", *options))
        expect(page.locator("#source")).to_be_visible()

    return start


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    """One server for several tests, since it takes longer to start than most of them take."""
    servers = Servers(home := tmp_path_factory.mktemp("classroom"))
    yield servers("play", "--run", home / "mine", "--rules", "survival")
    servers.stop()


def write(page, text):
    page.click("#source")
    page.keyboard.press("Control+a")
    page.keyboard.type(text)


def test_a_first_challenge_is_solved_by_a_typed_program(page, start):
    start("--challenge", "maze")
    page.click("#try")
    expect(page.locator("#layouts button")).to_have_count(20)
    failed = page.locator("#layouts .bad").first
    layout = failed.inner_text().split()[-1]
    failed.click()
    expect(page.locator("#standing")).to_contain_text(f"Layout {layout}: not passed")
    write(page, "".join(KEEP_RIGHT))
    expect(page.locator("#outdated")).to_contain_text("earlier program")
    page.click("#run")
    page.click("#skip")
    expect(page.locator("#standing")).to_contain_text("Passed, in")
    page.click("#try")
    expect(page.locator("#tried")).to_contain_text("Passed 20 of 20")
    expect(page.locator("#outdated")).to_be_hidden()
    page.reload()
    expect(page.locator("#standing")).to_contain_text("Passed, in")
    expect(page.locator("#layouts .good")).to_have_count(20)
    expect(page.locator("#source")).to_contain_text("bot.step(ways[0])")


def test_a_challenge_is_picked_and_solved_by_hand_and_then_shown_solved(page, classroom):
    page.goto(classroom)
    expect(page.locator("#source")).to_be_visible()
    page.click("#family")
    page.keyboard.type("lamp\n")
    expect(page.locator("#room-goal")).to_contain_text("(now 0)")
    scout = World("survival", 0, challenge="lamp").bot
    page.click("#menu >> text=place redstone")
    while scout.place("redstone"):
        page.keyboard.press(KEYS[scout.facing()])
        scout.step()
        if scout.look().name == "cave_floor":
            page.keyboard.press("g")
    expect(page.locator("#room-goal .met")).to_contain_text("(now 1)")
    page.keyboard.press(KEYS[way_to_exit(scout)])
    expect(page.locator("#standing")).to_contain_text("Passed, in")

    page.click("text=Show a solution")
    expect(page.locator("#solution .running-line")).to_contain_text("bot.")
    page.go_back()
    expect(page.locator("#source")).to_be_visible()
    page.goto(page.url.replace("lamp:1", "lamb:1"))
    expect(page.locator("#panel .bad")).to_contain_text("no challenge called 'lamb'")


def way_to_exit(bot):
    return next(way for way in KEYS if (bot.look(way).x, bot.look(way).y) == bot.goal().exit)


def test_a_syntax_error_is_not_tried_and_can_be_mended_on_its_line(page, classroom):
    page.goto(f"{classroom}#play/maze:1/0")
    write(page, "def idle(bot):\nwhile False\n    pass")
    page.keyboard.press("Control+Enter")
    page.click(".error-line", position={"x": 60, "y": 8})
    page.keyboard.press("End")
    page.keyboard.type(":")
    expect(page.locator(".cm-line")).to_have_text(["def idle(bot):", "while False:", "pass"])
    page.keyboard.type(")")
    page.click("#try")
    expect(page.locator("#status")).to_contain_text("not tried")
    expect(page.locator(".error-line")).to_contain_text("while False:)")
    expect(page.locator("#layouts button")).to_have_count(0)


def test_a_passing_program_is_saved_and_called_in_a_dungeon(page, classroom):
    page.goto(f"{classroom}#play/moat:1/0")
    page.click("#keep")
    expect(page.locator("#kept")).to_contain_text("Refused solve_moat")
    write(page, CROSS)
    expect(page.locator("#kept")).to_be_empty()
    page.click("#keep")
    expect(page.locator("#kept")).to_contain_text("Kept cross")
    page.click("#kept >> text=a dungeon")
    expect(page.locator("#room-title")).to_have_text("Room 1 of 2")
    write(page, "def both(bot):\nfor _ in 1, 2: cross(bot)")
    page.click("#run")
    page.click("#skip")
    expect(page.locator("#standing")).to_contain_text("Passed, in")

    page.click("#tabs >> text=Skills")
    page.reload()
    expect(page.locator("#panel")).to_contain_text("1 skill")
    expect(page.locator("#room-goal")).to_be_visible()
    page.click("#tabs >> text=Attempt")
    page.click("text=Back to the challenge")
    expect(page.locator("#standing")).to_contain_text("Passed, in")


def test_a_room_that_is_lost_says_why(page, classroom):
    page.goto(f"{classroom}#play/moat:2/0")
    expect(page.locator("#standing")).to_contain_text("Layout 0")
    scout = World("survival", 0, challenge="moat", level=2).bot
    while scout.goal().conditions[0].met:
        page.keyboard.press(KEYS[scout.facing()])
        scout.step()
    expect(page.locator("#standing")).to_contain_text("no longer be passed: health lost")
    expect(page.locator("#room-goal .failed")).to_contain_text("health lost")
    page.click("button >> text=Start over")
    expect(page.locator("#standing")).to_contain_text("Layout 0: 0 of")


def test_errors_help_and_containers_are_plainly_labelled(page, classroom):
    page.goto(f"{classroom}#play/smelter:1/0")
    expect(page.get_by_role("heading", name="Containers")).to_be_visible()
    write(page, "def idle(bot): bot.wait(9999)")
    page.click("#run")
    page.click("#skip")
    expect(page.locator("#result pre")).to_contain_text(re.compile("^The attempt ran out of ticks"))
    page.click("text=What the bot and your skills can do")
    expect(page.locator("#panel")).not_to_contain_text("`")
