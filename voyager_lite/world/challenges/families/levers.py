"""Open the doors on the way with the levers and plates that are wired to them.

1. One lever and one door, in a straight corridor.
2. Several, in a corridor that winds. A torch in a wire inverts it, so that its lever must be off.
3. Some levers are right already, and switching them shuts their doors. Some doors have plates.
4. Each door of a passage opens for a moment, long after its plate is pressed. Some are pairs, that
   a lever must swap while the player stands in the first. The delays must be read from the lines,
   and all the switches worked in one round that has hardly a tick to spare.
5. The same with more doors.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import STEPS, Draft, beside
from voyager_lite.world.challenges.families.common.walking import step_along_wall
from voyager_lite.world.challenges.families.puzzles.delay_lines import (
    draw_delay_lines,
    run_through_doors,
)
from voyager_lite.world.challenges.shapes import corridor

GROUP = "routes"
LEVERS = ("lever", "lever_on")


def draw(room: Draft, level: int) -> None:
    if level <= 3:
        _draw_corridor(room, level)
    else:
        draw_delay_lines(room, plates=level + 2, levers=2)
    # Nothing can be dug up or set down, so no door can be powered in any other way.
    room.change(list(room.tiles), fixed=True)


def _draw_corridor(room: Draft, level: int) -> None:
    rng = room.rng
    kinds = [["wrong"], ["wrong"] * 3, ["wrong", "wrong", "right", "right", "plate"]][level - 1]
    rng.shuffle(kinds)
    # A stretch is some bare floor, then a lever, its wire and its door.
    stretches = [(rng.randint(1, 3), 0 if kind == "plate" else rng.randint(2, 4)) for kind in kinds]
    length = sum(gap + wire + 2 for gap, wire in stretches) + 1
    path, at = corridor(room, length, bends=level > 1, floor="flagstone"), 0
    for kind, (gap, wire) in zip(kinds, stretches, strict=True):
        switch, *line, door = path[at + gap : at + gap + wire + 2]
        at += gap + wire + 2
        if kind == "plate":
            room.put(switch, "stone_pressure_plate")
            room.put(door, "iron_door")
            continue
        inverted = level > 1 and rng.random() < 0.5
        room.put(switch, "lever_on" if inverted != (kind == "right") else "lever")
        room.put(line, "redstone_wire")
        room.put(door, "iron_door", mark=1)
        if inverted:
            facing = list(STEPS)[beside(line[-2]).index(line[-1])]
            room.put(line[-1], "redstone_torch", facing=facing)
    room.require("blocks", "iron_door", mark=1, at_most=0)
    room.ticks, room.warm_up = 4 * length, 8


def switch(bot: BasicBot) -> None:
    """Switch the lever ahead, and give its doors time to move."""
    bot.use()
    bot.wait(2)


def switch_every_lever(bot: BasicBot) -> None:
    room = bot.room()
    while bot.room() == room:
        if not bot.look().free:
            bot.turn("left" if bot.look("left").free else "right")
        if bot.look().name in LEVERS:
            switch(bot)
        bot.step()


def switch_when_stopped(bot: BasicBot) -> None:
    """At a shut door, wait if on a plate. Otherwise go back along the wire to its lever."""
    room = bot.room()
    while bot.room() == room:
        if not any(bot.look(way).name == "iron_door" for way in ("ahead", "left", "right")):
            step_along_wall(bot)
        elif bot.look("ahead", 0).name in ("stone_pressure_plate", "pressed_plate"):
            bot.wait()
        else:
            while bot.look("ahead", 0).name not in LEVERS:
                step_along_wall(bot)
            bot.step("back")
            bot.turn("back")
            switch(bot)
            bot.turn("back")


SOLUTIONS = (
    switch_every_lever,
    switch_every_lever,
    switch_when_stopped,
    run_through_doors,
    run_through_doors,
)
