"""What a rulebook may say, once `extends` is followed and families are expanded.

Wherever a field is a `Ref`, it takes a name or a `#tag`, meaning any member of that tag. When
several members would do, the first in the tag's order is the one used.
"""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator

from voyager_lite.world.rules.fields import (
    ONE_OR_MORE,
    Amount,
    Chance,
    Colour,
    Count,
    Entry,
    Gains,
    Inputs,
    Layer,
    Name,
    Number,
    Ref,
    Refs,
    Scale,
    Stations,
)
from voyager_lite.world.rules.mechanics import MOST_STACKS, Mechanics, Reaction, Signal, Structure
from voyager_lite.world.rules.rooms import Room


class Look(Entry):
    """How a thing is drawn. Whatever is left out is made up from its name and role."""

    shape: Name | None = None
    colour: Colour | None = None
    accent: Colour | None = None


class Rewarding(Entry):
    achievement: Name | None = None
    #: Whether the meters that it fills also start their next fall afresh.
    sates: bool = False


class Settings(Entry):
    #: The width and height of the view, in tiles; both odd.
    view: tuple[Annotated[int, Field(ge=3, le=15)], Annotated[int, Field(ge=3, le=15)]] = (11, 11)
    #: The side of a bounded map, with the start in its middle; 0 for an endless one.
    size: Amount = 0
    #: How near a station must be.
    reach: Annotated[int, Field(ge=1, le=4)] = 1
    #: Ticks in a day and its night.
    day: Annotated[int, Field(ge=10, le=24_000)] = 2400
    #: The most that can be held of one item.
    stack: Count = 999
    #: Whether the player can cross liquids.
    swim: bool = False
    #: Ticks to smash, for nothing, a solid block that calls for a tool; 0 if that cannot be done.
    smash: Amount = 0
    #: The reward for a point of the first meter, gained or lost.
    health_reward: Number = 0.0
    #: The only achievements, in order. With any listed, they are rewarded in place of new items.
    achievements: list[Name] = []

    @model_validator(mode="before")
    @classmethod
    def _without_fuel_first(cls, table: Any) -> Any:
        """Files written by 0.2.0 can say `fuel_first = true`, which is now the only rule."""
        if isinstance(table, dict) and table.get("fuel_first") is True:
            return {key: value for key, value in table.items() if key != "fuel_first"}
        return table


class Meter(Entry):
    """The first meter is health: it rises while all the others are above zero, and else falls."""

    max: Count
    #: A point is lost after more than this many ticks.
    falls_after: Count
    #: A point returns after more than this many ticks: of sleep, unless this is health.
    rises_after: Count | None = None
    look: Look = Look()


class Sleep(Entry):
    """A sleeper wakes when the meter that sleep restores is full or, if there is none, at dawn."""

    at: Stations = []
    #: How many times faster the night passes for a sleeper.
    speed: Count = 1
    achievement: Name | None = None


class Item(Entry):
    #: Uses before it breaks; 0 for never.
    durability: Amount = 0
    #: Hardness worked off in a tick when it is the tool.
    speed: Count = 1
    #: The harm that it does as a weapon. The best one held is used; a bare hand does 1.
    damage: Amount = 0
    #: How many smelts it heats.
    fuel: Amount = 0
    #: What eating it gives.
    eat: Gains = {}
    #: Where it is worn; each point of armour takes 4% off a blow.
    slot: Name | None = None
    armour: Annotated[int, Field(ge=0, le=20)] = 0
    look: Look = Look()


class Block(Rewarding):
    form: Literal["solid", "ground", "liquid"] = "solid"
    #: Harm for each tick spent on it. The player can always step onto such a block.
    burns: Amount = 0
    #: What mining gives. Without this it cannot be mined.
    drops: Gains | None = None
    #: Ticks to mine with a speed of 1.
    hardness: Count = 1
    #: Needed to mine it.
    tool: Ref | None = None
    #: Only makes mining faster.
    helper: Ref | None = None
    #: What mining leaves; the layer's floor by default.
    leaves: Name | None = None
    #: Short for a `place` entry that sets it down from the item of the same name.
    placed: bool = False
    grows_into: Name | None = None
    grows_after: Count = 300
    #: What a missile turns it into and, if `trampled`, any creature beside it too.
    wreck: Name | None = None
    trampled: bool = False
    #: Makes it a sign. Each one shows one of these, chosen by where it stands.
    texts: Annotated[list[Annotated[str, Field(max_length=300)]], Field(max_length=100)] = []
    #: Whether another block can be set down over it, if it is not solid.
    replaceable: bool = True
    # The rest need `mechanics`.
    #: Makes it a container, of this many stacks.
    stacks: Annotated[int, Field(ge=0, le=MOST_STACKS)] = 0
    #: Whether it faces a way. It is set down facing as the player does, and can be rotated.
    turns: bool = False
    #: What it becomes when the player uses it with an empty hand.
    toggles: Name | None = None
    #: Whether it counts as on, as an input or an output of a room's test.
    on: bool = False
    #: The structure that it leads into.
    enters: Name | None = None
    look: Look = Look()


class Recipe(Rewarding):
    needs: Annotated[Inputs, Field(min_length=1)]
    makes: Count = 1
    #: Stations that must all be near.
    at: Stations = []
    #: What else comes back, such as an emptied container.
    returns: Annotated[dict[Name, Count], Field(max_length=2)] = {}


class Placing(Rewarding):
    """Sets down the block that the entry is named for, unless `block` names another."""

    needs: Annotated[Inputs, Field(min_length=1)]
    block: Name | None = None
    #: What it may replace; any ground or liquid by default.
    on: Refs = []


class Use(Rewarding):
    """An item used on a block or a creature."""

    item: Ref
    on: Annotated[Refs, Field(min_length=1)]
    #: Whether the item is used up. If not, it wears.
    consumes: bool = False
    gives: Gains = {}
    #: The block or creature that the target becomes.
    leaves: Name | None = None
    ticks: Count = 1


class Spawning(Entry):
    """Every ten ticks, each chunk moves toward between `least` and `most` of a creature."""

    on: Annotated[Refs, Field(min_length=1)]
    layers: list[Layer] = [0]
    #: Tiles of `on` that a chunk needs.
    space: Amount = 1
    #: Both are (in full dark, in full light), rounded down in between.
    least: tuple[Number, Number]
    most: tuple[Number, Number]
    appear: Chance
    vanish: Chance
    #: How far from the player it must be to appear, and to vanish.
    distance: tuple[Amount, Amount] = (6, 6)


class Creature(Rewarding):
    #: `fly` is a missile: it goes straight on and harms the first thing that it meets. The last two
    #: need `mechanics`: one blows up, `cooldown` ticks after it reaches the player, unless the
    #: player gets beyond its `range`; the other is an obstacle that the player can push.
    behaviour: Literal["graze", "chase", "shoot", "fly", "explode", "rest"] = "graze"
    health: Count = 1
    swims: bool = False
    #: The chance of a random step when it has nothing better to do.
    wander: Chance = 0.5
    #: Within `sight` of the player it closes in with the chance `pursue`.
    sight: Amount = 8
    pursue: Chance = 0.9
    damage: Amount = 0
    #: Its blow on a sleeper, if that differs.
    sleeper_damage: Amount | None = None
    #: Ticks between blows or shots.
    cooldown: Amount = 5
    #: A shooter backs off within `shy` tiles, and within `range` fires half of the time.
    missile: Name | None = None
    shy: Amount = 3
    range: Amount = 5
    #: Whether a blow drives it back a tile. This needs `mechanics`.
    recoils: bool = False
    drops: Gains = {}
    spawn: Spawning | None = None
    look: Look = Look()


class Stratum(Entry):
    """One layer of the world. Only the top one has daylight."""

    #: What fills it before any `terrain` entry applies.
    fill: Name
    #: What mining leaves.
    floor: Name
    #: Its biome before any `terrain` entry applies.
    biome: Name | None = None


class Noise(Entry):
    """Smooth noise, with a standard deviation of about a third of `weight`."""

    #: The size of its features in tiles: one number, or east-west and north-south.
    scale: Scale | tuple[Scale, Scale]
    weight: Number = 1.0


class TerrainField(Entry):
    """A number for each tile: bias + noise + distance from the start + earlier fields."""

    noise: Annotated[list[Noise], ONE_OR_MORE, Field(max_length=3)] = []
    bias: Number = 0.0
    distance: Number = 0.0
    add: Annotated[dict[Name, Number], Field(max_length=3)] = {}
    #: Whether the sum is squashed into 0-1 by an S-curve.
    squash: bool = False


class Stroke(Entry):
    """Paints one of a block, a creature or a biome over what earlier strokes left."""

    block: Name | None = None
    creature: Name | None = None
    biome: Name | None = None
    layers: list[Layer] = [0]
    #: Only over these blocks, and only in these biomes.
    on: Refs = []
    within: Refs = []
    #: Only where each field is above its first number and at most its second; `inf` is allowed.
    where: Annotated[dict[Name, tuple[float, float]], Field(max_length=4)] = {}
    chance: Chance = 1.0


Recipes = Annotated[list[Recipe], ONE_OR_MORE, Field(min_length=1)]


class Rulebook(Entry):
    """Every rule of one world. Tables keep their order, which sets ids and the action table."""

    world: Settings = Settings()
    meters: Annotated[dict[Name, Meter], Field(min_length=1, max_length=6)]
    sleep: Sleep = Sleep()
    #: Holding any of a milestone's items reaches it.
    milestones: dict[Name, Refs] = {}
    tags: dict[Name, Annotated[list[Name], Field(min_length=1)]] = {}
    #: Only items with something to say need an entry; see `item_names`.
    items: dict[Name, Item] = {}
    blocks: Annotated[dict[Name, Block], Field(min_length=1, max_length=2000)]
    creatures: Annotated[dict[Name, Creature], Field(max_length=30)] = {}
    place: dict[Name, Placing] = {}
    craft: dict[Name, Recipes] = {}
    #: As `craft`, but each also burns fuel.
    smelt: dict[Name, Recipes] = {}
    use: dict[Name, Use] = {}
    layers: Annotated[list[Stratum], Field(min_length=1, max_length=16)]
    fields: Annotated[dict[Name, TerrainField], Field(max_length=63)] = {}
    terrain: Annotated[list[Stroke], Field(max_length=1024)] = []
    #: Turns on the tables below, and the actions that go with them.
    mechanics: Mechanics | None = None
    signals: Annotated[dict[Name, Signal], Field(max_length=8)] = {}
    reactions: Annotated[dict[Name, Reaction], Field(max_length=500)] = {}
    structures: Annotated[dict[Name, Structure], Field(max_length=16)] = {}
    rooms: Annotated[dict[Name, Room], Field(max_length=2000)] = {}

    def members(self, *refs: str) -> tuple[str, ...]:
        """The names that some references stand for, in order."""
        groups = (self.tags[ref[1:]] if ref.startswith("#") else [ref] for ref in refs)
        return tuple(dict.fromkeys(name for group in groups for name in group))

    def burns(self, recipe: Recipe) -> bool:
        """Whether an input of a recipe is also a fuel."""
        return any(self.items[n].fuel for n in self.members(*recipe.needs) if n in self.items)

    def item_names(self) -> tuple[str, ...]:
        """The items: those with an entry, then whatever else a rule gives."""
        recipes = [r for table in (self.craft, self.smelt) for rs in table.values() for r in rs]
        tables: list[Iterable[str]] = [
            self.items,
            *(block.drops or {} for block in self.blocks.values()),
            *(creature.drops for creature in self.creatures.values()),
            *(use.gives for use in self.use.values()),
            self.craft,
            self.smelt,
            *(recipe.returns for recipe in recipes),
            *(item.eat for item in self.items.values()),
            *(structure.loot for structure in self.structures.values()),
        ]
        names = dict.fromkeys(name for table in tables for name in table)
        return tuple(name for name in names if name not in self.meters)

    def biome_names(self) -> tuple[str, ...]:
        named = [layer.biome for layer in self.layers] + [s.biome for s in self.terrain]
        return tuple(dict.fromkeys(filter(None, named)))
