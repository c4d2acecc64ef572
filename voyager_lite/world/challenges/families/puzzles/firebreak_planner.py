"""Planning a round of cuts against several fires, for `firebreak`."""

from collections.abc import Callable, Collection, Iterator

from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.common.grid import beyond, distances, way_back
from voyager_lite.world.challenges.moves import neighbours

#: Where the player stands, and the tile that they face.
Pose = tuple[Place, Place]
#: The trees that can be cut between a fire and one bale, each with the tick at which it catches.
Threat = dict[Place, int]
#: Gives the tick at which a tree is gone, from when the player faces it and when it catches.
Method = Callable[[int, int], int]


def threat_of(path: list[Place], loose: Collection[Place], pace: int) -> Threat:
    """The threat along a path from a fire to a bale, of which only `loose` trees can be cut."""
    return {tree: steps * pace for steps, tree in enumerate(path, 1) if tree in loose}


def with_flint(facing: int, catches: int) -> int:
    """It takes one tick to set a tree alight, unless it has caught, and one to put it out."""
    return facing + (1 if facing >= catches else 2)


def by_hand(facing: int, catches: int) -> int:
    """Fell a tree in four ticks, or put it out once it has caught."""
    return min(facing + 4, max(facing, catches) + 1)


def approaches(pose: Pose, steps: dict[Place, int], tree: Place) -> Iterator[tuple[int, Place]]:
    """The ticks needed to face a tree from each side. Walking straight at it saves a turn."""
    for side in neighbours(tree):
        if side in steps:
            behind = beyond(tree, side)
            is_straight = pose == (side, tree) or steps.get(behind) == steps[side] - 1
            yield steps[side] + (0 if is_straight else 1), side


def walk_up_to(cut: Pose, steps: dict[Place, int]) -> list[Place]:
    """The steps of the walk that `approaches` counts."""
    side, tree = cut
    behind = beyond(tree, side)
    if steps.get(behind) == steps[side] - 1:
        return [*way_back(behind, steps)[::-1], side]
    return way_back(side, steps)[::-1]


def is_too_late(here: Place, tick: int, threats: list[Threat], pace: int) -> bool:
    """Whether the threats could not all be met, even with nothing in the way.

    A cut and the turn toward the next take at least two ticks.
    """
    deadlines = sorted(max(threat.values()) + pace for threat in threats)
    return any(tick + 2 * rank + 1 >= deadline for rank, deadline in enumerate(deadlines)) or any(
        all(tick + abs(x - here[0]) + abs(y - here[1]) >= threat[x, y] + pace for x, y in threat)
        for threat in threats
    )


def plan_cuts(
    start: Pose, ground: set[Place], threats: list[Threat], pace: int, method: Method
) -> list[Pose] | None:
    """Depth-first search for cuts that end every threat in time, at `pace` ticks for each tree.

    A tree must be gone before the next one catches. Its tile can then be walked over.
    """
    earliest: dict[tuple[Pose, frozenset[Place]], int] = {}

    def search(
        pose: Pose, tick: int, cut: frozenset[Place], left: list[Threat]
    ) -> list[Pose] | None:
        if not left:
            return []
        if earliest.get((pose, cut), tick + 1) <= tick or is_too_late(pose[0], tick, left, pace):
            return None
        earliest[pose, cut] = tick
        steps, moves = distances([pose[0]], ground | cut), []
        for tree, catches in {p: threat[p] for threat in left for p in threat}.items():
            for ticks, side in approaches(pose, steps, tree):
                if (done := method(tick + ticks, catches)) < catches + pace:
                    moves.append((2 * done + catches, done, (side, tree)))
        for _, done, move in sorted(moves):
            others = [threat for threat in left if move[1] not in threat]
            if (rest := search(move, done, cut | {move[1]}, others)) is not None:
                return [move, *rest]
        return None

    return search(start, 0, frozenset(), threats)
