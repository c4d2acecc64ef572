"""Runs that were set challenges: practice, dungeons, and two runs side by side."""

import io
from dataclasses import replace

import pytest
from PIL import Image, ImageSequence
from playwright.sync_api import expect

import voyager_lite as vl
from tests.viewer.pages import PHONE, shows
from voyager_lite.memory.challenges import Draft
from voyager_lite.skills_lib import Library
from voyager_lite.store.writer import Store
from voyager_lite.viewer import gif, html
from voyager_lite.viewer.documents import Documents

STREAM = "moat:1\nmoat:1+moat:1\n"
LOOP = "def draft(bot):\n    room = bot.room()\n    while bot.room() == room:\n"
SPIN = f'{LOOP}        bot.turn("left")\n'
BRIDGE = (
    f'{LOOP}        if not bot.look().free:\n            bot.place("dirt")\n        bot.step()\n'
)


@pytest.fixture(scope="module")
def stream(tmp_path_factory):
    file = tmp_path_factory.mktemp("practice") / "stream.txt"
    file.write_text(STREAM)
    return file


@pytest.fixture(scope="module")
def learned(stream):
    return vl.learn(stream.with_name("learned"), challenges=stream).folder


@pytest.fixture(scope="module")
def bare(stream):
    return vl.learn(stream.with_name("bare"), challenges=stream, skills=False).folder


def with_drafts(stream, folder, *sources):
    """A run of one iteration whose drafts are these, of which only the last passed anything."""
    vl.learn(folder, challenges=stream, iterations=1)
    drafts = [Draft(100 * n, 0, 4, 0.25, source) for n, source in enumerate(sources, 1)]
    drafts[-1] = replace(drafts[-1], passed=4, progress=1)
    with Store(folder) as store:
        record = store.knowledge.challenges["challenge_1"]
        rooms = (replace(record.rooms[0], drafts=tuple(drafts)),)
        store.knowledge.challenges["challenge_1"] = replace(record, rooms=rooms)
        store.amend()
    return folder


def test_each_draft_is_shown_beside_what_it_does(page, serve, stream, tmp_path):
    page.goto(serve("view", with_drafts(stream, tmp_path / "run", SPIN, BRIDGE)))
    shows(page, 1).get_by_role("link", name="ticks of practice").click()
    expect(page.locator("#draft .note")).to_contain_text("After 100 ticks, it passed 0 of the 4")
    expect(page.locator("#draft .running-line")).to_contain_text("bot.turn")
    page.locator("#drafts button").last.click()
    expect(page.locator("#draft .removed")).to_contain_text("bot.turn")
    expect(page.locator("#draft .note")).to_contain_text("On this new layout it passes")
    expect(page.locator("#room-goal li:not(.met)")).to_have_count(0)
    expect(page.locator("#draft .running-line")).to_contain_text("bot.step()")
    page.reload()
    expect(page.locator("#drafts [aria-pressed=true]")).to_contain_text("4/4")
    page.keyboard.press("[")
    expect(page.locator("#drafts [aria-pressed=true]")).to_contain_text("0/4")
    page.locator("#speed").press("ArrowDown")
    page.get_by_role("button", name="Watch").click()
    expect(page.locator("#drafts [aria-pressed=true]")).to_contain_text("4/4")


def test_a_skill_leads_to_the_search_that_found_it(page, serve, learned):
    with vl.Journal(learned) as journal:
        (room,) = journal.knowledge().challenges["challenge_1"].rooms
    page.goto(serve("view", learned) + f"#2/skills/{room.solutions[0].name}")
    shows(page, 2, "skills").get_by_role("link", name="Watch how practice found it").click()
    drafts = shows(page, 1, "practice").locator("#drafts button")
    expect(drafts).to_have_count(len(room.drafts))
    drafts.last.click()
    expect(page.locator("#draft .note")).to_contain_text("On this new layout it passes")


def test_a_draft_that_never_stops_or_is_broken_is_cut_short(stream, tmp_path):
    idle, broken = f"{LOOP}        pass\n", "def draft(bot"
    (room,) = Documents(with_drafts(stream, tmp_path, SPIN, idle, broken, BRIDGE)).get("practice/1")
    endings = [draft["ending"].split()[0] for draft in room["drafts"]]
    assert endings == ["runs", "fails", "fails", "passes,"]


def test_a_dungeon_shows_which_skill_runs_in_which_room(page, serve, learned):
    with vl.Journal(learned) as journal:
        calls = [name for _, name, _ in journal.entries()[1].attempt.outcome.calls]
    page.goto(serve("view", learned) + "#2/attempt")
    rooms = shows(page, 2).locator("#rooms li")
    expect(rooms).to_contain_text([f"Room {n}: moat:1{calls[0]}" for n in (1, 2)])
    expect(page.locator("#room-title")).to_have_text("Room 2 of 2")
    expect(rooms.last).to_have_attribute("aria-current", "true")
    rooms.first.get_by_role("button").click()
    page.keyboard.press(",")
    expect(page.locator("#room-title")).to_have_text("Room 1 of 2")
    expect(rooms.first).to_have_attribute("aria-current", "true")
    expect(page.locator("#running")).to_have_text(calls[0])
    expect(page.locator("#running-code")).to_contain_text(f"def {calls[0]}(")
    expect(page.locator("#running-code .running-line")).to_contain_text("bot.")
    page.keyboard.press("2")
    expect(shows(page, 2, "practice").locator("#practised .badge")).to_have_text(["Reused"] * 2)


def test_the_rooms_of_an_attempt_add_up_to_its_ticks(learned):
    step = Documents(learned).get("step/2")
    visits = step["route"]["visits"]
    assert sum(visit["ticks"] for visit in visits) == step["attempt"]["ticks"]
    assert all(visit["passed"] and visit["functions"] for visit in visits)


def test_no_function_is_named_if_the_program_does_not_repeat_the_attempt(learned, monkeypatch):
    def spinning(library, source):
        return {name: SPIN.replace("draft", name) for name in library.named}

    monkeypatch.setattr(Library, "sources", spinning)
    route = Documents(learned).get("step/2")["route"]
    assert (len(route["visits"]), route["trace"]) == (2, [])


def test_a_run_of_challenges_counts_those_and_never_shows_the_open_world(page, serve, learned):
    page.goto(serve("view", learned) + "#0/attempt")
    expect(shows(page, 0)).to_contain_text("set 2 challenges")
    expect(page.locator("#room-goal")).to_contain_text("lava")
    expect(page.locator("#map")).to_be_hidden()
    expect(page.locator("#totals")).to_contain_text("of 2 passed0")
    page.keyboard.press("End")
    expect(page.locator("#totals")).to_contain_text("of 2 passed2")
    page.click("#tabs [value=progress]")
    expect(shows(page, 2, "progress")).to_contain_text("2 challenges passed")
    expect(page.locator("body")).not_to_contain_text("items")


@pytest.mark.parametrize("is_exported", [False, True])
def test_two_runs_are_shown_side_by_side(page, serve, learned, bare, is_exported):
    if is_exported:
        page.set_viewport_size(PHONE)
        page.set_content(html.SideBySide(learned, bare)._repr_html_())
        page = page.frame_locator("iframe")
    else:
        page.goto(serve("view", learned, bare))
    shows(page, 1, "compare").get_by_role("link", name="moat:1+moat:1").click()
    sides = shows(page, 2, "compare").locator("#sides > *")
    expect(sides).to_contain_text(["with a library", "without a library"])
    for index, folder in enumerate((learned, bare)):
        with vl.Journal(folder) as journal:
            status, last = journal.status(), journal.entries()[-1]
        expect(sides.nth(index)).to_contain_text(f"after {last.practice_ticks:,} ticks")
        expect(sides.nth(index).locator(".running-now")).not_to_be_empty()
        expect(page.locator("#panel")).to_contain_text(f"2 in {status.all_ticks:,} ticks")


def test_runs_of_other_rules_or_challenges_are_not_compared(learned, finished, tmp_path):
    other = vl.learn(tmp_path, rules="survival", iterations=0).folder
    for beside, cause in ((finished, "different rules"), (other, "different challenges")):
        with pytest.raises(vl.BadInput, match=cause):
            Documents(learned, beside=beside)


def test_a_gif_shows_the_drafts_and_then_each_tick_of_the_attempt(stream, tmp_path):
    content = gif.animation(with_drafts(stream, tmp_path, SPIN, BRIDGE))
    with Image.open(io.BytesIO(content)) as image:
        pauses = [frame.info["duration"] >= 1000 for frame in ImageSequence.Iterator(image)]
    assert gif.is_animation(content)
    assert pauses.count(True) == 2 and len(pauses) > 20
