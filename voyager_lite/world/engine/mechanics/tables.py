"""Compiling a rulebook's mechanics to `rules.mechanics`."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

import voyager_lite.world.engine.layout as engine
from voyager_lite.world.engine.layout import BLOCKS, NONE, Row, fill
from voyager_lite.world.engine.mechanics import layout, sight
from voyager_lite.world.engine.mechanics.storage import PAGES_PER_TICK
from voyager_lite.world.rules.deeds import Deed
from voyager_lite.world.rules.mechanics import Mechanics, Reaction
from voyager_lite.world.rules.schema import Rulebook

#: The kinds of action that there is one of for each item, by the start of their names.
ITEM_ACTIONS = {"apply": engine.APPLY, "put": engine.PUT, "drop": engine.DROP}


def mechanics_actions(book: Rulebook, slots: Mapping[str, int]) -> dict[str, tuple[int, int, int]]:
    """The actions that follow those of any rulebook, as rows of `rules.actions`."""
    actions = {f"face_{name}": (engine.TURN, 0, way) for way, name in enumerate(engine.WAYS)}
    actions |= {"step_back": (engine.STEP_BACK, 0, 0), "dig": (engine.DIG, 0, 0)}
    actions |= {"attack": (engine.ATTACK, 0, 0), "interact": (engine.INTERACT, 0, 0)}
    actions |= {"rotate": (engine.ROTATE, 0, 0)}
    usable = book.members(*(use.item for use in book.use.values()))
    for verb, does in ITEM_ACTIONS.items():
        items = usable if does == engine.APPLY else book.item_names()
        actions |= {f"{verb}_{item}": (does, 0, slots[item]) for item in items}
    return actions


def reactions_of(book: Rulebook) -> list[Reaction]:
    """The rulebook's reactions, and one for each plant whose growth none of them describes."""
    reactions = list(book.reactions.values())
    described = {(name, r.becomes) for r in reactions for name in book.members(*r.on)}
    return reactions + [
        Reaction(on=[name], becomes=block.grows_into, after=block.grows_after)
        for name, block in book.blocks.items()
        if block.grows_into and (name, block.grows_into) not in described
    ]


class MechanicsCompiler:
    def __init__(
        self,
        book: Rulebook,
        mechanics: Mechanics,
        tables: Row,
        things: Mapping[str, int],
        group: Callable[[Iterable[int]], tuple[int, int]],
    ) -> None:
        self.book, self.mechanics, self.things, self.group = book, mechanics, things, group
        self.tables = tables
        self.table = tables["mechanics"]
        self.parts = tables["mechanics"]["parts"]
        names = dict.fromkeys([mechanics.light, *book.signals])
        self.signals = {name: number for number, name in enumerate(names)}

    def compile(self, deeds: Sequence[Deed], slots: Mapping[str, int]) -> None:
        mechanics, things = self.mechanics, self.things
        fill(
            self.tables, has_mechanics=True, n_stacks=mechanics.slots, pages_per_tick=PAGES_PER_TICK
        )
        for name in ("pile", "wall", "floor", "shut_exit", "open_exit"):
            self.table[name] = things[getattr(mechanics, name)]
        self.table["stack"] = self.tables["slots"]["stack"] = mechanics.stack
        self.tables["slots"]["stack"][self.tables["slots"]["durability"] > 0] = 1
        self.tables["passage"][things[mechanics.open_exit]] = engine.THE_PLAYER
        self.tables["blocks"]["grows_into"] = 0  # plants grow by reactions instead
        self._parts()
        self._signals()
        self._reactions()
        self._deeds(deeds, slots)
        self._shadows()
        self._structures()

    def _ids(self, refs: Iterable[str]) -> list[int]:
        return [self.things[name] for name in self.book.members(*refs)]

    def _parts(self) -> None:
        self.parts["signal"] = self.parts["structure"] = NONE
        opaque = self._ids([*self.mechanics.opaque, self.mechanics.wall])
        self.parts["opaque"][opaque] = True
        fill(self.table, first_opaque=min(opaque), last_opaque=max(opaque))
        structures = list(self.book.structures)
        for name, block in self.book.blocks.items():
            fill(
                self.parts[self.things[name]],
                **block.model_dump(include={"stacks", "turns", "on"}),
                toggles=self.things.get(block.toggles or "", 0),
                structure=structures.index(block.enters) if block.enters else NONE,
                replaceable=block.form != "solid" and block.replaceable,
            )

    def _signals(self) -> None:
        sends = self.parts["sends"]
        sends[~self.parts["opaque"], layout.LIGHT_SIGNAL] = layout.CARRIES
        # A block shows the level of the signal that it carries, or else of the first that it sends.
        for name, signal in reversed(self.book.signals.items()):
            number = self.signals[name]
            self.table["strengths"][number] = signal.range + 1
            for refs, bits in (
                (signal.sources, layout.EVERY_SIDE),
                (signal.sent_ahead, layout.SENDS_AHEAD),
                (signal.sent_except_behind, layout.SENDS_AHEAD | layout.SENDS_ASIDE),
            ):
                sends[self._ids(refs), number] |= bits
                if number != layout.LIGHT_SIGNAL:
                    self.parts["signal"][self._ids(refs)] = number
            sends[self._ids(signal.crossings), number] |= layout.CROSSES
            self.parts["crosses"][self._ids(signal.crossings)] = True
        for name, signal in self.book.signals.items():
            sends[self._ids(signal.carriers), self.signals[name]] |= layout.CARRIES
            self.parts["signal"][self._ids(signal.carriers)] = self.signals[name]

    def _reactions(self) -> None:
        by_block = defaultdict(list)
        for index, reaction in enumerate(reactions_of(self.book)):
            does, blocks = layout.REACTIONS.index(reaction.does), self._ids(reaction.on)
            fill(
                self.table["reactions"][index],
                **reaction.model_dump(include={"strength", "behind", "after"}),
                given=self.signals.get(reaction.given or "", NONE),
                without=self.signals.get(reaction.without or "", NONE),
                occupied=NONE if reaction.occupied is None else reaction.occupied,
                does=does,
                becomes=self.things.get(reaction.becomes or "", 0),
                thrusts=self.things.get(reaction.thrusts or "", 0),
                creature=self.things.get(reaction.creature or "", BLOCKS) - BLOCKS,
            )
            self.parts["feels_weight"][blocks] |= reaction.occupied is not None
            if does in (layout.SMELT, layout.CRAFT):
                self.parts["machine"][blocks] = does
            for block in blocks:
                by_block[block].append(index)
        for block, indices in by_block.items():
            self.parts["reactions"][block] = self.group(indices)

    def _deeds(self, deeds: Sequence[Deed], slots: Mapping[str, int]) -> None:
        """Here a group is a run of deeds, since those of one verb lie together."""
        for verb, field in (("smelt", "smelts"), ("use", "uses")):
            indices = [index for index, deed in enumerate(deeds) if deed.verb == verb]
            self.table[field] = (min(indices, default=0), len(indices))
        self.table["crafts"] = NONE
        for index, deed in reversed(list(enumerate(deeds))):
            if deed.verb == "craft":
                self.table["crafts"][slots[deed.name]] = index

    def _shadows(self) -> None:
        width, height = self.book.world.view
        for tile in range(width * height):
            dx, dy = tile % width - width // 2, tile // width - height // 2
            steps = max(abs(dx), abs(dy))
            for step in range(1, steps):
                x, y = sight.along(dx, step, steps), sight.along(dy, step, steps)
                blocker = (y + height // 2) * width + x + width // 2
                self.table["shadows"][blocker, tile // sight.BITS] |= 1 << tile % sight.BITS

    def _structures(self) -> None:
        first = 0
        for row, structure in zip(
            self.table["structures"], self.book.structures.values(), strict=False
        ):
            rooms = len(structure.layouts[0])
            fill(row, first_plan=first, n_rooms=rooms, n_layouts=len(structure.layouts))
            first += rooms * len(structure.layouts)
