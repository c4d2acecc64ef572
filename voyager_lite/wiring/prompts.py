"""The parts of a prompt that are fixed for a run: its templates, and the Bot's reference."""

import inspect
from collections.abc import Mapping
from typing import Any

from voyager_lite.llm.prompts import Prompts
from voyager_lite.sandbox import describe_language
from voyager_lite.sandbox.primitives import primitives_of
from voyager_lite.settings import Settings
from voyager_lite.world import Bot


def prompts_for(settings: Settings, bot: type, overrides: Mapping[str, str]) -> Prompts:
    """The templates, with all that is fixed for a run. `overrides` are the user's own."""
    return Prompts(
        overrides,
        bot=describe_bot(bot),
        without=settings.without,
        skills_kept=settings.skills,
        has_challenges=bool(settings.challenges),
        rounds=settings.rounds,
        ticks=settings.ticks,
    )


def describe_bot(bot: type = Bot) -> dict[str, Any]:
    """The Bot's API for a prompt, from its signatures and docstrings."""

    def text(documented: object) -> str:
        return " ".join((inspect.getdoc(documented) or "").split())

    def signature(name: str) -> str:
        parameters = primitives_of(bot)[name].signature.parameters.values()
        return f"{name}({', '.join(str(p.replace(annotation=p.empty)) for p in parameters)})"

    defined = (name for base in reversed(bot.__mro__) for name in vars(base))
    names = [name for name in dict.fromkeys(defined) if name in primitives_of(bot)]
    methods = [(signature(name), text(getattr(bot, name))) for name in names]
    return {"summary": text(bot), "methods": methods, "is_assisted": issubclass(bot, Bot)}


def bot_reference(bot: type) -> str:
    """The Bot's API and the sandbox's language, as a guest or a plug-in reads them."""
    described = describe_bot(bot)
    methods = (f"bot.{signature}\n    {text}" for signature, text in described["methods"])
    return "\n".join([described["summary"], "", *methods, "", describe_language()])
