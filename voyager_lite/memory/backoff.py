"""How long a goal rests after failing, before it is tried again."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Backoff:
    #: Iterations of rest after one failure. Each further one doubles it, or adds as much again.
    first: int
    doubles: bool = True
    longest: int = 2**62

    def rest(self, failures: int) -> int:
        """The iterations of rest after so many failures in a row."""
        factor = 2 ** (failures - 1) if self.doubles and failures else failures
        return min(self.first * factor, self.longest)


#: The built-in curriculum's, and a model curriculum's.
FRONTIER, MODEL = Backoff(6), Backoff(5, doubles=False)
#: A job's feature always comes back soon, since the agent gets stronger.
FEATURE = Backoff(1, longest=32)
