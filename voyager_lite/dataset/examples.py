"""From the iterations of a run to examples: a prompt, the reply to it, and the reward."""

import ast
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from voyager_lite.agent.critic import reward_verdict
from voyager_lite.agent.retrieval import DefaultRetriever
from voyager_lite.dataset.past import PastJournal
from voyager_lite.llm.dialogue import Dialogue, Requests
from voyager_lite.llm.models import PROMPTS, key_of
from voyager_lite.llm.prompts import chat_messages
from voyager_lite.parsing.streams import STREAM
from voyager_lite.records import Attempt, Program
from voyager_lite.records.policies import NoPractice, Practice
from voyager_lite.roles import Situation
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import HUMAN
from voyager_lite.skills_lib.source import optional_parameters
from voyager_lite.store import Entry, Reply
from voyager_lite.wiring.challenges import WorldChallenges
from voyager_lite.wiring.prompts import prompts_for
from voyager_lite.wiring.stored_worlds import actions_of, first_rules, start_of
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world.world import bot_class

#: How much of a prompt is known to be what its author saw: both messages, only the user message,
#: or neither.
PromptSource = Literal["sent", "user_sent", "rendered"]


@dataclass(frozen=True)
class Example:
    attempt: Attempt
    #: The system message and the user message.
    prompt: list[dict[str, str]]
    prompt_source: PromptSource
    reply: str
    author: str
    reward: float


class RunExamples:
    """The examples of one run. Given `templates`, every prompt is rendered again with those."""

    def __init__(self, journal: PastJournal, templates: Mapping[str, str]) -> None:
        self.journal, self.settings, self.status = journal, journal.settings(), journal.status()
        settings, rules = self.settings, first_rules(journal)
        files = {Path(name): text for name, text in journal.files()[0].items()}
        own = {path.name: text for path, text in files.items() if path.parent == Path(PROMPTS)}
        self._prompts = prompts_for(settings, bot_class(rules, settings.bot), {**own, **templates})
        self._keeps_prompts = not templates
        self._practice: Practice = NoPractice()
        if settings.challenges:
            environment = WorldEnvironment.of(settings, Sandbox(), rules)  # no program is run
            listed = WorldChallenges.listed_in(journal.file(STREAM), environment, settings.seed)
            self._practice = listed.practice

    def examples(self, only_passes: bool = False) -> Iterator[Example]:
        """One for each round in which a coder was asked. A fork leaves out its parent's."""
        for entry in self.journal.walk():
            attempt = entry.attempt
            is_inherited = attempt.iteration <= (self.status.forked_at or 0)
            has_no_reward = attempt.task.fault or attempt.task.goal.verb == "other"
            if is_inherited or entry.light or has_no_reward:
                continue
            if (reward := self._reward(entry)) or not only_passes:
                yield from self._example(entry, reward)

    def _reward(self, entry: Entry) -> float:
        """As in `Program-v0`: by the world's state, whichever critic the run had."""
        attempt, outcome = entry.attempt, entry.attempt.outcome
        if attempt.task.goal.verb in ("build", "pass"):  # stored observations lack tiles and marks
            world = start_of(self.journal, entry)
            before = world.observe()
            world.replay(actions_of(self.journal, entry))
            outcome = replace(outcome, before=before, after=world.observe())
        return float(reward_verdict(attempt.task.goal, outcome).passed)

    def _example(self, entry: Entry, reward: float) -> Iterator[Example]:
        attempt = entry.attempt
        replies = self.journal.replies_in(attempt.iteration) if self._keeps_prompts else []
        # Earlier replies in an iteration only looked something up, practised or gave up a task.
        asked = [reply for reply in replies if reply.template == "coder" and not reply.system]
        if asked:
            reply, system = asked[-1], self._prompts.system("coder")
            prompt = chat_messages(system, reply.prompt)
            yield Example(attempt, prompt, self._source(reply), reply.text, reply.model, reward)
        elif not attempt.program.fault:
            text = as_reply(attempt.program)
            yield Example(
                attempt, self._rendered(entry), "rendered", text, self.status.coder, reward
            )

    def _source(self, reply: Reply) -> PromptSource:
        """The journal keeps only a hash of the system message, which an upgrade can change."""
        question = (reply.model, reply.iteration, self._prompts.system("coder"), reply.prompt)
        was_sent = reply.model != HUMAN and self.journal.reply(key_of(question))
        return "sent" if was_sent else "user_sent"

    def _rendered(self, entry: Entry) -> list[dict[str, str]]:
        """The prompt that a model would have been sent, had it been the coder in this round."""
        settings, journal, task = self.settings, self.journal, entry.attempt.task
        situation = Situation(
            settings.seed,
            entry.attempt.iteration,
            start_of(journal, entry).observe(),
            journal.knowledge_for(entry),
            journal.open_rounds(),
            practice=self._practice,
        )
        retriever = DefaultRetriever(uses_facts="facts" not in settings.without)
        situation = replace(situation, skills=tuple(retriever.retrieve(task, situation)))
        dialogue = Dialogue(settings.without, journal, settings.history)
        values = dialogue.view(task, situation, Requests())
        return self._prompts.messages("coder", values, settings.prompt_tokens)


def as_reply(program: Program) -> str:
    """A program as a model would write it. A reply has no arguments, so they become defaults."""
    lines = [line.encode(errors="replace") for line in re.split(r"\r\n?|\n", program.source)]
    # From last to first, so that one change does not move the place of the next.
    for name, old in optional_parameters(program.source):
        if name in program.arguments and isinstance(old, ast.Constant):
            line, new = lines[old.lineno - 1], repr(program.arguments[name]).encode()
            lines[old.lineno - 1] = line[: old.col_offset] + new + line[old.end_col_offset :]
    source = b"\n".join(lines).decode().strip("\n")
    return f"```python\n{source}\n```"
