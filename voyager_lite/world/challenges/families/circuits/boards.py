"""How circuits are written down, and how the player builds one once it is laid out."""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.common.walking import nearest_first
from voyager_lite.world.challenges.moves import Known, face, way_between

#: A net has any name. The net of an input is its number.
Net = int | str
#: A part's rows. # is wire, and + a crossing. > < ^ v are torches, and E W N S repeaters, by the
#: way that they face. Its pins are wire too: a to e take power in, and w to z give it out.
Drawing = tuple[str, ...]
#: A drawing, and the net of each pin that is used.
Part = tuple[Drawing, dict[str, Net]]
#: The item to set down in each place, and the way that it faces. What is there already has no item.
Board = dict[Place, tuple[str, str | None]]
#: The places that must be powered, each with its net.
Loads = list[tuple[Net, Place]]
#: A part in its place: its pieces, the place of each output pin by net, and its input pins.
Placed = tuple[Board, dict[Net, Place], Loads]

TORCHES, REPEATERS = "><v^", "EWSN"
WIRE, CROSSING, BUILT = ("redstone", None), ("crossing", None), ("", None)


def stamp(part: Part, corner: Place, east: Place, south: Place) -> Placed:
    """Put a drawing's top left at a corner. `east` and `south` give its orientation, as steps."""
    drawing, nets = part
    steps = [east, (-east[0], -east[1]), south, (-south[0], -south[1])]
    ways = [way_between((0, 0), step) for step in steps]
    pieces: Board = {}
    sources, loads = {}, []
    for y, row in enumerate(drawing):
        for x, sign in enumerate(row):
            place = (corner[0] + x * east[0] + y * south[0], corner[1] + x * east[1] + y * south[1])
            if sign in TORCHES:
                pieces[place] = ("redstone_torch", ways[TORCHES.index(sign)])
            elif sign in REPEATERS:
                pieces[place] = ("repeater", ways[REPEATERS.index(sign)])
            elif sign != " ":
                pieces[place] = CROSSING if sign == "+" else WIRE
            if sign in nets and sign in "wxyz":
                sources[nets[sign]] = place
            elif sign in nets:
                loads.append((nets[sign], place))
    return pieces, sources, loads


def bare_floor(known: Known) -> set[Place]:
    return {place for place, tile in known.items() if tile.name == "cave_floor"}


def measure_reach(bot: BasicBot, lever: Place, known: Known) -> int:
    """How many tiles of wire the power gets through: one less than the level of a live lever."""
    face(bot, lever, known)
    bot.use()
    level = bot.look().level
    bot.use()
    return max(level, bot.look().level) - 1


def build(bot: BasicBot, board: Board, known: Known) -> None:
    """Set down every piece, always the nearest next."""
    for place in nearest_first(bot, [place for place, piece in board.items() if piece != BUILT]):
        face(bot, place, known)
        bot.place(*board[place])
        known[place] = bot.look()
