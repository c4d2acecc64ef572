"""The records of the mechanics: each tile's state, a room's plan, and the progress in a room."""

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import TILE_SET, WINDOW, Mechanics, record

STACKS = 4
#: The columns of `mechanics.tiles`. Archives and snapshots go by these numbers, so never reuse one.
#: REACTION is the one that TIMER counts down to, plus 1. The next two belong to a creature, while
#: its room is stored. A container's stacks are at ITEM + n and AMOUNT + n.
FACING, LEVEL, LIGHT, TIMER, REACTION, MARK, CREATURE_HEALTH, CREATURE_COOLDOWN = range(8)
ITEM, AMOUNT, COLUMNS = 8, 8 + STACKS, 8 + 2 * STACKS
#: A machine's stacks. Those before its output can all hold inputs.
FUEL_STACK, OUTPUT_STACK = 2, 3

# MARK holds a number (of a mark, an input or an output), and flags above it.
NUMBER_MASK, INPUT_PORT, OUTPUT_PORT, FIXED, LOCKED = 15, 16, 32, 64, 128
#: The part of MARK that a goal or a program can refer to.
LABEL_MASK = NUMBER_MASK | INPUT_PORT | OUTPUT_PORT

#: Light is always the first signal.
LIGHT_SIGNAL = 0
# The bits of `part.sends`: the sides that a source sends to, and what other blocks do.
SENDS_AHEAD, SENDS_ASIDE, SENDS_BEHIND, CARRIES, CROSSES = 1, 2, 4, 8, 16
EVERY_SIDE = SENDS_AHEAD | SENDS_ASIDE | SENDS_BEHIND

REACTIONS = ("change", "transfer", "smelt", "craft", "spawn")
CHANGE, TRANSFER, SMELT, CRAFT, SPAWN = range(len(REACTIONS))
#: The first four are counted on tiles, and the rest from when the player came in.
MEASURES = ("blocks", "stored", "dark", "creatures", "gained", "harm", "ticks")
N_BLOCKS, N_STORED, N_DARK, N_CREATURES, N_GAINED, N_HARM, N_TICKS = range(len(MEASURES))

#: A room lies this far inside the window, which leaves space for the view from its walls.
ROOM_MARGIN = 6
ROOM_AREA = (WINDOW - 2 * ROOM_MARGIN) ** 2
CONDITIONS = 8
#: The bound of a condition that has none on that side.
UNBOUNDED = 1 << 30

# fmt: off
CONDITION = record(measure="i2", mark="i2", after_test="?", n_names="i2", names=("i2", 8),
                   at_least="i4", at_most="i4")
#: Each of the first three has a bit for each port.
TEST_STEP = record(inputs="i2", on="i2", off="i2", ticks="i2", least_changes="i4",
                   most_changes="i4")
#: `exit` is a tile, or 0. `dawn` is 0 in a room that has no night. `checksum` is that of the whole
#: plan, so that a room that changes with the rules is not taken for the one that was archived.
GOAL = record(
    checksum="u4",
    width="i4", height="i4", exit="i4", dusk="i4", dawn="i4", n_conditions="i4", n_steps="i4",
    conditions=(CONDITION, CONDITIONS), steps=(TEST_STEP, 64),
)
#: A room before anybody has been in it. `spots` lists the tiles that have a state in `tiles`.
PLAN = record(
    goal=GOAL, start="i4", facing="i4", warm_up="i4", cells=("u2", WINDOW * WINDOW),
    n_spots="i4", spots=("i2", ROOM_AREA), tiles=("i2", ROOM_AREA, COLUMNS),
)
#: The room that the player is in. `entrance` is the key of the structure's, and 0 in a challenge.
#: `counts` has each condition's count now, and `starts` what it was when the player came in.
ROOM = record(
    entrance="i8", plan="i4", number="i4", tick="i4", harm="i4", solved="?",
    counts=("i4", CONDITIONS), starts=("i4", CONDITIONS),
    # The test under way, and how the last one went. Steps count from 1, and 0 is none.
    step="i4", step_tick="i4", outputs="i4", changes="i4",
    steps_passed="i4", failed_step="i4", failed_outputs="i4", failed_changes="i4",
    goal=GOAL,
)
MECHANICS = record(
    # Whether this tick's action had an effect, and the plan of the room to enter after it.
    acted="?", next_plan="i4", has_archived="?",
    # The tiles that have any state, and those with a timer. The last two are scratch space.
    stateful=TILE_SET, waiting=TILE_SET, visiting=TILE_SET, visited=TILE_SET,
    room=ROOM, tiles=("i2", WINDOW * WINDOW, COLUMNS),
)
# fmt: on


@helper
def is_fixed(mechanics: Mechanics, at: int) -> bool:
    return mechanics.tiles[at, MARK] & FIXED != 0


@helper
def is_locked(mechanics: Mechanics, at: int) -> bool:
    return mechanics.tiles[at, MARK] & LOCKED != 0
