"""Saving round trips to the host, so that a tick of a typical program takes only one.

A Bot's senses change nothing, and their answers hold until its next action (any other call). So the
worker keeps those answers. With each action it also sends the questions that it expects next: those
that followed an action of that name both of the last two times.

A program cannot tell. It gets an answer only when it asks, and pays the same fuel for it.
"""

from collections.abc import Callable, Collection

from voyager_lite.sandbox import wire

#: The most answers that are kept between two actions. It bounds the memory that they take.
MAX_ANSWERS = 256
#: A longer answer is not fetched ahead, since a wrong guess would cost several round trips.
MAX_PREFETCHED_BYTES = 1_000


class Prefetcher:
    """Gets the answer to each encoded Bot call. `ask` sends a line and returns the reply."""

    def __init__(self, senses: Collection[str], ask: Callable[[bytes], bytes]) -> None:
        self._senses, self._ask = frozenset(senses), ask
        self._last_action = ""
        #: Since the last action: the answers that are known, and the questions that were asked.
        self._answers: dict[bytes, bytes] = {}
        self._asked: set[bytes] = set()
        #: By action: the questions that followed it last time, and those expected next time.
        self._followed: dict[str, set[bytes]] = {}
        self._expected: dict[str, list[bytes]] = {}

    def answer(self, name: str, request: bytes) -> bytes:
        if name not in self._senses:
            return self._act(name, request)
        answers = self._answers
        if (answer := answers.get(request)) is None:
            answer = self._ask(request)
            # A refusal goes into the feedback each time, so it must reach the host each time.
            if not answer.startswith(wire.VALUE) or len(answers) >= MAX_ANSWERS:
                return answer
            answers[request] = answer
        if len(answer) <= MAX_PREFETCHED_BYTES:
            self._asked.add(request)
        return answer

    def _act(self, name: str, request: bytes) -> bytes:
        regular = self._asked.intersection(self._followed.get(self._last_action, ()))
        self._expected[self._last_action] = [*regular][: wire.MAX_CALLS_IN_A_LINE - 1]
        self._followed[self._last_action] = self._asked
        self._last_action, self._asked = name, set()
        answers = self._answers = {}
        requests = [request, *self._expected.get(name, ())]
        replies = self._ask(wire.SEPARATOR.join(requests)).split(wire.SEPARATOR)
        answers.update(zip(requests, replies, strict=True))
        return replies[0]
