"""Rooms in which light or water must reach some tiles, and be kept from others.

There are only so many sources to set down, and only so many blocks to shield tiles from them. The
tiles to reach have mark 1, and those to spare have mark 2. Neither can be built on.
"""

from collections.abc import Callable, Collection

from voyager_lite.world.challenges.draft import Draft, Place
from voyager_lite.world.challenges.families.common.bitboards import (
    board_of,
    corner_of,
    indices_in,
    next_to,
    place_at,
    spread,
)
from voyager_lite.world.challenges.moves import Known

#: The most shields that one source needs.
MOST_SHIELDS = 4
#: How many partial plans the solution's search keeps. It starts narrow, and widens when it fails.
BEAM_WIDTHS = (10, 40, 160, 640, 2000)
#: The cost of a shield in the search's heuristic, in which a source costs 1.
SHIELD_COST = 0.12
#: A way to use one source, as bitboards: its site, its shields, and the marked tiles it reaches.
Option = tuple[int, int, int]
#: The sources and the shields of a plan, as bitboards.
Plan = tuple[int, int]


def plant_marks(
    room: Draft, floor: Collection[Place], sites: Collection[Place], reach: int, most: int
) -> tuple[int, int]:
    """Plant a random plan, and mark tiles of the floor by whether it reaches them.

    Returns the numbers of sources and shields in the best plan that a short search then finds.
    """
    rng, corner = room.rng, corner_of(floor)
    ground = board_of(floor, corner)
    spared = board_of(rng.sample(sorted(floor), len(floor) // 14), corner)
    vacant = board_of(sites, corner) & ~spared
    sources = shields = exposed = 0
    while vacant and sources.bit_count() < most:
        source = 1 << rng.choice(indices_in(vacant))
        vacant ^= source
        if options := options_at(source, ground, sources, spared, reach):
            own = rng.choice(options[:8])[1]  # those with the fewest shields come first
            sources, shields = sources | source, shields | own
            exposed |= spread(source, ground & ~own, reach)
            vacant &= ~(spread(source, ground & ~shields, reach - 1) | shields)

    def some(board: int, share: float) -> int:
        return sum(1 << index for index in indices_in(board) if rng.random() < share)

    reached = spread(sources, ground & ~shields, reach)
    fringe = reached & ~spread(sources, ground & ~shields, reach - 1)
    wanted = (fringe | some(reached, 0.35)) & ~sources
    spared |= some(ground & ~exposed & ~shields, 0.8)
    for mark, board in ((1, wanted), (2, spared)):
        room.change([place_at(index, corner) for index in indices_in(board)], mark=mark, fixed=True)
    nearby = spread(sources, ground, 2) & board_of(sites, corner) & ~(wanted | spared)
    search = make_beam_search(ground, wanted, spared, nearby, reach)
    while better := search(sources.bit_count(), shields.bit_count() - 1, 4):
        sources, shields = better
    return sources.bit_count(), shields.bit_count()


def options_at(source: int, ground: int, wanted: int, spared: int, reach: int) -> list[Option]:
    """Each minimal set of shields that keeps one source from reaching the tiles to spare."""
    options: list[Option] = []
    tries = [0]
    for number in range(MOST_SHIELDS + 1):
        larger = set()
        for shields in tries:
            if any(found & shields == found for _, found, _ in options):
                continue
            rings = [source]
            while len(rings) <= reach and not rings[-1] & spared:
                rings.append(rings[-1] | next_to(rings[-1]) & ground & ~shields)
            if not rings[-1] & spared:
                options.append((source, shields, rings[-1] & wanted))
            elif number < MOST_SHIELDS:
                # One more shield must be somewhere on a shortest way to a tile that was hit.
                tile = rings[-1] & spared
                for ring in rings[-2:0:-1]:
                    tile = next_to(tile & -tile) & ring
                    tile &= -tile
                    if not tile & wanted:
                        larger.add(shields | tile)
        tries = sorted(larger)
    return options


def make_beam_search(
    ground: int, wanted: int, spared: int, sites: int, reach: int
) -> Callable[[int, int, int], Plan | None]:
    """A beam search for a plan, given the most sources and shields, and the width of the beam."""
    reaching: dict[int, list[Option]] = {index: [] for index in indices_in(wanted)}
    for site in indices_in(sites):
        for option in options_at(1 << site, ground, wanted, spared, reach):
            for index in indices_in(option[2]):
                reaching[index].append(option)
    # A tile weighs more if the options that reach it reach few others. Then no option's tiles weigh
    # more than 1, so the weight of those that are left is a lower bound on the sources to come.
    sizes = {i: max([option[2].bit_count() for option in reaching[i]]) for i in reaching}
    weights = [(sum(1 << i for i in sizes if sizes[i] == n), 1 / n) for n in set(sizes.values())]
    hardest_first = sorted(reaching, key=lambda index: len({o[0] for o in reaching[index]}))

    def extend(beam: list[tuple[int, int, int]], sources_left: int, shields: int) -> list[Plan]:
        """Each way for one more source to reach the hardest tile that is left, best first."""
        costs = {}
        for left, placed, built in beam:
            for source, own, reached in reaching[next(i for i in hardest_first if left >> i & 1)]:
                plan = placed | source, built | own
                if plan[1].bit_count() <= shields and not plan[0] & plan[1]:
                    rest = left & ~reached
                    needed = sum([(rest & board).bit_count() * weight for board, weight in weights])
                    if needed < sources_left + 0.001:
                        costs[plan] = needed + SHIELD_COST * plan[1].bit_count()
        return sorted(costs, key=lambda plan: costs[plan])

    def search(sources: int, shields: int, width: int) -> Plan | None:
        beam = [(wanted, 0, 0)]
        for sources_left in reversed(range(sources)):
            kept: dict[tuple[int, int], tuple[int, int, int]] = {}
            for placed, built in extend(beam, sources_left, shields):
                # One source's shields can be in another's way, so this is worked out anew.
                left = wanted & ~spread(placed, ground & ~built, reach)
                if not left:
                    return placed, built
                # A narrow beam has no room for plans that differ only in where their shields are.
                key = left, built if width > 200 else built.bit_count()
                kept.setdefault(key, (left, placed, built))
                if len(kept) == width:
                    break
            beam = list(kept.values())
        return None

    return search


def plan_shields(
    known: Known, floor: list[Place], sites: list[Place], reach: int, sources: int, shields: int
) -> tuple[list[Place], list[Place]]:
    """Where the sources go, and where the shields do."""
    corner = corner_of(floor)
    wanted = board_of([place for place in floor if known[place].mark == 1], corner)
    spared = board_of([place for place in floor if known[place].mark == 2], corner)
    vacant = board_of(sites, corner) & ~(wanted | spared)
    search = make_beam_search(board_of(floor, corner), wanted, spared, vacant, reach)
    for width in BEAM_WIDTHS:
        if plan := search(sources, shields, width):
            placed, built = ([place_at(i, corner) for i in indices_in(board)] for board in plan)
            return placed, built
    return [], []
