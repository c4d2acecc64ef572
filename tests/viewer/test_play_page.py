"""`play`, with real keys and clicks."""

import re
import signal

import pytest
from playwright.sync_api import expect

import voyager_lite as vl
from tests import glade
from tests.viewer.pages import PHONE

#: A glade where a pick is made at a bench.
BENCH = """
[place]
bench = { needs = { plank = 1 }, on = "grass" }
"""
WORKSHOP = (
    glade.RULES.replace("plank = 2 } }", 'plank = 2 }, at = "bench" }').replace(
        "[blocks]", "[blocks]\nbench = {}"
    )
    + BENCH
)


@pytest.fixture
def start(page, serve, tmp_path):
    """Open a new run of `play`, and return its folder."""

    def start(rules=glade.RULES, *options):
        if "\n" in rules:
            (tmp_path / "rules.toml").write_text(rules)
            rules = tmp_path / "rules.toml"
        page.goto(serve("play", "--run", tmp_path / "mine", "--rules", rules, *options))
        expect(page.locator("#goal")).to_have_text("nothing done yet")
        return tmp_path / "mine"

    return start


def keys_to_fell(rules, trees=1, seed=0):
    """The keys that fell some trees from the start, as the Bot finds them in a like world."""
    scout = vl.World(rules, seed=seed)
    scout.bot.mine("tree", trees)
    names = (scout.rules.action_names[action] for action in scout.actions)
    return ["Space" if name == "do" else f"Arrow{name[5:].title()}" for name in names]


def fell(page, rules, trees=1, seed=0):
    for key in keys_to_fell(rules, trees, seed):
        page.keyboard.press(key)


def holds(page, item, count):
    expect(page.locator(f"#inventory [title='{item}']")).to_have_text(str(count))


def write(page, text):
    """Type over the program. The editor indents after a colon, and Backspace unindents."""
    page.click("#source")
    page.keyboard.press("Control+a")
    page.keyboard.type(text)


def run(page, text):
    write(page, text)
    page.click("#run")


def lines(page):
    return page.locator("#source .cm-line")


def save(page, name=None):
    if name:
        page.click("#name", click_count=3)
        page.keyboard.type(name)
    page.click("#save")
    return page.locator("#outcome")


def choose(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def library(folder):
    with vl.Journal(folder) as journal:
        return journal.knowledge().library.named


def test_the_editor_takes_keys_indents_colours_and_completes(page, start, glade_rules):
    start()
    fell(page, glade_rules)
    holds(page, "log", 1)
    expect(save(page, "fetch_log")).to_contain_text("Kept fetch_log")
    place = page.locator("#place").inner_text()
    write(page, "def saw(bot):\nfet")
    expect(page.get_by_role("option", name="fetch_log")).to_contain_text("(bot, count=1)")
    page.get_by_role("option", name="fetch_log").click()
    page.keyboard.press("End")
    page.keyboard.type("\nbot.cr")
    expect(page.get_by_role("option", name="craft")).to_contain_text("(item, count=1)")
    page.wait_for_timeout(100)  # the list ignores keys in its first moment
    page.keyboard.press("Tab")
    page.keyboard.type('("plank", 4)\n')
    page.keyboard.press("Tab")
    page.keyboard.type("# done")
    typed = ["def saw(bot):", "    fetch_log(bot)", '    bot.craft("plank", 4)', "        # done"]
    assert lines(page).all_text_contents() == typed
    expect(page.locator("#source .keyword")).to_have_text("def")
    expect(page.locator("#place")).to_have_text(place)
    page.keyboard.press("Control+Enter")
    holds(page, "plank", 4)
    page.keyboard.press("Escape")
    page.keyboard.press("4")
    expect(page.locator(".graph")).to_contain_text("fetch log")


def test_a_skill_is_replaced_only_after_a_question(page, start, glade_rules):
    folder = start()
    fell(page, glade_rules)
    holds(page, "log", 1)
    expect(save(page, "Mine")).to_contain_text("Kept mine")
    choose(page, "craft plank")
    holds(page, "plank", 2)
    expect(save(page)).to_contain_text("Kept get_plank")
    expect(save(page, "mine")).to_contain_text("mine is already your skill to get 1 log")
    assert library(folder)["mine"].goal.name == "log"
    choose(page, "Replace it")
    expect(page.locator("#outcome")).to_contain_text("Kept mine")
    assert library(folder)["mine"].goal.name == "plank"


def test_a_bad_name_gets_a_message_that_stays(page, start, glade_rules):
    folder = start()
    fell(page, glade_rules)
    holds(page, "log", 1)
    expect(save(page)).to_contain_text("Kept")
    expect(save(page, "range")).to_contain_text("programs already use that word")
    expect(save(page, "3 stones")).to_contain_text("Start with a letter")
    for _ in range(2):
        with page.expect_response("**/pulse"):
            pass
    expect(page.locator("#outcome")).to_have_text(re.compile(r"^'3 stones' is not a name"))
    assert list(library(folder)) == ["get_log"]


@pytest.mark.parametrize("ending", [signal.SIGHUP, signal.SIGKILL])
def test_a_restart_gives_the_same_page(page, serve, start, glade_rules, tmp_path, ending):
    folder = start(glade.RULES, "--seed", 2)
    fell(page, glade_rules, seed=2)
    holds(page, "log", 1)
    expect(save(page)).to_contain_text("Kept")
    choose(page, "craft plank")
    holds(page, "plank", 2)
    write(page, "def unfinished(bot")
    serve.stop(ending)
    assert page.url.startswith(serve("play", "--run", folder))
    page.reload()
    holds(page, "plank", 2)
    expect(page.locator("#totals dd")).to_have_text([re.compile("[12]"), "2", "1"])
    expect(lines(page)).to_have_text(["def unfinished(bot"])
    expect(save(page)).to_contain_text("Kept get_plank")


def test_play_can_still_be_saved_after_programs_and_refusals(page, start, tmp_path):
    folder = start(WORKSHOP)
    fell(page, tmp_path / "rules.toml", trees=2)
    holds(page, "log", 2)
    for label in ("craft plank", "craft plank", "place bench", "Start from here", "craft pick"):
        choose(page, label)
    holds(page, "pick", 1)
    run(page, "def broken(bot")
    expect(page.locator("#result")).to_contain_text("SyntaxError")
    run(page, "def idle(bot):\nbot.wait(1)")
    expect(page.locator("#status")).to_contain_text("Finished after 1 tick")
    expect(save(page, "def")).to_contain_text("not a name")
    # The bench was placed before "Start from here", and the skill must bring its own.
    expect(save(page, "make_pick")).to_contain_text("Kept make_pick")

    run(page, "def many(bot):\nmake_pick(bot, 20)")
    choose(page, "Skip to the end")
    holds(page, "pick", 21)
    page.keyboard.press("2")
    choose(page, "Add it now")
    expect(page.locator("#pending")).to_be_hidden()
    with vl.Journal(folder) as journal:
        events = journal.entries()[-1].attempt.outcome.events
    assert sum(event.times for event in events if event.verb == "place") <= 1


def test_an_endless_program_is_shown_and_can_be_stopped_and_undone(page, start):
    folder = start()
    home = page.locator("#place").inner_text()
    run(page, "def roam(bot):\nwhile True:\nbot.explore(ticks=10)")
    expect(page.locator("#status")).to_contain_text("Running line 3")
    expect(page.locator(".running-line")).to_contain_text("bot.explore")
    choose(page, "Stop")
    expect(page.locator("#status")).to_contain_text("Stopped after")
    ticks = int(re.search(r"after ([\d,]+)", page.inner_text("#status"))[1].replace(",", ""))
    assert 0 < ticks < 2000
    expect(page.locator("#place")).to_contain_text(f"tick {ticks:,}")
    choose(page, "Undo")
    expect(page.locator("#place")).to_have_text(home)
    choose(page, "Run")
    choose(page, "Skip to the end")
    expect(page.locator("#result")).to_contain_text("Does a loop never end?")
    page.reload()
    choose(page, "Undo")
    expect(page.locator("#place")).to_have_text(home)
    with vl.Journal(folder) as journal:
        assert journal.actions() == []


def test_a_second_click_on_the_menu_does_what_the_first_did(page, start, glade_rules):
    start()
    fell(page, glade_rules, trees=2)
    holds(page, "log", 2)
    box = page.get_by_role("button", name="craft plank").bounding_box()
    for planks in (2, 4):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        holds(page, "plank", planks)
    assert page.get_by_role("button", name="craft plank").bounding_box() == box


def test_two_tabs_show_the_same_play_and_program(page, start, glade_rules):
    start()
    second = page.context.new_page()
    second.goto(page.url)
    expect(second.locator("#goal")).to_have_text("nothing done yet")
    fell(second, glade_rules)
    holds(second, "log", 1)
    write(second, "# typed over there")
    page.keyboard.press("x")
    holds(page, "log", 1)
    expect(lines(page)).to_have_text(["# typed over there"])
    for tab in (page, second):
        expect(tab.locator("#place")).to_contain_text(f"tick {len(keys_to_fell(glade_rules)) + 1}")


def test_an_error_is_shown_on_its_line_and_beside_run(page, start, glade_rules):
    start()
    fell(page, glade_rules)
    holds(page, "log", 1)
    expect(save(page)).to_contain_text("get_log(bot, count=1)")
    page.get_by_text("What the bot and your skills can do").click()
    expect(page.locator(".reference")).to_contain_text("get_log(bot, count=1)")
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        run(page, f"def wide{size['width']}(bot):\nbot.say('hello')\nget_log(3)")
        error = page.locator("#result .bad")
        expect(error).to_contain_text(f"in wide{size['width']}, line 3")
        assert "get_log(bot, ...)" in error.inner_text().splitlines()[0]
        expect(error).to_be_in_viewport(ratio=0.95)
        expect(page.locator("#run")).to_be_in_viewport()
        expect(page.locator(".error-line")).to_have_text("    get_log(3)")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_an_achievement_is_announced_once_and_a_death_has_a_cause(page, start, tmp_path):
    start('extends = "crafter"\n[meters]\nhealth = { max = 1, falls_after = 1 }\n'
          "drink = { max = 1, falls_after = 20 }\n")  # fmt: skip
    fell(page, tmp_path / "rules.toml", trees=2)
    holds(page, "wood", 2)
    expect(page.locator("#log .gold")).to_have_text(["Achievement: collect wood"])
    expect(page.locator("#log")).not_to_contain_text("collect_wood")
    expect(page.locator("#achievements .gold")).to_have_text(["✓ collect wood"])
    for _ in range(45):
        page.keyboard.press("x")
    expect(page.locator("#log .bad")).to_contain_text(["died (no drink"])
    page.keyboard.press("2")
    expect(page.locator("#panel .badge").first).to_have_text("Failed")
    expect(page.locator("#panel pre.bad")).to_contain_text("no drink")


def test_the_help_lists_the_keys_of_the_panel_on_show(page, start):
    start()
    page.keyboard.press("?")
    expect(page.get_by_text("Dig down, climb up")).to_be_visible()
    expect(page.get_by_text("The next failure")).to_be_hidden()
    page.keyboard.press("Escape")
    page.keyboard.press("2")
    page.keyboard.press("?")
    expect(page.get_by_text("The next failure")).to_be_visible()
