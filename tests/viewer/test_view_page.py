"""`view`, its exports and the notebook's page, with real keys and clicks."""

import os
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from playwright.sync_api import expect

import voyager_lite as vl
from tests import glade
from tests.llm.server import Server
from tests.viewer.pages import PHONE, click_red_mark, shows
from tests.viewer.test_tech_tree import WOODS
from voyager_lite.lifecycle.standing import retire
from voyager_lite.skills_lib.family import merge
from voyager_lite.store import Reply
from voyager_lite.store.writer import Store
from voyager_lite.viewer import html

MODEL_DEMO = Path(__file__).parents[2] / "experiments" / "model_demo"
HOSTILE = "</script><img src=x onerror=alert(1)><b id=injected>"
PANELS = ("attempt", "tree", "skills", "lessons", "features", "progress")


def tour(page):
    """Scrub to a repair, read it, and open a skill that it calls."""
    expect(shows(page, 1)).to_contain_text("get 1 log")
    click_red_mark(page, 1)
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
    shows(page, 6, "lessons").get_by_role("button", name="get pick").click()
    expect(panel.locator(".rung p").filter(has_text="get pick: ")).to_be_visible()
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
    assert (tmp_path / "run.html").stat().st_size < 300_000, "the editor is not for exports"
    page.goto((tmp_path / "run.html").as_uri())
    tour(page)


def test_a_run_displays_itself_in_a_notebook_and_watching_moves_on(page, play):
    page.set_content(play()._repr_html_())
    frame = page.frame_locator("iframe")
    shows(frame, 1)
    frame.locator("#speed").press("ArrowDown")
    frame.get_by_role("button", name="Watch").click()
    shows(frame, 6).get_by_role("link", name="saw").click()
    expect(shows(frame, 6, "skills").locator(".card")).to_contain_text("Saw planks.")


def test_find_keeps_its_text_while_the_page_follows_a_live_run(page, serve, play, tmp_path):
    def watch(status, task):
        if status.iterations == 0:
            page.goto(serve("view", tmp_path / "run"))
            expect(page.locator("#state")).to_have_text("Live")
            shows(page, 0)
            page.keyboard.press("2")
            page.get_by_role("searchbox").click()
        shows(page, status.iterations, "tree")
        page.keyboard.type(next(letters, ""))

    letters = iter("plank")
    play(watch=watch)
    expect(shows(page, 6, "tree").locator(".card h3")).to_have_text("plank")
    expect(page.get_by_role("searchbox")).to_have_value("plank")
    expect(page.locator("#state")).to_have_text("Ended")


def test_the_page_follows_a_live_model_run(page, serve, glade_rules, tmp_path, monkeypatch):
    def watch(status, task):
        if status.iterations == 0:
            page.goto(serve("view", tmp_path / "run"))
            shows(page, 0)
        else:
            calls = shows(page, 1).locator("summary")
            roles = ("curriculum", "coder", "critic", "describer")
            expect(calls).to_have_text([re.compile(f"^{role}") for role in roles])
            calls.nth(2).click()
            expect(page.locator("details[open]")).to_contain_text("Success: yes")

    monkeypatch.setenv("OPENAI_API_KEY", "none")
    with Server() as model:
        model.script = {
            "curriculum": "Task: get 1 log",
            "coder": '```python\ndef fell(bot):\n    bot.mine("tree")\n```',
            "critic": "Success: yes",
            "describer": "Fells the nearest tree.",
        }
        options = {"model": "openai/scripted", "api_base": f"{model.url}/v1", "watch": watch}
        vl.learn(
            tmp_path / "run", rules=glade_rules, iterations=2, without=["state_check"], **options
        )
        model.shutdown()
    shows(page, 2)
    page.keyboard.press("3")
    expect(shows(page, 2, "skills")).to_contain_text("Fells the nearest tree.")


def test_a_live_job_shows_what_blocks_a_feature_and_when_it_passed(
    page, serve, glade_rules, tmp_path
):
    def watch(status, task):
        if status.iterations == 0:
            page.goto(serve("view", tmp_path / "job") + "#latest/features")
        panel = shows(page, status.iterations, "features")
        blocked.extend(panel.locator(".feature").filter(has_text="Blocked by").all_inner_texts())

    blocked = []
    run = vl.solve("get 1 axe", run=tmp_path / "job", rules=glade_rules, watch=watch)
    assert any("axe" in text and "stone" in text.partition("Blocked by")[2] for text in blocked)
    axe = shows(page, run.iterations, "features").locator(".feature").filter(has_text="1 axe")
    axe.get_by_role("link", name=f"iteration {run.iterations}").click()
    expect(shows(page, run.iterations).locator("h3")).to_contain_text("axe")


def test_the_tech_tree_lights_what_was_used_and_no_other_choice(page, serve, play, tmp_path):
    def make(item, wood, then=""):
        source = f'def get_{item}(bot):\n    bot.explore("{wood}")\n    bot.mine("{wood}")\n'
        return glade.lesson(item, f'{source}    bot.craft("{wood}_plank")\n    {then}\n')

    (tmp_path / "woods.toml").write_text(WOODS)
    hasty = glade.lesson("pick", 'def hasty(bot):\n    bot.craft("pick")\n')
    lessons = [hasty, make("pick", "elm", 'bot.craft("pick")'), make("oak_plank", "oak")]
    run = play(lessons, rules=tmp_path / "woods.toml")
    page.goto(serve("view", run.folder) + "#3/tree")
    shows(page, 3, "tree").get_by_role("button", name="pick", exact=True).click()
    expect(page.locator(".graph button.lit")).to_have_text(["elm log", "elm plank", "pick"])


def test_a_run_that_is_made_again_is_shown_in_its_own_world(page, serve, play):
    def end_of(folder):
        with vl.Journal(folder) as journal:
            after = journal.entries()[-1].attempt.outcome.after
        return f"({after.x}, {after.y}) · layer 0 · tick {after.tick}"

    lessons = [glade.lesson("log", glade.CHOP.replace("count=1", "count=3"))]
    folder = play(lessons).folder
    page.goto(serve("view", folder))
    expect(page.locator("#place")).to_have_text(old := end_of(folder))
    shutil.rmtree(folder)
    play(lessons, seed=5)
    assert end_of(folder) != old
    expect(page.locator("#about")).to_contain_text("seed 5")
    expect(page.locator("#place")).to_have_text(end_of(folder))
    expect(page.locator("#inventory [title=log]")).to_have_text("3")


def test_nothing_false_is_shown_while_the_server_is_stopped(page, serve, finished):
    page.goto(serve("view", finished) + "#6/attempt")
    expect(shows(page, 6)).to_contain_text("get 1 pick")
    serve.stop()
    page.keyboard.press("Home")
    expect(page.locator("#state")).to_have_text("Offline")
    expect(page.locator("#panel")).not_to_contain_text("get 1 pick")
    expect(page.locator("#inventory")).to_be_hidden()
    serve("view", finished)
    expect(shows(page, 1)).to_contain_text("get 1 log")
    expect(page.locator("#state")).to_have_text("Ended")
    expect(page.locator("#trouble")).to_be_hidden()


def test_a_red_mark_and_a_button_lead_to_each_failure(page, serve, play):
    idle = glade.lesson(vl.Goal("hold", "log"), "def idle(bot):\n    pass\n")
    passing, failing = [idle] * 58, [glade.lesson("axe", glade.IDLE)]
    lessons = [glade.COURSE[0], *failing, *passing, *failing, *passing, *failing, idle]
    page.goto(serve("view", play(lessons, skills=False).folder))
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        for index, iteration in enumerate((2, 61, 120)):
            page.keyboard.press("Home")
            shows(page, 1)
            click_red_mark(page, index)
            shows(page, iteration)
    page.keyboard.press("Home")
    for iteration in (2, 61, 120):
        page.get_by_role("button", name="Next failure").click()
        shows(page, iteration)


def test_the_address_decides_the_place_and_back_returns(page, serve, finished):
    url = serve("view", finished)
    page.goto(url)
    shows(page, 1)
    page.goto(url + "#6/attempt")
    shows(page, 6).get_by_role("link", name="saw").click()
    shows(page, 6, "skills")
    page.reload()
    expect(shows(page, 6, "skills").locator(".card h3")).to_have_text("saw")
    page.go_back()
    shows(page, 6)
    page.go_back()
    shows(page, 1)
    page.goto(url + "#99/nonsense/%")
    shows(page, 6)


def test_a_stale_merged_or_unknown_name_leads_to_that_skill_or_to_no_match(page, serve, play):
    folder = play().folder
    with Store(folder) as store:
        library = store.knowledge.library
        retire("saw", store.knowledge, "stale", "the recipe has changed")
        chop = library.get("chop")
        twin = replace(
            chop, name="hew", source=chop.source.replace("chop", "hew").replace('"tree"', '"rock"')
        )
        library.put(merge("gather", [chop, twin]))
        store.amend()
    page.goto(serve("view", folder) + "#6/attempt")
    shows(page, 6).get_by_role("link", name="saw").click()
    card = shows(page, 6, "skills").locator(".card")
    expect(card.locator("h3")).to_have_text("saw")
    expect(card).to_contain_text("the recipe has changed")
    page.get_by_role("searchbox").click()
    page.keyboard.type("hew")
    expect(card).to_contain_text("hew was merged into this skill")
    page.keyboard.type("n")
    expect(card).to_have_text("No match for “hewn” at this iteration.")


def test_each_of_16_layers_has_a_button(page, serve, play, tmp_path):
    layer = '{ fill = "grass", floor = "grass", biome = "glade" }'
    (tmp_path / "deep.toml").write_text(glade.RULES.replace(layer, ", ".join([layer] * 16)))
    page.goto(serve("view", play(rules=tmp_path / "deep.toml", iterations=1).folder))
    for size in (page.viewport_size, PHONE):
        page.set_viewport_size(size)
        for number in range(16):
            expect(page.get_by_title(f"Layer {number}", exact=True)).to_be_in_viewport(ratio=1)
    page.get_by_title("Layer 15").click()
    expect(page.get_by_title("Layer 15")).to_have_attribute("aria-pressed", "true")


def test_a_give_up_is_shown_with_its_own_task(page, serve):
    page.goto(serve("view", MODEL_DEMO) + "#14/attempt")
    expect(shows(page, 14).locator(".note.gold")).to_contain_text("Give up: hopper_minecart")
    page.keyboard.press("ArrowRight")
    expect(shows(page, 15).locator("summary")).to_contain_text(["curriculum", "coder"])
    expect(page.locator("#panel")).not_to_contain_text("Give up: hopper_minecart")


def test_a_fork_says_where_it_came_from_and_is_shown_beside_its_parent(page, serve, tmp_path):
    (tmp_path / "woods.toml").write_text(WOODS)
    parent = vl.learn(tmp_path / "parent", rules=tmp_path / "woods.toml", iterations=3).folder
    vl.fork(parent, tmp_path / "child", 1, hints="book")
    page.goto(serve("view", vl.resume(tmp_path / "child").folder, parent) + "#2/attempt")
    expect(shows(page, 2)).to_contain_text("forked here, from parent after iteration 1")
    page.keyboard.press("1")
    expect(shows(page, 2, "compare").locator("#costs th")).to_have_text(["Task", "child", "parent"])


def test_a_run_that_was_interrupted_says_so(page, serve, play, tmp_path):
    def press_ctrl_c(status, task):
        if status.iterations:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play(watch=press_ctrl_c)
    page.goto(serve("view", tmp_path / "run"))
    expect(page.locator("#state")).to_have_text("Interrupted")


def test_the_command_opens_a_browser_without_showing_the_token(page, serve, finished, tmp_path):
    told, opener = tmp_path / "told", tmp_path / "browser"
    os.mkfifo(told)
    opener.write_text(f'#!/bin/sh\necho "$@" > "{told}"\n')
    opener.chmod(0o700)
    serve.environment["BROWSER"] = str(opener)
    url = serve("view", finished, browser=True)
    argument = told.read_text().strip()
    assert url.split("/")[3] not in argument
    assert not Path(argument.removeprefix("file://")).parent.stat().st_mode & 0o077
    page.goto(argument, wait_until="commit")
    shows(page, 1)
    assert page.url.startswith(url)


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
    page.set_viewport_size(PHONE)
    page.goto(serve("view", finished) + "#6/attempt")
    for name in PANELS:
        page.click(f"#tabs [value={name}]")
        shows(page, 6, name)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
