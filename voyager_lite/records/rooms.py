"""What the player can tell about a tile, and about the room that they are in."""

import string
from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tile:
    """One tile, as the player sees it. One that is hidden or out of view is named "unseen"."""

    x: int
    y: int
    name: str
    creature: str = ""
    #: Whether the player could step onto it now, unharmed.
    free: bool = False
    #: A compass direction, for a block that faces a way or a missile in flight.
    facing: str = ""
    #: How much of its signal it has (power, flow or moisture), and how much light.
    level: int = 0
    light: int = 0
    #: The number painted on it, and its number among a test's inputs or outputs. 0 is none.
    mark: int = 0
    input: int = 0
    output: int = 0
    #: Whether it cannot be dug, built on or rotated.
    fixed: bool = False
    #: What a container holds. A crafter also lists its product, with a count of 0 if it has none.
    holds: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        holds = " and ".join(f"{count} {item}" for item, count in self.holds.items())
        details = {"with": self.creature, "facing": self.facing, "level": self.level}
        details |= {"light": self.light, "mark": self.mark, "input": self.input}
        details |= {"output": self.output, "holds": holds}
        told = "".join(f", {label} {value}" for label, value in details.items() if value)
        return f"({self.x}, {self.y}) {self.name}{told}"


@dataclass(frozen=True)
class Condition:
    """Bounds on a count, and the count now. `rules.rooms.Condition` explains the measures."""

    measure: str
    names: tuple[str, ...]
    mark: int
    at_least: int | None
    at_most: int | None
    after_test: bool
    count: int
    met: bool

    def __str__(self) -> str:
        names = " or ".join(self.names)
        place = f"on the tiles with mark {self.mark}" if self.mark else "in the room"
        what = {
            "blocks": f"{names} {place}",
            "creatures": f"{names} {place}",
            "stored": f"{names} stored {place}",
            "dark": f"unlit walkable tiles {place}",
            "gained": f"{names} gained since coming in",
            "harm": "health lost since coming in",
            "ticks": "ticks spent in the room",
        }[self.measure]
        limits = {"at least": self.at_least, "at most": self.at_most}
        bounds = " and ".join(f"{word} {n}" for word, n in limits.items() if n is not None)
        when = " when the test ends" if self.after_test else ""
        return f"{what}: {bounds}{when} (now {self.count})"


@dataclass(frozen=True)
class TestStep:
    """The `inputs` are switched on, and the others off. After `ticks`, the outputs are read."""

    __test__ = False  # or pytest would collect it

    inputs: tuple[int, ...]
    ticks: int
    on: tuple[int, ...]
    off: tuple[int, ...]
    #: The least and the most times that the outputs may change during the step.
    changes: tuple[int, int] | None

    def __str__(self) -> str:
        wanted = [f"output {n} on" for n in self.on] + [f"output {n} off" for n in self.off]
        if self.changes:
            wanted.append("outputs have changed {} to {} times".format(*self.changes))
        inputs = ", ".join(map(str, self.inputs)) or "none"
        return f"inputs on: {inputs}; wait {self.ticks} ticks" + "".join(f"; {w}" for w in wanted)


@dataclass(frozen=True)
class RoomGoal:
    """What opens the exit of the room that the player is in."""

    #: Which room this is, counting from 1, and how many there are before the end.
    number: int
    rooms: int
    #: None after the last room.
    exit: tuple[int, int] | None
    is_open: bool
    #: Whether every condition holds, but for those that must hold when the test ends.
    is_met: bool
    #: How much of the goal is met, from 0 to 1.
    progress: float
    conditions: tuple[Condition, ...] = ()
    test: tuple[TestStep, ...] = ()
    #: The items that this room and those after it were made for.
    kit: dict[str, int] = field(default_factory=dict)
    #: The ticks in the room at which night falls and ends, if it has a night.
    night: tuple[int, int] | None = None

    def __str__(self) -> str:
        if self.exit is None:
            return "Every room has been passed."
        lines = [f"Room {self.number} of {self.rooms}. Leave by the exit at {self.exit}."]
        if self.conditions:
            lines += ["The exit needs:", *(f"- {condition}" for condition in self.conditions)]
        if self.test:
            lines.append("Walking into the exit runs this test, during which you cannot act:")
            lines += [f"{number}. {step}" for number, step in enumerate(self.test, 1)]
        if self.night:
            lines.append("Night lasts from tick {} to tick {} in the room.".format(*self.night))
        return "\n".join(lines)


def describe_fixed(
    fixed: tuple[tuple[int, int, str], ...], tiles: tuple[tuple[str, ...], ...]
) -> list[str]:
    """Where the `fixed` tiles are, block by block. `tiles` are all the blocks in view."""
    in_view, places = Counter(name for row in tiles for name in row), defaultdict(list)
    for x, y, name in fixed:
        places[name].append(f"({x}, {y})")
    return [
        f"every {name} in view" if len(at) == in_view[name] else f"{name} at {' '.join(at)}"
        for name, at in places.items()
    ]


def draw_map(tiles: tuple[tuple[str, ...], ...], x: int, y: int) -> list[str]:
    """The lines of a map of the blocks in view around the player at (x, y), and its legend."""
    if not tiles:
        return []
    signs = {"unseen": "?"}
    for name in (name for row in tiles for name in row if name not in signs):
        options = (name[0], name[0].upper(), *string.ascii_letters, *string.digits)
        signs[name] = next((sign for sign in options if sign not in signs.values()), "?")
    across, down = len(tiles[0]) // 2, len(tiles) // 2
    rows = [[signs[name] for name in row] for row in tiles]
    rows[down][across] = "@"
    legend = ", ".join(f"{sign} {name}" for name, sign in signs.items())
    return [
        f"Map, from x={x - across} to x={x + across} (@ you, {legend}):",
        *(f"{' '.join(row)}  y={number}" for number, row in enumerate(rows, y - down)),
    ]
