"""Checking a job's goals, and the files that it adds to a run folder."""

import os.path
from importlib.resources import files
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.jobs.job import features_for
from voyager_lite.parsing.briefs import Brief, brief_of, brief_text, read_brief
from voyager_lite.parsing.vocabulary import Prose, Vocabulary
from voyager_lite.settings import HUMAN, Settings
from voyager_lite.store.files import GIT

INIT_SCRIPT = "init.py"
ITERATIONS_A_GOAL = 50


def prepare(settings: Settings, vocabulary: Vocabulary) -> tuple[Settings, dict[str, str]]:
    """Check a job's goals. Returns its settings with their budget, and its folder's files."""
    if not settings.is_a_job:
        return settings, {}
    check_skills(settings)
    text = brief_text(Path(settings.brief)) if settings.brief else ""
    brief = brief_of_job(settings, text, vocabulary)
    brief.log_notes()
    count = len(features_for(brief.goals, vocabulary))
    if count and "iterations" not in settings.model_fields_set:
        settings = settings.changed(iterations=ITERATIONS_A_GOAL * count)
    script = files("voyager_lite.store").joinpath("init_script.txt").read_text(encoding="utf-8")
    brief_copy = {brief_file(settings): text} if settings.brief else {}
    return settings, {INIT_SCRIPT: script} | brief_copy


def check_skills(settings: Settings) -> None:
    if settings.is_a_job and not settings.skills:
        raise BadInput("a job needs skills = true, because each feature is verified by a skill")


def check_folder(folder: Path, settings: Settings) -> None:
    if settings.is_a_job and (folder / GIT).exists():
        raise BadInput(f"{folder} is a git repository, and a job makes its own. Choose another.")


def check_shifts(shifts: int | None, settings: Settings) -> None:
    if shifts is not None and not (settings.is_a_job and shifts >= 0):
        raise BadInput("shifts must be 0 or more, and applies only to a run of `solve`")


def brief_of_job(settings: Settings, text: str, vocabulary: Vocabulary) -> Brief:
    if settings.goals and settings.brief:
        raise BadInput("give goals or a brief, not both")
    try:
        if settings.brief:
            return read_brief(text, settings.brief, vocabulary)
        text = "\n".join(settings.goals)
        if (brief := brief_of(settings.goals, vocabulary)).goals:
            return brief
        raise BadInput("the goals are empty")
    except Prose as error:
        if has_a_planner(settings):
            return Brief(prose=text)
        if any(map(os.path.isfile, settings.goals)):
            raise BadInput(f"{error}\nTo read goals from a file, use --brief.") from None
        raise BadInput(f"{error}\nA brief in prose needs --model.") from None


def brief_file(settings: Settings) -> str:
    return "brief.toml" if settings.brief.lower().endswith(".toml") else "brief.txt"


def has_a_planner(settings: Settings) -> bool:
    return settings.model_for("curriculum") not in ("", HUMAN)
