"""The records that compiled code works on.

By convention `rules` is a rulebook's `TABLES`, `world` one world's `STATE`, `bag` its counts,
`archive` its stored chunks, and `canvas` scratch space that is no part of a world's state.
`mechanics` is the state of `mechanics/`, or None under a rulebook that has none. numba then leaves
out each branch under `if mechanics is not None`, so such a rulebook pays nothing for them.
"""

from typing import Any, TypeAlias

import numpy as np

from voyager_lite.world.engine.simd import LANES

Tables: TypeAlias = Any
State: TypeAlias = Any
Canvas: TypeAlias = Any
Mechanics: TypeAlias = Any
#: One row of a table, or of a list in the state.
Row: TypeAlias = Any
Array: TypeAlias = np.ndarray[Any, Any]

# Terrain comes in chunks. The 3x3 chunks around the player, the window, are live.
CHUNK = 12
CHUNK_AREA = CHUNK * CHUNK
SPAN = 3
WINDOW = SPAN * CHUNK
#: The window slides when the player is nearer than this to its edge.
MARGIN = 8
#: Creatures and plants this many steps from the player, or more, wait.
LIVELY = 18

# A cell holds a block's id in its low bits, and above them the kind of whoever stands there.
BLOCK_BITS = 11
BLOCKS = 1 << BLOCK_BITS
BLOCK_MASK = BLOCKS - 1
VOID = 0
KINDS = 32
NOBODY, PLAYER = 0, KINDS - 1
#: A thing is a block's id, or BLOCKS plus a creature's kind.
THINGS = BLOCKS + KINDS
NONE = -1

# Directions, in the order of the move actions.
WAYS = ("west", "east", "north", "south")
DX = np.array([-1, 1, 0, 0])
DY = np.array([0, 0, -1, 1])
#: By way: what a step adds to a tile's index, the way to the right, and the opposite way.
STRIDES = DY * WINDOW + DX
RIGHT_OF, OPPOSITE = (2, 3, 1, 0), (1, 0, 3, 2)

# The rows of a bag. Its columns, the slots, are the meters, then items, then achievements.
COUNT, WEAR, EVER = range(3)
HEALTH = 0

# Who can enter a block, as bits.
WALKERS, SWIMMERS, MISSILES, THE_PLAYER = 1, 2, 4, 8

ROLES = ("input", "fuel", "tool", "station", "target")
INPUT, FUEL, TOOL, STATION, TARGET, GAIN = range(len(ROLES) + 1)
BEHAVIOURS = ("graze", "chase", "shoot", "fly", "explode", "rest")
GRAZE, CHASE, SHOOT, FLY, EXPLODE, REST = range(len(BEHAVIOURS))
# What an action does. Those of the second line come with the mechanics.
WAIT, MOVE, DO, CLIMB, SLEEP, WORK = range(6)
TURN, STEP_BACK, DIG, ATTACK, INTERACT, ROTATE, APPLY, PUT, DROP = range(6, 15)
# The actions that every rulebook begins with.
NOOP, FIRST_MOVE, DO_ACTION = 0, 1, 5
# What a terrain stroke paints.
PAINTS_BLOCK, PAINTS_CREATURE, PAINTS_BIOME = range(3)

#: Chances are whole numbers out of this.
CERTAIN = 1 << 16
RESTLESS_BITS = 14
#: A meter's timer counts half ticks.
TIMER_UNITS = 2
MOST_METERS, MOST_LAYERS, MOST_FIELDS, MOST_WORN = 6, 16, 63, 8
MOST_CREATURES, MOST_PLANTS, MOST_NOTES = 64, 64, 32
MOST_SIGNALS, MOST_STROKES = 8, 1024
#: With mechanics, a view has at most this many tiles, so that two numbers have a bit for each.
MOST_VIEW = 121
#: Noise is at its finest with two lattice lines to a tile.
MOST_LINES = 2 * CHUNK + 1


def record(**fields: Any) -> np.dtype[Any]:
    """A record type. Each field is a type, or a tuple of a type and an array's shape."""
    columns = [
        (name, kind[0], kind[1:]) if isinstance(kind, tuple) else (name, kind)
        for name, kind in fields.items()
    ]
    return np.dtype(columns, align=True)


def fill(row: Row, **values: Any) -> None:
    for name, value in values.items():
        row[name] = value


def offset_of(kind: np.dtype[Any], field: str) -> int:
    return kind.fields[field][1]  # type: ignore[index]


# fmt: off
#: A run of `rules.members`.
GROUP = record(first="i4", size="i4")
NEED = record(group=GROUP, role="i2", count="i2")
GIFT = record(slot="i2", whole="i2", chance="i4")
DEED = record(
    n_needs="i2", n_gifts="i2", effort="i2", leaves="i2", achievement="i2", wears_slot="i2",
    sates="?", needs_room="?", action="i4", helpers=GROUP, needs=(NEED, 10), gifts=(GIFT, 8),
)
ACTION = record(does="i2", size="i2", argument="i4")
SLOT = record(most="i4", reward="f4", durability="i2", speed="i2", damage="i2", fuel="i2",
              armour="i2", stack="i2")
METER = record(falls_after="i4", rises_after="i4", most="i4")
BLOCK = record(burns="i2", grows_into="i2", grows_after="i2", wreck="i2", trampled="?")
SPAWNING = record(
    on=GROUP, kind="i4", layers="i4", space="i4", appear="i4", vanish="i4", least=("f8", 2),
    most=("f8", 2), distance=("i2", 2),
)
#: A creature more than `alert` steps from the player can only wander.
SPECIES = record(
    behaviour="i2", passage="i2", health="i2", sight="i2", wander="i4", pursue="i4", damage="i2",
    sleeper_damage="i2", cooldown="i2", missile="i2", shy="i2", range="i2", alert="i2",
    recoils="?",
)
LAYER = record(fill="i2", floor="i2", biome="i2")
#: `lines` is the most lattice lines that one chunk can need.
NOISE = record(across="f8", down="f8", weight="f8", lines="i8")
TERM = record(field="i4", weight="f4")
FIELD = record(
    reads="i8", bias="f4", distance="f4", squash="?", n_noises="i2", n_terms="i2",
    noises=(NOISE, 3), terms=(TERM, 3),
)
BOUND = record(field="i4", above="f4", at_most="f4")
#: A set of ids is summed up in one number, with bit `id % ID_BITS` for each. If two such numbers
#: share no bit, the sets share no id.
ID_BITS = 63
STROKE = record(
    paints="i2", value="i2", layers="i4", chance="f4", on=GROUP, within=GROUP, n_bounds="i4",
    on_bits="i8", within_bits="i8", bounds=(BOUND, 4),
)
#: What the mechanics know of a block. `sends` has bits for each signal; see `mechanics.signals`.
PART = record(
    reactions=GROUP, sends=("u1", MOST_SIGNALS), signal="i2", stacks="i2", machine="i2",
    toggles="i2", structure="i2", opaque="?", turns="?", on="?", crosses="?", feels_weight="?",
    replaceable="?",
)
REACTION = record(
    given="i2", without="i2", strength="i2", behind="?", occupied="i2", after="i2", does="i2",
    becomes="i2", thrusts="i2", creature="i2",
)
#: A structure's layouts lie one after another among the rulebook's plans.
STRUCTURE = record(first_plan="i4", n_rooms="i4", n_layouts="i4")
MECHANICS_RULES = record(
    pile="i2", wall="i2", floor="i2", shut_exit="i2", open_exit="i2", stack="i2",
    strengths=("i2", MOST_SIGNALS), structures=(STRUCTURE, 16), smelts=GROUP, uses=GROUP,
    # By tile of the view: a bit for each tile that it hides, if it is opaque.
    shadows=("i8", MOST_VIEW, 2),
    # The least and the greatest id of an opaque block.
    first_opaque="i2", last_opaque="i2",
    parts=(PART, BLOCKS), reactions=(REACTION, 500 + BLOCKS),
    # By slot: the deed by which a machine crafts it.
    crafts=("i4", 16_384),
)
TABLES = record(
    view_x="i4", view_y="i4", size="i4", reach="i4", day="i4", sleep_speed="i4",
    n_meters="i4", n_items="i4", n_actions="i4", n_blocks="i4", n_layers="i4",
    n_strokes="i4", n_spawnings="i4",
    rest_meter="i4", sleeping="i4", health_reward="f8", most_reward="f4", weapons=GROUP,
    has_biomes="?", has_mechanics="?", n_stacks="i4", pages_per_tick="i4",
    meters=(METER, MOST_METERS), layers=(LAYER, MOST_LAYERS), species=(SPECIES, KINDS),
    spawnings=(SPAWNING, KINDS), fields=(FIELD, MOST_FIELDS), strokes=(STROKE, MOST_STROKES),
    # By cell, so that one look-up also tells that nobody stands there.
    passage=("u1", 1 << 16),
    # By thing: the deed that `do` performs on it.
    gathering=("i4", THINGS),
    blocks=(BLOCK, BLOCKS), daylight=("f8", 24_000), slots=(SLOT, 16_384),
    actions=(ACTION, 16_384), deeds=(DEED, 16_384), members=("i2", 1 << 18),
    mechanics=MECHANICS_RULES,
)

#: `alert` and `restless` (its chance to wander) repeat its species's, to be read as lanes.
CREATURE = record(x="i2", y="i2", kind="i2", way="i2", health="i2", cooldown="i2", alert="i2",
                  restless="i2")
PLANT = record(x="i4", y="i4", layer="i2", age="i2")
#: A line of the ledger, which says what this tick's deed took and gave.
NOTE = record(role="i2", slot="i2", amount="i2")
#: Tiles of the window: a bit for each row that has any, and for each tile in a row.
TILE_SET = record(rows="i8", bits=("i8", WINDOW))
STATE = record(
    seed="u8", counter="u8", tick="i8", clock="i4",
    # The window's corner in the world, and the player's place in the window.
    left="i8", top="i8", x="i8", y="i8", layer="i8", facing="i8",
    asleep="?", dead="?", reward="f8", felt_health="i4", rewarded_health="i4",
    timers=("i4", MOST_METERS), n_creatures="i4", n_plants="i4", n_pages="i4",
    # The deed under way, and the one finished in this tick.
    working="i4", work="i4", deed="i4", n_notes="i4",
    # A bit for each chunk of the window: those that must be archived, and those that held life.
    changed="i4", lived="i4", worn=("i2", MOST_WORN),
    creatures=(CREATURE, MOST_CREATURES), cells=("u2", WINDOW * WINDOW),
    plants=(PLANT, MOST_PLANTS), heat="i4", fuel="i4", home_x="i8", home_y="i8", home_layer="i8",
    notes=(NOTE, MOST_NOTES), biomes=("u1", WINDOW * WINDOW),
    # With mechanics: the tiles to look at again, and what mining leaves while in a room.
    awake=TILE_SET, room_floor="i4",
)
#: In an archive, a page also says whether the chunk has held life, and the tick that it stands at.
PAGE = record(key="i8", cells=("u2", CHUNK_AREA), lived="i4", tick="i4")
#: By id of a block or biome: its region of the chunk last painted. Only those in `ids` can have
#: one: the layer's own, and one for each stroke. The rest of `ids` pads it to a whole cache line.
COVER = record(regions=("u2", BLOCKS, LANES), ids=("u2", MOST_STROKES + 31), n_ids="u2")
#: Its size, and that of each of its first arrays, is a whole number of cache lines.
CANVAS = record(
    fields=("f4", MOST_FIELDS, CHUNK_AREA), lines=("i4", LANES),
    heights=("f4", MOST_LINES, LANES), slopes=("f4", MOST_LINES, LANES), shares=("f4", 4, LANES),
    missed=("i4", LANES),
    census=("i4", KINDS, LANES), cells=("u2", CHUNK_AREA), biomes=("u1", CHUNK_AREA),
    spare=("u1", 16), block_cover=COVER, biome_cover=COVER,
)
# fmt: on
