import random
import re

import numpy as np
import pytest

from voyager_lite.errors import BadInput
from voyager_lite.world import World, load_rules
from voyager_lite.world.art import Screen, Sprites, ansi, looks, render
from voyager_lite.world.art.painter import paint_one
from voyager_lite.world.art.sprites import POSES, SIDE, sprite
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCK_MASK
from voyager_lite.world.rules.renaming import rename
from voyager_lite.world.rules.schema import Look

RULES = load_rules("overworld")
COLUMNS, ROWS = RULES.book.world.view


def tiles_of(frame, side):
    """A frame's tiles, by row and column."""
    cropped = frame[: (ROWS + 2) * side, : COLUMNS * side]
    return cropped.reshape(ROWS + 2, side, COLUMNS, side, 3).swapaxes(1, 2).astype(int)


def test_every_shape_is_a_rectangle_of_known_letters():
    for name, rows in looks.shapes().items():
        assert len(set(map(len, rows))) == 1, name
        pixels = sprite(Look(shape=name, colour="#808080", accent="#808080"))
        assert (pixels[..., 3] == 1).sum() == len("".join(rows).replace(".", "")), name


@pytest.mark.parametrize("name", ["overworld", "crafter", "survival"])
def test_built_in_rulebooks_name_only_shapes_that_exist(name):
    book = load_rules(name).book
    entries = [*book.items.values(), *book.blocks.values(), *book.creatures.values()]
    assert {entry.look.shape for entry in entries} - {None} <= looks.shapes().keys()


def test_renamed_things_without_looks_get_distinct_tiles():
    tables = rename(RULES.book, random.Random(0)).model_dump()
    for table in ("items", "blocks", "creatures", "meters"):
        for entry in tables[table].values():
            del entry["look"]
    sprites = Sprites(load_rules(type(RULES.book).model_validate(tables)))
    for tiles in (sprites.blocks, sprites.icons, sprites.creatures):
        assert len({tile.tobytes() for tile in tiles}) >= 0.99 * len(tiles)
    assert (sprites.blocks[..., 3] == 255).all()


@pytest.mark.parametrize("side", [6, 7, 11, 42])
def test_a_frame_is_its_sprites_laid_over_one_another(side):
    sprites, screen = Sprites(RULES, side), Screen(RULES, (ROWS + 2) * side + 1)
    creatures = 0
    for seed in range(12):
        world = World(RULES, seed)
        world.replay(random.Random(seed).choices(range(1, 5), k=30))
        frame = np.full(screen.shape, 77, np.uint8)
        paint_one(
            RULES.tables, world.body.states, world.body.bag, None, screen.paints, frame.ravel()
        )
        cells = world.body.around(COLUMNS // 2, ROWS // 2)
        kinds = cells >> BLOCK_BITS
        kinds[ROWS // 2, COLUMNS // 2] = 0
        figures = sprites.creatures[kinds, 0].astype(float)
        figures[ROWS // 2, COLUMNS // 2] = sprites.player[world.body.state["facing"]]
        expected = figures + sprites.blocks[cells & BLOCK_MASK] * (1 - figures[..., 3:] / 255)
        assert np.abs(tiles_of(frame, side)[:ROWS] - expected[..., :3]).max() <= 1
        assert not frame[-1].any() and not frame[:, -1].any()
        creatures += np.count_nonzero(kinds)
    assert creatures


def test_the_hud_tells_counts_apart_and_leaves_the_view_alone():
    screen, item = Screen(RULES), RULES.items[0]
    frames = [screen.draw(World(RULES, 0, {item: count})) for count in range(101)]
    assert len({frame.tobytes() for frame in frames}) == 101
    assert len({frame[: ROWS * 7].tobytes() for frame in frames}) == 1
    full = screen.draw(World(RULES, 0, dict.fromkeys(RULES.items, 999)))
    assert (full[: ROWS * 7] == frames[0][: ROWS * 7]).all()


def test_night_and_sleep_darken_the_view_but_not_the_hud():
    world, frames = World(RULES, 0), []
    for clock, asleep in ((0, False), (int(RULES.book.world.day * 0.7), False), (0, True)):
        world.body.state["clock"], world.body.state["asleep"] = clock, asleep
        frames.append(tiles_of(render(world), 3 * SIDE))
    day, night, sleep = (frame[:ROWS].mean() for frame in frames)
    assert day > 1.5 * night > 1.5 * sleep > 0
    assert (frames[0][ROWS:] == frames[2][ROWS:]).all()


def test_each_pose_differs_at_the_smallest_size():
    assert len({pose.tobytes() for pose in Sprites(RULES, 6).player}) == len(POSES)


def test_drawing_leaves_the_world_as_it_was():
    world = World(RULES, 5)
    before = world.digest()
    render(world), ansi(world)
    assert world.digest() == before


@pytest.mark.parametrize("size", [0, -64, 20, 10**6])
def test_an_impossible_size_is_refused(size):
    with pytest.raises(BadInput, match="pixels high"):
        render(World(RULES), size)


def test_ansi_shows_the_player_in_the_middle_and_what_is_held():
    world = World(RULES, 0, {RULES.items[0]: 3})
    lines = re.sub(r"\x1b\[[\d;]+m", "", ansi(world)).splitlines()
    assert {len(line) for line in lines[:ROWS]} == {2 * COLUMNS}
    assert lines[ROWS // 2][COLUMNS - 1 : COLUMNS + 1] == "@v"
    assert lines[-1] == f"{RULES.items[0]} 3"
