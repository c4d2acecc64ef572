"""Casting dams from lava and water, for `dam`.

Lava that is poured on a bank flows onto the low ground beside it, where water turns it to stone.
Both are scooped up again, which leaves pits in the bank that a flood can pass through.
"""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.common.grid import distances, way_back
from voyager_lite.world.challenges.moves import Known, neighbours, walk_to, way_between

#: Where the player stands, where the lava is poured, where the water is, and the stones made.
Cast = tuple[Place, Place, Place, frozenset[Place]]
#: A spring, how far it flows, and the low ground.
Basin = tuple[Place, int, set[Place]]


def possible_casts(low: set[Place], banks: set[Place], loose: set[Place]) -> list[Cast]:
    """The player stands on a bank, and can pour only on a `loose` one, which is not fixed.

    Water that is poured where the lava was turns all of the flow to stone. Water that is poured on
    another side of the player reaches only the tile in the corner between the two.
    """
    casts = []
    for lava in sorted(loose):
        flow = low.intersection(neighbours(lava))
        for stand in [place for place in neighbours(lava) if place in banks]:
            for water in [place for place in neighbours(stand) if place in loose]:
                if stones := flow.intersection(neighbours(water)):
                    casts.append((stand, lava, water, frozenset(stones)))
    return casts


def changed_by(cast: Cast) -> set[Place]:
    return {cast[1], cast[2], *cast[3]}


def used_by(cast: Cast) -> set[Place]:
    return {*cast[:3], *neighbours(cast[1])}


def is_independent(cast: Cast, others: list[Cast]) -> bool:
    """Whether a cast works the same before and after the others."""
    changed, used = changed_by(cast), used_by(cast)
    return all(changed.isdisjoint(used_by(o)) and used.isdisjoint(changed_by(o)) for o in others)


def flood(basin: Basin, casts: list[Cast], with_pits: bool = True) -> dict[Place, int]:
    """The steps from the spring to each tile that gets wet."""
    spring, reach, low = basin
    pits = [place for cast in casts for place in cast[1:3]] if with_pits else []
    return distances([spring], low.union(pits).difference(*[cast[3] for cast in casts]), reach)


def casts_within(
    stones: int,
    basin: Basin,
    options: list[Cast],
    dry: list[Place],
    wet: list[Place],
    made: list[Cast],
) -> list[Cast] | None:
    """Depth-first search for more casts, of so many stones in all, that keep only some tiles dry.

    Any path that the water still has to one of those needs a stone somewhere on it.
    """
    steps = flood(basin, made)
    if not all(place in steps for place in wet):
        return None
    paths = [set(way_back(place, steps)) for place in dry if place in steps]
    if not paths:
        return made
    options = [cast for cast in options if len(cast[3]) <= stones]
    if stones == 1:
        paths = [set.intersection(*paths)]
    choices = min(
        ([cast for cast in options if not path.isdisjoint(cast[3])] for path in paths), key=len
    )
    for cast in choices:
        options.remove(cast)
        left = stones - len(cast[3])
        others = [other for other in options if is_independent(other, [cast])] if left else []
        if plan := casts_within(left, basin, others, dry, wet, [*made, cast]):
            return plan
    return None


def fewest_stones(
    basin: Basin, casts: list[Cast], dry: list[Place], wet: list[Place]
) -> list[Cast]:
    """The casts with the fewest stones that keep the `dry` tiles dry, and let the `wet` ones flood.

    No cast may touch a dry tile, since lava would wash away the torch on it.
    """
    options = {cast[1:]: cast for cast in casts if used_by(cast).isdisjoint(dry)}
    plans = (casts_within(n, basin, list(options.values()), dry, wet, []) for n in range(1, 6))
    return next(filter(None, plans))


def make_cast(bot: BasicBot, cast: Cast, known: Known) -> None:
    """Each fluid is scooped up before it can spread any farther."""
    stand, lava, water, stones = cast
    walk_to(bot, [stand], known)
    bot.turn(way_between(stand, lava))
    bot.use("lava_bucket")
    while bot.tile(*min(stones)).name != "flowing_lava":
        bot.wait()
    bot.use("bucket")
    bot.turn(way_between(stand, water))
    bot.use("water_bucket")
    bot.use("bucket")
    while bot.find("flowing_lava"):
        bot.wait()
    known.update({place: bot.tile(*place) for place in stones})
