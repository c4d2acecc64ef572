"""The rulebook's entries for tiles that act by themselves: signals, reactions and structures.

Together these give fluids, fire, irrigation, circuits, doors, pistons and machines.
"""

from typing import Annotated, Literal

from pydantic import Field

from voyager_lite.world.rules.fields import Count, Entry, Name, Refs

#: In one container.
MOST_STACKS = 4
#: In one structure or dungeon.
MOST_ROOMS = 8
LEVELS = 5
MOST_RANGE = 30
#: The longest side of the view.
VIEW_SIDE = 11
#: The fields of `Mechanics` that name a block which the engine itself sets down.
SPECIAL_BLOCKS = ("pile", "wall", "floor", "shut_exit", "open_exit", "loot_chest")


class Mechanics(Entry):
    #: The stacks that the inventory has room for. What wears out takes a stack each.
    slots: Annotated[int, Field(ge=1, le=1000)] = 36
    #: The items in one stack, of the inventory or of a container.
    stack: Count = 64
    #: The blocks that hide what is behind them, and stop light.
    opaque: Refs = []
    #: The signal that keeps monsters from spawning. Every block that is not opaque carries it.
    light: Name
    #: The container that a dead player's items, or a broken container's, are left in.
    pile: Name
    #: What rooms are made of. Mining in a room leaves `floor`.
    wall: Name
    floor: Name
    shut_exit: Name
    open_exit: Name
    loot_chest: Name
    #: In a renamed rulebook, what each name has become. The challenge families look names up here.
    renamed: dict[Name, Name] = {}


class Signal(Entry):
    """Something that spreads from tile to tile within a tick, and is one weaker for each tile."""

    #: How many carriers in a row it reaches. The first has this level, and the last has 1.
    range: Annotated[int, Field(ge=0, le=MOST_RANGE)] = 0
    #: The blocks that send it: to all sides, only ahead, or to all sides but behind.
    sources: Refs = []
    sent_ahead: Refs = []
    sent_except_behind: Refs = []
    carriers: Refs = []
    #: Blocks that let it straight through, so that two lines can cross.
    crossings: Refs = []


class Reaction(Entry):
    """What a block does once its conditions have held for `after` ticks in a row.

    Of the reactions of one block, the first whose conditions hold is the one that runs.
    """

    on: Annotated[Refs, Field(min_length=1)]
    #: A signal that must arrive, and one that must not, at `strength` or more.
    given: Name | None = None
    without: Name | None = None
    strength: Annotated[int, Field(ge=1, le=MOST_RANGE + 1)] = 1
    #: Whether only what arrives from behind the block counts.
    behind: bool = False
    #: Whether something must stand on the tile, or must not.
    occupied: bool | None = None
    after: Count = 1
    #: `transfer` moves an item to the container ahead, and takes one from the container behind.
    does: Literal["change", "transfer", "smelt", "craft", "spawn"] = "change"
    #: What a `change` leaves; the floor by default.
    becomes: Name | None = None
    #: A block that a `change` thrusts into the tile ahead, pushing on whatever is there.
    thrusts: Name | None = None
    #: What a `spawn` puts beside the block.
    creature: Name | None = None


class RoomChoice(Entry):
    family: Name
    level: Annotated[int, Field(ge=1, le=LEVELS)] = 1


class Structure(Entry):
    """A chain of rooms behind an entrance, with loot after the last."""

    rooms: Annotated[list[RoomChoice], Field(max_length=MOST_ROOMS)] = []
    loot: Annotated[dict[Name, Count], Field(min_length=1, max_length=3 * MOST_STACKS)]
    #: Chains of names from the `rooms` table, all of one length. Each entrance leads to one.
    #: Without any, they are drawn from the families when the rulebook is compiled.
    layouts: Annotated[
        list[Annotated[list[Name], Field(min_length=1, max_length=MOST_ROOMS + 1)]],
        Field(max_length=64),
    ] = []
