"""Challenges and rooms, as the server tells of them."""

import json

import pytest

from voyager_lite.errors import BadInput
from voyager_lite.records import Program
from voyager_lite.session import session
from voyager_lite.trials import CHALLENGE_LIMITS, limits_for
from voyager_lite.viewer import gif
from voyager_lite.viewer.camera import Camera
from voyager_lite.viewer.documents import Documents
from voyager_lite.viewer.play.controller import Controller
from voyager_lite.world import World

TEMPLES = """
extends = "survival"
terrain = [{ block = "temple_entrance", on = "#open_land", chance = 0.2 }]
[structures.temple]
rooms = [{ family = "maze", level = 2 }]
"""
WANDER = """
def wander(bot):
    for _ in range(12):
        bot.step(next(way for way in ("right", "ahead", "left", "back") if bot.look(way).free))
"""


class Page:
    """Sends commands as the page does, with the version that it was last told."""

    def __init__(self, controller, challenge=""):
        self.controller, self.challenge, self.version = controller, challenge, ""

    def __call__(self, do, **more):
        command = {"do": do, "challenge": self.challenge, "version": self.version, **more}
        reply = self.controller.handle_command(json.dumps(command).encode())
        self.version = reply["version"]
        return reply


@pytest.fixture(scope="module")
def controller(tmp_path_factory):
    with session(tmp_path_factory.mktemp("play") / "run", "person", rules="survival") as opened:
        controller = Controller(opened)
        with controller.challenges.sandbox:
            yield controller


def tiles_after(frames):
    tiles = {}
    for frame in frames:
        tiles = {} if frame["cleared"] else tiles
        tiles |= {(x, y): rest for x, y, *rest in frame["tiles"]}
    return tiles


def test_moves_by_hand_outlast_a_program_a_restart_and_the_server(controller):
    page = Page(controller, "maze:1/1")
    for key in ("face_north", "noop", "noop"):
        page("press", item=key)
    assert page("run", source=WANDER)["challenge"]["ticks"] == 12
    assert page("stop", ticks=5)["result"]["failure"]["kind"] == "stopped"
    assert page("restart")["challenge"]["ticks"] == 0
    later = Page(Controller(controller.game.session), page.challenge)
    assert later("look")["challenge"]["ticks"] == 0
    assert later("undo")["challenge"]["ticks"] == 3


def test_a_tests_steps_are_ticked_off_and_a_passed_room_stays_on_show(controller):
    frames = Page(controller, "lamp:1/0/reference")("look")["frames"]
    goals = [frame["goal"] for frame in frames if "goal" in frame]
    steps = [[step["state"] for step in goal["steps"]] for goal in goals]
    assert steps[0] == ["", ""] and steps[-2:] == [["running", ""], ["met", "running"]]
    assert frames[-1]["passed"] and frames[-1]["room"] == frames[-2]["room"]


def test_a_program_gets_the_fuel_that_its_challenge_allows(controller):
    reply = Page(controller, "maze:5+maze:5+maze:5/0")("run", source="def idle(bot): pass")
    limits = limits_for(reply["challenge"]["ticks_allowed"])
    assert controller.challenges.sandbox.limits == limits != CHALLENGE_LIMITS


def test_each_try_takes_new_layouts(controller):
    page = Page(controller, "maze:1/0")
    tries = [page("try", source="def idle(bot): pass")["tried"]["results"] for _ in range(2)]
    assert len({result["layout"] for results in tries for result in results}) == 40
    assert not any(result["passed"] for result in tries[0])


def test_the_page_cannot_have_a_file_run(controller, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("open('ran', 'w').close()")
    with pytest.raises(BadInput, match="no challenge called"):
        Page(controller, "mine.py:1/0")("look")
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("address", ["maze:6/0", "maze:x", "maze/a", "/", "maze+" * 9, "mase"])
def test_a_wrong_address_is_refused(controller, address):
    with pytest.raises(BadInput, match="challenge"):
        Page(controller, address)("look")


def test_frames_show_no_tile_that_was_not_seen():
    world = World("survival", 0, challenge="maze", level=3)
    (frame,) = Camera(world).record([])
    assert tiles_after([frame]).keys() == {(tile.x, tile.y) for tile in world.bot.find()}


def test_a_room_is_shown_as_far_as_earlier_iterations_saw_it(tmp_path):
    (tmp_path / "temples.toml").write_text(TEMPLES)
    with session(tmp_path / "run", "person", rules=str(tmp_path / "temples.toml")) as opened:
        page, played = Page(Controller(opened)), []
        for source in ("def enter(bot): bot.use(on='temple_entrance')", WANDER, WANDER):
            played.append(page("run", source=source)["frames"])
        page("commit")
        in_sight = len(opened.world.bot.find())
    shown = Documents(tmp_path / "run").get("step/3")["frames"]
    assert shown[0]["room"] and tiles_after(shown) == tiles_after(played[-1])
    assert len(tiles_after(shown[:1])) == len(tiles_after(played[1])) > in_sight


def test_a_structure_in_the_open_world_shows_the_functions_that_ran_in_it(tmp_path):
    (tmp_path / "temples.toml").write_text(TEMPLES)
    source = (
        "def look_round(bot):\n    bot.turn('left')\n    bot.turn('left')\n"
        "def visit(bot):\n    bot.use(on='temple_entrance')\n    look_round(bot)\n    bot.climb()\n"
    )
    with session(tmp_path / "run", "person", rules=str(tmp_path / "temples.toml")) as opened:
        opened.attempt(Program("def idle(bot): bot.wait(3)"))
        opened.attempt(Program(source))
    documents = Documents(tmp_path / "run")
    assert documents.get("step/1")["route"] is None
    route = documents.get("step/2")["route"]
    (visit,) = route["visits"]
    assert (visit["functions"], visit["passed"]) == (["look_round", "visit"], False)
    assert [line for _, line, _ in route["trace"]] == [2, 2, 3, 4]
    assert gif.is_animation(gif.animation(tmp_path / "run"))


def test_a_skill_for_a_challenge_outlasts_the_server_and_protects_its_callers(
    tmp_path, monkeypatch
):
    monkeypatch.setattr("voyager_lite.viewer.play.unseen.LAYOUTS", 1)
    cross = (
        "def cross(bot):\n    room = bot.room()\n    while bot.room() == room:\n"
        "        if bot.look().name == 'lava': bot.place('dirt')\n        bot.step()\n"
    )
    twice = "def twice(bot):\n    cross(bot)\n    cross(bot)\n"
    for address, source in [("moat:1/0", cross), ("moat:1+moat:1/0", twice)]:
        with session(tmp_path / "run", "person", rules="survival") as opened:
            controller = Controller(opened)
            with controller.challenges.sandbox:
                assert Page(controller, address)("save", source=source)["ruling"]["kept"]
    with session(tmp_path / "run", "person") as opened:
        controller = Controller(opened)
        page, first_room_only = Page(controller, "moat:1/0"), cross.replace("== room", "== 1")
        with controller.challenges.sandbox:
            assert page("save", source=first_room_only)["taken"]["name"] == "cross"
            ruling = page("save", source=first_room_only, replace=True)["ruling"]
            assert ruling["reason"].startswith("it breaks twice")
            assert not page("try", source="def go(bot): cross(bot)")["tried"]["skills_changed"]
            assert page("save", source=cross + "# new\n", replace=True)["tried"]["skills_changed"]
            with pytest.raises(BadInput, match="on line 1"):
                page("save", source="def broken(bot")
