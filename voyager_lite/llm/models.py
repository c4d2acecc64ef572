"""Asking a role's model. Every call passes here: the journal, then the caps, then the wire."""

import hashlib
import json
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from tqdm import tqdm

from voyager_lite.errors import Stopped
from voyager_lite.llm.endpoint import Answer, Endpoint, TooLong, tokens_in
from voyager_lite.llm.prompts import Prompts
from voyager_lite.settings import HUMAN
from voyager_lite.store import Journal, Reply
from voyager_lite.store.codec import compact
from voyager_lite.store.writer import Store

#: Prompt and reply tokens in an iteration, over all roles, for the estimate.
TYPICAL_TOKENS = (3000, 300)
#: Close to a cap, a call is given less room for its reply, but never less than this.
LEAST_ROOM = 500


def notify(text: str) -> None:
    """Tell the user, without tearing a progress bar."""
    tqdm.write(text, file=sys.stderr)


@dataclass
class Models:
    store: Store
    prompts: Prompts
    _endpoints: dict[str, Endpoint] = field(default_factory=dict)

    def ask(self, role: str, template: str, /, **values: Any) -> Reply:
        """The reply of a role's model to a template. Raises `Stopped` if there can be none.

        The same question in the same iteration is answered from the journal, at no cost.
        """
        model = self.store.settings.model_for(role)
        system, versions = self.prompts.system(template), self.prompts.user(template, values)
        whole = next(versions)

        def call() -> tuple[str, Answer]:
            if model == HUMAN:
                return whole, _from_terminal(whole)
            return self._chat(model, system, chain([whole], versions))

        return self._reply(template, model, (self._iteration, system, whole), call)

    def embed(self, model: str, text: str) -> list[float]:
        """Vectors are journalled by model and text, so another model means a new index."""

        def call() -> tuple[str, Answer]:
            self._room(model, text, 0)
            try:
                return text, self._endpoint(model).embed(text)
            except TooLong:
                raise Stopped(f"a text is too long for the embedding model {model}") from None

        return json.loads(self._reply("embedding", model, (text,), call).text)

    @property
    def _iteration(self) -> int:
        return self.store.status.iterations + 1

    def _reply(
        self, template: str, model: str, question: tuple, call: Callable[[], tuple[str, Answer]]
    ) -> Reply:
        key = hashlib.sha256(compact((model, *question)).encode()).hexdigest()
        if reply := self.store.journal.reply(key):
            return reply
        if source := self.store.settings.replay:
            with Journal(source) as journal:
                reply = journal.reply(key)
            if reply is None:
                raise Stopped(
                    f"{source} holds no reply to iteration {self._iteration}'s {template}"
                )
            reply = replace(reply, cost_usd=0.0)
        else:
            prompt, answer = call()
            reply = Reply(self._iteration, template, model, prompt, **vars(answer))
        self.store.record_reply(key, reply)
        return reply

    def _chat(self, model: str, system: str, versions: Iterable[str]) -> tuple[str, Answer]:
        settings = self.store.settings
        for user in versions:
            if tokens_in(system + user) <= settings.prompt_tokens:
                with suppress(TooLong):
                    return user, self._send(model, system, user)
        raise Stopped(
            f"even its shortest form, about {tokens_in(system + user):,} tokens, leaves the prompt "
            f"too long for {model}: raise its context or prompt_tokens, or lower reply_tokens"
        )

    def _send(self, model: str, system: str, user: str) -> Answer:
        wanted = self.store.settings.reply_tokens
        room = self._room(model, system + user, wanted)
        answer = self._endpoint(model).chat(system, user, room)
        if answer.cut_off and room < wanted:
            # That is the cap's doing and no fault of the model's: pay for it, and ask again later.
            spoiled = Reply(self._iteration, "spoiled", model, user, **vars(answer))
            self.store.record_reply(f"spoiled/{self.store.status.model_calls}", spoiled)
            raise Stopped("a cap left too little room for the last reply; raise it to go on")
        return answer

    def _room(self, model: str, prompt: str, wanted: int) -> int:
        """The reply tokens to allow, so that even the dearest outcome of a call passes no cap."""
        prompt_tokens, room = len(prompt.encode()) // 2, wanted  # about twice the likely count
        while cap := self._cap_at_risk(model, prompt_tokens, room):
            if room <= LEAST_ROOM:
                option = f"--{cap.replace('_', '-')} {getattr(self.store.settings, cap)}"
                raise Stopped(f"the next call could go over {option}; raise it to go on")
            room = max(LEAST_ROOM, room // 2)
        return room

    def _cap_at_risk(self, model: str, prompt_tokens: int, reply_tokens: int) -> str | None:
        settings, spent = self.store.settings, self.store.status
        cost = self._endpoint(model).cost(prompt_tokens, reply_tokens)
        if settings.max_cost is not None and (cost is None or spent.cost_usd is None):
            raise Stopped("max_cost cannot be kept, because this run uses a model of unknown price")
        after = {
            "max_calls": spent.model_calls + 1,
            "max_tokens": spent.prompt_tokens + spent.reply_tokens + prompt_tokens + reply_tokens,
            "max_cost": (spent.cost_usd or 0) + (cost or 0),
        }
        caps = {name: getattr(settings, name) for name in after}
        return next((n for n, cap in caps.items() if cap is not None and after[n] > cap), None)

    def _endpoint(self, model: str) -> Endpoint:
        if model not in self._endpoints:
            if not self._endpoints:
                notify(self._estimate(model))
            self._endpoints[model] = Endpoint(model, self.store.settings, notify)
        return self._endpoints[model]

    def _estimate(self, first: str) -> str:
        settings = self.store.settings
        model = settings.model_for("coder") or first  # the coder uses most of the tokens
        left = max(1, settings.iterations - self.store.status.iterations)
        prompt, reply = (left * tokens for tokens in TYPICAL_TOKENS)
        cost = Endpoint(model, settings, notify).cost(prompt, reply)
        price = "at an unknown price" if cost is None else f"or ${cost:.2f}"
        return f"{left} iterations of {model} take about {prompt + reply:,} tokens, {price}."


def _from_terminal(prompt: str) -> Answer:
    notify(f"\n{prompt}\n")
    line = sys.stdin.readline()
    if not line:
        raise Stopped("the terminal's input ended")
    return Answer(line)
