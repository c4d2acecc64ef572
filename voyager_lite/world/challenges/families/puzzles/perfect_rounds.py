"""Rooms with a job on many tiles, and no time for a wasted move.

The player works on the tile ahead, and a step, a step back or a turn takes one tick. A perfect
round is a tour in which each of those moves ends facing a tile whose job is still to do, and the
last ends beside the exit. A room is drawn by planting such a round, and solved by a beam search.
"""

import random
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import Any

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Draft, Place, area, beside
from voyager_lite.world.challenges.families.common.bitboards import (
    ROW,
    board_of,
    corner_of,
    index_of,
    indices_in,
    next_to,
    place_at,
    spread,
)
from voyager_lite.world.challenges.families.common.grid import beyond
from voyager_lite.world.challenges.moves import Known, look_around, way_between

#: Where the player stands, and the tile that they face.
Pose = tuple[Place, Place]
#: The blocks of a room that have been decided so far, by place.
Blocks = dict[Place, str]
#: A shortest way from the start to the chest of supplies, and the block that it is paved with.
LANE = [
    *area(5, 5, 5, 8),
    *area(6, 8, 8, 8),
    *area(8, 9, 8, 12),
    *area(9, 12, 12, 12),
    *area(12, 13, 12, 16),
    *area(13, 16, 16, 16),
]
LANE_FLOOR = "gravel"
CHEST = (17, 16)
#: All that is seen from the lane. So no time has to be allowed for looking around.
FIELD = {place for x, y in LANE for place in area(x - 5, y - 5, x + 5, y + 5)}
#: The part of it that can have a job or an obstacle.
OPEN_GROUND = FIELD - {*LANE, CHEST}
#: How many partial rounds the search keeps in each pass. Most rooms take only a few passes.
BEAM_WIDTHS = (5, 8, 10, 12, 15, 15, 20, 20, 25, 30, 40, 50, *(30, 60, 30, 200) * 6)


def plant_round(
    rng: random.Random,
    floor: Collection[Place],
    sites: Collection[Place],
    start: Pose,
    count: int,
    add_job: Callable[[Blocks, Place], Blocks],
    walkable: Collection[str],
) -> Blocks | None:
    """The blocks that a random perfect round needs, with one "exit"; or None if it gets stuck.

    It walks on `floor`, and has its jobs on `sites`. `add_job` gives the blocks that put a job on a
    place, or none if it cannot have one. `walkable` names those that can be stood on once their job
    is done. A tile that has only been walked on is "path".
    """
    history = [(start, {start[0]: "path"})]

    def crowding(move: Pose) -> float:
        """Slightly prefer jobs beside used tiles, which leaves the search fewer bottlenecks."""
        return 8 * rng.random() + sum(place in blocks for place in beside(move[1]))

    for _ in range(8 * count):
        (here, ahead), blocks = history[-1]
        moves = _moves_from(here, ahead) if len(history) <= count else []
        if not moves and (doors := [p for p in beside(here) if p in sites and p not in blocks]):
            return blocks | {rng.choice(doors): "exit"}
        moves = [
            (there, job)
            for there, job in moves
            if there in floor and job in sites and blocks.get(job, "path") == "path"
            if blocks.get(there, "path") in ("path", *walkable)
        ]
        for there, job in sorted(moves, key=crowding, reverse=True):
            trodden = {there: "path"} | blocks
            if added := add_job(trodden, job):
                history.append(((there, job), trodden | added))
                break
        else:
            # The round is stuck. It mostly backs up a few moves, and now and then a long way.
            del history[max(1, len(history) - int(rng.paretovariate(1))) :]
    return None


def _moves_from(here: Place, ahead: Place) -> list[Pose]:
    turns = [(here, place) for place in beside(here)]
    steps = [(place, beyond(here, place)) for place in beside(here)]
    return [*turns, *steps, (beyond(ahead, here), here)]


def plant_from_chest(
    rng: random.Random,
    count: int,
    add_job: Callable[[Blocks, Place], Blocks],
    walkable: Collection[str],
    obstacles: Collection[Place] = (),
) -> Blocks | None:
    """As `plant_round`, for a round of the field that begins at the end of the lane."""
    floor, sites = FIELD - {CHEST, *obstacles}, OPEN_GROUND.difference(obstacles)
    return plant_round(rng, floor, sites, (LANE[-1], CHEST), count, add_job, walkable)


def planted(blocks: Blocks, *names: str) -> list[Place]:
    return [place for place, block in blocks.items() if block in names]


def draw_field(room: Draft, blocks: Blocks, supplies: dict[str, int], count: int) -> None:
    """An empty field, with just the ticks to fetch the supplies and do `count` jobs."""
    room.put(sorted(FIELD), "flagstone", fixed=True)
    room.put(LANE, LANE_FLOOR, fixed=True)
    room.put(CHEST, "chest", holds=supplies, fixed=True)
    room.start(LANE[0], "south")
    room.exit(planted(blocks, "exit")[0])
    # Two ticks for each job, and one to spare for the last to take effect.
    room.ticks = len(LANE) + len(supplies) + 2 * count + 1
    room.require("ticks", at_most=room.ticks)


def fetch_supplies(bot: BasicBot) -> Known:
    """Follow the lane to the chest, and look around at each bend. Returns the map."""
    known: Known = {}
    look_around(bot, known)
    while ways := [way for way in ("ahead", "left", "right") if bot.look(way).name == LANE_FLOOR]:
        if ways[0] != "ahead":
            look_around(bot, known)
        bot.step(ways[0])
    look_around(bot, known)
    for _ in bot.look().holds:
        bot.use()
    return known


def score_round(here: int, faced: int, todo: int, ground: int, ends: int) -> int:
    """A heuristic score for a partial round, or 0 if it cannot be completed.

    `here` and `faced` are indices. `todo`, `ground` and `ends` (beside the exit) are bitboards.
    A step is allowed only if it ends facing a job. So the places that are still of use are those
    that such steps reach from the player, and from which such steps lead on to the exit.
    """
    # The places that can be entered by going each way, with a step or a step back.
    jobs = todo | 1 << faced
    east = ground & (todo >> 1 | todo << 1 & jobs << 2)
    west = ground & (todo << 1 | todo >> 1 & jobs >> 2)
    south = ground & (todo >> ROW | todo << ROW & jobs << 2 * ROW)
    north = ground & (todo << ROW | todo >> ROW & jobs >> 2 * ROW)
    reached, before = 1 << here, 0
    while reached != before:
        before = reached
        reached |= reached << 1 & east | reached << ROW & south
        reached |= reached >> 1 & west | reached >> ROW & north
    if todo & ~next_to(reached):
        return 0
    useful, before = reached & ends, 0
    while useful != before:
        before = useful
        useful |= ((useful & east) >> 1 | (useful & south) >> ROW) & reached
        useful |= ((useful & west) << 1 | (useful & north) << ROW) & reached
    if not useful or todo & ~next_to(useful):
        return 0
    # It is best if the jobs that are left lie close together, with many steps among few places.
    steps = useful << 1 & east, useful >> 1 & west, useful << ROW & south, useful >> ROW & north
    choices = sum([(board & useful).bit_count() for board in steps])
    one, two, three, four = useful << 1, useful >> 1, useful << ROW, useful >> ROW
    reached_twice = todo & ((one | two) & (three | four) | one & two | three & four)
    extent = useful.bit_count() + next_to(todo).bit_count()
    return 9999 + choices + reached_twice.bit_count() - 2 * extent


def plan_round(
    known: Known, jobs: list[Place], closing: list[Place], starts: list[Place], door: Place
) -> list[Pose]:
    """The pose for each job in a perfect round from one of the starts, found by beam search.

    The tiles of the `closing` jobs cannot be walked on once those are done. A job whose tile is not
    free is a leak to plug: it comes before the other jobs beside it, and its tile is free after.
    If no perfect round is found, this returns the longest partial one.
    """
    corner = corner_of(known)
    floor = board_of([place for place, tile in known.items() if tile.free], corner)
    closes, ends = board_of(closing, corner), next_to(board_of([door], corner))
    every_job = board_of(jobs, corner)
    leaks = every_job & ~floor
    # A pass tends to do first the jobs that earn a bonus.
    bonus, rng = dict.fromkeys(indices_in(every_job), 0.0), random.Random(0)

    def extend(beam: list[Any]) -> list[Any]:
        """Extend each partial round by one move and its job, in every way. The best come first.

        A state has its score, the player's index, the index faced, the jobs left, the bonus earned
        and the state before it.
        """
        ranked = {}
        for state in beam:
            _, here, faced, todo, earned, _ = state
            ground = (floor | leaks) & ~(closes & ~todo)
            doable, free = todo & (leaks | ~next_to(leaks & todo)), ground & ~(leaks & todo)
            moves = [(2 * here - faced, here)] if faced != here else []
            for stride in (1, -1, ROW, -ROW):
                moves += [(here, here + stride), (here + stride, here + 2 * stride)]
            for there, job in moves:
                if doable >> job & 1 and free >> there & 1:
                    rest = todo ^ 1 << job
                    # The way that the player faces matters only if they can step back to a job.
                    key = there, rest, job if rest >> there & 1 else 0
                    if key not in ranked:
                        score = score_round(there, job, rest, ground & ~(closes & 1 << job), ends)
                        total = earned + bonus[job]
                        ranked[key] = score + total if score else 0, there, job, rest, total, state
        return sorted([state for state in ranked.values() if state[0]], key=lambda s: -s[0])

    def poses_of(state: Any) -> list[Pose]:
        _, here, faced, _, _, before = state
        if before is None:
            return []
        return [*poses_of(before), (place_at(here, corner), place_at(faced, corner))]

    longest: list[Pose] = []
    indices = [index_of(place, corner) for place in starts]
    first = extend([(0, here, here, every_job, 0, None) for here in indices])
    for width in BEAM_WIDTHS:
        beam = first
        while longer := extend(beam[:width]):
            beam = longer
        left = beam[0][3]
        if not left:
            return poses_of(beam[0])
        longest = max(longest, poses_of(beam[0]), key=len)
        # Favour what was left undone, and a random patch so that no two passes fail alike.
        patch, lift = spread(1 << rng.choice(list(bonus)), floor, 4), rng.uniform(-5, 5)
        for job in bonus:
            change = (left >> job & 1) + lift * (patch >> job & 1) + 2 * rng.random()
            bonus[job] = 0.7 * bonus[job] + change
    return longest


def follow_round(bot: BasicBot, poses: Iterable[Pose]) -> Iterator[Place]:
    """Take up each pose in one move, and yield the place that is then faced."""
    for place, job in poses:
        if place == bot.position():
            bot.turn(way_between(place, job))
        elif job == bot.position():
            bot.step_back()
        else:
            bot.step(way_between(place, job))
        yield job
