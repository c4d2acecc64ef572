"""What the agent believes about its world, and what follows from that."""

from voyager_lite.memory.beliefs import Beliefs, beliefs_of
from voyager_lite.memory.facts import Fact, Facts, Thing
from voyager_lite.memory.ladder import Capability, Evidence, Rung
from voyager_lite.memory.lessons import Lesson

__all__ = [
    "Beliefs",
    "Capability",
    "Evidence",
    "Fact",
    "Facts",
    "Lesson",
    "Rung",
    "Thing",
    "beliefs_of",
]
