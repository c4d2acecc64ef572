"""Drawing a whole room from the camera's frames, as the page does in `scene.js`."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from PIL import Image

from voyager_lite.viewer.camera import Frame
from voyager_lite.world import Rules
from voyager_lite.world.art import Sprites
from voyager_lite.world.art.overlays import overlays_of
from voyager_lite.world.art.sprites import SIDE
from voyager_lite.world.engine.layout import Array

_UNSEEN, _LARGEST_TILE = "#0c0d12", 3 * SIDE


def _images(sprites: Array) -> list[Image.Image]:
    size = sprites.shape[-3:-1]
    each = sprites.reshape(-1, *size, 4)
    return [Image.frombytes("RGBa", size, one.tobytes()).convert("RGBA") for one in each]


class _Art:
    def __init__(self, rules: Rules, side: int) -> None:
        sprites = Sprites(rules, side)
        self.blocks, self.player = _images(sprites.blocks), _images(sprites.player)
        self.creatures = _images(sprites.creatures)
        self.overlays = _images(overlays_of(rules).sprites(side))


_art = lru_cache(maxsize=8)(_Art)


def draw_rooms(
    rules: Rules, frames: Sequence[Frame], wanted: Sequence[int], size: tuple[int, int]
) -> Iterator[Image.Image | None]:
    """A picture for each wanted frame, in rising order; None for one that is not in a room."""
    tiles: dict[tuple[int, int], list[int]] = {}
    for index, frame in enumerate(frames[: wanted[-1] + 1]):
        if frame["cleared"]:
            tiles.clear()
        tiles |= {(x, y): layers for x, y, _, _, _, layers, *_ in frame["tiles"]}
        if index in wanted:
            yield _draw_room(rules, tiles, frame, size) if frame["room"] else None


def _draw_room(
    rules: Rules, tiles: dict[tuple[int, int], list[int]], frame: Frame, size: tuple[int, int]
) -> Image.Image:
    room, (width, height) = frame["room"], size
    side = max(3, min(width // room["width"], height // room["height"], _LARGEST_TILE))
    left = (width - room["width"] * side) // 2 - room["left"] * side
    top = (height - room["height"] * side) // 2 - room["top"] * side
    picture, art = Image.new("RGB", size, _UNSEEN), _art(rules, side)

    def stamp(sprite: Image.Image, x: int, y: int) -> None:
        picture.paste(sprite, (left + x * side, top + y * side), sprite)

    for (x, y), (block, *overlays) in tiles.items():
        stamp(art.blocks[block], x, y)
        for overlay in filter(None, overlays):
            stamp(art.overlays[overlay], x, y)
    for dx, dy, figure, _ in frame["creatures"]:
        stamp(art.creatures[figure], frame["x"] + dx, frame["y"] + dy)
    stamp(art.player[frame["pose"]], frame["x"], frame["y"])
    return picture
