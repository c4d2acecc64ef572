"""Checking a run's roles and input files before its folder is made, and copying those files."""

from collections.abc import Collection
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.llm.endpoint import Endpoint
from voyager_lite.llm.models import PROMPTS, notify
from voyager_lite.llm.prompts import read_overrides
from voyager_lite.parsing.briefs import brief_text, read_brief
from voyager_lite.parsing.names import suggestion, tidy
from voyager_lite.parsing.vocabulary import Vocabulary
from voyager_lite.settings import HUMAN, Settings, is_reference
from voyager_lite.store import Journal
from voyager_lite.world import Rules
from voyager_lite.world.world import bot_class

CURRICULA = ("frontier", "random", "model", HUMAN, "one_goal", "subgoals")


def check_roles(
    settings: Settings, rules: Rules, plugged: Collection[str], files: dict[str, str]
) -> None:
    """Refuse roles that could not work. `plugged` are those that plug-ins play."""
    bot_class(rules, settings.bot)  # refuses a Bot that the rules lack
    check_bot(settings, plugged)
    if "memory" in plugged and "memories" not in files.get("prompts/coder.jinja", "memories"):
        raise BadInput("your coder.jinja does not use `memories`, so the memory would do nothing")


def check_bot(settings: Settings, plugged: Collection[str]) -> None:
    """Refuse a Bot that the coder cannot write for. `plugged` are the roles that plug-ins play."""
    is_learner = settings.coder != "model" and {"coder", "agent"}.isdisjoint(plugged)
    if is_learner and settings.bot == "basic" and not settings.challenges:
        raise BadInput(
            "the built-in learner needs the assisted Bot outside challenges. Use --bot assisted, "
            "or give --challenges, a --model or a coder of your own"
        )


def check_models(settings: Settings) -> None:
    """Refuse a model that could never be asked, before a folder is made for it."""
    if settings.api_base and not settings.models_used():
        raise BadInput("--api-base needs --model")
    if settings.replay:
        Journal(settings.replay).close()
        return
    for model in settings.models_used():
        if Endpoint(model, settings, notify).cost(1, 1) is None and settings.max_cost is not None:
            raise BadInput(
                f"the price of {model} is unknown, so max_cost cannot be kept. "
                "Set price in a config file, or use --max-tokens or --max-calls."
            )


def input_copies(settings: Settings, vocabulary: Vocabulary) -> dict[str, str]:
    """The run's own copies of its task list and its prompts, with which it can be moved."""
    overrides = read_overrides(Path(settings.prompts)) if settings.prompts else {}
    prompts = {f"{PROMPTS}/{name}": text for name, text in overrides.items()}
    return prompts | _task_copy(settings, vocabulary)


def task_file(settings: Settings) -> str:
    return f"tasks{Path(settings.curriculum).suffix}"


def _task_copy(settings: Settings, vocabulary: Vocabulary) -> dict[str, str]:
    if tidy(settings.curriculum) in CURRICULA or is_reference(settings.curriculum):
        return {}
    path = Path(settings.curriculum)
    if ".py" in path.suffix:
        raise BadInput(
            f"the curriculum {path} is Python, not a task list. Name its class: {path}:Name"
        )
    if not path.is_file():
        hint = suggestion(settings.curriculum, CURRICULA)
        raise BadInput(f"the curriculum {path} is not {', '.join(CURRICULA)} or a file.{hint}")
    text = brief_text(path)
    read_brief(text, str(path), vocabulary).log_notes()
    return {task_file(settings): text}
