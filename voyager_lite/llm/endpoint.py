"""One model behind litellm: its key, its request and its prices."""

import json
import os
import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from http import HTTPStatus
from typing import Any

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.llm import faults, trust
from voyager_lite.llm.client import Exchange, litellm
from voyager_lite.settings import Settings
from voyager_lite.store.codec import compact

#: A placeholder, because client libraries require a key even for a local server.
NO_KEY = "none"
#: The providers to which litellm sends no credential but the key that it is given. Others sign
#: their requests, or fetch tokens of their own.
KEY_ONLY = (
    *("openai", "anthropic", "gemini", "openrouter"),
    *("ollama", "ollama_chat", "lm_studio", "hosted_vllm"),
)
#: Finish reasons that mean a failed reply, but that litellm reports as an ordinary stop.
_BROKEN_OFF = re.compile("error|malformed", re.I)


class TooLong(Exception):
    """The prompt does not fit in the model's context. The message is the server's."""


@dataclass(frozen=True)
class Answer:
    """The fields of a `Reply` that come from the server."""

    text: str
    cut_off: bool = False
    prompt_tokens: int = 0
    reply_tokens: int = 0
    #: None when the price is unknown.
    cost_usd: float | None = 0.0
    refusal: str = ""
    sent: dict[str, Any] = field(default_factory=dict)


class Endpoint:
    """A connection to one model. Raises `BadInput` if litellm cannot identify its provider."""

    def __init__(self, model: str, settings: Settings, notify: Callable[[str], None]) -> None:
        self.model, self._settings, self._notify = model, settings, notify
        #: Once the server has answered, a lost connection is treated as an outage to wait out, and
        #: not as a wrong address.
        self.has_answered = False
        try:
            self._name, self._provider, *_ = litellm().get_llm_provider(model)
        except litellm().BadRequestError:
            raise BadInput(
                f"the model {model!r} names no provider that litellm knows. Write PROVIDER/NAME; "
                "for a local server, that is openai/NAME with --api-base."
            ) from None
        self._is_ollama = self._provider in ("ollama", "ollama_chat")
        self._unnamed = trust.unnamed_address(model, settings)

    def chat(
        self, system: str, user: str, reply_tokens: int, timed_out: Callable[[], None] | None = None
    ) -> Answer:
        """Ask the model. Raises `TooLong` or `Stopped`, and calls `timed_out` at each timeout."""
        settings = self._settings
        opening: dict[str, Any] = {"role": "system", "content": system}
        request: dict[str, Any] = {"model": self.model, "temperature": settings.temperature}
        if self._provider == "anthropic" or self.model.startswith("openrouter/anthropic/"):
            # Other providers cache prefixes by default.
            opening["cache_control"] = {"type": "ephemeral"}
        if self._is_ollama:
            # litellm's `ollama/` route joins the messages, and does not report a cut-off reply.
            request["model"] = f"ollama_chat/{self._name}"
            # Ollama silently drops the start of a prompt that overflows its small default context.
            request["num_ctx"] = settings.prompt_tokens + (settings.reply_tokens or reply_tokens)
        request |= self._parameters
        request["messages"] = [opening, {"role": "user", "content": user}]
        request["max_tokens"] = reply_tokens
        response, sent = self._call(litellm().completion, request, timed_out)
        text, cut_off, refusal = "", False, ""
        for choice in response.choices[:1]:
            text, cut_off = choice.message.content or "", choice.finish_reason == "length"
            if not text and (thoughts := getattr(choice.message, "reasoning_content", None)):
                text = f"<think>{thoughts}</think>"  # litellm moved it out of the text
            refusal = " ".join(faults.without_keys(_refusal(choice)).split())[:200]
        answer = self._answer(faults.without_keys(text), response, system + user)
        return replace(answer, cut_off=cut_off, refusal=refusal, sent=sent)

    def embed(self, text: str, timed_out: Callable[[], None] | None = None) -> Answer:
        """Embed a text. The answer's `text` is the vector, as JSON."""
        request = {"model": self.model, "input": [text]}
        response, _ = self._call(litellm().embedding, request, timed_out)
        if not response.data:
            raise Stopped(f"the model {self.model} returned no embedding")
        return self._answer(compact(response.data[0]["embedding"]), response, text)

    @cached_property
    def listing(self) -> dict[str, Any]:
        """litellm's information about the model, or {} if it has none."""
        if not self._is_ollama:  # litellm would ask the default address, whatever api_base is
            with suppress(Exception):  # litellm raises a bare Exception for some unknown models
                return dict(litellm().get_model_info(self.model))
        return {}

    def cost(self, prompt_tokens: int, reply_tokens: int, usage: object = None) -> float | None:
        """A call's cost in US dollars, or None if unknown. `usage` applies cache discounts."""
        if price := self._settings.price:
            return (prompt_tokens * price[0] + reply_tokens * price[1]) / 1e6
        if (billed := _billed(usage)) is not None:
            return billed
        if self._is_ollama:
            return None  # litellm would ask the default address, whatever api_base is, and say 0
        with suppress(Exception):  # litellm raises a bare Exception for a model with no price
            costs = litellm().cost_per_token(
                self.model,
                prompt_tokens=prompt_tokens,
                completion_tokens=reply_tokens,
                usage_object=usage,
                service_tier=self._settings.request.get("service_tier"),
            )
            return sum(costs) or None  # litellm also returns 0 for some unknown models
        return None

    def _answer(self, text: str, response: Any, prompt: str) -> Answer:
        usage = getattr(response, "usage", None)
        if usage and usage.prompt_tokens:
            counts = (usage.prompt_tokens, usage.completion_tokens or 0)
        else:  # the server reported no usage, so estimate it for the caps
            usage, counts = None, (tokens_in(prompt), tokens_in(text))
        return Answer(text, False, *counts, self.cost(*counts, usage))

    @cached_property
    def _parameters(self) -> dict[str, Any]:
        """The user's request parameters, including any that litellm would drop for this model."""
        if unnamed := list(trust.unnamed_parameters(self._settings)):
            typed = " ".join(f"--request {shlex.quote(each)}" for each in unnamed)
            raise Stopped(
                "a file sets request parameters that could redirect a request or read a secret. "
                f"If you trust them, give them yourself, once: {typed}"
            )
        request = json.loads(compact(self._settings.request))  # a copy, since litellm changes it
        if request and not self._is_ollama:
            taken = litellm().get_supported_openai_params(self._name, self._provider) or ()
            standard = set(request).intersection(litellm().OPENAI_CHAT_COMPLETION_PARAMS)
            request.setdefault("allowed_openai_params", sorted(standard.difference(taken)))
        return request

    @cached_property
    def _key(self) -> str | None:
        """The API key to send, or None to let litellm read the provider's environment variable."""
        if self._unnamed:
            if self._provider not in KEY_ONLY:
                raise Stopped(f"the model {self.model} was not asked. {self._how_to_name()}")
            self._notify(f"Asking {self.model} with no key. {self._how_to_name()}.")
            return NO_KEY
        key = os.environ.get(f"{self._provider.upper()}_API_KEY", "")
        if key != key.strip():  # a trailing CR or space would cause a connection error
            return key.strip()
        missing = litellm().validate_environment(self.model)["missing_keys"]
        keys = [name for name in missing if name.endswith("_API_KEY")]
        if keys and not self._settings.api_base:
            raise Stopped(f"the model {self.model} needs a key: set {' or '.join(keys)}")
        return NO_KEY if keys else None

    def _how_to_name(self) -> str:
        return (
            "Only a file names its endpoint. If you trust that with your key, give it yourself, "
            f"once: --api-base {shlex.quote(ascii(self._unnamed)[1:-1])}"
        )

    def _call(
        self,
        function: Callable[..., Any],
        request: dict[str, Any],
        timed_out: Callable[[], None] | None,
    ) -> tuple[Any, dict[str, Any]]:
        """The response, and the parameters that were sent for it."""
        settings, exchange = self._settings, Exchange()
        request |= {
            "api_base": settings.api_base,
            "api_key": self._key,
            "timeout": settings.timeout,
        }
        # litellm's own retries differ by provider, ignore Retry-After and repeat a 401.
        request |= {"num_retries": 0, "max_retries": 0, "drop_params": True}

        def once() -> Any:
            exchange.received = ""
            try:
                return function(**request, logger_fn=lambda details: exchange.log(details))
            except Exception as error:
                failure = faults.Failure(error, exchange.received)
            # Raise outside the `except`, so the failure is not chained to an error quoting the key.
            if failure.timed_out and timed_out:
                timed_out()
            raise failure

        try:
            response = faults.retrying(self._announce, self.has_answered)(once)
        except faults.Failure as failure:
            if failure.too_long:
                raise TooLong(str(failure)) from None
            raise Stopped(self._cause(failure) + self._remedy(failure)) from None
        self.has_answered = True
        return response, json.loads(faults.without_keys(json.dumps(exchange.sent, default=str)))

    def _announce(self, wait: float, failure: faults.Failure) -> None:
        self._notify(f"Trying again in {wait:.0f} s: {self._cause(failure)}")

    def _cause(self, failure: faults.Failure) -> str:
        where = f" at {self._settings.api_base}" if self._settings.api_base else ""
        return f"the model {self.model}{where} {failure}"

    def _remedy(self, failure: faults.Failure) -> str:
        """Advice to append to the error message, if changing a setting can fix the failure."""
        if self._unnamed:
            return f". It was sent no key. {self._how_to_name()}"
        if failure.status in (HTTPStatus.BAD_REQUEST, HTTPStatus.UNPROCESSABLE_ENTITY):
            ours = self._settings.model_dump(include={"temperature"}, exclude_none=True)
            for name in [*ours, *self._settings.request]:
                if name in str(failure).lower():
                    return f". To go on without it, resume with --unset {name}"
        if re.search(r"max_\w*tokens", str(failure)):
            return ". That limit is set by --reply-tokens"
        return ""


def _refusal(choice: Any) -> str:
    """Why the provider withheld or broke off a reply, in its own words; or "" if it did not."""
    fields: dict[str, Any] = {}
    for part in (choice.message, choice):
        fields |= getattr(part, "provider_specific_fields", None) or {}
    if words := getattr(choice.message, "refusal", None) or fields.get("refusal"):
        return f"refusal: {words}"
    names = ("native_finish_reason", "block_reason", "stop_reason")
    reason = str(next(filter(None, map(fields.get, names)), choice.finish_reason))
    return reason if choice.finish_reason == "content_filter" or _BROKEN_OFF.search(reason) else ""


def _billed(usage: object) -> float | None:
    """What OpenRouter says that a call cost. litellm lacks most of its prices."""
    parts: list[Any] = [getattr(usage, "cost", None)]
    if getattr(usage, "is_byok", False):  # with the user's own provider key, `cost` is only the fee
        parts.append((getattr(usage, "cost_details", None) or {}).get("upstream_inference_cost"))
    known = all(isinstance(part, int | float) and part >= 0 for part in parts)
    return sum(parts) if known else None


def tokens_in(text: str) -> int:
    """An estimate that needs no tokenizer."""
    return len(text) // 4 + 1
