"""Reading goals: from a brief, a task list, a command line, a skill's page or a model's reply."""

from voyager_lite.parsing.briefs import MAX_GOALS, Brief, brief_of, brief_text, read_brief
from voyager_lite.parsing.vocabulary import Prose, Vocabulary

__all__ = ["MAX_GOALS", "Brief", "Prose", "Vocabulary", "brief_of", "brief_text", "read_brief"]
