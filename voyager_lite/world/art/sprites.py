"""Shapes and looks, turned into pixels."""

from functools import cache

import numpy as np

from voyager_lite.world.art import looks
from voyager_lite.world.engine.layout import WAYS, Array
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.schema import Look, Rulebook

#: The side of a tile as drawn. Its multiples stay sharp.
SIDE = 14
POSES = (*WAYS, "asleep")

# In a shape, `.` is clear. `o` is the look's colour, `+` lighter, `#` darker and `%` darkest;
# `a` is its accent, `A` lighter and `@` darker. These letters never change:
_FIXED = {
    "k": "#1b1820", "i": "#f7f5ee", "s": "#b9bfc7", "S": "#4d566b", "w": "#a1733f", "W": "#5f3f22",
    "g": "#58a83c", "G": "#2f6b2a", "f": "#f0701e", "y": "#ffd23f", "p": "#f2bf9b",
}  # fmt: skip
_OUTLINE = (0.03, 0.02, 0.05, 0.62)
_HERO = Look(colour="#2f7fe0", accent="#f2493d")
_EDGE = Look(shape="powder", colour="#101016", accent="#101016")
#: Quarter turns from east, in the order of `WAYS`.
_TURNS = (2, 0, 1, 3)


def rgb(colour: str) -> Array:
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255


_FIXED_TONES = {letter: rgb(colour) for letter, colour in _FIXED.items()}


def _palette(look: Look) -> Array:
    """Red, green, blue and opacity, by a letter's code."""
    colour, accent = rgb(str(look.colour)), rgb(str(look.accent))
    tones = {"o": colour, "+": colour * 0.95 + 0.13, "#": colour * 0.82, "%": colour * 0.58}
    tones |= {"a": accent, "A": accent * 0.9 + 0.22, "@": accent * 0.7}
    tones |= _FIXED_TONES
    palette = np.zeros((128, 4))
    codes = list(map(ord, tones))
    palette[codes, :3], palette[codes, 3] = np.clip(list(tones.values()), 0, 1), 1
    return palette


@cache
def _letters(shape: str) -> tuple[Array, Array]:
    """The codes of a shape's letters, centred on a tile, and where its outline goes."""
    letters = np.array([list(row.encode()) for row in looks.shapes()[shape]])
    margins = [((SIDE - side + 1) // 2, (SIDE - side) // 2) for side in letters.shape]
    letters = np.pad(letters, margins, constant_values=ord("."))
    solid = letters != ord(".")
    beside = np.any([np.roll(solid, step, axis) for step in (-1, 1) for axis in (0, 1)], axis=0)
    return letters, beside & ~solid


def sprite(look: Look, outlined: bool = True) -> Array:
    """A look at its drawn size, as RGBA from 0 to 1, with colour multiplied by opacity."""
    letters, outline = _letters(str(look.shape))
    pixels = _palette(look)[letters]
    if outlined:
        pixels[outline] = _OUTLINE
    return pixels


def turned(pixels: Array, way: int) -> Array:
    """A sprite that faces east, turned to face one of `WAYS`."""
    return np.rot90(pixels, _TURNS[way])


def over(top: Array, bottom: Array) -> Array:
    return top + bottom * (1 - top[..., 3:])


def beneath(book: Rulebook, name: str) -> str:
    """The block to show through the clear parts of another: what it leaves, or stands on."""
    painted = [stroke for stroke in book.terrain if stroke.block == name and stroke.layers]
    placed = [rule.on for key, rule in book.place.items() if (rule.block or key) == name]
    sites = [site for on in (*(s.on for s in painted), *placed) for site in book.members(*on)]
    floor = book.layers[painted[0].layers[0] if painted else 0].floor
    return book.blocks[name].leaves or next(iter(sites), floor)


def _blocks(rules: Rules) -> Array:
    bare = {name: sprite(look) for name, look in looks.block_looks(rules).items()}
    tiles = [sprite(_EDGE)]
    for name, tile in bare.items():
        below = name
        # Two steps are enough: mining a fruit leaves a plant, and mining that leaves soil.
        for _ in range(2):
            below = beneath(rules.book, below)
            tile = over(tile, bare[below])
        tiles.append(over(tile, tiles[0]))
    return np.array(tiles)


def _creatures(rules: Rules) -> Array:
    figures = np.zeros((len(rules.creatures), len(WAYS), SIDE, SIDE, 4))
    for kind, (name, look) in enumerate(looks.creature_looks(rules).items(), 1):
        flies, figure = rules.book.creatures[name].behaviour == "fly", sprite(look)
        figures[kind] = [turned(figure, way) if flies else figure for way in range(len(WAYS))]
    return figures


def resized(tiles: Array, side: int) -> Array:
    """Sprites as bytes, at another size. Each new pixel is the mean of the area that it covers."""
    weights = np.eye(SIDE).repeat(side, axis=0).reshape(side, SIDE, SIDE).mean(axis=1)
    result = np.empty((*tiles.shape[:-3], side, side, 4), np.uint8)
    for number, tile in enumerate(tiles):  # all at once, a large rulebook takes hundreds of MB
        planes = weights @ np.moveaxis(tile, -1, -3) @ weights.T
        result[number] = (np.moveaxis(planes, -3, -1) * 255).round()
    return result


class Sprites:
    """Every picture that a rulebook needs, `side` pixels square.

    Each is RGBA in bytes, with colour multiplied by opacity (Pillow's mode "RGBa").
    """

    def __init__(self, rules: Rules, side: int = SIDE) -> None:
        held = looks.meter_looks(rules) | looks.item_looks(rules)
        poses = [_HERO.model_copy(update={"shape": f"hero_{pose}"}) for pose in POSES]
        #: By block id; opaque.
        self.blocks = resized(_blocks(rules), side)
        #: By slot: meters, then items.
        self.icons = resized(np.array([sprite(look) for look in held.values()]), side)
        #: By kind and way. Only missiles turn.
        self.creatures = resized(_creatures(rules), side)
        #: In the order of `POSES`.
        self.player = resized(np.array([sprite(pose) for pose in poses]), side)
