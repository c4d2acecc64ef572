"""The events of a visit to a structure. They name it by its entrance, which the player saw."""

from voyager_lite.records import Event, Need
from voyager_lite.world.bot import room_senses
from voyager_lite.world.bot.body import Body


def arrival(body: Body) -> Event:
    """The event of having just come into a room."""
    goal, entrance = room_senses.goal(body), _entrance(body)
    assert goal is not None
    if not entrance or (goal.number > 1 and goal.exit):
        return Event("enter", "", f"Passed room {goal.number - 1}.")
    if goal.exit is None:
        return Event("pass", entrance, f"Passed every room behind {entrance}.")
    kit = tuple(Need("input", (item,), count) for item, count in goal.kit.items())
    made_for = f" Its rooms were made for {', '.join(map(str, kit))}." if kit else ""
    return Event("enter", entrance, f"Went in by {entrance}.{made_for}", needs=kit)


def taking(body: Body, container: str, item: str, count: int) -> Event:
    """The event of having taken a stack. What is taken after a structure's last room is loot."""
    goal, entrance = room_senses.goal(body), _entrance(body)
    text, gained = f"Took {count} {item} from {container}.", {item: count}
    if entrance and goal and goal.exit is None:
        return Event("loot", entrance, text, gained=gained)
    return Event("take", container, text, gained=gained)


def _entrance(body: Body) -> str:
    """The block that leads to the structure that the player is in; "" if they are in none."""
    room, book = body.room, body.rules.book
    if room is None or not room["entrance"]:
        return ""
    by_plan = [name for name, s in book.structures.items() for rooms in s.layouts for _ in rooms]
    structure = by_plan[room["plan"]]
    return next((name for name, block in book.blocks.items() if block.enters == structure), "")
