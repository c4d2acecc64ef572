from voyager_lite.benchmark.measures import Measures
from voyager_lite.benchmark.players import NOTHING
from voyager_lite.benchmark.probes import Probe, Probes
from voyager_lite.benchmark.protocol import Protocol
from voyager_lite.lab.spec import Variant

STREAM = ("maze:1", "maze:2", "moat:2", "keys:2", "maze:1+lamp:3")
MEASURES = Measures(
    Protocol(challenges=STREAM, instances=2, world=Variant(), budget=NOTHING, probes=())
)


def probe(passes, attempted="", share=1):
    """`passes` has a digit for each challenge: how many of its two instances passed."""
    results = {"0": ((), ()), "1": ((0,), ()), "2": ((0,), (0,))}
    return Probe(
        share=share,
        spent=NOTHING,
        attempted=tuple(f"challenge_{number}" for number in attempted),
        passes={f"challenge_{n}": results[count] for n, count in enumerate(passes, 1)},
    )


def run(*probes, first_sight=None):
    return Probes(probes=probes, first_sight=first_sight, answers=())


def test_each_group_counts_alike_whatever_its_size():
    assert MEASURES.score(probe("22220")) == MEASURES.score(probe("00002")) == 50
    assert MEASURES.by_group(probe("20001")) == {"routes": 25, "mixed": 50}
    assert MEASURES.by_level(probe("22101")) == {"1": 100, "2": 50, "3": 50}


def test_forward_transfer_is_what_passed_at_first_sight_and_not_at_the_start():
    seen = probe("20002").passes
    assert MEASURES.forward_transfer(run(probe("20000"), probe("22222"), first_sight=seen)) == 50
    assert MEASURES.forward_transfer(run(probe("22222"))) is None


def test_forgetting_is_the_fall_from_the_best_probe_within_the_budget():
    probes = probe("00000"), probe("20002", "15"), probe("22001", "125")
    assert MEASURES.forgetting(run(*probes)) == 25
    assert MEASURES.forgetting(run(*probes, probe("00000", "125", share=4))) == 25
    assert MEASURES.forgetting(run(probe("00002"), probe("00000"))) == 0
