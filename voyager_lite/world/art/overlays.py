"""The overlays that show a tile's state, and the table by which `layers.py` picks them.

They follow from what a block does and from its look, never from its name.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from voyager_lite.parsing.names import words
from voyager_lite.world.art import layers, looks
from voyager_lite.world.art.layers import SHADES, STRENGTHS
from voyager_lite.world.art.lettering import lettering
from voyager_lite.world.art.sprites import SIDE, beneath, over, resized, rgb, sprite, turned
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import NONE, Array
from voyager_lite.world.engine.mechanics import layout
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.rules.schema import Look

_MARK_COLOURS = ("#ffd23f", "#4fe0d0", "#ff7ad9", "#9be84f", "#b79bff")
_INPUT, _OUTPUT, _INK = "#5ab4ff", "#ff9d3c", "#1b1820"
_LAMPLIGHT, _NIGHT, _PALE = "#ffcf70", "#080c34", "#b8aab0"
#: In the order of `WAYS`.
_ARROWS = "←→↑↓"
#: By a bit for each way that a wire goes.
_WIRES = (
    "· ", "╸ ", "╺━", "━━", "╹ ", "┛ ", "┗━", "┻━", "╻ ", "┓ ", "┏━", "┳━", "┃ ", "┫ ", "┣━", "╋━",
)  # fmt: skip
_ARMS = (np.s_[6:8, :7], np.s_[6:8, 7:], np.s_[:7, 6:8], np.s_[7:, 6:8])


class Overlay(NamedTuple):
    #: As `sprite` gives them.
    pixels: Array
    #: For a terminal: two characters and their colour. An overlay without them is only a tint.
    text: str = ""
    ink: str = ""


def _wash(colour: str, opacity: float, where: Array | bool = True) -> Array:
    return np.ones((SIDE, SIDE, 1)) * np.asarray(where)[..., None] * (*rgb(colour), 1) * opacity


def _mixed(first: str, second: str, share: float) -> str:
    channels = 255 * (rgb(first) * (1 - share) + rgb(second) * share)
    return "#" + bytes(map(round, channels)).hex()


def _wires(look: Look) -> Iterable[Overlay]:
    """Without power a wire has its look's colour, and with more it is nearer to its accent."""
    for share in (0, *np.linspace(0.55, 1, STRENGTHS)):
        colour = _mixed(str(look.colour), str(look.accent), share)
        for joins, text in enumerate(_WIRES):
            line, knot = np.zeros((2, SIDE, SIDE), bool)
            knot[5:9, 5:9] = True
            for way, arm in enumerate(_ARMS):
                line[arm] |= bool(joins >> way & 1)
            halo = np.zeros_like(line)
            halo[1:] |= line[:-1]
            halo[:-1] |= line[1:]
            halo[:, 1:] |= line[:, :-1]
            halo[:, :-1] |= line[:, 1:]
            # Without power, a pale edge keeps the wire visible on a dark floor.
            edge = _wash(colour, 0.4 * share, halo) if share else _wash(_PALE, 0.3, halo)
            pixels = over(_wash(colour, 1, line | knot), edge)
            if share:
                pixels[6:8, 6:8] = (*rgb(_mixed(colour, "#ffffb0", share**2)), 1)
            yield Overlay(pixels, text, colour)


def _crossings(look: Look, wire: Look) -> Iterable[Overlay]:
    """The line from west to east lies over the other."""
    for lines in range(4):
        across, down = (str(wire.accent if lines & bit else wire.colour) for bit in (1, 2))
        pixels = sprite(look)
        pixels[:5, 6:8] = pixels[9:, 6:8] = (*rgb(down), 1)
        pixels[6:8] = (*rgb(across), 1)
        yield Overlay(pixels, "╂─" if lines == 2 else "┿━", across if lines & 1 else down)


def _flows(look: Look) -> Iterable[Overlay]:
    """A weaker flow lets more of the floor show. Ripples point downstream."""
    ripples = sprite(look.model_copy(update={"shape": "current"}), outlined=False)
    for opacity in np.linspace(0.65, 1, STRENGTHS):
        for way, arrow in enumerate(_ARROWS):
            pixels = over(turned(ripples, way), sprite(look) * opacity)
            yield Overlay(pixels, f"~{arrow}", _mixed(str(look.accent), "#ffffff", 0.5))


def _frame(length: int = SIDE) -> Array:
    """The pixels of a tile's edge that lie within some length of a corner."""
    y, x = np.minimum(np.indices((SIDE, SIDE)), np.indices((SIDE, SIDE))[:, ::-1, ::-1])
    return np.asarray((np.minimum(x, y) == 0) & (np.maximum(x, y) < length))


def _tab(number: int, ink: str, paper: str, opacity: float) -> Array:
    """A number in the upper left corner."""
    figures = lettering(str(number))
    inked, tab = np.zeros((2, SIDE, SIDE), bool)
    inked[1:6, : figures.shape[1]] = figures
    tab[:7, : figures.shape[1] + 1] = True
    return over(_wash(ink, 1, inked), _wash(paper, opacity, tab))


def _port(number: int, colour: str, letter: str) -> Overlay:
    pixels = over(_tab(number, _INK, colour, 1), _wash(colour, 1, _frame()))
    return Overlay(pixels, f"{letter}{number}"[-2:], colour)


def _mark(number: int, is_numbered: bool) -> Overlay:
    colour = _MARK_COLOURS[(number - 1) % len(_MARK_COLOURS)]
    corners = _wash(colour, 0.9, _frame(2))
    pixels = over(_tab(number, colour, _INK, 0.5), corners) if is_numbered else corners
    return Overlay(pixels, f"#{number}"[-2:] if is_numbered else "", colour)


def _sides(rules: Rules) -> Array:
    """By block and signal: the sides on which it sends or takes that signal, in any state."""
    table = rules.tables[0]["mechanics"]
    parts = table["parts"][: len(rules.blocks)]
    sides = parts["sends"] & layout.EVERY_SIDE
    sides[parts["sends"] & (layout.CARRIES | layout.CROSSES) != 0] = layout.EVERY_SIDE
    sides[:, layout.LIGHT_SIGNAL] = 0
    states = [(block, other) for block, other in enumerate(parts["toggles"]) if other]
    for block, (first, size) in enumerate(parts["reactions"].tolist()):
        for reaction in table["reactions"][rules.tables[0]["members"][first : first + size]]:
            for signal in {reaction["given"], reaction["without"]} - {NONE, layout.LIGHT_SIGNAL}:
                read = layout.SENDS_BEHIND if reaction["behind"] else layout.EVERY_SIDE
                sides[block, signal] |= read
            if reaction["becomes"]:
                states.append((block, reaction["becomes"]))
    own = sides.copy()
    for block, other in states:
        sides[block] |= own[other]
    return sides


class Overlays:
    """Those of a rulebook. One without mechanics has only overlay 0, which is clear."""

    def __init__(self, rules: Rules) -> None:
        self.all = [Overlay(np.zeros((SIDE, SIDE, 4)))]
        #: One `STYLES` record.
        self.styles = blank(1, layers.STYLES)
        if rules.book.mechanics:
            self._add_figures(rules)
            self._add_signs()

    def sprites(self, side: int = SIDE) -> Array:
        """In the form that `Sprites` has."""
        return resized(np.array([overlay.pixels for overlay in self.all]), side)

    def _add(self, overlays: Iterable[Overlay]) -> int:
        first = len(self.all)
        self.all += overlays
        return first

    def _add_figures(self, rules: Rules) -> None:
        book, styles, by_name = rules.book, self.styles["blocks"][0], looks.block_looks(rules)
        styles["sides"][: len(rules.blocks)] = _sides(rules)
        floors = {layer.floor for layer in book.layers}
        wire = next((look for look in by_name.values() if look.shape == "wire"), None)
        droplets = sprite(Look(shape="droplets", colour="#3f8cff", accent="#9fd0ff"), False)
        damp = self._add([Overlay(over(droplets, _wash("#10307a", 0.22)))])
        for number, (name, look) in enumerate(by_name.items(), 1):
            block, part = book.blocks[name], rules.tables[0]["mechanics"]["parts"][number]
            carries = part["signal"] != NONE and part["sends"][part["signal"]] & layout.CARRIES
            figure, ink = sprite(look), str(look.accent)
            figures: Iterable[Overlay]
            if carries and look.shape == "wire":
                kind, figures = layers.WIRE, _wires(look)
            elif carries and block.form == "liquid":
                kind, figures = layers.FLOWING, _flows(look)
            elif carries and block.form == "solid" and wire:
                styles["kind"][number] = layers.WIRE
                styles["first"][number] = self._add(_wires(wire))
                continue
            elif carries:
                styles["kind"][number], styles["first"][number] = layers.SOAKING, damp
                continue
            elif part["crosses"] and look.shape == "crossing":
                kind, figures = layers.CROSSING, _crossings(look, wire or look)
            elif block.turns:
                letter, arrows = words(name)[-1][0], enumerate(_ARROWS)
                figures = [Overlay(turned(figure, way), letter + a, ink) for way, a in arrows]
                kind = layers.TURNING
            elif figure[..., 3].min() < 1 and beneath(book, name) in floors:
                kind, figures = layers.PLAIN, [Overlay(figure)]
            else:
                continue
            styles["kind"][number], styles["on_floor"][number] = kind, True
            styles["first"][number] = self._add(figures)

    def _add_signs(self) -> None:
        def badge(shape: str, outlined: bool = True) -> list[Overlay]:
            return [Overlay(sprite(Look(shape=shape, colour=_INK, accent=_INK), outlined))]

        numbers = range(layout.NUMBER_MASK + 1)
        hatching = np.indices((SIDE, SIDE)).sum(axis=0) % 7
        stripes = _wash("#ffffff", 0.14, hatching == 0) + _wash("#000000", 0.3, hatching == 1)
        series = {
            "fixed": [Overlay(stripes)],
            "glows": [Overlay(_wash(_LAMPLIGHT, a)) for a in np.linspace(0.1, 0.25, SHADES)],
            "shades": [Overlay(_wash(_NIGHT, a)) for a in np.linspace(0.15, 0.55, SHADES)],
            "locked": badge("padlock"),
            "working": badge("sparks", outlined=False),
            "fuse": badge("blast", outlined=False),
            "marks": [_mark(n, is_numbered=True) for n in numbers],
            "corners": [_mark(n, is_numbered=False) for n in numbers],
            "inputs": [_port(n, _INPUT, "i") for n in numbers],
            "outputs": [_port(n, _OUTPUT, "o") for n in numbers],
        }
        for name, overlays in series.items():
            self.styles[name] = self._add(overlays)


overlays_of = lru_cache(maxsize=8)(Overlays)
