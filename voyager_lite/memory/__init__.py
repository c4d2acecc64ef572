"""What the agent believes about its world, and what follows from that."""

from voyager_lite.memory.beliefs import Beliefs, beliefs_of
from voyager_lite.memory.facts import Fact, Facts, Thing

__all__ = ["Beliefs", "Fact", "Facts", "Thing", "beliefs_of"]
