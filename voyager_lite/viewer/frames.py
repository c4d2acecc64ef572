"""A world's art and its explored map, as plain data for the page. `camera.py` makes the frames."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from voyager_lite.world import Rules, World
from voyager_lite.world.art import Sprites
from voyager_lite.world.art.overlays import overlays_of
from voyager_lite.world.art.sprites import SIDE
from voyager_lite.world.bot.layout import UNSEEN
from voyager_lite.world.engine.layout import CHUNK, Array
from voyager_lite.world.engine.pages import packed

#: The map shows only this many explored chunks nearest the player, so that long runs open quickly.
MOST_CHUNKS = 500
#: A longer attempt has a frame for every second tick, or third, and so on.
MOST_FRAMES = 2000
_SHEET_COLUMNS = 32


def art(rules: Rules) -> dict[str, Any]:
    """One sprite sheet, and each sprite's index in it. A block's index is its id."""
    sprites, mechanics = Sprites(rules), rules.book.mechanics
    creatures = sprites.creatures.reshape(-1, SIDE, SIDE, 4)
    series = [
        sprites.blocks,
        sprites.icons,
        creatures,
        sprites.player,
        overlays_of(rules).sprites(),
    ]
    _, icons_at, creatures_at, player_at, overlays_at, _ = np.cumsum(
        [0, *map(len, series)]
    ).tolist()
    places = {name: creatures_at + 4 * kind + 1 for kind, name in enumerate(rules.creatures)}
    places |= {name: place for place, name in enumerate(rules.blocks)}
    places |= {name: icons_at + slot for slot, name in enumerate(rules.slots[: len(sprites.icons)])}
    return {
        "sheet": _sheet(np.concatenate(series)),
        "side": SIDE,
        "columns": _SHEET_COLUMNS,
        "places": places,
        "creatures": creatures_at,
        "player": player_at,
        "overlays": overlays_at,
        "mechanics": mechanics is not None,
        "blocks": rules.blocks,
        "opaque": rules.book.members(*mechanics.opaque, mechanics.wall) if mechanics else [],
        "colours": sprites.blocks[..., :3].mean(axis=(1, 2)).round().tolist(),
        "view": rules.book.world.view,
        "layers": len(rules.book.layers),
        "meters": {name: meter.max for name, meter in rules.book.meters.items()},
    }


def _sheet(tiles: Array) -> str:
    tiles = np.pad(tiles, [(0, -len(tiles) % _SHEET_COLUMNS), (0, 0), (0, 0), (0, 0)])
    pixels = tiles.reshape(-1, _SHEET_COLUMNS, SIDE, SIDE, 4).swapaxes(1, 2)
    size = (_SHEET_COLUMNS * SIDE, len(pixels) * SIDE)
    buffer = io.BytesIO()
    Image.frombytes("RGBa", size, pixels.tobytes()).convert("RGBA").save(buffer, "PNG")
    return "data:image/png;base64," + base64.b64encode(buffer.getvalue()).decode()


def explored(world: World) -> dict[str, Any]:
    """The chunks that the player has seen, each as [column, row, layer, blocks]; -1 is unseen."""
    pages = packed(world.body.atlas)
    # A page's key holds its column and row as 28 signed bits each, and then its layer.
    keys = pages["key"]
    columns, rows, layers = keys << 4 >> 36, keys << 32 >> 36, keys & 15
    x, y, _ = world.body.place
    distances = np.hypot(columns - x / CHUNK, rows - y / CHUNK)
    nearest = np.sort(np.argsort(distances, kind="stable")[:MOST_CHUNKS])
    cells = pages["cells"][nearest].astype(np.int16)
    blocks = map(as_text, np.where(cells == UNSEEN, -1, cells))
    places = (part[nearest].tolist() for part in (columns, rows, layers))
    return {"side": CHUNK, "chunks": list(zip(*places, blocks, strict=True))}


def as_text(blocks: Array) -> str:
    """Encode each block as one character, counting from "0". This is much faster than a list."""
    return (blocks + ord("0")).astype("<u2").tobytes().decode("utf-16-le")
