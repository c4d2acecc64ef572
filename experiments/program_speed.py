"""Program-v0's speed, and whether it leaks workers or memory.

python experiments/program_speed.py [--episodes N] [--processes N] [--bad-every N] [--library DIR]
"""

import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import gymnasium as gym
import psutil
import typer

import voyager_lite  # noqa: F401  It registers the environments.

#: Walks for 50 ticks. Each episode's reply is a little different, as a model's would be.
REPLY = """I will look around.
```python
def look_around(bot):
    '''Walk for a while, in episode {seed}.'''
    bot.explore(ticks=50)
```"""
BAD_REPLIES = (
    "def loop(bot):\n    while True:\n        pass",
    "def hog(bot):\n    kept = []\n    while True:\n        kept.append('x' * 10**7)",
)
WARM_UP, REPORTS = 20, 10


def play(seeds: range, bad_every: int, library: Path | None) -> float:
    """Play one episode for each seed, and return the number played in a second."""
    env, me = gym.make("VoyagerLite/Program-v0", rounds=1, library=library), psutil.Process()

    def episode(seed: int, reply: str) -> int:
        env.reset(seed=seed)
        return env.step(reply)[4]["ticks"]

    def processor_seconds() -> float:
        """Of this process and its workers, living or dead."""
        return sum(sum(process.cpu_times()[:4]) for process in (me, *me.children()))

    for seed in range(WARM_UP):
        episode(seed, REPLY)
    start, used, ticks = time.perf_counter(), processor_seconds(), 0
    for done, seed in enumerate(seeds, 1):
        if bad_every and done % bad_every == 1:
            episode(seed, BAD_REPLIES[done // bad_every % len(BAD_REPLIES)])
        else:
            ticks += episode(seed, REPLY.format(seed=seed))
        if bad_every and done % max(1, len(seeds) // REPORTS) == 0:
            sizes = [process.memory_info().rss >> 20 for process in (me, *me.children())]
            print(f"after {done:,}: {sizes[0]} MB here, and workers of {sizes[1:]} MB", flush=True)
    elapsed, used = time.perf_counter() - start, processor_seconds() - used
    env.close()
    print(f"{len(seeds) / used:.0f} episodes a processor second, of {ticks / len(seeds):.0f} ticks")
    print(f"{len(me.children())} workers are left after close()")
    return len(seeds) / elapsed


def main(
    episodes: int = 3000, processes: int = 1, bad_every: int = 0, library: Path | None = None
) -> None:
    shares = [range(first, episodes, processes) for first in range(processes)]
    with ProcessPoolExecutor(processes) as pool:
        rates = pool.map(partial(play, bad_every=bad_every, library=library), shares)
        print(f"{sum(rates):.0f} episodes a second by the clock, in {processes} processes")


if __name__ == "__main__":
    typer.run(main)
