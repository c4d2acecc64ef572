"""Redstone circuits: the rooms that test them, and how the reference solutions build them.

Levels 1 to 3 are drawn with `rooms`. They are solved by `wiring` in a corridor, and by `layout` in
a hall. Levels 4 and 5 are drawn by `cramped_halls` around one of the `designs`, and solved by
`compact`. Both `layout` and `compact` produce the `boards` that are then built.
"""
