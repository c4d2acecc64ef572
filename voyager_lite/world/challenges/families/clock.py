"""Make a lamp blink.

1. At any rate: a ring of wire with a torch in it.
2. At a given rate, which is set by how many repeaters are in the ring.
3. At a given rate, and only while a lever is on.
4. In an open hall, at one rate for each of two levers.
5. More slowly than all the repeaters together can delay it, so the rate has to be divided.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft
from voyager_lite.world.challenges.families._circuit_rooms import (
    cut_niches,
    hall_with_ports,
    is_straight,
    numbers,
    ring,
    settling_time,
)
from voyager_lite.world.challenges.families._circuits import (
    TOGGLE,
    Drawing,
    Part,
    build_circuit,
    or_gate,
)
from voyager_lite.world.challenges.families._wiring import (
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


def draw(room: Draft, level: int) -> None:
    rng = room.rng
    if level <= 3:
        repeaters = 0 if level == 1 else rng.randint(1, 6)
        _draw_ring(room, repeaters, has_lever=level == 3)
        rates = {level // 3: _interval(room, repeaters)}
    elif level == 4:
        hall_with_ports(room, rng.randint(18, 20), rng.randint(10, 15), numbers(rng, 2), [1])
        rates = {port: _interval(room, n) for port, n in enumerate(rng.sample(range(1, 7), 2), 1)}
        room.kit.update(redstone=96, redstone_torch=8, repeater=24, crossing=4)
    else:
        hall_with_ports(room, 20, rng.randint(16, 21), [1], [1])
        repeaters = rng.randint(16, 20)
        rates = {1: 2 * _interval(room, repeaters)}
        room.kit.update(redstone=128, redstone_torch=8, repeater=repeaters + 12, crossing=4)
    if level == 1:
        for _ in range(2):
            room.test(30, changes=(4, 30))
        room.ticks = 250
    else:
        testing = sum(_test_rate(room, port, ticks, level) for port, ticks in rates.items())
        room.ticks = 2 * testing + (150 if level <= 3 else 5 * room.kit.total())


def _interval(room: Draft, repeaters: int) -> int:
    """The ticks between two changes of a ring with a torch and some repeaters."""
    return room.delay("torch_off") + repeaters * room.delay("repeater_on")


def _test_rate(room: Draft, port: int, interval: int, level: int) -> int:
    """Add the steps for one rate, which runs always if `port` is 0. Returns how long they take."""
    inputs, settling = [port] if port else [], settling_time(room, 12 if level <= 3 else 24)
    counts = [1, 1, 1, 4 if level == 5 else CHANGES]
    room.test(settling, inputs=inputs)
    for count in counts:
        room.test(count * interval, inputs=inputs, changes=(count, count))
    if port:
        room.test(settling)
        room.test(2 * interval, off=[] if level == 5 else [1], changes=(0, 0))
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


def wanted_intervals(bot: BasicBot) -> dict[tuple[int, ...], int]:
    """The ticks from one change to the next, by the inputs that are on."""
    return {step.inputs: step.ticks for step in goal_of(bot).test if step.changes == (1, 1)}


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
    (interval,) = wanted_intervals(bot).values()
    build_ring(bot, (interval - 1) // time_repeater(bot))


def gated_ring(repeaters: int) -> Drawing:
    """The ring of level 3, folded into two rows. It runs while a is on."""
    back = repeaters // 2 + 1
    forward = "E" * (repeaters - back)
    return (
        f"a>#>{forward.ljust(back - 1, '#')}#x",
        f"  #{'W' * back}#",
    )


def build_two_clocks(bot: BasicBot) -> None:
    delay = time_repeater(bot)
    rings: list[Part] = [
        (gated_ring((interval - 1) // delay), {"a": port, "x": f"ring {port}"})
        for (port,), interval in wanted_intervals(bot).items()
    ]
    either: Part = (or_gate(), {"a": "ring 1", "b": "ring 2", "x": "either"})
    build_circuit(bot, [rings, [either]], {1: "either"})


def build_divided_clock(bot: BasicBot) -> None:
    """A toggle halves the rate of a ring."""
    (interval,) = wanted_intervals(bot).values()
    parts: list[Part] = [
        (gated_ring((interval // 2 - 1) // time_repeater(bot)), {"a": 1, "x": "fast"}),
        (TOGGLE, {"a": "fast", "x": "slow"}),
    ]
    build_circuit(bot, [parts], {1: "slow"})


SOLUTIONS = (build_ring, build_timed_ring, build_timed_ring, build_two_clocks, build_divided_clock)
