"""What the player has: meters, items and achievements, each a slot of the bag."""

from voyager_lite.world.engine.jit import helper
from voyager_lite.world.engine.layout import (
    COUNT,
    EVER,
    GAIN,
    HEALTH,
    MOST_NOTES,
    MOST_WORN,
    NONE,
    WEAR,
    Array,
    Row,
    State,
    Tables,
)

#: Each point of armour takes one part in this many off a blow, up to four fifths.
_ARMOUR_SCALE = 25


@helper
def note(world: State, role: int, slot: int, amount: int) -> None:
    if world.n_notes < MOST_NOTES:
        line = world.notes[world.n_notes]
        line.role, line.slot, line.amount = role, slot, amount
        world.n_notes += 1


@helper
def first_held(rules: Tables, bag: Array, group: Row) -> int:
    for m in range(group.first, group.first + group.size):
        if bag[COUNT, rules.members[m]]:
            return rules.members[m]
    return NONE


@helper
def total_held(rules: Tables, bag: Array, group: Row) -> int:
    total = 0
    for m in range(group.first, group.first + group.size):
        total += bag[COUNT, rules.members[m]]
    return total


@helper
def _stacks_for(rules: Tables, slot: int, count: int) -> int:
    return (count + rules.slots[slot].stack - 1) // rules.slots[slot].stack


@helper
def free_stacks(rules: Tables, bag: Array) -> int:
    free = rules.n_stacks
    for slot in range(rules.n_meters, rules.n_meters + rules.n_items):
        if bag[COUNT, slot]:
            free -= _stacks_for(rules, slot, bag[COUNT, slot])
    return free


@helper
def new_stacks(rules: Tables, bag: Array, slot: int, amount: int) -> int:
    """How many more stacks it takes to hold more of something, where stacks are limited."""
    if not rules.n_stacks or not rules.n_meters <= slot < rules.n_meters + rules.n_items:
        return 0
    held = bag[COUNT, slot]
    return _stacks_for(rules, slot, held + amount) - _stacks_for(rules, slot, held)


@helper
def fitting(rules: Tables, bag: Array, slot: int, amount: int) -> int:
    """How much of an amount of an item the player has room for."""
    held = bag[COUNT, slot]
    if new_stacks(rules, bag, slot, amount):
        stacks = _stacks_for(rules, slot, held) + max(0, free_stacks(rules, bag))
        amount = min(amount, stacks * rules.slots[slot].stack - held)
    return min(amount, rules.slots[slot].most - held)


@helper
def give(rules: Tables, world: State, bag: Array, slot: int, amount: int) -> None:
    """Add to a slot. A meter may overflow here; it is cut back once it has also fallen."""
    if slot >= rules.n_meters:
        amount = fitting(rules, bag, slot, amount)
    bag[COUNT, slot] += amount
    note(world, GAIN, slot, amount)
    if amount and not bag[EVER, slot]:
        bag[EVER, slot] = 1
        world.reward += rules.slots[slot].reward


@helper
def take(bag: Array, slot: int, amount: int) -> None:
    bag[COUNT, slot] -= amount
    if not bag[COUNT, slot]:
        bag[WEAR, slot] = 0


@helper
def wear(rules: Tables, bag: Array, slot: int) -> None:
    if rules.slots[slot].durability:
        bag[WEAR, slot] += 1
        if bag[WEAR, slot] >= rules.slots[slot].durability:
            bag[WEAR, slot] = 0
            take(bag, slot, 1)


@helper
def hurt(rules: Tables, world: State, bag: Array, damage: int) -> None:
    """Land a blow on the player. Armour softens it, and wears."""
    armour = 0
    for place in range(MOST_WORN):
        piece = world.worn[place]
        if piece and bag[COUNT, piece]:
            armour += rules.slots[piece].armour
            wear(rules, bag, piece)
    left = _ARMOUR_SCALE - min(armour, _ARMOUR_SCALE * 4 // 5)
    damage = (damage * left + _ARMOUR_SCALE - 1) // _ARMOUR_SCALE
    bag[COUNT, HEALTH] = max(0, bag[COUNT, HEALTH] - damage)
