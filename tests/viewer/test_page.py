import pytest

import voyager_lite as vl
from tests import glade
from voyager_lite.store import Reply
from voyager_lite.store.writer import Store
from voyager_lite.viewer import html

expect = pytest.importorskip("playwright.sync_api").expect

HOSTILE = "</script><img src=x onerror=alert(1)><b id=injected>"
PANELS = ("attempt", "tree", "skills", "lessons", "features", "progress")


def shows(page, iteration, panel="attempt"):
    expect(page.locator("#panel")).to_have_attribute("data-shows", f"{iteration}/{panel}")
    return page.locator("#panel")


def tour(page):
    """Scrub to a repair, read it, and open a skill that it calls."""
    expect(shows(page, 1)).to_contain_text("get 1 log")
    page.locator("#iteration").fill("4")
    expect(shows(page, 4)).to_contain_text("Cannot craft axe")
    page.keyboard.press("End")
    panel = shows(page, 6)
    expect(panel.locator(".removed").last).to_have_text("    bot.wait(3)")
    expect(panel.locator(".added").last).to_have_text('    bot.craft("pick")')
    expect(page.locator("#inventory [title=pick]")).to_be_visible()
    panel.get_by_role("link", name="saw").click()
    expect(shows(page, 6, "skills").locator(".card")).to_contain_text("Saw planks.")
    page.get_by_role("button", name="chop").click()
    expect(panel.locator(".card")).to_contain_text("Fell trees.")
    for number, name in enumerate(PANELS, 1):
        page.keyboard.press(str(number))
        shows(page, 6, name)
    page.keyboard.press("4")
    expect(shows(page, 6, "lessons").locator(".rung").filter(has_text="get pick")).to_be_visible()
    page.keyboard.press("5")
    expect(shows(page, 6, "features")).to_contain_text("3 of 4 features pass")
    page.keyboard.press("2")
    expect(shows(page, 6, "tree").get_by_role("button", name="pick")).to_be_visible()
    page.keyboard.press("Home")
    expect(shows(page, 1, "tree").get_by_role("button", name="pick")).to_have_count(0)


def test_a_served_run_can_be_toured_and_is_left_unchanged(page, serve, finished):
    def files():
        return {path: path.read_bytes() for path in finished.rglob("*") if path.is_file()}

    before = files()
    page.goto(serve("view", finished))
    tour(page)
    assert files() == before


def test_an_export_gives_the_same_tour_with_no_server(page, finished, tmp_path):
    (tmp_path / "run.html").write_text(html.export(finished), encoding="utf-8")
    page.goto((tmp_path / "run.html").as_uri())
    tour(page)


def test_a_run_displays_itself_in_a_notebook_and_watching_moves_on(page, play):
    page.set_content(play()._repr_html_())
    frame = page.frame_locator("iframe")
    shows(frame, 1)
    frame.locator("#speed").select_option("Fast")
    frame.get_by_role("button", name="Watch").click()
    shows(frame, 6)


def test_the_page_follows_a_live_run(page, serve, play, tmp_path):
    def watch(status, task):
        if status.iterations == 0:
            page.goto(serve("view", tmp_path / "run"))
            expect(page.locator("#state")).to_have_text("Live")
        shows(page, status.iterations)

    play(watch=watch)
    shows(page, 6)
    expect(page.locator("#state")).to_have_text("Ended")


def test_html_in_a_skill_a_remark_or_a_reply_shows_as_text(page, serve, play):
    source = (
        f'def chop(bot):\n    """{HOSTILE}"""\n    bot.say("{HOSTILE}")\n    bot.mine("tree")\n'
    )
    run = play([glade.lesson("log", source)], folder="a&b")
    with Store(run.folder) as store:
        store.record_reply("key", Reply(1, "coder", HOSTILE, HOSTILE, f"Sure. {HOSTILE}"))
    page.goto(serve("view", run.folder))
    panel = shows(page, 1)
    panel.locator("summary").click()
    expect(panel.locator("details pre").last).to_have_text(f"Sure. {HOSTILE}")
    expect(panel.locator("li").first).to_contain_text(HOSTILE)
    assert page.locator("#injected, img").count() == 0
    page.keyboard.press("3")
    expect(shows(page, 1, "skills")).to_contain_text(HOSTILE)
    assert page.locator("#injected, img").count() == 0


def test_html_on_a_sign_shows_as_text(page, serve, play, tmp_path):
    rules = tmp_path / "signs.toml"
    rules.write_text(glade.RULES.replace("rock = {", f'rock = {{ texts = ["{HOSTILE}"],'))
    page.goto(serve("view", play(rules=rules, iterations=1).folder))
    expect(shows(page, 1).locator(".note.gold")).to_contain_text(HOSTILE)
    assert page.locator("#injected, img").count() == 0


def test_no_panel_is_wider_than_a_phone(page, serve, finished):
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto(serve("view", finished) + "#6/attempt")
    for name in PANELS:
        page.click(f"#tabs [value={name}]")
        shows(page, 6, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_person_plays_saves_it_as_a_skill_and_calls_it(page, serve, glade_rules, tmp_path):
    scout = vl.World(glade_rules, seed=0)
    scout.bot.explore("tree")
    keys = [f"Arrow{scout.rules.action_names[a][5:].title()}" for a in scout.actions]
    page.goto(serve("play", "--run", tmp_path / "mine", "--rules", glade_rules))
    expect(page.locator("#goal")).to_have_text("nothing done yet")
    for key in (*keys, "Space"):
        page.keyboard.press(key)
    page.get_by_role("button", name="craft plank").click()
    expect(page.locator("#inventory [title=plank]")).to_have_text("2")
    expect(page.locator("#totals dd")).to_have_text(["0", "2", "0"])
    page.fill("#name", "Saw some")
    page.click("#save")
    expect(page.locator("#outcome")).to_contain_text("Kept saw_some")
    page.fill("#source", "def more(bot):\n    saw_some(bot, count=6)\n")
    page.click("#run")
    expect(page.locator("#inventory [title=plank]")).to_have_text("8")
    page.locator("#outcome a").click()
    expect(shows(page, 2, "skills")).to_contain_text("def saw_some(bot, count=1):")
