"""Finding monsters, for the solutions of the group "fights"."""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.challenges.draft import Place
from voyager_lite.world.challenges.families.common.grid import distance
from voyager_lite.world.challenges.moves import goal_of

SIDES = ("ahead", "left", "right", "back")


def places_in_view(bot: BasicBot, name: str) -> list[Place]:
    """Where a block or creature is in view, nearest first."""
    return [(tile.x, tile.y) for tile in bot.find(name)]


def side_with(bot: BasicBot, creature: str) -> str | None:
    """The side on which such a creature is next to the player, if there is one."""
    return next((side for side in SIDES if bot.look(side).creature == creature), None)


def next_target(bot: BasicBot, creature: str, ends: list[Place]) -> Place:
    """The nearest such creature. With none in view, the player patrols between two `ends`, of
    which the first is where they are heading; this swaps them on arrival."""
    if distance(bot.position(), ends[0]) <= 1 and not goal_of(bot).is_open:
        ends.reverse()
    return [*places_in_view(bot, creature), ends[0]][0]
