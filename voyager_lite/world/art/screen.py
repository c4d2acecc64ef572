"""A frame's layout and its tiles, prepared once so that painting is little more than copying."""

import io
import math
from functools import lru_cache

import numpy as np
from PIL import Image

from voyager_lite.errors import BadInput
from voyager_lite.world.art.lettering import lettering
from voyager_lite.world.art.overlays import overlays_of
from voyager_lite.world.art.painter import HUD_ROWS, MOST_SHOWN, PLAN, Paints, paint_one
from voyager_lite.world.art.sprites import SIDE, Sprites
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import Array
from voyager_lite.world.engine.simd import LANES
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.world import World

_SMALLEST_SIDE = math.ceil(LANES / 3)
_SMALL_SIDE = 7
_LARGE_SIDE = 3 * SIDE
_LARGEST_SIDE = 8 * SIDE
_PANEL = np.array([34, 36, 48])
#: The share of red, green and blue that full dark takes.
_NIGHT = np.array([0.92, 0.86, 0.62])


def _count(text: str, side: int) -> Array:
    """An overlay with white figures in its lower right corner."""
    ink = lettering(text)
    scale = max(1, side // SIDE)
    ink = ink.repeat(scale, axis=0).repeat(scale, axis=1)[:, -side:]
    overlay = np.zeros((side, side, 4), np.uint8)
    overlay[-len(ink) :, -ink.shape[1] :] = np.where(ink[..., None], 255, (0, 0, 0, 110))
    return overlay


def _overlays(sprites: Array) -> Array:
    """Two tiles for each sprite: its colour, and how much shows through it."""
    flat = sprites.reshape(-1, *sprites.shape[-3:])
    pairs = np.stack([flat[..., :3], 255 - flat[..., 3:].repeat(3, axis=-1)], axis=1)
    return pairs.reshape(-1, *pairs.shape[2:])


def _contents(rules: Rules, side: int) -> Array:
    """By slot: a small icon in the lower right corner of a tile, for what a container holds."""
    small = round(0.6 * side)
    icons = Sprites(rules, small).icons
    return np.pad(icons, [(0, 0), (side - small, 0), (side - small, 0), (0, 0)])


def _shadow(columns: int, rows: int, side: int, width: int) -> Array:
    """How much full dark takes from each byte of the view: least around the player."""
    y, x = (np.indices((rows * side, width)) + 0.5) / side
    distance = np.hypot(x - columns / 2, y - rows / 2)
    depth = np.interp(distance, (0.7, 4), (0.45, 1))
    return (255 * depth[..., None] * _NIGHT).astype(np.uint8).reshape(-1)


class Screen:
    """Frames `size` pixels high: the view, above two rows of meters and items.

    By default tiles are 7 pixels square with one pixel to spare, so a 9x7 view fills 64x64.
    """

    def __init__(self, rules: Rules, size: int | None = None) -> None:
        columns, rows = rules.book.world.view
        high = rows + HUD_ROWS
        size = high * _SMALL_SIDE + 1 if size is None else size
        if size not in range(high * _SMALLEST_SIDE, high * _LARGEST_SIDE + 1):
            raise BadInput(
                f"A frame of this world is {high * _SMALLEST_SIDE} to {high * _LARGEST_SIDE} "
                f"pixels high, not {size}."
            )
        side, spare = divmod(size, high)
        self.shape = (size, columns * side + spare, 3)
        sprites = Sprites(rules, side)
        counts = [*map(str, range(MOST_SHOWN + 1)), f"{MOST_SHOWN}+"]
        series = {
            "blank": np.broadcast_to(_PANEL, (1, side, side, 3)),
            "icons": sprites.icons[..., :3] + _PANEL * (255 - sprites.icons[..., 3:]) // 255,
            "creatures": _overlays(sprites.creatures),
            "player": _overlays(sprites.player),
            "counts": _overlays(np.array([_count(text, side) for text in counts])),
        }
        overlays = overlays_of(rules)
        if rules.book.mechanics:
            series["overlays"] = _overlays(overlays.sprites(side))
            series["contents"] = _overlays(_contents(rules, side))
        plan, tiles = blank(1, PLAN), sprites.blocks[..., :3]
        plan["side"], plan["pitch"], plan["n_icons"] = side, self.shape[1] * 3, len(sprites.icons)
        for name, more in series.items():
            plan[name], tiles = len(tiles), np.concatenate([tiles, more.astype(np.uint8)])
        shadow = _shadow(columns, rows, side, self.shape[1])
        #: What `paint` needs. It is only read, so threads can share it.
        self.paints: Paints = (plan, tiles.ravel(), shadow, overlays.styles)

    def draw(self, world: World) -> Array:
        """A new frame of a world that has this screen's rulebook."""
        frame, body = np.empty(self.shape, np.uint8), world.body
        state = body.states, body.bag, body.mechanics
        paint_one(world.rules.tables, *state, self.paints, frame.reshape(-1))
        return frame


#: A screen is slow to make and is only read, so its users share it.
screen_of = lru_cache(maxsize=8)(Screen)


def render(world: World, size: int | None = None) -> Array:
    """An RGB frame `size` pixels high; by default, with tiles of 42 pixels."""
    large = (world.rules.book.world.view[1] + HUD_ROWS) * _LARGE_SIDE
    return screen_of(world.rules, large if size is None else size).draw(world)


def png(world: World) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(render(world)).save(buffer, "PNG")
    return buffer.getvalue()
