"""Arithmetic on sixteen numbers at once.

A row of a chunk or a list of creatures is too short for numba to vectorise a loop over it. So
compiled code can `load` such a row as lanes, and use `+ - * & | ^ >>` and `abs` on it. Lanes act as
a small numpy array, but never widen: a number that meets them takes their type.

The bodies here say what each function does, and are what runs under NUMBA_DISABLE_JIT=1.
`simd_llvm.py` says the same to LLVM.
"""

from typing import Any, TypeAlias

import numpy as np

LANES = 16
CACHE_LINE = 64
Lanes: TypeAlias = np.ndarray[Any, Any]


def load(array: np.ndarray[Any, Any], at: int, count: int) -> Lanes:
    """`count` numbers of a flat array, then zeros. `count` is a constant, here and in `store`."""
    return np.concatenate([array[at : at + count], np.zeros(LANES - count, array.dtype)])


def store(array: np.ndarray[Any, Any], at: int, count: int, lanes: Lanes) -> None:
    array[at : at + count] = lanes[:count]


def column(records: np.ndarray[Any, Any], at: int, field: str) -> Lanes:
    """One field of a run of records."""
    return np.array(records[field][at : at + LANES])


def convert(lanes: Lanes, kind: type) -> Lanes:
    return lanes.astype(kind)


def below(left: Lanes | float, right: Lanes | float | np.uint32) -> int:
    """A bit for each lane in which `left` is less than `right`."""
    return sum(1 << lane for lane in np.flatnonzero(np.less(left, right)).tolist())


def where(bits: int, chosen: Lanes | float, others: Lanes) -> Lanes:
    """`chosen` in each lane whose bit is set, and `others` in the rest."""
    return np.where(bits >> np.arange(LANES) & 1, chosen, others).astype(others.dtype)


def highest_bit(bits: int) -> int:
    return int(bits).bit_length() - 1


def count_bits(bits: int) -> int:
    return int(bits).bit_count()


def prefetch(array: np.ndarray[Any, Any], row: int, start: int, stop: int) -> None:
    """Start bringing some bytes of a row into the processor's cache. Any row number is safe."""
