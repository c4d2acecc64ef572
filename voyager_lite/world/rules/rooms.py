"""A room as data: its tiles, the kit that it calls for, and the goal that opens its exit."""

from typing import Annotated, Literal

from pydantic import Field

from voyager_lite.world.rules.fields import Amount, Count, Entry, Name
from voyager_lite.world.rules.mechanics import MOST_STACKS

#: The longest side of a room, walls included.
ROOM_SIDE = 24
MOST_CONDITIONS, MOST_NAMES, MOST_STEPS, MOST_PORTS, MOST_MARKS = 8, 8, 64, 12, 9

Way = Literal["west", "east", "north", "south"]
Measure = Literal["blocks", "creatures", "stored", "dark", "gained", "harm", "ticks"]
Mark = Annotated[int, Field(ge=0, le=MOST_MARKS)]
Port = Annotated[int, Field(ge=1, le=MOST_PORTS)]
Place = tuple[Annotated[int, Field(ge=0, lt=ROOM_SIDE)], Annotated[int, Field(ge=0, lt=ROOM_SIDE)]]


class RoomTile(Entry):
    block: Name
    creature: Name | None = None
    facing: Way = "west"
    #: A number painted on the tile, by which a condition refers to it. 0 is none.
    mark: Mark = 0
    #: Its number among the inputs that a test switches, or among the outputs that a test reads.
    input: Port | None = None
    output: Port | None = None
    #: A fixed tile cannot be dug, built on or rotated. A locked one cannot be used either.
    fixed: bool = False
    locked: bool = False
    #: What a container holds, a stack each. A machine's stacks are: input, input, fuel, output.
    holds: Annotated[list[tuple[Name, Amount]], Field(max_length=MOST_STACKS)] = []


class Condition(Entry):
    """Bounds on a count.

    `blocks`, `creatures` and `stored` count what has one of the `names`, and `dark` counts unlit
    tiles that can be walked on: all on the tiles with the `mark`, or in the whole room. `gained`
    (items), `harm` (health lost) and `ticks` count from when the player came in.
    """

    measure: Measure
    names: Annotated[list[Name], Field(max_length=MOST_NAMES)] = []
    mark: Mark = 0
    at_least: Amount | None = None
    at_most: Amount | None = None
    #: Whether it must hold when the test ends, rather than for the test to start.
    after_test: bool = False


class TestStep(Entry):
    """The inputs are switched, time passes, and then the outputs are read."""

    __test__ = False  # or pytest would collect it

    #: The inputs that are on.
    inputs: list[Port] = []
    ticks: Count
    #: The outputs that must then be on, and off.
    on: list[Port] = []
    off: list[Port] = []
    #: The least and the most times that the outputs may change during the step.
    changes: tuple[Amount, Amount] | None = None


class Room(Entry):
    """The exit is open while every condition holds and, if there is a test, once that is passed.

    Walking into the shut exit starts the test. The player can do nothing until it ends.
    """

    #: Each character stands for a tile of the legend, counting from "0" in Unicode's order.
    rows: Annotated[list[Annotated[str, Field(max_length=ROOM_SIDE)]], Field(max_length=ROOM_SIDE)]
    legend: list[RoomTile]
    start: Place
    facing: Way = "east"
    #: The last room of a chain has no exit.
    exit: Place | None = None
    #: The items that it was made for. A challenge starts with them; a structure only lists them.
    kit: dict[Name, Count] = {}
    conditions: Annotated[list[Condition], Field(max_length=MOST_CONDITIONS)] = []
    test: Annotated[list[TestStep], Field(max_length=MOST_STEPS)] = []
    #: The ticks that a challenge allows for it.
    ticks: Count = 500
    #: The ticks of dusk and dawn. Spawners then work only at night, and dawn ends all monsters.
    night: tuple[Amount, Count] | None = None
    #: Ticks that its tiles run for before the player first comes in, so that fluids have spread.
    warm_up: Annotated[int, Field(ge=0, le=500)] = 0

    def tile(self, x: int, y: int) -> RoomTile:
        return self.legend[ord(self.rows[y][x]) - ord("0")]
