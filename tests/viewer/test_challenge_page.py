"""Challenges in `play`, with real keys and clicks."""

import pytest
from playwright.sync_api import expect

from voyager_lite.world import World

KEYS = {"west": "ArrowLeft", "east": "ArrowRight", "north": "ArrowUp", "south": "ArrowDown"}
#: As it is typed: the editor indents after a colon, and Backspace unindents.
KEEP_RIGHT = [
    "def solve(bot):\nwhile bot.room() == 1:\n",
    'ways = [w for w in ("right", "ahead", "left", "back") if bot.look(w).free]\nbot.step(ways[0])',
]


@pytest.fixture
def start(page, serve, tmp_path):
    def start(*options):
        page.goto(serve("play", "--run", tmp_path / "mine", *options))
        expect(page.locator("#source")).to_be_visible()

    return start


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
    page.click("#run")
    page.click("#skip")
    expect(page.locator("#standing")).to_contain_text("Passed, in")
    page.click("#try")
    expect(page.locator("#tried")).to_contain_text("Passed 20 of 20")
    page.reload()
    expect(page.locator("#standing")).to_contain_text("Passed, in")
    expect(page.locator("#layouts .good")).to_have_count(20)
    expect(page.locator("#source")).to_contain_text("bot.step(ways[0])")


def test_a_challenge_is_picked_and_solved_by_hand_and_then_shown_solved(page, start):
    start("--rules", "survival")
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
