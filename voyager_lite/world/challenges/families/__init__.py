"""The built-in families, one in each module, with a `GROUP`, a `draw` function and `SOLUTIONS`.

A family's own file has its levels 1 to 3, and is the place to start reading. The rest is in:

- `common`: distances, walking and parts of rooms, which many families use.
- `circuits`: the rooms and the circuit builders of adder, clock, gates, lamp and latch.
- `puzzles`: the room generators and planners for levels 4 and 5 of the other families.

A solution runs in the sandbox, together with every function and constant that it uses (see
`reference.py`). So that code uses plain tuples and dictionaries, and no classes.

No agent may import these: they hold the rooms' layouts and their reference solutions.
"""
