"""The assisted Bot under a rulebook with mechanics, where it can do all that the basic Bot can."""

from voyager_lite.world.bot.basic import BasicBot
from voyager_lite.world.bot.bot import Bot
from voyager_lite.world.engine.layout import NONE


class CombinedBot(Bot, BasicBot):
    """The player's hands, feet and senses. It knows only tiles that have been seen.

    In the open world it walks around or digs through what is in its way, keeps the drops, and hits
    back when attacked; a refusal raises `ActionFailed`. In a room it finds no path and never fights
    by itself: there the hands work on the tile ahead, and return whether they had an effect. A
    `way` is "ahead", "left", "right" or "back", or a compass direction such as "north".
    """

    def attack(self, creature: str | None = None, count: int = 1) -> bool:  # type: ignore[override]
        """Defeat `count` such creatures in view. With no name, strike the one ahead once."""
        if creature is None:
            return BasicBot.attack(self)
        Bot.attack(self, creature, count)
        return True

    def place(  # type: ignore[override]
        self, item: str, at: tuple[int, int] | str | None = None, facing: str | None = None
    ) -> bool:
        """Set something down beside the player, or on the free tile `at` (x, y); in a room, on the
        tile ahead. It faces away from the player, or else is rotated to `facing`."""
        if isinstance(at, str):  # a skill for the basic Bot gives `facing` in this position
            at, facing = None, at
        if at is None and self.room():
            return BasicBot.place(self, item, facing)
        way = NONE if facing is None else self._way(facing)
        Bot.place(self, item, at)
        self._rotate_to(way)
        return True

    def use(self, item: str | None = None, on: str | None = None) -> bool:  # type: ignore[override]
        """Use an item once on the nearest such block or creature; in a room, on the tile ahead.
        With no item, use an empty hand: to work a switch, to take a stack from a container, or to
        go in by an entrance."""
        if item is not None and (on is not None or not self.room()):
            Bot.use(self, item, on)
            return True
        if on is not None:
            self._driver.approach("use", self._thing(on))
        return BasicBot.use(self, item)

    def wait(self, ticks: int = 1) -> None:
        """Let time pass."""
        (BasicBot if self.room() else Bot).wait(self, ticks)
