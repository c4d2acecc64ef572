"""The layout of the engine's records in version 1 of a snapshot. Never edit these.

Version 1 stored raw memory, so these types are the only way to read it. Digests also hash these
fields in this layout, which keeps a stored digest true when a field is added.
"""

from typing import Any

from voyager_lite.world.engine.layout import record

# fmt: off
_CREATURE = record(x="i2", y="i2", kind="i2", way="i2", health="i2", cooldown="i2", alert="i2",
                   restless="i2")
_STATE = record(
    seed="u8", counter="u8", tick="i8", clock="i4",
    left="i8", top="i8", x="i8", y="i8", layer="i8", facing="i8",
    asleep="?", dead="?", reward="f8", felt_health="i4", rewarded_health="i4",
    timers=("i4", 6), n_creatures="i4", n_plants="i4", n_pages="i4",
    working="i4", work="i4", deed="i4", n_notes="i4", changed="i4", lived="i4", worn=("i2", 8),
    creatures=(_CREATURE, 64), cells=("u2", 1296),
    plants=(record(x="i4", y="i4", layer="i2", age="i2"), 64),
    heat="i4", fuel="i4", home_x="i8", home_y="i8", home_layer="i8",
    notes=(record(role="i2", slot="i2", amount="i2"), 32), biomes=("u1", 1296),
)
_PAGE = record(key="i8", cells=("u2", 144), lived="i4", tick="i4")

#: By the name of a snapshot's part. Any other part is an array of plain numbers.
RECORDS: dict[str, Any] = {
    "state": _STATE, "states": _STATE,
    "archive": _PAGE, "atlas": _PAGE, "tables": _PAGE, "annex": _PAGE,
    "seen": record(count="i4", x="i4", y="i4"),
    "berths": record(next_seed="u8", start="i8", size="i8"),
}
# fmt: on
