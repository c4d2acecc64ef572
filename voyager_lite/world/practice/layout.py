"""The records that a compiled policy and its episodes are kept in."""

from voyager_lite.records.policies import MOST_ACTIONS, MOST_TESTS, Shaping
from voyager_lite.world.engine.layout import THINGS, WINDOW, record

#: The fields of a `Tile` that a policy can read, and then its other senses.
FIELDS = ("name", "creature", "free", "level", "light", "mark", "fixed", "holds", "input", "output")
NAME, CREATURE, FREE, LEVEL, LIGHT, MARK, FIXED, HOLDS, INPUT, OUTPUT = range(len(FIELDS))
VISITS, DISTANCE, TOWARD, GAINED, IS_MET, COUNTER = range(len(FIELDS), len(FIELDS) + 6)
#: An action is one of the engine's, a step or a turn, or a reset of the counter.
HAND, STEP, TURN, RESET = range(4)
#: A side is a number of right turns, or one of these: the rule's `way`, or the first of its `ways`;
#: the least visited of those; where a target lies; the way faced at the start of the turn.
WAY, LEAST_VISITED, TARGET, HEADING = range(4, 8)
#: The columns that a trace has after its senses: the rule followed, its side, and the kind of tile.
TRACED_RULE, TRACED_SIDE, TRACED_KIND = -3, -2, -1
#: The kinds of tile: each block and creature, fixed or not.
TILE_KINDS = 2 * THINGS
_TILES = WINDOW * WINDOW

# fmt: off
#: `subject` is a distance, a target or an item.
SENSE = record(kind="i2", side="i2", subject="i2")
#: It holds if whether the sense's value is from `low` to `high` equals `wanted`.
TEST = record(sense=SENSE, low="i2", high="i2", wanted="i2")
#: `subject` is a step's or a turn's target, or else the engine's action. A hand can take an `item`,
#: and its `side` is the way that what it places is turned to.
ACTION = record(kind="i2", side="i2", subject="i2", item="i2")
#: `remembers` is set if the rule reads the visits to a tile.
RULE = record(
    n_tests="i2", n_actions="i2", n_sides="i2", remembers="i2", sides=("i2", 4),
    tests=(TEST, MOST_TESTS), actions=(ACTION, MOST_ACTIONS),
)
#: `last_gain` is the turn of the last progress or new tile, and `last_change` that of anything new.
EPISODE = record(
    passed="?", score="f8", ticks="i8", wasted="i8", progress="f8", overdrawn="?",
    turns="i8", last_gain="i8", last_change="i8",
    visited="i8", charged="i8", worked="i8", nearest="i8",
)
#: What a policy remembers of one tile, and what its episode does. Each field but `visits` holds
#: the number of the episode, or for a pose of the `epoch`, in which that was last so.
TILE = record(
    visits="i4", on_path="i4", stood="i4", charged="i4", worked="i4", poses=("i4", 4),
)
#: What the episodes of a drill share. A new `epoch` starts whenever the policy may act differently
#: in a pose that it has had before.
DRILL = record(
    until_met="?", until_failure="?", frugal="?", remembers="?",
    face_action="i8", rotate_action="i8", shaping=("f8", len(Shaping._fields)),
    episode="i4", epoch="i4", counter="i4", heading="i4", tiles=(TILE, _TILES),
    # The last target that was looked for, when, and where it lay.
    target="i4", target_tick="i8", forward="i4", across="i4",
)
# fmt: on
