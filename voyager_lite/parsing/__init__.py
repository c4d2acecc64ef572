"""Reading goals from a file or a command line: a list as people type it, or TOML."""

from voyager_lite.parsing.briefs import MAX_GOALS, Brief, brief_text, read_brief
from voyager_lite.parsing.lists import read_goals
from voyager_lite.parsing.vocabulary import Prose, Vocabulary

__all__ = ["MAX_GOALS", "Brief", "Prose", "Vocabulary", "brief_text", "read_brief", "read_goals"]
