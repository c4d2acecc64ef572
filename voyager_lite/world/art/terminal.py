"""The view as coloured text, two characters to a tile."""

from functools import lru_cache

from voyager_lite.parsing.names import words
from voyager_lite.world.art import looks
from voyager_lite.world.art.sprites import SIDE, Sprites, rgb
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCK_MASK, COUNT, NOBODY, PLAYER
from voyager_lite.world.engine.tables import Rules
from voyager_lite.world.world import World

_FACING = ("<@", "@>", "@^", "@v")
_WHITE, _RESET = "\x1b[1;97m", "\x1b[0m"


def _initials(name: str) -> str:
    first, *rest = words(name)
    return first[0] + rest[-1][0] if rest else first[:2].ljust(2)


@lru_cache(maxsize=8)
def _tiles(rules: Rules) -> list[tuple[str, str]]:
    """By block id: the codes that set its colours, and its two characters."""
    means = Sprites(rules, 1).blocks[:, 0, 0, :3]
    tiles = [("\x1b[40m", "  ")]
    for mean, (name, look) in zip(means[1:], looks.block_looks(rules).items(), strict=True):
        block, whole = rules.book.blocks[name], len(looks.shapes()[str(look.shape)]) == SIDE
        ink = (rgb(str(look.accent)) * 255).round().astype(int)
        if look.accent == look.colour:
            ink = ink // 2 if mean.mean() > 100 else 128 + ink // 2
        codes = "\x1b[0;48;2;{};{};{};38;2;{};{};{}m".format(*mean, *ink)
        plain = "~~" if block.form == "liquid" else "  "
        tiles.append((codes, plain if whole and block.form != "solid" else _initials(name)))
    return tiles


def ansi(world: World) -> str:
    """Blocks show their initials, creatures theirs in capitals, and the player is `@`."""
    rules, state = world.rules, world.body.state
    columns, rows = rules.book.world.view

    def show(cell: int) -> str:
        (codes, text), kind = _tiles(rules)[cell & BLOCK_MASK], cell >> BLOCK_BITS
        if kind == NOBODY:
            return codes + text
        if kind == PLAYER:
            return codes + _WHITE + ("@z" if state["asleep"] else _FACING[state["facing"]])
        return codes + _WHITE + _initials(rules.creatures[kind]).upper()

    view = world.body.around(columns // 2, rows // 2).tolist()
    counts = dict(zip(rules.slots, world.body.bag[COUNT].tolist(), strict=True))
    meters = [f"{name} {counts[name]}/{meter.max}" for name, meter in rules.book.meters.items()]
    items = [f"{name} {counts[name]}" for name in rules.items if counts[name]]
    lines = ["".join(map(show, row)) + _RESET for row in view]
    return "\n".join([*lines, ", ".join(meters), ", ".join(items)]).rstrip() + "\n"
