"""What `solve` adds to a run: a brief, an Initializer, and the feature list as the curriculum."""

import os.path
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from voyager_lite.agent.gate import Gate
from voyager_lite.agent.job import Job, features_for
from voyager_lite.agent.placed import Ground
from voyager_lite.agent.stage import Life
from voyager_lite.agent.story import handover
from voyager_lite.cast import Cast
from voyager_lite.curriculum.feature_list import FeatureList
from voyager_lite.errors import BadInput
from voyager_lite.learner import Learner
from voyager_lite.learner.coder import ready_made
from voyager_lite.llm.curriculum import ModelCurriculum
from voyager_lite.llm.initializer import ModelInitializer
from voyager_lite.parsing import Brief, Prose, Vocabulary, brief_of, brief_text, read_brief
from voyager_lite.records import Goal
from voyager_lite.roles import Coder, Curriculum, Situation
from voyager_lite.settings import HUMAN, Settings
from voyager_lite.store.files import GIT

INIT_SCRIPT = "init.py"
ITERATIONS_A_GOAL = 50


def prepare(settings: Settings, vocabulary: Vocabulary) -> tuple[Settings, dict[str, str]]:
    """Check a job's goals. Returns its settings with their budget, and its folder's files."""
    if not settings.is_a_job:
        return settings, {}
    if not settings.skills:
        raise BadInput("a job needs skills = true, because a feature passes by its skill")
    text = brief_text(Path(settings.brief)) if settings.brief else ""
    brief = _brief(settings, text, vocabulary)
    brief.tell_caveat()
    count = len(features_for(brief.goals, vocabulary))
    if count and "iterations" not in settings.model_fields_set:
        settings = settings.changed(iterations=ITERATIONS_A_GOAL * count)
    script = files("voyager_lite.store").joinpath("init_script.txt").read_text(encoding="utf-8")
    return settings, {INIT_SCRIPT: script} | ({_copy(settings): text} if settings.brief else {})


def check_folder(folder: Path, settings: Settings) -> None:
    if settings.is_a_job and (folder / GIT).exists():
        raise BadInput(f"{folder} is a git repository, and a job makes its own. Choose another.")


def check_shifts(shifts: int | None, settings: Settings) -> None:
    if shifts is not None and not (settings.is_a_job and shifts >= 0):
        raise BadInput("shifts is a count of 0 or more, and only for a run of `solve`")


def job(cast: Cast, gate: Gate, life: Life) -> Job:
    store, vocabulary = cast.store, cast.vocabulary

    def plan(situation: Situation) -> tuple[Brief, Sequence[Goal]]:
        settings = store.settings
        brief = _brief(settings, store.journal.file(_copy(settings)), vocabulary)
        if not _has_a_model(settings):
            return brief, ()
        planner = ModelCurriculum(cast.models, settings.without)
        return ModelInitializer(planner, vocabulary).plan(brief, situation)

    return Job(store, gate, vocabulary, plan, Ground(life, store.settings.seed))


def curriculum(cast: Cast, own: Curriculum | None, coder: Coder) -> FeatureList:
    """The features come first. The run's usual curriculum finds the steps toward them."""
    return FeatureList(
        toward=lambda pursued: own or cast.curriculum(pursued),
        bold=not isinstance(coder, Learner),
        ready_made=ready_made,
        handover=lambda: handover(cast.store.journal),
    )


def _brief(settings: Settings, text: str, vocabulary: Vocabulary) -> Brief:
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
        if _has_a_model(settings):
            return Brief(prose=text)
        if any(map(os.path.isfile, settings.goals)):
            raise BadInput(f"{error}\nTo read goals from a file, use --brief.") from None
        raise BadInput(f"{error}\nA brief in prose needs --model.") from None


def _copy(settings: Settings) -> str:
    return "brief.toml" if settings.brief.lower().endswith(".toml") else "brief.txt"


def _has_a_model(settings: Settings) -> bool:
    return settings.model_for("curriculum") not in ("", HUMAN)
