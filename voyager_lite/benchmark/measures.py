"""The score of one run, and the measures beside it. All are in points, from 0 to 100."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from statistics import fmean

from voyager_lite.benchmark.probes import Probe, Probes, pass_rates
from voyager_lite.benchmark.protocol import Protocol
from voyager_lite.benchmark.suite import group_of, level_of

#: By the challenge's name: a share of its instances, or a difference of two such shares.
Rates = Mapping[str, float]


class Measures:
    def __init__(self, protocol: Protocol) -> None:
        self._groups = {name: group_of(line) for name, line in protocol.named.items()}
        self._levels = {name: str(level_of(line)) for name, line in protocol.named.items()}

    def score(self, probe: Probe) -> float:
        """The share of instances passed, with each group weighted alike."""
        return self._weighted(probe.pass_rates())

    def by_group(self, probe: Probe) -> dict[str, float]:
        return _means(probe.pass_rates(), self._groups.__getitem__)

    def by_level(self, probe: Probe) -> dict[str, float]:
        return _means(probe.pass_rates(), self._levels.__getitem__)

    def forward_transfer(self, run: Probes) -> float | None:
        """What passed just before its first attempt, less what passed at the start."""
        if run.first_sight is None:
            return None
        return self._weighted(pass_rates(run.first_sight)) - self.score(run.probes[0])

    def forgetting(self, run: Probes) -> float:
        """How far a challenge has fallen from its best probe since the agent worked on it."""
        probes = [probe for probe in run.probes if probe.share <= 1]
        last = probes[-1].pass_rates()
        best = dict(last)
        for probe in probes:
            rates = probe.pass_rates()
            best |= {name: max(best[name], rates[name]) for name in probe.attempted}
        return self._weighted({name: best[name] - last[name] for name in last})

    def _weighted(self, rates: Rates) -> float:
        return fmean(_means(rates, self._groups.__getitem__).values())


def _means(rates: Rates, key: Callable[[str], str]) -> dict[str, float]:
    parts = defaultdict(list)
    for name, rate in rates.items():
        parts[key(name)].append(100 * rate)
    return {part: fmean(parts[part]) for part in sorted(parts)}
