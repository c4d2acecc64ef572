"""Boards drawn in ASCII, played as the room of a challenge under the survival rules."""

from voyager_lite.world import World, load_rules
from voyager_lite.world.engine.layout import BLOCK_BITS, BLOCK_MASK, COUNT, PLAYER, WAYS, WINDOW
from voyager_lite.world.engine.mechanics.layout import AMOUNT, ITEM, LEVEL, LIGHT, ROOM_MARGIN
from voyager_lite.world.rules.mechanics import Structure
from voyager_lite.world.rules.rooms import Room, RoomTile

BLOCKS = {
    ".": "cave_floor", ":": "flagstone", "#": "bedrock", "X": "shut_gate", "x": "open_gate",
    "W": "water", "w": "flowing_water", "V": "lava", "u": "flowing_lava", "O": "obsidian",
    "o": "cobblestone", "=": "oak_planks", "*": "fire", '"': "farmland", "y": "young_wheat",
    "Y": "wheat", "i": "torch", "-": "redstone_wire", "+": "crossing", "l": "lever",
    "L": "lever_on", "t": "unlit_redstone_torch", "T": "redstone_torch", "r": "repeater",
    "R": "lit_repeater", "_": "stone_pressure_plate", "~": "pressed_plate", "m": "redstone_lamp",
    "M": "lit_redstone_lamp", "D": "iron_door", "d": "open_iron_door", "p": "piston",
    "P": "extended_piston", "|": "piston_head", "c": "chest", "h": "hopper", "f": "furnace",
    "k": "crafter", "&": "dropped_items", "$": "zombie_spawner",
}  # fmt: skip
CREATURES = {"B": "boulder", "Z": "zombie", "S": "skeleton", "C": "creeper", "/": "arrow"}
SIGNS = {name: sign for sign, name in (BLOCKS | CREATURES).items()}
#: The player, by the way that they face.
FACES = "<>^v"
END = Room(rows=["000", "010", "000"], legend=[{"block": BLOCKS[s]} for s in "#."], start=(1, 1))


def room_of(drawing, signs=None, **fields):
    """Rows are separated by spaces, and get a wall all around. Blocks face east.

    `signs` gives the fields of any tile that needs more than its sign says.
    """
    rows = [f"#{row}#" for row in drawing.split()]
    rows = ["#" * len(rows[0]), *rows, "#" * len(rows[0])]
    places = {sign: (x, y) for y, row in enumerate(rows) for x, sign in enumerate(row)}
    (face,) = places.keys() & set(FACES)
    plain = {"X": {"locked": True}} | {sign: {"creature": name} for sign, name in CREATURES.items()}
    legend = [
        RoomTile(
            **{"block": BLOCKS.get(sign, "cave_floor"), "facing": "east"}
            | plain.get(sign, {})
            | (signs or {}).get(sign, {})
        )
        for sign in places
    ]
    numbers = {ord(sign): ord("0") + number for number, sign in enumerate(places)}
    return Room(
        rows=[row.translate(numbers) for row in rows],
        legend=legend,
        start=places[face],
        facing=WAYS[FACES.index(face)],
        exit=places.get("X"),
        **fields,
    )


class Board:
    """One room, and the player in it. Places count from the drawing's corner."""

    def __init__(self, drawing, signs=None, seed=0, bot="basic", **fields):
        room = room_of(drawing, signs, **fields)
        rooms = [room, END] if room.exit else [room]
        self.world = World("survival", seed, bot=bot, challenge=rooms)
        self.bot, self.rules, self.body = self.world.bot, self.world.rules, self.world.body
        first = ROOM_MARGIN + 1
        self._area = (
            slice(first, first + len(room.rows) - 2),
            slice(first, first + len(room.rows[0]) - 2),
        )

    def wait(self, ticks=1):
        self.world.replay([0] * ticks)
        return self

    def film(self, ticks):
        """The ticks, from now, at which the drawing changes, and what it changes to."""
        frames = [str(self), *(str(self.wait()) for _ in range(ticks))]
        return {t: frames[t] for t in range(1, ticks + 1) if frames[t] != frames[t - 1]}

    @property
    def health(self):
        return self.bot.count("health")

    def set_health(self, health):
        self.body.bag[COUNT, 0] = health
        self.body.state["felt_health"] = self.body.state["rewarded_health"] = health

    def _tiles(self):
        return self.body.mechanics[0]["tiles"].reshape(WINDOW, WINDOW, -1)[self._area]

    def levels(self, column=LEVEL):
        """Each tile's level as a hexadecimal digit."""
        return " ".join("".join(f"{n:x}" for n in row) for row in self._tiles()[..., column])

    def light(self):
        return self.levels(LIGHT)

    def stacks(self, x, y=0):
        """What a container holds, in the order of its stacks."""
        tile = self._tiles()[y, x].tolist()
        pairs = zip(tile[ITEM:AMOUNT], tile[AMOUNT:], strict=True)
        return [(self.rules.slots[item], amount) for item, amount in pairs if amount]

    def _sign(self, cell):
        kind = cell >> BLOCK_BITS
        if kind == PLAYER:
            return FACES[self.body.state["facing"]]
        return SIGNS[self.rules.creatures[kind] if kind else self.rules.blocks[cell & BLOCK_MASK]]

    def __str__(self):
        cells = self.body.state["cells"].reshape(WINDOW, WINDOW)[self._area]
        return " ".join("".join(map(self._sign, row)) for row in cells.tolist())


def plain(*rooms, zombies=False):
    """Survival on a flat plain of dug ground. An entrance can be placed, and leads to the rooms."""
    book = load_rules("survival").book
    layouts = [[f"room_{number}" for number in range(len(rooms) + 1)]]
    entrance = book.blocks["temple_entrance"].model_copy(update={"placed": True})
    changes = {
        "terrain": [],
        "layers": [layer.model_copy(update={"fill": "cave_floor"}) for layer in book.layers],
        "items": book.items | {"temple_entrance": book.items["water_bucket"]},
        "blocks": book.blocks | {"temple_entrance": entrance},
        "structures": {
            name: Structure(loot=each.loot, layouts=layouts)
            for name, each in book.structures.items()
        },
        "rooms": dict(zip(layouts[0], [*rooms, END], strict=True)),
    }
    creatures = {name: c.model_copy(update={"spawn": None}) for name, c in book.creatures.items()}
    if zombies:
        often = book.creatures["zombie"].spawn.model_copy(update={"appear": 1})
        creatures["zombie"] = creatures["zombie"].model_copy(update={"spawn": often})
    return load_rules(book.model_copy(update=changes | {"creatures": creatures}))
