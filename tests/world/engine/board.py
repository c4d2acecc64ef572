"""Boards drawn in ASCII, played under Crafter's rules on a lawn where nothing spawns."""

from functools import cache

from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.engine.cells import set_block, spot
from voyager_lite.world.engine.creatures import add_creature
from voyager_lite.world.engine.jit import kernel
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCKS, COUNT, PLAYER, WAYS, WINDOW

LEGEND = {
    ".": "grass", "_": "path", ":": "sand", "~": "water", "%": "lava", "#": "stone", "T": "tree",
    "c": "coal", "i": "iron", "d": "diamond", "t": "table", "f": "furnace", "p": "plant",
    "P": "ripe_plant", "C": "cow", "Z": "zombie", "S": "skeleton", "-": "arrow", "X": "edge",
}  # fmt: skip
SIGNS = {name: sign for sign, name in LEGEND.items()}
#: The player, by the way that it faces. Arrows are drawn flying west.
FACES = "<>^v"


@cache
def lawn() -> Rules:
    book = load_rules("crafter").book
    unborn = {name: c.model_copy(update={"spawn": None}) for name, c in book.creatures.items()}
    return load_rules(book.model_copy(update={"terrain": [], "creatures": unborn}))


@kernel
def _put(tables, states, thing, x, y):
    if thing < BLOCKS:
        set_block(tables[0], states[0], spot(x, y), thing)
    else:
        add_creature(tables[0], states[0], thing - BLOCKS, x, y, 0)


class Board:
    """Rows are separated by spaces. Keywords set meters and items."""

    def __init__(self, drawing: str, seed: int = 0, rules: Rules | None = None, **bag: int) -> None:
        self.world = World(rules or lawn(), seed)
        self.rules, self.state, self.bag = (
            self.world.rules,
            self.world.body.state,
            self.world.body.bag,
        )
        rows = drawing.split()
        tiles = {(x, y): sign for y, row in enumerate(rows) for x, sign in enumerate(row)}
        [(x, y)] = [place for place, sign in tiles.items() if sign in FACES]
        self.state["facing"] = FACES.index(tiles.pop((x, y)))
        left, top = int(self.state["x"]) - x, int(self.state["y"]) - y
        self._area = slice(top, top + len(rows)), slice(left, left + len(rows[0]))
        for (x, y), sign in tiles.items():
            thing = self.rules.thing_ids[LEGEND[sign]]
            _put(self.rules.tables, self.world.body.states, thing, left + x, top + y)
        for name, count in bag.items():
            self.bag[COUNT, self.rules.slot_ids[name]] = count
        self.state["felt_health"] = self.state["rewarded_health"] = self["health"]

    def play(self, action: str, times: int = 1) -> "Board":
        self.world.replay([self.rules.action_ids[action]] * times)
        return self

    def trace(self, name: str, ticks: int, action: str = "noop") -> dict[int, int]:
        """The ticks at which a slot of the bag changes, and what it changes to."""
        levels = [self[name], *(self.play(action)[name] for _ in range(ticks))]
        return {t: levels[t] for t in range(1, ticks + 1) if levels[t] != levels[t - 1]}

    def __getitem__(self, name: str) -> int:
        return int(self.bag[COUNT, self.rules.slot_ids[name]])

    @property
    def items(self) -> dict[str, int]:
        return self.world.bot.inventory()

    @property
    def unlocked(self) -> set[str]:
        return {name for name in self.rules.book.world.achievements if self[name]}

    def _sign(self, cell: int) -> str:
        kind = cell >> BLOCK_BITS
        if kind == PLAYER:
            return FACES[self.state["facing"] % len(WAYS)]
        return SIGNS[self.rules.creatures[kind] if kind else self.rules.blocks[cell]]

    def __str__(self) -> str:
        cells = self.state["cells"].reshape(WINDOW, WINDOW)[self._area]
        return " ".join("".join(map(self._sign, row)) for row in cells.tolist())
