"""Figures, three pixels wide and five high."""

import numpy as np

from voyager_lite.world.engine.layout import Array

_LETTERS = "0123456789+"
_FONT = """
### .#. ### ### #.# ### ### ### ### ### ...
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.# .#.
#.# .#. ### .## ### ### ### .#. ### ### ###
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..# .#.
### ### ### ### ..# ### ### .#. ### ### ...
"""


def lettering(text: str) -> Array:
    """True where there is ink. Each letter has a blank column before it."""
    font = np.array([[mark == "#" for mark in f" {row}"] for row in _FONT.strip().splitlines()])
    return np.hstack([font[:, 4 * _LETTERS.index(letter) :][:, :4] for letter in text])
