"""Voyager Lite: a Minecraft-style open world, and an agent that keeps learning in it."""
