"""Tiles that act by themselves, and rooms. None of it runs unless the rulebook has `mechanics`.

`signals` spread between tiles, `reactions` change a block after a delay, and `containers` hold
items. A room (`rooms`) has a goal (`goals`) that opens its exit.
"""
