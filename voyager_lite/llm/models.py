"""Asking a role's model. A stored reply from a journal is used if there is one."""

import json
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

from tqdm import tqdm

from voyager_lite.errors import BadInput, Stopped
from voyager_lite.llm.calls import Caller
from voyager_lite.llm.caps import cap_at_risk
from voyager_lite.llm.endpoint import Endpoint, tokens_in
from voyager_lite.llm.prompts import Prompts
from voyager_lite.llm.replies import without_thinking
from voyager_lite.settings import HUMAN
from voyager_lite.store import Journal, Reply
from voyager_lite.store.codec import fingerprint
from voyager_lite.store.journal import InheritedReplies
from voyager_lite.store.writer import Store

#: Prompt and reply tokens in an iteration, over all roles, for the estimate.
TYPICAL_TOKENS = (3000, 300)
#: The run's folder of templates.
PROMPTS = "prompts"
#: The settings that a system message can use.
_IN_SYSTEM_MESSAGE = {"without", "skills", "rounds", "ticks", "bot"}
#: How many recent replies to search: more than one iteration gets for any one template.
_LATEST = 20


def notify(text: str) -> None:
    """Print a message for the user without breaking a progress bar."""
    tqdm.write(text, file=sys.stderr)


def key_of(question: tuple) -> str:
    """The key under which the journal stores the reply to a question."""
    return fingerprint(question)


@dataclass
class Models:
    store: Store
    prompts: Prompts
    _callers: dict[str, Caller] = field(default_factory=dict)

    def ask(self, role: str, template: str, /, **values: Any) -> Reply:
        """The reply of a role's model to a template. Raises `Stopped` if there can be none.

        The same question in the same iteration is answered from the journal, at no cost.
        """
        model = self.store.settings.model_for(role)
        system, versions = self.prompts.system(template), self.prompts.user(template, values)
        whole = next(versions)

        def call() -> Reply:
            if model == HUMAN:
                return Reply(self._iteration, template, model, whole, _from_terminal(whole))
            return self._caller(model).chat(template, system, chain([whole], versions))

        def before_upgrade(journal: Journal) -> Reply | None:
            prompts = self.prompts.user(template, values)
            return self._under_older_system_message(journal, model, template, system, prompts)

        return self._reply(template, (model, self._iteration, system, whole), call, before_upgrade)

    def embed(self, text: str) -> list[float]:
        """Vectors are journalled by model and text, so another model means a new index."""
        if not (model := self.store.settings.embedding_model):
            raise BadInput("a plug-in asks for an embedding, so the run needs an embedding_model")
        reply = self._reply("embedding", (model, text), lambda: self._caller(model).embed(text))
        return json.loads(reply.text)

    def ask_plain(self, role: str, system: str, prompt: str, repeats: int) -> Reply:
        """The reply to a plug-in's own messages, which it has sent `repeats` times before."""
        if not (model := self.store.settings.model_for(role)):
            raise BadInput(f"the {role} asks a model, so the run needs one: give --model")

        def call() -> Reply:
            return replace(self._caller(model).chat(role, system, [prompt]), system=system)

        return self._reply(role, (model, self._iteration, system, prompt, role, repeats), call)

    @property
    def _iteration(self) -> int:
        return self.store.status.iterations + 1

    def _reply(
        self,
        template: str,
        question: tuple,
        call: Callable[[], Reply],
        before_upgrade: Callable[[Journal], Reply | None] = lambda _: None,
    ) -> Reply:
        key = key_of(question)
        if reply := self.store.journal.reply(key) or before_upgrade(self.store.journal):
            return reply
        if inherited := self._inherited(key, before_upgrade):
            reply = inherited
        elif source := self.store.settings.replay:
            with Journal(source) as journal:
                reply = journal.reply(key) or before_upgrade(journal)
            if reply is None:
                raise Stopped(
                    f"{source} holds no reply to iteration {self._iteration}'s {template}"
                )
            reply = replace(reply, cost_usd=0.0)
        else:
            state = random.getstate()  # a live call must not change what a plug-in draws next
            reply = call()
            random.setstate(state)
        self.store.record_reply(key, reply)
        return reply

    def _inherited(
        self, key: str, before_upgrade: Callable[[Journal], Reply | None]
    ) -> Reply | None:
        """In a fork, the reply that its parent got to the same question. It counts toward caps."""
        if self.store.status.forked_at is None:
            return None
        with InheritedReplies(self.store.folder) as journal:
            reply = journal.reply(key) or before_upgrade(journal)
        if reply and (cap := cap_at_risk(self.store, reply)):
            raise Stopped(f"the next call would go over {cap}; raise it to go on")
        return reply

    def _under_older_system_message(
        self, journal: Journal, model: str, template: str, system: str, prompts: Iterable[str]
    ) -> Reply | None:
        """Find a stored reply to this prompt from before an upgrade changed the system message."""
        ours, iteration = self.store.journal, self._iteration
        replies = (
            ours.replies(template, _LATEST) if journal is ours else journal.replies_in(iteration)
        )
        wanted = (iteration, template, model)
        by_prompt = {r.prompt: r for r in replies if (r.iteration, r.template, r.model) == wanted}
        if not by_prompt or _system_inputs(journal, template) != _system_inputs(ours, template):
            return None
        most = self.store.settings.prompt_tokens
        for prompt in prompts:  # the older message may have left room for more of the prompt
            if prompt in by_prompt or tokens_in(system + prompt) <= most:
                return by_prompt.get(prompt)
        return None

    def _caller(self, model: str) -> Caller:
        if model not in self._callers:
            if not self._callers:
                notify(self._estimate(model))
            endpoint = Endpoint(model, self.store.settings, notify)
            endpoint.has_answered = self.store.status.model_calls > 0
            self._callers[model] = Caller(self.store, endpoint, notify)
        return self._callers[model]

    def _estimate(self, first: str) -> str:
        settings = self.store.settings
        model = settings.model_for("coder") or first  # the coder uses most of the tokens
        left = max(1, settings.iterations - self.store.status.iterations)
        if settings.max_tokens is not None:
            left = min(left, max(1, settings.max_tokens // sum(TYPICAL_TOKENS)))
        prompt, reply = (left * tokens for tokens in TYPICAL_TOKENS)
        endpoint = Endpoint(model, settings, notify)
        cost = endpoint.cost(prompt, reply)
        price = "at an unknown price" if cost is None else f"or ${cost:.2f}"
        estimate = f"{left} iterations of {model} take about {prompt + reply:,} tokens, {price}."
        if endpoint.listing.get("supports_reasoning"):
            return f"{estimate} Any thinking is extra, and can be many times that."
        return estimate


@dataclass
class PluginModel:
    """`Situation.model`. A prompt that is repeated in one call of a plug-in gets a new reply."""

    models: Models
    role: str
    _asked: Counter[tuple[str, str]] = field(default_factory=Counter)

    def ask(self, prompt: str, system: str = "You help an agent in a crafting game.") -> str:
        system, prompt = (str(text).encode(errors="replace").decode() for text in (system, prompt))
        self._asked[system, prompt] += 1
        reply = self.models.ask_plain(self.role, system, prompt, self._asked[system, prompt] - 1)
        return "" if reply.refusal else without_thinking(reply.text).strip()

    def embed(self, text: str) -> list[float]:
        return self.models.embed(text)


def _system_inputs(journal: Journal, template: str) -> tuple[object, str]:
    """The settings and the custom template that determine a run's system message."""
    settings = journal.settings().model_dump(include=_IN_SYSTEM_MESSAGE)
    return settings, journal.file(f"{PROMPTS}/{template}.system.jinja")


def _from_terminal(prompt: str) -> str:
    notify(f"\n{prompt}\n")
    line = sys.stdin.readline()
    if not line:
        raise Stopped("the terminal's input ended")
    return line
