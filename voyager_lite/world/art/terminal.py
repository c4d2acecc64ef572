"""The view as coloured text, two characters to a tile."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from voyager_lite.parsing.names import words
from voyager_lite.world.art import looks
from voyager_lite.world.art.overlays import overlays_of
from voyager_lite.world.art.sight import Sight
from voyager_lite.world.art.sprites import SIDE, Sprites, rgb
from voyager_lite.world.engine.layout import (
    BLOCK_BITS,
    BLOCK_MASK,
    COUNT,
    NOBODY,
    PLAYER,
    VOID,
    WINDOW,
    Array,
)
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.world import World

_FACING = ("<@", "@>", "@^", "@v")
_WHITE, _BLACK, _RESET = "\x1b[1;97m", "\x1b[40m", "\x1b[0m"


def _initials(name: str) -> str:
    first, *rest = words(name)
    return first[0] + rest[-1][0] if rest else first[:2].ljust(2)


class _Cell(NamedTuple):
    """How a tile is shown. The colours are from 0 to 255."""

    paper: Array
    ink: Array
    text: str


@lru_cache(maxsize=8)
def _blocks(rules: Rules) -> list[_Cell]:
    """By block id."""
    means = Sprites(rules, 1).blocks[:, 0, 0, :3]
    cells = [_Cell(np.zeros(3), np.zeros(3), "  ")]
    for mean, (name, look) in zip(means[1:], looks.block_looks(rules).items(), strict=True):
        block, whole = rules.book.blocks[name], len(looks.shapes()[str(look.shape)]) == SIDE
        ink = (rgb(str(look.accent)) * 255).round()
        if look.accent == look.colour:
            ink = ink // 2 if mean.mean() > 100 else 128 + ink // 2
        plain = "~~" if block.form == "liquid" else "  "
        is_plain = whole and block.form != "solid" and block.replaceable
        cells.append(_Cell(mean, ink, plain if is_plain else _initials(name)))
    return cells


def _with_state(rules: Rules, block: int, layers: list[int]) -> _Cell:
    """The overlays tint the background, and the topmost that has a text replaces the block's."""
    paper, (_, ink, text) = _blocks(rules)[layers[0]].paper, _blocks(rules)[block]
    for number in layers[1:]:
        overlay = overlays_of(rules).all[number]
        *tint, opacity = overlay.pixels.mean(axis=(0, 1))
        paper = 255 * np.array(tint) + paper * (1 - opacity)
        if overlay.text:
            ink, text = 255 * rgb(overlay.ink), overlay.text
    return _Cell(paper, ink, text)


def ansi(world: World) -> str:
    """Blocks show their initials, creatures theirs in capitals, and the player is `@`."""
    rules, state, sight = world.rules, world.body.state, Sight()
    across, down = (side // 2 for side in rules.book.world.view)
    if rules.book.mechanics:
        sight.look(world)

    def show(dx: int, dy: int, cell: int) -> str:
        block, kind = cell & BLOCK_MASK, cell >> BLOCK_BITS
        paper, ink, text = _blocks(rules)[block]
        if sight.in_sight[at := (state["y"] + dy) * WINDOW + state["x"] + dx]:
            paper, ink, text = _with_state(rules, block, sight.layers[at].tolist())
        codes = "\x1b[0;48;2;{:.0f};{:.0f};{:.0f};38;2;{:.0f};{:.0f};{:.0f}m".format(*paper, *ink)
        if block == VOID:
            codes = _BLACK
        if kind == NOBODY:
            return codes + text
        if kind == PLAYER:
            return codes + _WHITE + ("@z" if state["asleep"] else _FACING[state["facing"]])
        return codes + _WHITE + _initials(rules.creatures[kind]).upper()

    lines = [
        "".join(show(dx, dy, cell) for dx, cell in enumerate(row, -across)) + _RESET
        for dy, row in enumerate(world.body.around(across, down).tolist(), -down)
    ]
    counts = dict(zip(rules.slots, world.body.bag[COUNT].tolist(), strict=True))
    meters = [f"{name} {counts[name]}/{meter.max}" for name, meter in rules.book.meters.items()]
    items = [f"{name} {counts[name]}" for name in rules.items if counts[name]]
    return "\n".join([*lines, ", ".join(meters), ", ".join(items)]).rstrip() + "\n"
