"""Doing a deed: one check and one routine serve mining, crafting, placing and all the rest."""

from voyager_lite.world.engine.bag import (
    first_held,
    free_stacks,
    give,
    new_stacks,
    note,
    take,
    total_held,
    wear,
)
from voyager_lite.world.engine.cells import ahead, floor_of, is_member, set_block, spot, thing_in
from voyager_lite.world.engine.creatures import transform
from voyager_lite.world.engine.jit import helper, inlined
from voyager_lite.world.engine.layout import (
    BLOCK_MASK,
    BLOCKS,
    COUNT,
    FUEL,
    INPUT,
    NONE,
    STATION,
    TARGET,
    TOOL,
    VOID,
    Array,
    Row,
    State,
    Tables,
)
from voyager_lite.world.engine.rng import die, roll


@helper
def _spare_fuel(rules: Tables, bag: Array, deed: Row, fuels: Row) -> int:
    """The first fuel held that the deed does not also take as an input."""
    for m in range(fuels.first, fuels.first + fuels.size):
        fuel = rules.members[m]
        spare = bag[COUNT, fuel]
        for n in range(deed.n_needs):
            need = deed.needs[n]
            if spare and need.role == INPUT and is_member(rules, need.group, fuel):
                spare -= need.count
        if spare > 0:
            return fuel
    return NONE


@helper
def _station_near(rules: Tables, world: State, stations: Row) -> int:
    for y in range(world.y - rules.reach, world.y + rules.reach + 1):
        for x in range(world.x - rules.reach, world.x + rules.reach + 1):
            block = world.cells[spot(x, y)] & BLOCK_MASK
            if is_member(rules, stations, block):
                return block
    return NONE


@helper
def is_met(rules: Tables, world: State, bag: Array, deed: Row, need: Row) -> bool:
    if need.role == INPUT or need.role == TOOL:
        return total_held(rules, bag, need.group) >= need.count
    if need.role == FUEL:
        return world.heat > 0 or _spare_fuel(rules, bag, deed, need.group) != NONE
    if need.role == STATION:
        return _station_near(rules, world, need.group) != NONE
    return is_member(rules, need.group, thing_in(world.cells[ahead(world)]))


@inlined
def can_do(rules: Tables, world: State, bag: Array, index: int) -> bool:
    deed = rules.deeds[index]
    for n in range(deed.n_needs):  # noqa: SIM110 (numba has no generators)
        if not is_met(rules, world, bag, deed, deed.needs[n]):
            return False
    return True


@helper
def _stacks_freed(rules: Tables, bag: Array, deed: Row) -> int:
    """How many stacks of the inventory a deed's inputs would leave empty."""
    freed = 0
    for n in range(deed.n_needs):
        need = deed.needs[n]
        owed = need.count if need.role == INPUT else 0
        for m in range(need.group.first, need.group.first + need.group.size if owed else 0):
            paid = min(owed, bag[COUNT, rules.members[m]])
            freed -= new_stacks(rules, bag, rules.members[m], -paid)
            owed -= paid
    return freed


@helper
def overflow(rules: Tables, bag: Array, deed: Row) -> int:
    """The first item that a deed is sure to give and that would not all fit, or NONE."""
    stacks = 0
    for g in range(deed.n_gifts):
        slot, amount = deed.gifts[g].slot, deed.gifts[g].whole
        if slot >= rules.n_meters and bag[COUNT, slot] + amount > rules.slots[slot].most:
            return slot
        stacks += new_stacks(rules, bag, slot, amount)
        if stacks and stacks > free_stacks(rules, bag) + _stacks_freed(rules, bag, deed):
            return slot
    return NONE


@helper
def speed_at(rules: Tables, bag: Array, deed: Row) -> int:
    """The effort that one tick works off, with the tools that would be used."""
    tool = first_held(rules, bag, deed.helpers)
    for n in range(deed.n_needs):
        if deed.needs[n].role == TOOL:
            tool = first_held(rules, bag, deed.needs[n].group)
    return 1 if tool == NONE else rules.slots[tool].speed


@helper
def work_on(rules: Tables, world: State, bag: Array, index: int) -> bool:
    """Put a tick's work into a deed, and tell whether that finishes it."""
    if world.working != index:
        world.working, world.work = index, 0
    world.work += speed_at(rules, bag, rules.deeds[index])
    return world.work >= rules.deeds[index].effort


@helper
def _pay(rules: Tables, world: State, bag: Array, deed: Row, need: Row) -> None:
    if need.role == INPUT:
        owed = need.count
        for m in range(need.group.first, need.group.first + need.group.size):
            paid = min(owed, bag[COUNT, rules.members[m]])
            if paid:
                take(bag, rules.members[m], paid)
                note(world, INPUT, rules.members[m], paid)
                owed -= paid
    elif need.role == TOOL:
        tool = first_held(rules, bag, need.group)
        note(world, TOOL, tool, 1)
        if deed.wears_slot == NONE:
            wear(rules, bag, tool)
        else:
            world.worn[deed.wears_slot] = tool
    elif need.role == FUEL:
        if world.heat == 0:
            world.fuel = _spare_fuel(rules, bag, deed, need.group)
            world.heat = rules.slots[world.fuel].fuel
            take(bag, world.fuel, 1)
        world.heat -= 1
        note(world, FUEL, world.fuel, 1)
    elif need.role == STATION:
        note(world, STATION, _station_near(rules, world, need.group), 1)
    else:
        note(world, TARGET, thing_in(world.cells[ahead(world)]), 1)


@helper
def reward(rules: Tables, world: State, bag: Array, index: int) -> None:
    """Hand over what a deed gives. Its achievement counts unless luck gave nothing at all."""
    deed = rules.deeds[index]
    world.deed = index
    lucky = deed.n_gifts == 0
    for g in range(deed.n_gifts):
        gift = deed.gifts[g]
        amount = gift.whole + (gift.chance > 0 and die(roll(world), 0) < gift.chance)
        if amount:
            lucky = True
            give(rules, world, bag, gift.slot, amount)
            if deed.sates and gift.slot < rules.n_meters:
                world.timers[gift.slot] = 0
    if lucky and deed.achievement != NONE:
        give(rules, world, bag, deed.achievement, 1)


@helper
def finish(rules: Tables, world: State, bag: Array, index: int, at: int) -> None:
    """Complete a deed that `can_do` allows, on the tile `at` (NONE if it is already cleared)."""
    deed = rules.deeds[index]
    world.working = NONE
    for n in range(deed.n_needs):
        _pay(rules, world, bag, deed, deed.needs[n])
    aid = first_held(rules, bag, deed.helpers)
    if aid != NONE:
        wear(rules, bag, aid)
    if deed.leaves >= BLOCKS:
        transform(rules, world, at, deed.leaves - BLOCKS)
    elif deed.leaves != NONE and at != NONE:
        set_block(rules, world, at, floor_of(rules, world) if deed.leaves == VOID else deed.leaves)
    reward(rules, world, bag, index)
