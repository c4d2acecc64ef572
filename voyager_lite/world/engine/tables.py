"""Compiling a rulebook to the tables that the engine reads."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from voyager_lite.world.engine import layout
from voyager_lite.world.engine.jit import blank
from voyager_lite.world.engine.layout import BLOCKS, CERTAIN, NONE, Array, Row, fill
from voyager_lite.world.engine.mechanics.plans import compile_plans
from voyager_lite.world.engine.mechanics.tables import MechanicsCompiler, mechanics_actions
from voyager_lite.world.engine.pages import PER_TICK
from voyager_lite.world.engine.terrain import id_bit
from voyager_lite.world.rules.deeds import MAKING_VERBS, Deed, list_deeds
from voyager_lite.world.rules.rooms import Room
from voyager_lite.world.rules.schema import Block, Creature, Item, Rulebook, Stroke, TerrainField

_MOVES = ("move_left", "move_right", "move_up", "move_down")
_NEVER = 10**9
_ACTION_PREFIX = {"craft": "make"}
_ENTRY = {
    "solid": 0,
    "ground": layout.WALKERS | layout.MISSILES | layout.THE_PLAYER,
    "liquid": layout.SWIMMERS | layout.MISSILES,
}


def _ids(names: Iterable[str], start: int = 0) -> dict[str, int]:
    return {name: number for number, name in enumerate(names, start)}


def _bits(numbers: Iterable[int]) -> int:
    return sum(1 << number for number in set(numbers))


class Rules:
    """A rulebook, the ids of its names, and its tables. Many worlds can share one."""

    def __init__(self, book: Rulebook) -> None:
        self.book = book
        self.deeds = list_deeds(book)
        self.items = book.item_names()
        #: The columns of a bag.
        self.slots = (*book.meters, *self.items, *book.world.achievements)
        # In these three, id 0 stands for none.
        self.blocks = ("unseen" if book.mechanics else "edge", *book.blocks)
        self.creatures = ("", *book.creatures)
        self.biomes = ("", *book.biome_names())
        self.slot_ids = _ids(self.slots)
        self.thing_ids = _ids(book.blocks, 1) | _ids(book.creatures, BLOCKS + 1)
        self.thing_names = {number: name for name, number in self.thing_ids.items()}
        self.milestones = {name: book.members(*refs) for name, refs in book.milestones.items()}
        #: One record of `layout.TABLES`, in an array because numba takes those fastest.
        self.tables: Array = blank(1, layout.TABLES)
        self.action_names = _Compiler(self).compile()
        self.action_ids = _ids(self.action_names)
        #: By verb and name, the indices of deeds. A `use` is filed under each item that it takes.
        self.ways: dict[str, dict[str, list[int]]] = defaultdict(dict)
        for index, deed in enumerate(self.deeds):
            for name in deed.needs[0].names if deed.verb == "use" else [deed.name]:
                self.ways[deed.verb].setdefault(name, []).append(index)
        #: The rooms of every layout of every structure, and their plans.
        layouts = (names for each in book.structures.values() for names in each.layouts)
        self.rooms = [book.rooms[name] for names in layouts for name in names]
        self.plans = self.plans_of(self.rooms) if book.mechanics else None
        self.pages_per_tick = int(self.tables[0]["pages_per_tick"])

    def plans_of(self, rooms: Sequence[Room]) -> Array:
        wall = self.tables[0]["mechanics"]["wall"]
        return compile_plans(rooms, wall, self.thing_ids, self.slot_ids)

    def __reduce__(self) -> tuple[type, tuple[Rulebook]]:
        return Rules, (self.book,)

    def __deepcopy__(self, _: object) -> "Rules":
        """Nothing changes the rules, so copies of a world share them."""
        return self


class _Compiler:
    def __init__(self, rules: Rules) -> None:
        self.rules, self.book, self.tables = rules, rules.book, rules.tables[0]
        self.things, self.slots = rules.thing_ids, rules.slot_ids
        self.biomes, self.fields = _ids(rules.biomes), _ids(rules.book.fields)
        self.body_parts = _ids(dict.fromkeys(i.slot for i in self.book.items.values() if i.slot))
        self.members: list[int] = []
        self.groups: dict[tuple[int, ...], tuple[int, int]] = {}

    def compile(self) -> tuple[str, ...]:
        """Fill in the tables, and return the names of the actions."""
        book = self.book
        self._settings()
        self._slots()
        for name, block in book.blocks.items():
            self._block(self.things[name], block)
        for kind, creature in enumerate(book.creatures.values(), 1):
            self._creature(kind, creature)
        for row, layer in zip(self.tables["layers"], book.layers, strict=False):
            rock, floor = self.things[layer.fill], self.things[layer.floor]
            fill(row, fill=rock, floor=floor, biome=self.biomes[layer.biome or ""])
        for index, field in enumerate(book.fields.values()):
            self._field(index, field)
        for row, stroke in zip(self.tables["strokes"], book.terrain, strict=False):
            self._stroke(row, stroke)
        self.tables["gathering"] = NONE
        for index, deed in enumerate(self.rules.deeds):
            self._deed(index, deed)
        if book.mechanics:
            compiler = MechanicsCompiler(book, book.mechanics, self.tables, self.things, self._run)
            compiler.compile(self.rules.deeds, self.slots)
        self.tables["members"][: len(self.members)] = self.members
        return self._actions()

    def _group(self, names: Iterable[str], ids: Mapping[str, int]) -> tuple[int, int]:
        return self._run(ids[name] for name in names)

    def _run(self, members: Iterable[int]) -> tuple[int, int]:
        """Where some numbers start in `members`, and how many they are."""
        numbers = tuple(members)
        if numbers not in self.groups:
            self.groups[numbers] = (len(self.members), len(numbers))
            self.members += numbers
        return self.groups[numbers]

    def _settings(self) -> None:
        book, world = self.book, self.book.world
        restored = [i for i, meter in enumerate(book.meters.values()) if i and meter.rises_after]
        fill(
            self.tables,
            view_x=world.view[0] // 2,
            view_y=world.view[1] // 2,
            size=world.size,
            has_biomes=bool(book.biome_names()),
            reach=world.reach,
            day=world.day,
            sleep_speed=book.sleep.speed,
            pages_per_tick=PER_TICK,
            n_meters=len(book.meters),
            n_items=len(self.rules.items),
            n_blocks=len(self.rules.blocks),
            n_layers=len(book.layers),
            n_strokes=len(book.terrain),
            rest_meter=restored[0] if restored else NONE,
            health_reward=world.health_reward,
            most_reward=1 if world.achievements else math.inf,
        )
        # Morning at tick 0. Rounded, so that no machine's cosine changes the world.
        phase = np.pi * (np.arange(world.day) / world.day + 0.3)
        self.tables["daylight"][: world.day] = np.round(1 - np.abs(np.cos(phase)) ** 3, 4)

    def _slots(self) -> None:
        book, rows = self.book, self.tables["slots"]
        rows["most"][: len(self.slots)] = book.world.stack
        for index, meter in enumerate(book.meters.values()):
            rows["most"][index] = meter.max
            waits = np.array([meter.falls_after, meter.rises_after or _NEVER]) * layout.TIMER_UNITS
            self.tables["meters"][index] = (*waits, meter.max)
        for column in ("durability", "speed", "damage", "fuel", "armour"):
            rows[column][: len(self.slots)] = Item.model_fields[column].default
            for name, item in book.items.items():
                rows[column][self.slots[name]] = getattr(item, column)
        for name in book.world.achievements:
            rows["most"][self.slots[name]] = np.iinfo(np.int32).max
        for name in book.world.achievements or self.rules.items:
            rows["reward"][self.slots[name]] = 1
        weapons = [name for name, item in book.items.items() if item.damage]
        weapons.sort(key=lambda name: -book.items[name].damage)
        self.tables["weapons"] = self._group(weapons, self.slots)

    def _block(self, index: int, block: Block) -> None:
        wades = block.burns or (block.form == "liquid" and self.book.world.swim)
        entry = layout.MISSILES if block.burns else _ENTRY[block.form]
        self.tables["passage"][index] = entry | (layout.THE_PLAYER if wades else 0)
        fill(
            self.tables["blocks"][index],
            burns=block.burns,
            grows_into=self.things.get(block.grows_into or "", 0),
            grows_after=block.grows_after,
            wreck=self.things.get(block.wreck or "", 0),
            trampled=block.trampled,
        )

    def _creature(self, kind: int, creature: Creature) -> None:
        on_foot = layout.SWIMMERS if creature.swims else layout.WALKERS
        grazes = creature.behaviour == "graze"
        asleep = creature.sleeper_damage
        alert = {
            "graze": 2 if creature.damage else 0,
            "chase": max(creature.sight, 2),
            "shoot": max(creature.sight, creature.range, creature.shy),
            "fly": layout.LIVELY,
            "explode": max(creature.sight, creature.range + 1),
            "rest": 0,
        }
        fill(
            self.tables["species"][kind],
            **creature.model_dump(
                include={"health", "sight", "damage", "cooldown", "shy", "range", "recoils"}
            ),
            behaviour=layout.BEHAVIOURS.index(creature.behaviour),
            passage=layout.MISSILES if creature.behaviour == "fly" else on_foot,
            alert=alert[creature.behaviour],
            wander=0 if creature.behaviour == "rest" else creature.wander * CERTAIN,
            pursue=0 if grazes else creature.pursue * CERTAIN,
            sleeper_damage=creature.damage if asleep is None else asleep,
            missile=self.rules.creatures.index(creature.missile or ""),
        )
        if spawn := creature.spawn:
            fill(
                self.tables["spawnings"][self.tables["n_spawnings"]],
                **spawn.model_dump(include={"space", "least", "most", "distance"}),
                on=self._group(self.book.members(*spawn.on), self.things),
                kind=kind,
                layers=_bits(spawn.layers),
                appear=spawn.appear * CERTAIN,
                vanish=spawn.vanish * CERTAIN,
            )
            self.tables["n_spawnings"] += 1

    def _field(self, index: int, field: TerrainField) -> None:
        row, reads = self.tables["fields"][index], 1 << index
        for n, noise in enumerate(field.noise):
            across, down = noise.scale if isinstance(noise.scale, tuple) else (noise.scale,) * 2
            # The slack covers rounding in single precision.
            lines = math.ceil((layout.CHUNK - 1) / down + 0.001) + 2
            row["noises"][n] = (1 / across, 1 / down, noise.weight, lines)
        for n, (name, weight) in enumerate(field.add.items()):
            row["terms"][n] = (self.fields[name], weight)
            reads |= int(self.tables["fields"][self.fields[name]]["reads"])
        fill(row, reads=reads, bias=field.bias, distance=field.distance, squash=field.squash)
        fill(row, n_noises=len(field.noise), n_terms=len(field.add))

    def _stroke(self, row: Row, stroke: Stroke) -> None:
        if stroke.block:
            fill(row, paints=layout.PAINTS_BLOCK, value=self.things[stroke.block])
        elif stroke.creature:
            fill(row, paints=layout.PAINTS_CREATURE, value=self.things[stroke.creature] - BLOCKS)
        else:
            fill(row, paints=layout.PAINTS_BIOME, value=self.biomes[stroke.biome or ""])
        on = [self.things[name] for name in self.book.members(*stroke.on)]
        within = [self.biomes[name] for name in self.book.members(*stroke.within)]
        fill(
            row,
            layers=_bits(stroke.layers),
            chance=stroke.chance,
            on=self._run(on),
            within=self._run(within),
            on_bits=sum(set(map(id_bit, on))) or -1,
            within_bits=sum(set(map(id_bit, within))) or -1,
            n_bounds=len(stroke.where),
        )
        for n, (name, bounds) in enumerate(stroke.where.items()):
            row["bounds"][n] = (self.fields[name], *bounds)

    def _deed(self, index: int, deed: Deed) -> None:
        row = self.tables["deeds"][index]
        for n, need in enumerate(deed.needs):
            ids = self.things if need.role in ("station", "target") else self.slots
            row["needs"][n] = (
                self._group(need.names, ids),
                layout.ROLES.index(need.role),
                need.count,
            )
        for n, (name, amount) in enumerate(deed.gives.items()):
            row["gifts"][n] = (self.slots[name], int(amount), round(amount % 1 * CERTAIN))
        achievement = (
            self.book.sleep.achievement if deed.verb == "sleep" else deed.prize.achievement
        )
        body_part = self.book.items[deed.name].slot if deed.verb == "equip" else None
        # Here VOID stands for the floor of whichever layer it is.
        by_default = layout.VOID if deed.verb in ("mine", "smash") else NONE
        fill(
            row,
            n_needs=len(deed.needs),
            n_gifts=len(deed.gives),
            effort=deed.effort,
            leaves=self.things.get(deed.leaves or "", by_default),
            achievement=self.slots.get(achievement or "", NONE),
            wears_slot=self.body_parts.get(body_part or "", NONE),
            sates=deed.prize.sates,
            needs_room=deed.verb in MAKING_VERBS,
            action=layout.DO_ACTION,
            helpers=self._group(deed.helpers, self.slots),
        )
        if deed.verb in ("mine", "attack"):
            self.tables["gathering"][self.things[deed.name]] = index
        elif deed.verb == "sleep":
            self.tables["sleeping"] = index

    def _actions(self) -> tuple[str, ...]:
        """Each action is (what it does, how many deeds it may choose from, its argument)."""
        actions = {"noop": (layout.WAIT, 0, 0)}
        actions |= {name: (layout.MOVE, 0, way) for way, name in enumerate(_MOVES)}
        actions |= {"do": (layout.DO, 0, 0), "sleep": (layout.SLEEP, 0, 0)}
        if len(self.book.layers) > 1:
            actions |= {"dig_down": (layout.CLIMB, 0, 1), "climb_up": (layout.CLIMB, 0, -1)}
        index = int(self.tables["sleeping"]) + 1
        for name, deeds in itertools.groupby(self.rules.deeds[index:], action_name):
            size = len(list(deeds))
            self.tables["deeds"]["action"][index : index + size] = len(actions)
            actions[name] = (layout.WORK, size, index)
            index += size
        if self.book.mechanics:
            actions |= mechanics_actions(self.book, self.slots)
        self.tables["n_actions"] = len(actions)
        self.tables["actions"][: len(actions)] = list(actions.values())
        return tuple(actions)


def action_name(deed: Deed) -> str:
    """The action that works on a deed."""
    if deed.verb in ("mine", "attack"):
        return "do"
    return f"{_ACTION_PREFIX.get(deed.verb, deed.verb)}_{deed.name}".rstrip("_")
