"""The skill library: verified programs that call each other, and how to find and share them."""

from voyager_lite.skills_lib.folder import (
    read_skill,
    read_skills,
    skill_files,
    skill_folder,
    warn_of_strays,
    why_not_a_skill,
)
from voyager_lite.skills_lib.index import Index
from voyager_lite.skills_lib.library import Library
from voyager_lite.skills_lib.skill import Skill, make_skill
from voyager_lite.skills_lib.source import find_entry, split_redefined

__all__ = [
    "Index",
    "Library",
    "Skill",
    "find_entry",
    "make_skill",
    "read_skill",
    "read_skills",
    "skill_files",
    "skill_folder",
    "split_redefined",
    "warn_of_strays",
    "why_not_a_skill",
]
