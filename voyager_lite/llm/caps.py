"""The caps on a run's calls, tokens and cost, checked before each call."""

from bisect import bisect_left

from voyager_lite.errors import Stopped
from voyager_lite.llm.endpoint import Answer, Endpoint
from voyager_lite.store import Reply
from voyager_lite.store.writer import Store

#: Near a cap, a reply's token limit is lowered, but never below this.
LOWEST_LIMIT = 500


def worst_case(endpoint: Endpoint, prompt: str, limit: int) -> Answer:
    """The most that a call can be billed for."""
    prompt_tokens = len(prompt.encode()) // 2  # about twice the likely count
    return Answer("", False, prompt_tokens, limit, endpoint.cost(prompt_tokens, limit))


def limit_within_caps(store: Store, endpoint: Endpoint, prompt: str, wanted: int) -> int:
    """The most reply tokens, up to `wanted`, that keep a call within every cap."""

    def at_risk(limit: int) -> str:
        return cap_at_risk(store, worst_case(endpoint, prompt, limit))

    if not at_risk(wanted):
        return wanted
    if cap := at_risk(min(wanted, LOWEST_LIMIT)):
        raise Stopped(f"the next call could go over {cap}; raise it to go on")
    return bisect_left(range(wanted), True, key=lambda limit: bool(at_risk(limit))) - 1


def cap_at_risk(store: Store, answer: Answer | Reply) -> str:
    """The option and value of a cap that this answer would exceed, or "" if there is none."""
    settings, spent = store.settings, store.status
    if settings.max_cost is not None and None in (answer.cost_usd, spent.metered_cost_usd):
        raise Stopped("max_cost cannot be kept, because this run uses a model of unknown price")
    tokens = answer.prompt_tokens + answer.reply_tokens
    after = {
        "max_calls": spent.model_calls + 1,
        "max_tokens": spent.metered_tokens + tokens,
        "max_cost": (spent.metered_cost_usd or 0) + (answer.cost_usd or 0),
    }
    for name, total in after.items():
        if (cap := getattr(settings, name)) is not None and total > cap:
            return f"--{name.replace('_', '-')} {cap}"
    return ""
