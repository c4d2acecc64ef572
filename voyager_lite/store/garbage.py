"""A setting of Python's garbage collector for work that makes many small records."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

#: Several times the number of objects that an iteration makes and keeps until its end.
_NEW_OBJECTS = 30_000


@contextmanager
def fewer_collections() -> Iterator[None]:
    """Collect garbage less often, and afterwards put the collector's setting back.

    By default, Python collects so often that new records soon count as long-lived. That sets off
    collections of the whole heap, which can take longer than reading a long run does.
    """
    young, *older = gc.get_threshold()
    gc.set_threshold(young and max(young, _NEW_OBJECTS), *older)  # zero means never
    try:
        yield
    finally:
        gc.set_threshold(young, *older)
