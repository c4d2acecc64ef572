"""Paid calls to one model: choosing a reply's token limit, and discarding bad replies.

A reply that was spoiled by one of our limits or by a server fault does not measure the model. Its
cost is recorded in the journal, and the run stops before the reply can fail a task.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from voyager_lite.errors import EmptyReplies, Stopped
from voyager_lite.llm import caps
from voyager_lite.llm.client import described
from voyager_lite.llm.endpoint import Answer, Endpoint, TooLong, tokens_in
from voyager_lite.llm.replies import ran_out_thinking
from voyager_lite.store import Reply
from voyager_lite.store.writer import Store

#: The default token limit of a reply: for an ordinary model, and for a reasoning model (the figure
#: that OpenAI recommends).
PLAIN_LIMIT, THINKING_LIMIT = 4000, 25_000
#: The run stops after this many consecutive replies with no answer because of a token limit or a
#: content filter.
MOST_UNANSWERED = 3
#: The template name under which the journal records a reply that was paid for but not used.
SPOILED = "spoiled"


@dataclass
class Caller:
    store: Store
    endpoint: Endpoint
    notify: Callable[[str], None]
    _has_shown_request: bool = False

    def chat(self, template: str, system: str, versions: Iterable[str]) -> Reply:
        """The reply to the first version of the prompt that fits. It is not yet journalled."""
        settings, objection = self.store.settings, ""
        for user in versions:
            if tokens_in(system + user) <= settings.prompt_tokens:
                try:
                    return self._ask(template, system, user)
                except TooLong as error:
                    objection = f". The server {error}"
        raise Stopped(
            f"even its shortest form, about {tokens_in(system + user):,} tokens, leaves the prompt "
            f"too long for {self.endpoint.model}: raise its context or prompt_tokens, or lower "
            f"reply_tokens{objection}"
        )

    def embed(self, text: str) -> Reply:
        caps.limit_within_caps(self.store, self.endpoint, text, 0)
        try:
            answer = self.endpoint.embed(text, lambda: self._timed_out("", text, 0))
        except TooLong:
            model = self.endpoint.model
            raise Stopped(f"a text is too long for the embedding model {model}") from None
        return self._reply("embedding", text, answer)

    @cached_property
    def limit(self) -> int:
        """The tokens to allow for a reply, thinking included."""
        settings, listing = self.store.settings, self.endpoint.listing
        if settings.reply_tokens:
            return settings.reply_tokens
        if listing.get("supports_reasoning") or self._has_run_out():
            return self._thinking_limit
        return min(PLAIN_LIMIT, self._thinking_limit)

    @cached_property
    def _thinking_limit(self) -> int:
        return min(THINKING_LIMIT, self.endpoint.listing.get("max_output_tokens") or THINKING_LIMIT)

    def _has_run_out(self) -> bool:
        """Whether the model has ever hit its limit while thinking, and so is a reasoning model."""
        replies = (each for each in self.store.journal.replies() if each.template != SPOILED)
        return any(each.model == self.endpoint.model and ran_out_thinking(each) for each in replies)

    def _ask(self, template: str, system: str, user: str) -> Reply:
        """Get a reply, and stop the run after too many consecutive replies with no answer.

        The critic is asked again at once, because an empty verdict would fail the task. Other roles
        get the empty reply and handle it themselves.
        """
        unanswered = 0
        while True:
            limit, reply = self._send(template, system, user)
            if not _has_no_answer(reply):
                return reply
            if ran_out_thinking(reply) and not self.store.settings.reply_tokens:
                self.limit = self._thinking_limit
            if template == "critic":
                unanswered += 1
            else:
                unanswered = 1 + sum(
                    map(_has_no_answer, self.store.journal.replies(template, MOST_UNANSWERED - 1))
                )
                if unanswered < MOST_UNANSWERED:
                    return reply
            self._discard(reply)
            if unanswered >= MOST_UNANSWERED:
                raise EmptyReplies(_why_no_answer(reply, limit))

    def _send(self, template: str, system: str, user: str) -> tuple[int, Reply]:
        """Send one request, and return its token limit and the reply."""
        settings, prompt = self.store.settings, system + user
        limit = caps.limit_within_caps(self.store, self.endpoint, prompt, self.limit)
        try:
            answer = self.endpoint.chat(
                system, user, limit, lambda: self._timed_out(system, user, limit)
            )
        except TooLong as error:
            if settings.reply_tokens or limit <= PLAIN_LIMIT or "prompt is too long" in str(error):
                raise
            # Servers count the reply's token limit against the context or a rate limit. The user
            # did not set this limit, so halve it and try again.
            self.limit = self._thinking_limit = max(PLAIN_LIMIT, limit // 2)
            return self._send(template, system, user)
        reply = self._reply(template, user, answer)
        self._show_request(answer)
        if answer.cut_off and limit < self.limit:
            cap = caps.cap_at_risk(self.store, caps.worst_case(self.endpoint, prompt, self.limit))
            self._discard(reply)
            raise Stopped(f"{cap} left too little room for the last reply; raise it to go on")
        if settings.detect_truncation and answer.prompt_tokens < _fewest_tokens(prompt):
            self._discard(reply)
            raise Stopped(
                f"the server cut the prompt: it counted {answer.prompt_tokens:,} tokens in "
                f"{len(prompt):,} characters. Give {reply.model} a longer context, or lower "
                "prompt_tokens. If the server only miscounts, set detect_truncation = false"
            )
        return limit, reply

    def _show_request(self, answer: Answer) -> None:
        if answer.sent and not self._has_shown_request:
            self._has_shown_request = True
            parameters = described(answer.sent, self.store.settings.temperature)
            self.notify(f"Sent to {self.endpoint.model}: {parameters}.")

    def _timed_out(self, system: str, user: str, limit: int) -> None:
        """Count a timed-out call at its maximum cost, and stop if a retry could exceed a cap."""
        worst = caps.worst_case(self.endpoint, system + user, limit)
        self._discard(self._reply(SPOILED, user, worst))
        if cap := caps.cap_at_risk(self.store, worst):
            raise Stopped(
                f"{self.endpoint.model} did not reply within --timeout, and another try could go "
                f"over {cap}"
            )

    def _reply(self, template: str, prompt: str, answer: Answer) -> Reply:
        iteration = self.store.status.iterations + 1
        return Reply(iteration, template, self.endpoint.model, prompt, **vars(answer))

    def _discard(self, reply: Reply) -> None:
        """Record a reply's cost under a key that no request has, so that a resume asks again."""
        key = f"{SPOILED}/{self.store.status.model_calls}"
        self.store.record_reply(key, replace(reply, template=SPOILED))


def _has_no_answer(reply: Reply) -> bool:
    return bool(reply.refusal) or ran_out_thinking(reply)


def _why_no_answer(reply: Reply, limit: int) -> str:
    start = f"{MOST_UNANSWERED} replies in a row from {reply.model} held no answer"
    if reply.refusal:
        return f"{start}: the provider ended the last with {reply.refusal}"
    return (
        f"{start}: the last used all of reply_tokens = {limit} on thinking. Raise --reply-tokens, "
        "or have it think less, as with --request reasoning_effort=low"
    )


def _fewest_tokens(prompt: str) -> int:
    """A lower bound on a prompt's tokens: nearly every word takes at least one token."""
    return min(len(re.findall(r"[^\W_]+", prompt)) * 9 // 10, len(prompt) // 5)
