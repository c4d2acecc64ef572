"""Lines of sight. An opaque block hides what is behind it, from the player and from archers."""

from voyager_lite.world.engine.cells import part_at, spot
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import BLOCK_MASK, NONE, State, Tables
from voyager_lite.world.engine.simd import LANES, below, highest_bit, load

#: A bit for each tile of the view, by row: the first `BITS` tiles, and the rest.
Shadows = tuple[int, int]
BITS = 63


@helper
def along(offset: int, step: int, steps: int) -> int:
    """One coordinate of a tile on a line of sight. Rounding inward shows a corridor's walls."""
    return offset * step // steps if offset >= 0 else -(-offset * step // steps)


@helper
def sees(rules: Tables, world: State, dx: int, dy: int) -> bool:
    """Whether no opaque block lies between the player and a tile."""
    steps = max(abs(dx), abs(dy))
    for step in range(1, steps):
        at = spot(world.x + along(dx, step, steps), world.y + along(dy, step, steps))
        if part_at(rules, world, at).opaque:
            return False
    return True


@helper
def visible_tile(rules: Tables, world: State, dx: int, dy: int) -> int:
    """The tile at an offset from the player, or NONE if it is out of view or hidden."""
    if abs(dx) > rules.view_x or abs(dy) > rules.view_y or not sees(rules, world, dx, dy):
        return NONE
    return spot(world.x + dx, world.y + dy)


@helper
def cast_shadows(rules: Tables, world: State) -> Shadows:
    """The tiles of the view that `sees` would refuse, all at once."""
    table, first, rest = rules.mechanics, 0, 0
    width, left, top = 2 * rules.view_x + 1, world.x - rules.view_x, world.y - rules.view_y
    # The tiles on the rim of the view hide nothing.
    inner_columns = (1 << width - 1) - 2
    for y in range(1, 2 * rules.view_y if rules.has_mechanics else 0):
        # Ids rule out most blocks a row at a time, which is far quicker than looking each one up.
        blocks = load(world.cells, spot(left, top + y), LANES) & BLOCK_MASK
        columns = ~below(blocks, table.first_opaque) & below(blocks, table.last_opaque + 1)
        columns &= inner_columns
        while columns:
            x = highest_bit(columns)
            columns ^= 1 << x
            opaque = -int(part_at(rules, world, spot(left + x, top + y)).opaque)
            first |= table.shadows[y * width + x, 0] & opaque
            rest |= table.shadows[y * width + x, 1] & opaque
    return first, rest


@helper
def is_hidden(rules: Tables, shadows: Shadows, dx: int, dy: int) -> bool:
    """Whether the tile of the view at an offset from the player is in shadow."""
    if not shadows[0] | shadows[1]:
        return False
    tile = (dy + rules.view_y) * (2 * rules.view_x + 1) + dx + rules.view_x
    return (shadows[0] >> tile if tile < BITS else shadows[1] >> (tile - BITS)) & 1 != 0
