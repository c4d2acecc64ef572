"""What a failed call means: whether to try again and when, and what to tell the user."""

import math
import os
import re
import time
from collections.abc import Callable
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import tenacity

TRIES = 5
#: A server that asks for a longer wait, in seconds, stops the run instead.
LONGEST_WAIT = 300
_BACKOFF = tenacity.wait_exponential()
_PASSING = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_ADVICE: dict[int, str] = {
    HTTPStatus.BAD_REQUEST: "refused the request (400)",
    HTTPStatus.UNAUTHORIZED: "refused the key (401)",
    HTTPStatus.PAYMENT_REQUIRED: "needs more credit (402)",
    HTTPStatus.FORBIDDEN: "refused access (403)",
    HTTPStatus.NOT_FOUND: "was not found (404); check its name and --api-base",
    HTTPStatus.TOO_MANY_REQUESTS: "is over its rate limit or quota (429)",
}
#: litellm's name for it, and the wordings of OpenRouter, OpenAI and Ollama that it misses.
_TOO_LONG = re.compile(
    r"ContextWindowExceeded|maximum context length|exceeds the context|Request too large"
)
#: litellm's prefixes, its advice to programmers, and the traceback that it appends.
_CLUTTER = re.compile(r"litellm\.\w+: | Handle with `litellm.*| Traceback \(most recent.*")


def retrying(announce: Callable[[float, BaseException], None]) -> tenacity.Retrying:
    """Repeats a call while its fault may pass. `announce` is told each wait and its cause."""
    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(_may_pass),
        wait=_wait,
        stop=tenacity.stop_after_attempt(TRIES),
        before_sleep=lambda state: announce(state.upcoming_sleep, _error(state)),
        reraise=True,
    )


def is_too_long(error: BaseException) -> bool:
    """Whether a shorter prompt would have been taken."""
    too_large = _status(error) == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return too_large or bool(_TOO_LONG.search(str(error)))


def explained(error: BaseException) -> str:
    """The end of a sentence that starts with the model's name."""
    detail = _CLUTTER.sub("", " ".join(without_keys(str(error)).split()))
    return f"{_ADVICE.get(_status(error), 'gave no reply')}: {detail[:300].rstrip('.')}"


def without_keys(text: str) -> str:
    """Some servers quote the key that they refuse."""
    for name, value in os.environ.items():
        if name.endswith(("_KEY", "_TOKEN", "_SECRET", "_PASSWORD")) and len(value.strip()) >= 8:
            text = text.replace(value.strip(), f"${name}")
    return text


def _status(error: BaseException) -> int:
    return getattr(error, "status_code", None) or 0


def _may_pass(error: BaseException) -> bool:
    passing = _status(error) in _PASSING or _status(error) >= HTTPStatus.INTERNAL_SERVER_ERROR
    if not passing or is_too_long(error):
        return False
    if (asked := _asked_wait(error)) is not None:
        return asked <= LONGEST_WAIT
    # Gemini says this of its limit for a minute too, but then it also says how long to wait.
    return "exceeded your current quota" not in str(error)


def _error(state: tenacity.RetryCallState) -> BaseException:
    error = state.outcome and state.outcome.exception()
    assert error, "only a failure is tried again"
    return error


def _wait(state: tenacity.RetryCallState) -> float:
    asked = _asked_wait(_error(state))
    return _BACKOFF(state) if asked is None else max(0, asked)


def _asked_wait(error: BaseException) -> float | None:
    """The Retry-After header holds seconds or a date. Gemini puts whole seconds in the body."""
    if delay := re.search(r'"retryDelay":\s*"(\d+)', str(error)):
        return float(delay[1]) + 1
    value = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
    with suppress(ValueError):
        return None if math.isnan(float(value)) else float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return None
