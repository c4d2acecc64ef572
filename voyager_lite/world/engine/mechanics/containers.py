"""Tiles that hold items, and the machines that move, smelt and craft them.

A machine's stacks are its inputs, its fuel and its output. The item of a crafter's output stack is
its recipe, which stays when the stack is emptied.
"""

from voyager_lite.world.engine.bag import fitting, give
from voyager_lite.world.engine.cells import (
    floor_of,
    is_inner,
    is_member,
    part_at,
    set_block,
    spot,
    wake,
)
from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    COUNT,
    INPUT,
    NONE,
    OPPOSITE,
    STRIDES,
    Array,
    Mechanics,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.mechanics.layout import (
    AMOUNT,
    CRAFT,
    FACING,
    FUEL_STACK,
    ITEM,
    LEVEL,
    OUTPUT_STACK,
    SMELT,
    STACKS,
    is_fixed,
)

#: How far from the player a dropped inventory can be scattered.
_SCATTER = 5


@helper
def is_empty(tile: Array) -> bool:
    total = 0
    for stack in range(STACKS):
        total += tile[AMOUNT + stack]
    return total == 0


@helper
def _recipes(rules: Tables, part: Row, tile: Array) -> range:
    """The deeds that a machine can do."""
    if part.machine == SMELT:
        smelts = rules.mechanics.smelts
        return range(smelts.first, smelts.first + smelts.size)
    deed = rules.mechanics.crafts[tile[ITEM + OUTPUT_STACK]]
    return range(deed, deed + (deed != NONE))


@helper
def _is_an_input(rules: Tables, part: Row, tile: Array, item: int) -> bool:
    for index in _recipes(rules, part, tile):
        deed = rules.deeds[index]
        for n in range(deed.n_needs):
            if deed.needs[n].role == INPUT and is_member(rules, deed.needs[n].group, item):
                return True
    return False


@helper
def stack_for(rules: Tables, part: Row, tile: Array, item: int) -> int:
    """The stack of a container that would take one more of an item, or NONE."""
    first, end = 0, part.stacks
    if part.machine == SMELT and rules.slots[item].fuel:
        first, end = FUEL_STACK, OUTPUT_STACK
    elif part.machine:
        if not _is_an_input(rules, part, tile, item):
            return NONE
        end = FUEL_STACK if part.machine == SMELT else OUTPUT_STACK
    empty = NONE
    for stack in range(end - 1, first - 1, -1):
        if not tile[AMOUNT + stack]:
            empty = stack
        elif tile[ITEM + stack] == item:
            if tile[AMOUNT + stack] < rules.mechanics.stack:
                return stack
            if part.machine:  # one input must not crowd out the others
                return NONE
    return empty


@helper
def insert(rules: Tables, world: State, mechanics: Mechanics, at: int, item: int) -> bool:
    """Put one of an item into the container on a tile, if it will take it."""
    tile = mechanics.tiles[at]
    stack = stack_for(rules, part_at(rules, world, at), tile, item)
    if stack != NONE:
        tile[ITEM + stack] = item
        tile[AMOUNT + stack] += 1
        wake(world, at)
    return stack != NONE


@helper
def _move_one(rules: Tables, world: State, mechanics: Mechanics, source: int, target: int) -> None:
    """Move an item from the first stack that has any. A machine gives up only its output."""
    if not (is_inner(source) and is_inner(target)):
        return  # the rim of the window is paused
    part, tile = part_at(rules, world, source), mechanics.tiles[source]
    for stack in range(OUTPUT_STACK if part.machine else 0, part.stacks):
        if tile[AMOUNT + stack]:
            if insert(rules, world, mechanics, target, tile[ITEM + stack]):
                tile[AMOUNT + stack] -= 1
                wake(world, source)
            return


@helper
def transfer(rules: Tables, world: State, mechanics: Mechanics, at: int) -> None:
    """Pass an item on to the container ahead, and then draw one from the container behind."""
    facing = mechanics.tiles[at, FACING]
    _move_one(rules, world, mechanics, at, at + STRIDES[facing])
    _move_one(rules, world, mechanics, at + STRIDES[OPPOSITE[facing]], at)


@helper
def _stack_with(rules: Tables, tile: Array, need: Row) -> int:
    for stack in range(OUTPUT_STACK):
        if tile[AMOUNT + stack] >= need.count and is_member(rules, need.group, tile[ITEM + stack]):
            return stack
    return NONE


@helper
def _can_make(rules: Tables, part: Row, tile: Array, deed: Row) -> bool:
    product, made = deed.gifts[0], tile[AMOUNT + OUTPUT_STACK]
    if deed.n_gifts > 1 or (made and tile[ITEM + OUTPUT_STACK] != product.slot):
        return False
    fuel = tile[AMOUNT + FUEL_STACK] if rules.slots[tile[ITEM + FUEL_STACK]].fuel else 0
    for n in range(deed.n_needs):
        if deed.needs[n].role == INPUT:
            stack = _stack_with(rules, tile, deed.needs[n])
            if stack == NONE:
                return False
            if stack == FUEL_STACK:
                fuel -= deed.needs[n].count
    has_heat = part.machine == CRAFT or tile[LEVEL] > 0 or fuel > 0
    return has_heat and made + product.whole <= rules.mechanics.stack


@helper
def next_product(rules: Tables, part: Row, tile: Array) -> int:
    """The deed that a machine would do now, or NONE if it is starved or jammed."""
    for index in _recipes(rules, part, tile):
        if _can_make(rules, part, tile, rules.deeds[index]):
            return index
    return NONE


@helper
def produce(rules: Tables, part: Row, tile: Array) -> None:
    """Smelt or craft once, if the machine can. LEVEL holds the heat left for smelting."""
    index = next_product(rules, part, tile)
    if index == NONE:
        return
    deed = rules.deeds[index]
    for n in range(deed.n_needs):
        if deed.needs[n].role == INPUT:
            tile[AMOUNT + _stack_with(rules, tile, deed.needs[n])] -= deed.needs[n].count
    if part.machine == SMELT:
        if not tile[LEVEL]:
            tile[LEVEL] = rules.slots[tile[ITEM + FUEL_STACK]].fuel
            tile[AMOUNT + FUEL_STACK] -= 1
        tile[LEVEL] -= 1
    tile[ITEM + OUTPUT_STACK] = deed.gifts[0].slot
    tile[AMOUNT + OUTPUT_STACK] += deed.gifts[0].whole


@helper
def takes_as_recipe(rules: Tables, world: State, mechanics: Mechanics, at: int, item: int) -> bool:
    is_crafter = part_at(rules, world, at).machine == CRAFT
    can_be_set = is_crafter and not is_fixed(mechanics, at) and is_empty(mechanics.tiles[at])
    return can_be_set and rules.mechanics.crafts[item] != NONE


@helper
def put_by_hand(
    rules: Tables, world: State, bag: Array, mechanics: Mechanics, at: int, item: int
) -> bool:
    """Put in one held item. A crafter takes any product that it is no input of as its recipe."""
    if not bag[COUNT, item]:
        return False
    if not insert(rules, world, mechanics, at, item):
        if not takes_as_recipe(rules, world, mechanics, at, item):
            return False
        mechanics.tiles[at, ITEM + OUTPUT_STACK] = item
        wake(world, at)
        return True
    # The wear of a tool stays with the player, or storing it would mend it.
    bag[COUNT, item] -= 1
    return True


@helper
def take_by_hand(rules: Tables, world: State, bag: Array, mechanics: Mechanics, at: int) -> bool:
    """Take what fits of one stack: the last one, which is a machine's output."""
    tile = mechanics.tiles[at]
    for stack in range(STACKS - 1, -1, -1):
        item, amount = tile[ITEM + stack], tile[AMOUNT + stack]
        amount = fitting(rules, bag, item, amount) if amount else 0
        if amount:
            give(rules, world, bag, item, amount)
            tile[AMOUNT + stack] -= amount
            wake(world, at)
            return True
    return False


@helper
def tidy_container(rules: Tables, world: State, mechanics: Mechanics, at: int) -> None:
    """Leave a broken container's items in a pile, and remove a pile that is empty."""
    tile, part = mechanics.tiles[at], part_at(rules, world, at)
    for stack in range(OUTPUT_STACK if part.machine == CRAFT else STACKS):
        if not tile[AMOUNT + stack]:
            tile[ITEM + stack] = 0
    if is_empty(tile):
        if world.cells[at] & BLOCK_MASK == rules.mechanics.pile:
            set_block(rules, world, at, floor_of(rules, world))
    elif not part.stacks:
        set_block(rules, world, at, rules.mechanics.pile)


@helper
def _pile_up(rules: Tables, world: State, bag: Array, mechanics: Mechanics, at: int) -> bool:
    """Move as many kinds of item as fit from the bag to a new pile. False if the bag was empty."""
    tile, stack = mechanics.tiles[at], 0
    for item in range(rules.n_meters, rules.n_meters + rules.n_items):
        if bag[COUNT, item] and stack < STACKS:
            tile[ITEM + stack], tile[AMOUNT + stack] = item, bag[COUNT, item]
            bag[COUNT, item], stack = 0, stack + 1
            set_block(rules, world, at, rules.mechanics.pile)
    return stack > 0


@helper
def _takes_a_pile(rules: Tables, world: State, mechanics: Mechanics, at: int, dig: bool) -> bool:
    block, part = world.cells[at] & BLOCK_MASK, part_at(rules, world, at)
    if part.stacks or rules.blocks[block].burns or is_fixed(mechanics, at):
        return False
    return rules.gathering[block] != NONE if dig else part.replaceable


@helper
def drop_inventory(rules: Tables, world: State, bag: Array, mechanics: Mechanics) -> None:
    """Leave all that a dead player held in piles, on the nearest free tiles.

    In a tight spot, piles also take the place of blocks that could be mined.
    """
    for dig in (False, True):
        for distance in range(_SCATTER + 1):
            for dy in range(-distance, distance + 1):
                for dx in range(-distance, distance + 1):
                    at = spot(world.x + dx, world.y + dy)
                    if _takes_a_pile(rules, world, mechanics, at, dig) and not _pile_up(
                        rules, world, bag, mechanics, at
                    ):
                        return
