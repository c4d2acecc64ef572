"""Pictures of the world. Drawing only reads a world, and never touches its random numbers."""

from voyager_lite.world.art.painter import paint
from voyager_lite.world.art.screen import Screen, render
from voyager_lite.world.art.sprites import Sprites
from voyager_lite.world.art.terminal import ansi

__all__ = ["Screen", "Sprites", "ansi", "paint", "render"]
