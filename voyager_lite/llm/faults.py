"""What a failed call means: whether to try again and when, and what to tell the user."""

import math
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus

import tenacity

from voyager_lite.llm.client import json_table

#: How many seconds to keep retrying in an outage. If a server asks for a longer wait, the run
#: stops.
PATIENCE = 900
#: How many times to try an address that has never answered, which is probably a wrong address.
TRIES = 5
_BACKOFF = tenacity.wait_exponential(max=60)
_TRANSIENT = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.CONFLICT, HTTPStatus.TOO_MANY_REQUESTS)
_ADVICE: dict[int, str] = {
    HTTPStatus.BAD_REQUEST: "refused the request (400)",
    HTTPStatus.UNAUTHORIZED: "refused the key (401)",
    HTTPStatus.PAYMENT_REQUIRED: "needs more credit (402)",
    HTTPStatus.FORBIDDEN: "refused access (403)",
    HTTPStatus.NOT_FOUND: "was not found (404); check its name and --api-base",
    HTTPStatus.TOO_MANY_REQUESTS: "is over its rate limit or quota (429)",
}
#: Matches litellm's error for a prompt that is too long, and server messages that litellm misses.
_TOO_LONG = re.compile(
    r"ContextWindowExceeded|Request too large|(prompt|input) (is |was )?too long"
    r"|(maximum|larger) context (length|size|window)"
    r"|(exceed|greater than|longer than|overflow)[^.]{0,40} context[ _](length|size|window)"
    r"|exceeds the context|context(?! deadline)[^.]{0,30}(exceeded|overflow)",
    re.I,
)
#: "try again in 41.2s", "retry after 20 seconds" or "in 1m30s"; and Gemini's "retryDelay": "26s".
_SPAN = r"(\d{1,9}(?:\.\d+)?) ?(ms|milli|[smh])[a-z]*"
_WAIT_IN_WORDS = re.compile(rf"(?:try again|retry) (?:in|after) ((?:{_SPAN} ?)+)", re.I)
_RETRY_DELAY = re.compile(r'"retryDelay":\s*"(\d+)')
_SECONDS = {"ms": 0.001, "milli": 0.001, "s": 1, "m": 60, "h": 3600}
#: litellm's prefixes, its advice to programmers, and the traceback that it appends.
_CLUTTER = re.compile(r"litellm\.\w+: | Handle with `litellm.*| Traceback \(most recent.*")


class Failure(Exception):
    """A failed call. Its message completes a sentence that starts with the model's name."""

    def __init__(self, error: Exception, received: str) -> None:
        """`error` is litellm's, and `received` is the response's body, if litellm logged one."""
        kinds = {type(cause).__name__: cause for cause in _causes(error)}
        response = getattr(kinds.get("HTTPStatusError"), "response", None)
        words = _words_in(response.text if response is not None else received)
        evidence = f"{words} {error}"

        self.status: int = getattr(error, "status_code", None) or 0
        #: litellm gives a status of 500 even where no server answered.
        self.has_status = response is not None
        #: The server took the request and may have billed it, but its reply did not come in time.
        self.timed_out = "ReadTimeout" in kinds
        too_large = self.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        self.too_long = too_large or bool(_TOO_LONG.search(evidence))
        self.asked_wait = _wait_in_header(error) or _wait_in_words(evidence)
        self._quota_spent = "exceeded your current quota" in evidence

        detail = _CLUTTER.sub("", " ".join(without_keys(words or str(error)).split()))
        detail = "".join(filter(str.isprintable, detail[:500])).rstrip(".")
        advice = "did not reply within --timeout" if self.timed_out else _ADVICE.get(self.status)
        super().__init__(f"{advice or 'gave no reply'}: {detail}")

    @property
    def is_transient(self) -> bool:
        transient = self.status in _TRANSIENT or self.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        if self.too_long:
            return False
        if self.asked_wait is None:
            return transient and not self._quota_spent
        # Gemini's per-minute limit looks like an exhausted quota, and OpenRouter's concurrency
        # limit looks like exhausted credit. Unlike those, the temporary limits say how long to
        # wait.
        is_limit = transient or self.status == HTTPStatus.PAYMENT_REQUIRED
        return is_limit and self.asked_wait <= PATIENCE


def retrying(announce: Callable[[float, Failure], None], has_answered: bool) -> tenacity.Retrying:
    """Retry a call while its `Failure` is transient. `announce` gets each wait and its cause."""

    def gives_up(state: tenacity.RetryCallState) -> bool:
        if not (has_answered or _failure(state).has_status) and state.attempt_number >= TRIES:
            return True
        spent = max(state.idle_for, state.seconds_since_start or 0)
        return spent >= PATIENCE and state.attempt_number > 1

    return tenacity.Retrying(
        retry=tenacity.retry_if_exception(lambda e: isinstance(e, Failure) and e.is_transient),
        wait=_wait,
        stop=gives_up,
        before_sleep=lambda state: announce(state.upcoming_sleep, _failure(state)),
        reraise=True,
    )


def without_keys(text: str) -> str:
    """Replace secrets by their variables' names, since some servers quote a rejected key."""
    for name, value in os.environ.items():
        is_secret = name.upper().endswith(("_KEY", "_TOKEN", "_SECRET", "_PASSWORD"))
        if is_secret and len(value.strip()) >= 8:
            text = text.replace(value.strip(), f"${name}")
    return text


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    for _ in range(20):  # a chain of causes can be cyclic
        if error is None:
            return
        yield error
        error = error.__cause__ or error.__context__


def _words_in(body: str) -> str:
    """The server's error message, which litellm drops unless the body is in OpenAI's format."""
    table = json_table(body)
    error = json_table(table.get("error"))
    # OpenRouter's message is only "Provider returned error", and this is what the provider said.
    upstream = json_table(error.get("metadata")).get("raw")
    found = [error.get("message"), upstream, *map(table.get, ("error", "message", "detail"))]
    return ": ".join(dict.fromkeys(each for each in found if each and isinstance(each, str)))


def _failure(state: tenacity.RetryCallState) -> Failure:
    error = state.outcome and state.outcome.exception()
    assert isinstance(error, Failure), "only a failure is tried again"
    return error


def _wait(state: tenacity.RetryCallState) -> float:
    asked = _failure(state).asked_wait
    if asked is None:
        return _BACKOFF(state)
    # After a few tries, back off even if the server keeps asking for short waits.
    return max(asked, 1 if state.attempt_number < TRIES else _BACKOFF(state))


def _wait_in_header(error: Exception) -> float | None:
    """Retry-After holds seconds or a date."""
    value = (getattr(error, "litellm_response_headers", None) or {}).get("retry-after", "")
    with suppress(ValueError):
        return None if math.isnan(float(value)) else max(1, float(value))
    with suppress(ValueError):
        return max(1, parsedate_to_datetime(value).timestamp() - time.time())
    return None


def _wait_in_words(text: str) -> float | None:
    if delay := _RETRY_DELAY.search(text):
        return float(delay[1]) + 1  # the server rounds the delay down
    if words := _WAIT_IN_WORDS.search(text):
        spans = re.findall(_SPAN, words[1].lower())
        return math.ceil(sum(float(number) * _SECONDS[unit] for number, unit in spans))
    return None
