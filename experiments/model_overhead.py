"""What the harness adds to a model call: `python -m experiments.model_overhead`.

A loopback model answers at once, for an agent that starts with a full library. The time from one
request to the next is then all ours: litellm, the journal, the prompt and a short program's run.
"""

import statistics
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import voyager_lite as vl
from tests.llm.server import Server

REPLIES = {"curriculum": "Task: get 1 unheard_of", "coder": "def idle(bot): pass", "critic": "Act."}


def main() -> None:
    arrivals: list[tuple[float, float]] = []

    def answer(request):
        arrivals.append((time.perf_counter(), time.process_time()))
        return REPLIES[request.role]

    with tempfile.TemporaryDirectory() as folder, Server() as server:
        server.script = dict.fromkeys(REPLIES, answer)
        library = vl.learn(Path(folder, "library"), seed=100).folder
        model = {"model": "openai/gpt-4o", "api_base": server.url, "without": "resting", "stall": 0}
        vl.learn(Path(folder, "run"), library=library, iterations=100, rounds=1, **model)
        server.shutdown()
    for clock, times in zip(("wall", "processor"), zip(*arrivals, strict=True), strict=True):
        gaps = [1000 * (later - earlier) for earlier, later in pairwise(times)]
        median, slow = statistics.median(gaps), statistics.quantiles(gaps, n=20)[-1]
        print(f"{len(times)} calls, {clock} time: median {median:.0f} ms, 95% under {slow:.0f} ms")


if __name__ == "__main__":
    main()
