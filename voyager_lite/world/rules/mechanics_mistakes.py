"""Mechanics that could not work as they are written. Every name is known by now to exist."""

from collections.abc import Iterator

from voyager_lite.world.rules.mechanics import (
    MOST_STACKS,
    SPECIAL_BLOCKS,
    VIEW_SIDE,
    Mechanics,
    Reaction,
)
from voyager_lite.world.rules.room_mistakes import chain_mistakes, room_mistakes
from voyager_lite.world.rules.schema import Block, Rulebook

#: The path to an entry, and what is wrong with it.
Problem = tuple[tuple[str | int, ...], str]

_NEEDS_MECHANICS = 'this needs a [mechanics] table, as extends = "survival" gives.'


def mechanics_mistakes(book: Rulebook) -> Iterator[Problem]:
    if book.mechanics is None:
        yield from ((where, _NEEDS_MECHANICS) for where in _uses_of_mechanics(book))
        return
    yield from _view_mistakes(book)
    yield from _special_block_mistakes(book, book.mechanics)
    yield from _signal_mistakes(book)
    for name, reaction in book.reactions.items():
        yield from (
            (("reactions", name), problem) for problem in _reaction_mistakes(book, reaction)
        )
    yield from _structure_mistakes(book)


def _uses_of_mechanics(book: Rulebook) -> Iterator[tuple[str, ...]]:
    for table in ("signals", "reactions", "structures", "rooms"):
        if getattr(book, table):
            yield (table,)
    for name, block in book.blocks.items():
        for field in ("stacks", "turns", "toggles", "on", "enters"):
            if getattr(block, field):
                yield "blocks", name, field
    for name, creature in book.creatures.items():
        if creature.behaviour in ("explode", "rest"):
            yield "creatures", name, "behaviour"
        if creature.recoils:
            yield "creatures", name, "recoils"


def _view_mistakes(book: Rulebook) -> Iterator[Problem]:
    if max(book.world.view) > VIEW_SIDE:
        yield ("world", "view"), f"with mechanics, it is at most {VIEW_SIDE} by {VIEW_SIDE}."
    if book.world.reach > min(book.world.view) // 2:
        yield ("world", "reach"), "with mechanics, all that is in reach must be in view."


def _special_block_mistakes(book: Rulebook, mechanics: Mechanics) -> Iterator[Problem]:
    forms = {"pile": "ground", "floor": "ground", "open_exit": "ground"}
    seen = set()
    for field in SPECIAL_BLOCKS:
        name, form = getattr(mechanics, field), forms.get(field, "solid")
        block, where = book.blocks[name], ("mechanics", field)
        if name in seen:
            yield where, f"{name} already has another job in this table."
        elif block.form != form or block.burns:
            yield where, f"{name} must be a {form} block that does not burn."
        elif field in ("pile", "loot_chest") and block.stacks != MOST_STACKS:
            yield where, f"{name} must have stacks = {MOST_STACKS}."
        seen.add(name)
    if _can_change(book, mechanics.wall):
        yield ("mechanics", "wall"), f"no rule may mine or change {mechanics.wall}."


def _can_change(book: Rulebook, name: str) -> bool:
    block = book.blocks[name]
    targets = [reaction.on for reaction in book.reactions.values()]
    targets += [use.on for use in book.use.values()] + [rule.on for rule in book.place.values()]
    ways = (block.drops, block.tool, block.toggles, block.grows_into, block.wreck)
    return any(way is not None for way in ways) or any(name in book.members(*on) for on in targets)


def _signal_mistakes(book: Rulebook) -> Iterator[Problem]:
    carried: dict[str, str] = {}
    for name, signal in book.signals.items():
        for block in book.members(*signal.carriers):
            if (first := carried.setdefault(block, name)) != name:
                problem = f"{block} already carries {first}, and a block can carry only one signal."
                yield ("signals", name, "carriers"), problem
        for block in book.members(*signal.sent_ahead, *signal.sent_except_behind):
            if not book.blocks[block].turns:
                yield (
                    ("signals", name),
                    f"{block} needs turns = true, to have an ahead and a behind.",
                )
    # A machine keeps its heat where another block would keep the level of a signal.
    jobs: dict[str, str] = {}
    for name, reaction in book.reactions.items():
        for block in book.members(*reaction.on) if reaction.does in ("smelt", "craft") else ():
            if block in carried or jobs.setdefault(block, reaction.does) != reaction.does:
                problem = f"{block} can do only one of smelting, crafting and carrying a signal."
                yield ("reactions", name), problem


def _reaction_mistakes(book: Rulebook, reaction: Reaction) -> Iterator[str]:
    if (reaction.does == "spawn") != bool(reaction.creature):
        yield 'does = "spawn" and a creature go together.'
    if reaction.does != "change" and (reaction.becomes or reaction.thrusts):
        yield 'becomes and thrusts go only with does = "change".'
    for name in book.members(*reaction.on):
        if lack := _lack(book.blocks[name], reaction):
            yield f"for this, {name} needs {lack}."


def _lack(block: Block, reaction: Reaction) -> str:
    if not block.turns and (reaction.behind or reaction.thrusts or reaction.does == "transfer"):
        return "turns = true"
    if reaction.does == "transfer" and not block.stacks:
        return "stacks = 1 or more"
    if reaction.does in ("smelt", "craft") and block.stacks != MOST_STACKS:
        return f"stacks = {MOST_STACKS}"
    return ""


def _structure_mistakes(book: Rulebook) -> Iterator[Problem]:
    items = set(book.item_names())
    for name, room in book.rooms.items():
        yield from ((("rooms", name), problem) for problem in room_mistakes(room, book, items))
    for name, structure in book.structures.items():
        if len({len(layout) for layout in structure.layouts}) > 1:
            yield ("structures", name, "layouts"), "they must all have the same number of rooms."
        for number, layout in enumerate(structure.layouts):
            for problem in chain_mistakes([book.rooms[room] for room in layout]):
                yield ("structures", name, "layouts", number), problem
