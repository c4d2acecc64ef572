"""The records that a compiled policy and its episodes are kept in."""

from voyager_lite.records.policies import MOST_ACTIONS, MOST_TESTS
from voyager_lite.world.engine.layout import WINDOW, record

#: The first of these are the fields of a `Tile`, which `look` reads.
SENSES = (
    "name",
    "creature",
    "free",
    "level",
    "light",
    "mark",
    "fixed",
    "distance",
    "toward",
    "count",
    "is_met",
)
NAME, CREATURE, FREE, LEVEL, LIGHT, MARK, FIXED, DISTANCE, TOWARD, COUNT, IS_MET = range(
    len(SENSES)
)
#: An action is one of the engine's, or a step or a turn: to a side, or toward a target.
PLAIN, STEP, TURN = range(3)

# fmt: off
#: `side` counts right turns, and `subject` is a distance, a target or an item.
SENSE = record(kind="i2", side="i2", subject="i2")
#: It holds if whether the sense's value is from `low` to `high` equals `wanted`.
TEST = record(sense=SENSE, low="i2", high="i2", wanted="i2")
#: With a `target`, the side is where that lies. A plain action's number is in `target`.
ACTION = record(kind="i2", side="i2", target="i2")
RULE = record(
    n_tests="i2", n_actions="i2", tests=(TEST, MOST_TESTS), actions=(ACTION, MOST_ACTIONS)
)
EPISODE = record(
    passed="?", score="f8", ticks="i8", wasted="i8", turns="i8", last_gain="i8",
    progress="f8", visited="i8", charged="i8", worked="i8", nearest="i8",
)
#: What the episodes of one call share. The last three hold the number of the episode, or of the
#: `epoch`, in which a tile was last stood on, worked on, or stood on while facing each way.
DRILL = record(
    until_met="?", patience="i8", face_action="i8", shaping=("f8", 4), episode="i8", epoch="i8",
    stood=("i8", WINDOW * WINDOW), worked=("i8", WINDOW * WINDOW), posed=("i8", WINDOW * WINDOW, 4),
)
# fmt: on
