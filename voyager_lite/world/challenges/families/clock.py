"""Make a lamp blink.

1. At any rate: a ring of wire with a torch in it.
2. At a given rate, which is set by how many repeaters are in the ring.
3. At a given rate, and only while a lever is on.
4. Far more slowly than a ring of all the kit's torches would, in a cramped hall with no repeater.
5. More slowly still: thirteen torches have to count out 56 to 70 ticks.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families.circuits.compact import build_compact_circuit
from voyager_lite.world.challenges.families.circuits.cramped_halls import (
    add_step,
    cramped_hall,
    settling_ticks,
)
from voyager_lite.world.challenges.families.circuits.designs import (
    BLINK_30,
    BLINK_40,
    BLINK_42,
    BLINK_56,
    BLINK_60,
    BLINK_70,
)
from voyager_lite.world.challenges.families.circuits.rooms import (
    cut_niches,
    is_straight,
    ring,
    settling_time,
)
from voyager_lite.world.challenges.families.circuits.wiring import (
    face_bare_floor,
    fill_niche,
    lay,
    niches_with_inputs,
    repeater_fits,
)
from voyager_lite.world.challenges.moves import goal_of, leave

GROUP = "machines"
#: How many changes a test counts. So many tell any two rates apart that differ by a repeater.
CHANGES = 12
#: The designs of each level, with the torch delays from one blink to the next.
DESIGNS = {
    4: {BLINK_30: 30, BLINK_40: 40, BLINK_42: 42},
    5: {BLINK_56: 56, BLINK_60: 60, BLINK_70: 70},
}
#: How many blinks their test times. A period that is a few per cent off may get through.
BLINKS = 10


def draw(room: Draft, level: int) -> None:
    if level in DESIGNS:
        _draw_slow_clock(room, level)
        return
    repeaters = 0 if level == 1 else room.rng.randint(1, 6)
    _draw_ring(room, repeaters, has_lever=level == 3)
    if level == 1:
        for _ in range(2):
            room.test(30, changes=(4, 30))
        room.ticks = 250
    else:
        room.ticks = 150 + 2 * _test_rate(room, _interval(room, repeaters), has_lever=level == 3)


def _draw_slow_clock(room: Draft, level: int) -> None:
    """The lamp must change twice in each period, but may be on for any part of it."""
    design, delays = room.rng.choice(list(DESIGNS[level].items()))
    period = delays * room.delay("torch_off")
    cramped_hall(room, design)
    add_step(room, settling_ticks(room), off=[1])
    add_step(room, period, inputs=[1])
    for _ in range(BLINKS):
        add_step(room, period, inputs=[1], changes=(2, 2))
    add_step(room, settling_ticks(room))
    add_step(room, period, off=[1], changes=(0, 0))


def _interval(room: Draft, repeaters: int) -> int:
    """The ticks between two changes of a ring with a torch and some repeaters."""
    return room.delay("torch_off") + repeaters * room.delay("repeater_on")


def _test_rate(room: Draft, interval: int, has_lever: bool) -> int:
    """Add the steps that time a ring. Returns how long they take."""
    inputs, settling = [1] if has_lever else [], settling_time(room, 12)
    counts = [1, 1, 1, CHANGES]
    room.test(settling, inputs=inputs)
    for count in counts:
        room.test(count * interval, inputs=inputs, changes=(count, count))
    if has_lever:
        room.test(settling)
        room.test(2 * interval, off=[1], changes=(0, 0))
    return 2 * settling + (sum(counts) + 2) * interval


def _draw_ring(room: Draft, repeaters: int, has_lever: bool) -> None:
    """The lamp is near the start of the ring and a lever near its end, with straight tiles enough
    for the repeaters between them."""
    while True:
        path, filled = ring(room.rng, 8, room.range("power") + repeaters)
        wanted = [(path[1:3], 1), (path, 1), *([(path[-2:], 2)] if has_lever else [])]
        straight = sum(is_straight(path[n - 1 : n + 2]) for n in range(3, len(path) - 2))
        if straight >= repeaters and (niches := cut_niches(room.rng, filled, wanted)):
            break
    room.put([*path, *(place for niche in niches for place in niche)])
    room.put(niches[0][-1], "redstone_lamp", output=1)
    room.exit(niches[1][-1])
    if has_lever:
        room.put(niches[2][-1], "lever", input=1)
    room.start(path[0])
    room.kit.update(
        redstone=len(path), redstone_torch=1 + has_lever, repeater=8 if repeaters else 0
    )


def time_repeater(bot: BasicBot) -> int:
    """Find a repeater's delay by powering one with a torch, and take both up again."""
    bot.step()
    bot.place("repeater")
    bot.step_back()
    bot.place("redstone_torch")
    delay = 0
    while bot.look("ahead", 2).name == "repeater":
        bot.wait()
        delay += 1
    bot.dig()
    bot.step()
    bot.dig()
    bot.step_back()
    return delay


def wanted_interval(bot: BasicBot) -> int:
    """The ticks from one change to the next."""
    return next(step.ticks for step in goal_of(bot).test if step.changes == (1, 1))


def build_ring(bot: BasicBot, repeaters: int = 0) -> None:
    """A torch whose output comes round to put it out. A second torch, at a lever that is off, keeps
    it out."""
    lay(bot, "redstone_torch")
    while face_bare_floor(bot):
        if repeaters and repeater_fits(bot):
            lay(bot, "repeater")
            repeaters -= 1
        else:
            lay(bot, "redstone")
        for way in niches_with_inputs(bot):
            fill_niche(bot, way, "redstone_torch", "back")
    leave(bot)


def build_timed_ring(bot: BasicBot) -> None:
    """The torch takes one tick of each interval, and repeaters take the rest."""
    build_ring(bot, (wanted_interval(bot) - 1) // time_repeater(bot))


def build_slow_clock(bot: BasicBot) -> None:
    wanted = next(step.ticks for step in goal_of(bot).test if step.changes == (2, 2))
    periods = DESIGNS[4] | DESIGNS[5]
    build_compact_circuit(bot, [design for design in periods if periods[design] == wanted])


SOLUTIONS = (build_ring, build_timed_ring, build_timed_ring, build_slow_clock, build_slow_clock)
