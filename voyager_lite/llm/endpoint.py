"""One model behind litellm: its key, its prices, and what each of its failures means."""

import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from functools import cache, cached_property
from http import HTTPStatus
from typing import Any

import tenacity

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.settings import Settings
from voyager_lite.store.codec import compact

TRIES = 5
#: A server that asks for a longer wait, in seconds, stops the run instead.
LONGEST_WAIT = 300
_BACKOFF = tenacity.wait_exponential()
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_ADVICE: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: "refused the key (401)",
    HTTPStatus.FORBIDDEN: "refused access (403)",
    HTTPStatus.NOT_FOUND: "was not found (404); check its name and --api-base",
    HTTPStatus.TOO_MANY_REQUESTS: "is over its rate limit or quota (429)",
}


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
            self._provider = _litellm().get_llm_provider(model)[1]
        except _litellm().BadRequestError:
            raise BadInput(
                f"the model {model!r} names no provider that litellm knows. Write PROVIDER/NAME; "
                "for a local server, that is openai/NAME with --api-base."
            ) from None

    def chat(self, system: str, user: str, reply_tokens: int) -> Answer:
        """Raises `TooLong`, or `Stopped` with the cause."""
        opening: dict[str, Any] = {"role": "system", "content": system}
        if self._provider == "anthropic":  # the others cache a repeated prefix unasked
            opening["cache_control"] = {"type": "ephemeral"}
        response = self._call(
            _litellm().completion,
            messages=[opening, {"role": "user", "content": user}],
            max_tokens=reply_tokens,
            temperature=self._settings.temperature,
        )
        text, cut_off = "", False
        for choice in response.choices[:1]:
            text, cut_off = choice.message.content or "", choice.finish_reason == "length"
            if not text and (thoughts := getattr(choice.message, "reasoning_content", None)):
                text = f"<think>{thoughts}</think>"  # litellm moved it out of the text
        return self._answer(_without_keys(text), cut_off, response, system + user)

    def embed(self, text: str) -> Answer:
        """The answer's text is the vector, in JSON."""
        response = self._call(_litellm().embedding, input=[text])
        if not response.data:
            raise Stopped(f"the model {self.model} returned no embedding")
        return self._answer(compact(response.data[0]["embedding"]), False, response, text)

    def cost(self, prompt_tokens: int, reply_tokens: int, usage: object = None) -> float | None:
        """In US dollars, or None if the price is unknown. `usage` brings any cache discount."""
        if price := self._settings.price:
            return (prompt_tokens * price[0] + reply_tokens * price[1]) / 1e6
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
        missing = _litellm().validate_environment(self.model)["missing_keys"]
        keys = [name for name in missing if name.endswith("_API_KEY")]
        if keys and not self._settings.api_base:
            raise Stopped(f"the model {self.model} needs a key: set {' or '.join(keys)}")
        return "none" if keys else None  # the clients insist on one, even for a local server

    def _call(self, function: Callable[..., Any], **request: Any) -> Any:
        request |= {"model": self.model, "api_base": self._settings.api_base, "api_key": self._key}
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(_may_pass),
            wait=_wait,
            stop=tenacity.stop_after_attempt(TRIES),
            before_sleep=self._announce_retry,
            reraise=True,
        )
        # litellm's own retries differ by provider, ignore Retry-After and repeat a 401.
        manner = {"num_retries": 0, "max_retries": 0, "drop_params": True}
        try:
            return retrying(function, **request, **manner, timeout=self._settings.timeout)
        except _litellm().ContextWindowExceededError:
            raise TooLong from None
        except Exception as error:
            raise Stopped(self._cause(error)) from None  # the original may quote the key

    def _announce_retry(self, state: tenacity.RetryCallState) -> None:
        self._notify(f"Trying again in {state.upcoming_sleep:.0f} s: {self._cause(_error(state))}")

    def _cause(self, error: BaseException | None) -> str:
        detail = re.sub(r"litellm\.\w+: ", "", " ".join(_without_keys(str(error)).split()))
        where = f" at {self._settings.api_base}" if self._settings.api_base else ""
        what = _ADVICE.get(getattr(error, "status_code", 0), "gave no reply")
        return f"the model {self.model}{where} {what}: {detail[:300].rstrip('.')}"


def tokens_in(text: str) -> int:
    """An estimate that needs no tokenizer."""
    return len(text) // 4 + 1


def _may_pass(error: BaseException) -> bool:
    status = getattr(error, "status_code", None) or 0
    passing = status in _PASSING or status >= HTTPStatus.INTERNAL_SERVER_ERROR
    out_of_credit = "exceeded your current quota" in str(error)
    return passing and not out_of_credit and (_retry_after(error) or 0) <= LONGEST_WAIT


def _error(state: tenacity.RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _wait(state: tenacity.RetryCallState) -> float:
    asked = _retry_after(_error(state))
    return _BACKOFF(state) if asked is None else max(0, asked)


def _retry_after(error: BaseException | None) -> float | None:
    """The header holds either seconds or a date."""
    value = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return None


def _without_keys(text: str) -> str:
    """Some servers quote the key that they refuse."""
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), f"${name}")
    return text
