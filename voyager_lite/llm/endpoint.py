"""One model behind litellm: its key, its request and its prices."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.llm import faults
from voyager_lite.settings import Settings
from voyager_lite.store.codec import compact


class TooLong(Exception):
    """The prompt does not fit in the model's context."""


@dataclass(frozen=True)
class Answer:
    text: str
    cut_off: bool = False
    prompt_tokens: int = 0
    reply_tokens: int = 0
    #: None when the price is unknown.
    cost_usd: float | None = 0.0


@cache
def _litellm() -> Any:
    # Or else importing it downloads a price list and tokenizers, and loads any .env file.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    os.environ.setdefault("LITELLM_OFFLINE_MODE", "true")
    import litellm

    litellm.suppress_debug_info = True
    return litellm


class Endpoint:
    """Raises `BadInput` if litellm cannot tell who serves the model."""

    def __init__(self, model: str, settings: Settings, notify: Callable[[str], None]) -> None:
        self.model, self._settings, self._notify = model, settings, notify
        try:
            self._name, self._provider, *_ = _litellm().get_llm_provider(model)
        except _litellm().BadRequestError:
            raise BadInput(
                f"the model {model!r} names no provider that litellm knows. Write PROVIDER/NAME; "
                "for a local server, that is openai/NAME with --api-base."
            ) from None
        self._is_ollama = self._provider in ("ollama", "ollama_chat")

    def chat(self, system: str, user: str, reply_tokens: int) -> Answer:
        """Raises `TooLong`, or `Stopped` with the cause."""
        settings = self._settings
        opening: dict[str, Any] = {"role": "system", "content": system}
        request: dict[str, Any] = {"model": self.model, "temperature": settings.temperature}
        if self._provider == "anthropic" or self.model.startswith("openrouter/anthropic/"):
            opening["cache_control"] = {"type": "ephemeral"}  # the others cache a prefix unasked
        if self._is_ollama:
            # Its other route joins the messages into one, and reports no cut-off reply.
            request["model"] = f"ollama_chat/{self._name}"
            # It silently drops the start of a prompt that overflows its small default context.
            request["num_ctx"] = settings.prompt_tokens + settings.reply_tokens
        messages = [opening, {"role": "user", "content": user}]
        response = self._call(
            _litellm().completion, messages=messages, max_tokens=reply_tokens, **request
        )
        text, cut_off = "", False
        for choice in response.choices[:1]:
            text, cut_off = choice.message.content or "", choice.finish_reason == "length"
            if not text and (thoughts := getattr(choice.message, "reasoning_content", None)):
                text = f"<think>{thoughts}</think>"  # litellm moved it out of the text
        return self._answer(faults.without_keys(text), cut_off, response, system + user)

    def embed(self, text: str) -> Answer:
        """The answer's text is the vector, in JSON."""
        response = self._call(_litellm().embedding, model=self.model, input=[text])
        if not response.data:
            raise Stopped(f"the model {self.model} returned no embedding")
        return self._answer(compact(response.data[0]["embedding"]), False, response, text)

    def cost(self, prompt_tokens: int, reply_tokens: int, usage: object = None) -> float | None:
        """In US dollars, or None if the price is unknown. `usage` brings any cache discount."""
        if price := self._settings.price:
            return (prompt_tokens * price[0] + reply_tokens * price[1]) / 1e6
        if isinstance(billed := getattr(usage, "cost", None), int | float) and billed >= 0:
            return billed  # OpenRouter says what it charged, and litellm lacks most of its prices
        if self._is_ollama:
            return None  # litellm would ask the default address, whatever api_base is, and say 0
        with suppress(Exception):  # litellm raises a bare one for a model that it has no price for
            counts = {"prompt_tokens": prompt_tokens, "completion_tokens": reply_tokens}
            # It also gives 0 for some models that it does not know.
            return sum(_litellm().cost_per_token(self.model, **counts, usage_object=usage)) or None
        return None

    def _answer(self, text: str, cut_off: bool, response: Any, prompt: str) -> Answer:
        usage = getattr(response, "usage", None)
        if usage and usage.prompt_tokens:
            counts = (usage.prompt_tokens, usage.completion_tokens or 0)
        else:  # a server that counts nothing must not slip past the caps
            usage, counts = None, (tokens_in(prompt), tokens_in(text))
        return Answer(text, cut_off, *counts, self.cost(*counts, usage))

    @cached_property
    def _key(self) -> str | None:
        """None leaves it to litellm, which reads the provider's environment variable."""
        key = os.environ.get(f"{self._provider.upper()}_API_KEY", "")
        if key != key.strip():  # as read from a file with CRLF; it would show as a lost connection
            return key.strip()
        missing = _litellm().validate_environment(self.model)["missing_keys"]
        keys = [name for name in missing if name.endswith("_API_KEY")]
        if keys and not self._settings.api_base:
            raise Stopped(f"the model {self.model} needs a key: set {' or '.join(keys)}")
        return "none" if keys else None  # the clients insist on one, even for a local server

    def _call(self, function: Callable[..., Any], **request: Any) -> Any:
        settings = self._settings
        request |= {
            "api_base": settings.api_base,
            "api_key": self._key,
            "timeout": settings.timeout,
        }
        # litellm's own retries differ by provider, ignore Retry-After and repeat a 401.
        request |= {"num_retries": 0, "max_retries": 0, "drop_params": True}
        try:
            return faults.retrying(self._announce)(function, **request)
        except Exception as error:  # not chained, because it may quote the key
            raise TooLong() if faults.is_too_long(error) else Stopped(self._cause(error)) from None

    def _announce(self, wait: float, error: BaseException) -> None:
        self._notify(f"Trying again in {wait:.0f} s: {self._cause(error)}")

    def _cause(self, error: BaseException) -> str:
        where = f" at {self._settings.api_base}" if self._settings.api_base else ""
        return f"the model {self.model}{where} {faults.explained(error)}"


def tokens_in(text: str) -> int:
    """An estimate that needs no tokenizer."""
    return len(text) // 4 + 1
