"""The built-in families. Each module has a `GROUP`, a `draw` function and its `SOLUTIONS`.

No agent may import these: they hold the rooms' layouts and their reference solutions.
"""
