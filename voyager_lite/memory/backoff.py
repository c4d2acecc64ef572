"""Backoff: how long to wait before retrying a goal that has failed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backoff:
    #: Iterations to wait after the first failure. The wait then doubles with each failure, or grows
    #: linearly if `doubles` is false.
    first: int
    doubles: bool = True
    longest: int = 2**62

    def rest(self, failures: int) -> int:
        """The iterations to wait after `failures` consecutive failures."""
        factor = 2 ** (failures - 1) if self.doubles and failures else failures
        return min(self.first * factor, self.longest)


#: The backoffs of the built-in curriculum and of the language-model curriculum.
FRONTIER, MODEL = Backoff(6), Backoff(5, doubles=False)
#: A step toward an item that is badly wanted.
URGENT = Backoff(1)
#: A job's feature is always retried soon, since the agent keeps improving.
FEATURE = Backoff(1, longest=32)
