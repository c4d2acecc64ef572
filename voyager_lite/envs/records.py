"""The records that the environments' compiled code reads, beside those of the engine."""

from typing import Any, TypeAlias

from voyager_lite.world.engine.layout import TABLES, record

#: The actions of a challenge that are also actions of the rulebook. The hotbar's follow them.
PLAIN_ACTIONS = (
    *("noop", "move_left", "move_right", "move_up", "move_down", "do"),
    *("face_west", "face_east", "face_north", "face_south", "step_back", "interact", "rotate"),
)
HOTBAR_SLOTS = 32 - len(PLAIN_ACTIONS)
#: What a hotbar slot tries to do with its item, in order.
ITEM_VERBS = ("put", "place", "apply", "eat", "equip")

# fmt: off
#: The settings of an environment. `goal` is a slot of the bag, or NONE.
CONFIG = record(
    goal="i8", first_achievement="i8", most_ticks="i8",
    # If `n_instances` is not 0, each episode's seed is `seed_stride` after the last, modulo that.
    n_instances="i8", seed_stride="i8",
    # In a challenge, each row of a batch has its own run of plans. Otherwise the length is 0.
    is_challenge="?", rewards_progress="?", plans_per_row="i8",
    # The rulebook's action for each of `PLAIN_ACTIONS`, and for each slot and verb (or NONE).
    plain_actions=("i2", len(PLAIN_ACTIONS)),
    item_actions=("i2", TABLES["slots"].shape[0], len(ITEM_VERBS)),
)
# fmt: on
#: A row of a batch. Its archive is its own small table, or else `size` pages of the annex.
ROW_INFO = record(next_seed="u8", start="i8", size="i8")
#: An episode of a challenge: the ticks that it allows, and what the last observation showed.
#: `hotbar` holds slots of the bag, and 0 where it is empty.
EPISODE = record(ticks="i8", progress="f8", hotbar=("i4", HOTBAR_SLOTS))

#: Each row's `EPISODE`, and its kits: `kits[row, room, slot]` is the count that the kits of that
#: room and all later ones add up to. Outside a challenge both are empty, or the pair is None.
Challenges: TypeAlias = Any
