"""The plain records that the world, the roles and the store hand to one another.

All are frozen and hold only plain data, so pydantic can carry them to and from JSON.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from voyager_lite.records.rooms import RoomGoal, Tile, describe_fixed, draw_map

HintLevel = Literal["book", "feedback", "opaque"]
Role = Literal["input", "fuel", "tool", "station", "target"]
#: Where a skill or lesson stands. Only what is active is called or shown.
Standing = Literal[
    "active",
    "pending",
    "quarantined",
    "imported",
    "untried",
    "archived",
    "suspended",
    "stale",
    "refused",
    "rejected",
]
#: A skill of one of these goes through the gate when a task needs it.
ON_CALL: tuple[Standing, ...] = ("imported", "untried", "archived", "suspended")
#: The parts of an agent that a plug-in can replace or add, and the methods that each must have.
PLUGIN_ROLES = {
    "curriculum": ("propose",),
    "retriever": ("retrieve",),
    "memory": ("observe", "recall"),
    "coder": ("write", "distil"),
    "critic": ("judge",),
    "agent": ("act", "observe"),
}
GoalVerb = Literal[
    "get", "hold", "mine", "attack", "use", "place", "eat", "equip", "sleep", "reach", "build",
    "smelt", "enter", "pass", "other",
]  # fmt: skip


def layer_name(number: int) -> str:
    """What a goal, an event or a fact calls a layer."""
    return f"layer_{number}"


def layer_number(name: str) -> int | None:
    """The layer that a name stands for, if it is one's."""
    number = name.removeprefix("layer_")
    return int(number) if number != name and number.isdecimal() else None


def deed_key(verb: str, name: str, item: str = "") -> str:
    """A deed in words: "VERB NAME", or "use ITEM on NAME"."""
    return (f"{verb} {item} on {name}" if item else f"{verb} {name}").rstrip()


@dataclass(frozen=True)
class Need:
    """One requirement of a deed. Any of `names` will do; inputs and fuel are used up."""

    role: Role
    names: tuple[str, ...]
    count: int = 1

    def __str__(self) -> str:
        names = " or ".join(self.names)
        return {
            "input": f"{self.count} {names}",
            "fuel": f"fuel ({names})",
            "tool": f"a tool ({names})",
            "station": f"a {names} placed nearby",
            "target": f"something to use it on ({names})",
        }[self.role]


@dataclass(frozen=True)
class Hint:
    """What holding an item shows: that it helps to make `product` by `verb`.

    `needs` and `makes`, the rest of the recipe, are shown only under `book` hints.
    """

    verb: str
    product: str
    needs: tuple[Need, ...] = ()
    makes: int = 0


@dataclass(frozen=True)
class Sighting:
    """A kind of block, creature or biome on one layer: how much of it was seen, and one place."""

    name: str
    kind: Literal["block", "creature", "biome"]
    count: int
    x: int
    y: int
    layer: int


@dataclass(frozen=True)
class Observation:
    """All that the player can tell at one tick. x grows east, y south, and layer 0 is the top."""

    tick: int
    x: int
    y: int
    layer: int
    layers: int
    biome: str
    night: bool
    #: Meter name to (level, maximum). The player dies when the first one reaches zero.
    meters: dict[str, tuple[int, int]]
    inventory: dict[str, int]
    #: Uses left in the one in hand, for each held item that wears out.
    uses_left: dict[str, int] = field(default_factory=dict)
    equipped: tuple[str, ...] = ()
    facing: str = "south"
    #: What stands on the four tiles beside the player, by compass direction.
    beside: dict[str, str] = field(default_factory=dict)
    #: What is in view, with the place of the nearest, nearest first.
    nearby: tuple[Sighting, ...] = ()
    #: All that has been seen in this world, with the place of the latest.
    seen: tuple[Sighting, ...] = ()
    #: For things held or seen: any of "food", "fuel", "armour", "weapon", "station", "entrance"
    #: and "hostile".
    marks: dict[str, tuple[str, ...]] = field(default_factory=dict)
    #: For each item that has been held, in order of id: what it helps to make.
    hints: dict[str, tuple[Hint, ...]] = field(default_factory=dict)
    achievements: dict[str, bool] = field(default_factory=dict)
    #: The blocks in view, by row from the north-west. Like hints, programs do not get them.
    tiles: tuple[tuple[str, ...], ...] = ()
    #: What the signs in view say. It is strangers' text, so no program and no `str` shows it.
    signs: tuple[str, ...] = ()
    #: With mechanics: the goal of the room that the player is in, and the tiles in view that have
    #: a creature or a state. Programs get these from `bot.goal()` and `bot.find()` instead.
    room: RoomGoal | None = None
    notable: tuple[Tile, ...] = ()
    #: In a room: the x, y and block of each tile in view that cannot be dug, built on or rotated.
    fixed: tuple[tuple[int, int, str], ...] = ()
    #: In a challenge: the tick at which its time is up.
    ticks_allowed: int = 0
    #: How many more stacks the inventory can take. None if the rulebook sets no limit.
    free_slots: int | None = None

    def __str__(self) -> str:
        """The player's state and view as text. Hints and past sightings are left to the caller."""

        def marked(name: str, kind: str = "item") -> str:
            # An item can share its name with a creature, and only a creature can be hostile.
            marks = self.marks.get(name, ())
            own = [mark for mark in marks if (mark == "hostile") == (kind == "creature")]
            return f"{name} [{', '.join(own)}]" if own else name

        def held(name: str) -> str:
            wear = f" ({self.uses_left[name]} uses left)" if name in self.uses_left else ""
            worn = " (equipped)" if name in self.equipped else ""
            return f"{self.inventory[name]} {marked(name)}{wear}{worn}"

        lines = {
            "Place": [
                f"({self.x}, {self.y}) on layer {self.layer} of 0-{self.layers - 1}",
                self.biome,
                "night" if self.night else "day",
                f"facing {self.facing}",
            ],
            "Meters": [f"{name} {now}/{most}" for name, (now, most) in self.meters.items()],
            "Inventory": [held(name) for name in self.inventory],
            "Beside": [f"{way} {name}" for way, name in self.beside.items()],
            "In view (nearest offset)": [
                f"{s.count} {marked(s.name, s.kind)} ({s.x - self.x:+}, {s.y - self.y:+})"
                for s in self.nearby
            ],
        }
        if self.achievements:
            lines["Achievements left"] = [a for a, done in self.achievements.items() if not done]
        if self.notable:
            lines["Tiles"] = ["; ".join(map(str, self.notable))]
        if self.fixed:
            lines["Fixed (cannot be dug, built on or rotated)"] = describe_fixed(
                self.fixed, self.tiles
            )
        if self.ticks_allowed:
            lines["Time"] = [f"{self.tick} of the {self.ticks_allowed} ticks allowed are used"]
        text = [f"{title}: {', '.join(filter(None, p)) or 'nothing'}" for title, p in lines.items()]
        if self.room:
            text += [*draw_map(self.tiles, self.x, self.y), str(self.room)]
        return "\n".join(text)


@dataclass(frozen=True)
class Event:
    """Something that the player did `times` times, or that the world refused.

    `name` is the block mined, creature defeated, item made, placed, eaten or equipped, target of
    a use, or place reached ("layer_2", or a biome). `say` and `die` carry only `text`.
    """

    verb: str
    name: str
    text: str
    times: int = 1
    layer: int = 0
    #: The kind of refusal, as in `ActionFailed`; empty for a success.
    refusal: str = ""
    #: The item that a `use` was made with.
    item: str = ""
    #: After a success, what one deed took. After a refusal, as much as the hints tell of what
    #: was lacking; an input's count is what one deed takes.
    needs: tuple[Need, ...] = ()
    #: Items, meter points and achievements gained, over all the times.
    gained: dict[str, int] = field(default_factory=dict)
    #: The block that a `place` or a `use` left behind.
    leaves: str = ""


@dataclass(frozen=True)
class Goal:
    """One thing to bring about.

    `get` is to gain `count` more of an item, meter or achievement, and `hold` to have `count` in
    all. `reach` names a biome or "layer_N". `pass` names one of the run's challenges, or the
    entrance of a structure, as `enter` does. `other` is prose, which state cannot check. The other
    verbs ask for `count` events of that verb and name; `use` also names the `item` used.

    A goal about a kind of thing has the kind as its `name`, and the members in `any_of`.
    """

    verb: GoalVerb
    name: str = ""
    count: int = 1
    item: str = ""
    #: What `build` is to set up: block names by row from the north-west, with "" for any tile.
    blueprint: tuple[tuple[str, ...], ...] = ()
    #: The world's names that count toward it, in any mix, if they are not just `name`. Some may
    #: not have been seen yet, so no prompt shows them.
    any_of: tuple[str, ...] = ()

    @property
    def names(self) -> tuple[str, ...]:
        """The names that count toward it."""
        return self.any_of or (self.name,)

    @property
    def skill_keys(self) -> tuple[str, ...]:
        """The keys of the goals whose skills serve this one, the most direct first."""
        verbs: tuple[GoalVerb, ...] = (
            ("get", "hold") if self.verb in ("get", "hold") else (self.verb,)
        )
        names = (self.name, *self.any_of)
        return tuple(Goal(verb, name, item=self.item).key for name in names for verb in verbs)

    @property
    def blocks(self) -> list[str]:
        """The blocks of its blueprint."""
        return [name for row in self.blueprint for name in row if name]

    def for_member(self, name: str) -> "Goal":
        """The same goal about one member of its kind."""
        return replace(self, name=name, any_of=())

    def amount_in(self, counts: Mapping[str, int]) -> int:
        """How many of what it names are in an inventory, or in any other table of counts."""
        return sum(counts.get(name, 0) for name in self.names)

    @property
    def key(self) -> str:
        """The goal without its count: what a task rests under and a skill is filed under."""
        return self.name if self.verb == "other" else deed_key(self.verb, self.name, self.item)

    def __str__(self) -> str:
        if self.verb in ("get", "hold", "mine", "attack", "place", "eat", "smelt"):
            return f"{self.verb} {self.count} {self.name}"
        return self.key


@dataclass(frozen=True)
class Task:
    """A goal, and why the curriculum chose it."""

    goal: Goal
    reason: str = ""
    #: Anything more that the curriculum wants the coder to know.
    context: str = ""
    #: Why there is no goal, when a curriculum's replies held none. It costs one iteration.
    fault: str = ""
    #: The id of the feature that it is to make pass, if any.
    feature: str = ""


@dataclass(frozen=True)
class Feature:
    """One part of a job. The first five fields are in `feature-list.json`."""

    id: str
    description: str
    goal: Goal
    depends_on: tuple[str, ...] = ()
    passes: bool = False
    #: Whether the user asked for it. The others are prerequisites that the agent found.
    asked: bool = True
    #: Items that would do as well as the goal's own.
    or_else: tuple[str, ...] = ()
    #: How much of the goal's count the world has shown.
    done: int = 0
    #: The skill that was last replayed for it, and a hash of all that the replay depended on.
    skill: str = ""
    proof: str = ""
    #: Tasks in a row that got it no further, the iteration until which it rests, and why.
    setbacks: int = 0
    wakes: int = 0
    note: str = ""
    #: For `place` and `build`: the blocks that were set down for it and still stand, each as x,
    #: y, layer and name. None until some have been set down.
    blocks: tuple[tuple[int, int, int, str], ...] | None = None
    #: The user's own fields in `feature-list.json`, as a JSON object. The agent only keeps them.
    own_fields: str = ""

    @property
    def goals(self) -> tuple[Goal, ...]:
        """The goals of which any one will do."""
        return (self.goal, *(Goal(self.goal.verb, name) for name in self.or_else))

    @property
    def is_met(self) -> bool:
        return self.done >= self.goal.count

    def shortfall(self, observation: Observation) -> int:
        """How much of a lasting goal does not hold now: items, armour worn, or blocks set down."""
        goal = self.goal
        if goal.verb == "hold":
            return max(0, goal.count - goal.amount_in(observation.inventory))
        if not self.asked:
            return 0
        if goal.verb == "equip":
            return int(set(goal.names).isdisjoint(observation.equipped))
        wanted = len(goal.blocks) or goal.count
        return 0 if self.blocks is None else max(0, wanted - len(self.blocks))


@dataclass(frozen=True)
class Program:
    """A file of functions. Its entry is the last one whose first parameter is `bot`."""

    source: str
    #: Keyword arguments for the entry.
    arguments: dict[str, int | float | str | bool] = field(default_factory=dict)
    #: Why there is nothing to run, when a coder's reply held no usable code.
    fault: str = ""
    #: Functions that passed in practice while it was being written. Each becomes a skill.
    practised: tuple[str, ...] = ()


@dataclass(frozen=True)
class Failure:
    """Why a program stopped early."""

    #: An `ActionFailed` or `AttemptOver` kind, a Python exception's name, or a sandbox limit.
    kind: str
    message: str
    #: The program's and skills' frames, outermost first: (function, line number, line).
    frames: tuple[tuple[str, int, str], ...] = ()

    def __str__(self) -> str:
        frames = (f"\n  in {name}, line {number}: {line}" for name, number, line in self.frames)
        return f"{self.kind}: {self.message}{''.join(frames)}"


@dataclass(frozen=True)
class Outcome:
    """What running one program did."""

    before: Observation
    after: Observation
    events: tuple[Event, ...] = ()
    failure: Failure | None = None
    #: The call trace: (caller, library skill called, times). The caller is a skill or the entry.
    calls: tuple[tuple[str, str, int], ...] = ()

    @property
    def ticks(self) -> int:
        return self.after.tick - self.before.tick


@dataclass(frozen=True)
class Verdict:
    passed: bool
    critique: str = ""
    #: What the world's state says, when a model's word decided a goal that state can check.
    by_state: bool | None = None
    #: The critic's own words, without what the built-in critic adds.
    remark: str = ""


@dataclass(frozen=True)
class Attempt:
    """One iteration: a program run for a task. Iterations and rounds count from 1."""

    iteration: int
    round: int
    task: Task
    program: Program
    outcome: Outcome
    verdict: Verdict


@dataclass(frozen=True)
class Origin:
    """Where a fact, skill or lesson came from."""

    #: "world" for what play showed, a coder's name, "user", or an imported library.
    source: str
    iteration: int = 0

    @property
    def is_import(self) -> bool:
        return self.source.startswith("library")


@dataclass(frozen=True)
class TaskRecord:
    """How the tasks with one goal key have gone. A task counts once, when its rounds end."""

    goal: Goal
    passes: int = 0
    failures: int = 0
    #: Failures since the last pass.
    streak: int = 0
    #: The iteration in which it last ended.
    last: int = 0

    @property
    def tries(self) -> int:
        return self.passes + self.failures

    def after(self, last: Attempt) -> "TaskRecord":
        """With one more task counted, which ended in this attempt."""
        goal, now = last.task.goal, last.iteration
        if last.verdict.passed:
            return TaskRecord(goal, self.passes + 1, self.failures, 0, now)
        return TaskRecord(goal, self.passes, self.failures + 1, self.streak + 1, now)
