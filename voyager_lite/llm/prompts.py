"""Prompts are Jinja templates: NAME.jinja, after a system message in NAME.system.jinja."""

from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from voyager_lite.errors import BadInput
from voyager_lite.llm.endpoint import tokens_in
from voyager_lite.parsing.names import suggestion
from voyager_lite.sandbox import describe_language

BUILT_IN = Path(__file__).with_name("templates")
MAX_TEMPLATE_BYTES = 100_000
#: A prompt that is too long loses these lists, one after another, until it fits.
TRIM_ORDER = (
    "signs",
    "earlier",
    "done",
    "sources",
    "seen",
    "leads",
    "failed",
    "lessons",
    "not_kept",
    "facts",
    "ending",
    "failing_end",
    "later_rooms",
    "skills",
    "failing_start",
    "feedback",
    "failing_feedback",
    "program",
    "memories",
)


class Prompts:
    """Renders prompts. System messages use only `fixed`, so they are identical in every call."""

    def __init__(self, overrides: Mapping[str, str], **fixed: Any) -> None:
        loaders = [jinja2.DictLoader(dict(overrides)), jinja2.FileSystemLoader(BUILT_IN)]
        # Sandboxed, because templates can come from an untrusted run folder.
        self._jinja = SandboxedEnvironment(
            loader=jinja2.ChoiceLoader(loaders),
            undefined=jinja2.StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
        )
        self._jinja.globals.update(fixed, language=describe_language())
        self.system = cache(lambda template: self._render(f"{template}.system.jinja", {}))

    def user(self, template: str, values: Mapping[str, Any]) -> Iterator[str]:
        """Yield the full prompt, and then progressively shorter versions."""
        values = dict(values)
        yield self._render(f"{template}.jinja", values)
        for name in TRIM_ORDER:
            if values.get(name):
                values[name] = ()
                yield self._render(f"{template}.jinja", values)

    def messages(
        self, template: str, values: Mapping[str, Any], most_tokens: int
    ) -> list[dict[str, str]]:
        """The system message, and the longest user message that fits, in the chat format."""
        system = self.system(template)
        for user in self.user(template, values):
            if tokens_in(system + user) <= most_tokens:
                break
        return chat_messages(system, user)

    def _render(self, name: str, values: Mapping[str, Any]) -> str:
        try:
            text = self._jinja.get_template(name).render(values)
        except Exception as error:  # a user's template can raise anything
            raise BadInput(f"the prompt template {name} failed: {error}") from None
        return text.strip().encode(errors="replace").decode()  # programs can print lone surrogates


def chat_messages(system: str, user: str) -> list[dict[str, str]]:
    return [{"role": "system", "content": system}, {"role": "user", "content": user}]


def read_overrides(folder: Path) -> dict[str, str]:
    """A user's templates by name, checked for syntax."""
    if not folder.is_dir():
        raise BadInput(f"the prompts folder {folder} does not exist")
    known = [path.name for path in BUILT_IN.iterdir()]
    found = {}
    for path in sorted(p for p in folder.iterdir() if p.suffix.lower() == ".jinja"):
        name = path.name.lower()
        if name not in known:
            raise BadInput(f"{path} replaces no template.{suggestion(name, known)}")
        try:
            if path.stat().st_size > MAX_TEMPLATE_BYTES:
                raise BadInput(f"larger than {MAX_TEMPLATE_BYTES:,} bytes")
            found[name] = path.read_text(encoding="utf-8-sig")
            SandboxedEnvironment().parse(found[name])
        except jinja2.TemplateSyntaxError as error:
            raise BadInput(f"{path}, line {error.lineno}: {error.message}") from None
        except (OSError, ValueError, RecursionError) as error:
            raise BadInput(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if not found:
        raise BadInput(f"{folder} holds no template. The built-in ones are in {BUILT_IN}")
    return found
