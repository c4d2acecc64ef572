"""Pictures of a rulebook with mechanics."""

import random
import re

import numpy as np
import pytest

from tests.world.mechanics.board import Board
from voyager_lite.world import World, load_rules
from voyager_lite.world.art import Screen, Sprites, ansi
from voyager_lite.world.art.overlays import overlays_of
from voyager_lite.world.art.sight import Sight
from voyager_lite.world.art.sprites import SIDE
from voyager_lite.world.engine.layout import WAYS, WINDOW
from voyager_lite.world.rules.renaming import rename

RULES = load_rules("survival")
COLUMNS, ROWS = RULES.book.world.view
SCREEN = Screen(RULES, (ROWS + 2) * SIDE)


def painted(world, dx, dy=0, screen=SCREEN):
    """The pixels of the tile at an offset from the player."""
    top, left = (ROWS // 2 + dy) * SIDE, (COLUMNS // 2 + dx) * SIDE
    return screen.draw(world)[top : top + SIDE, left : left + SIDE].astype(int)


def written(world):
    lines = re.sub(r"\x1b\[[\d;]+m", "", ansi(world)).splitlines()
    return [line.strip() for line in lines[:ROWS]]


def test_wires_join_only_what_they_exchange_power_with():
    # A repeater faces east, so the wire below it is not joined to it.
    lines = written(Board("L--r-m ..--.. v.....").wait(4).world)
    assert [line[4:] for line in lines[3:5]] == ["━━┳━r→━━ll", "  ┗━╸"]


def test_a_wire_in_a_wall_is_joined_too():
    board = Board(">.L-?-", {"?": {"block": "walled_wire"}}).wait()
    assert "━━━━╸" in written(board.world)[ROWS // 2]


def test_a_wire_is_brighter_with_more_power():
    world = Board("L-------------- .......>....... ..........----.").wait().world
    middles = (painted(world, *at)[6:8, :, 0] for at in ((-5, -1), (5, -1), (4, 1)))
    strong, weak, dead = (reds.mean() for reds in middles)
    assert strong > weak > dead


@pytest.mark.parametrize("sign", "Trhp")
def test_a_block_is_drawn_the_way_that_it_faces(sign):
    boards = [Board(f">.{sign}", {sign: {"facing": way}}) for way in WAYS]
    assert len({painted(board.world, 2).tobytes() for board in boards}) == len(WAYS)
    assert len({tuple(written(board.world)) for board in boards}) == len(WAYS)


def test_each_state_of_a_tile_has_a_picture_of_its_own():
    floor = [{}, {"fixed": True}, {"mark": 1}, {"mark": 2}]
    ports = [{"block": "lever"} | port for port in ({}, {"input": 1}, {"output": 1})]
    chest = [{}, {"locked": True}, {"holds": [("coal", 1)]}, {"holds": [("diamond", 1)]}]
    states = floor + ports + [{"block": "chest"} | state for state in chest]
    worlds = [Board(">.?", {"?": state}).world for state in states]
    worlds += [Board(">..i").world, Board(">..", night=(0, 9)).world]
    assert len({painted(world, 2).tobytes() for world in worlds}) == len(worlds)


def test_nothing_behind_rock_is_shown():
    empty, busy = Board(">.o...").world, Board(">.oZLc").world
    assert (SCREEN.draw(empty) == SCREEN.draw(busy)).all()
    assert ansi(empty) == ansi(busy)
    assert (SCREEN.draw(Board(">..Z..").world) != SCREEN.draw(Board(">.....").world)).any()


def test_the_painter_blends_the_layers_that_the_browser_is_sent():
    world, sight = (
        Board('L-+-m. W.>.h" i.:_*$', {":": {"fixed": True, "mark": 3}}).wait(3).world,
        Sight(),
    )
    sight.look(world)
    blocks, overlays = Sprites(RULES).blocks, overlays_of(RULES).sprites().astype(float)
    player = world.body.state["y"] * WINDOW + world.body.state["x"]
    for dx, dy in ((dx, dy) for dx in range(-2, 4) for dy in (-1, 0, 1) if dx or dy):
        block, *above = sight.layers[player + dy * WINDOW + dx]
        expected = blocks[block]
        for overlay in overlays[above]:
            expected = overlay + expected * (1 - overlay[..., 3:] / 255)
        assert np.abs(painted(world, dx, dy) - expected[..., :3]).max() <= len(above)


def test_a_renamed_world_has_the_same_overlays():
    ours, theirs = overlays_of(RULES), overlays_of(load_rules(rename(RULES.book, random.Random(1))))
    assert ours.styles.tobytes() == theirs.styles.tobytes()
    # Only a colour that no look states is made up from a name.
    assert (ours.sprites()[..., 3] == theirs.sprites()[..., 3]).all()
    alike = (ours.sprites() == theirs.sprites()).all(axis=(1, 2, 3))
    assert alike.mean() > 0.9


def test_drawing_leaves_a_room_as_it_was():
    world = World(RULES, 0, challenge="lamp", level=2)
    before = world.digest()
    SCREEN.draw(world), ansi(world)
    assert world.digest() == before
