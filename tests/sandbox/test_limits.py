"""What the sandbox stops, and that the next program runs all the same."""

import os
import signal
import subprocess
import sys
from contextlib import nullcontext
from unittest.mock import Mock

import psutil
import pytest

from voyager_lite.records import Program
from voyager_lite.sandbox import Limits, Sandbox

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's process limits")
DATACLASS = "from dataclasses import dataclass\n"


def worker_of(sandbox):
    return psutil.Process(sandbox._worker._process.pid)


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("while True:\n    try:\n        while True: pass\n    except: pass", "out_of_fuel"),
        ("try:\n    while True: pass\nfinally:\n    return", "out_of_fuel"),
        ("[0 for _ in range(10**12) if False]", "out_of_fuel"),
        ("any(map(lambda x: False, range(10**12)))", "out_of_fuel"),
        ("while True: print('again')", "out_of_fuel"),
        ("main(bot)", "RecursionError"),
        ("raise SystemExit", "SystemExit"),
        pytest.param("[0] * 10**9", "MemoryError", marks=linux),
        pytest.param("a = []\nwhile True: a.append([0] * 10**4)", "MemoryError", marks=linux),
    ],
)
def test_a_runaway_fails_by_name_and_the_next_program_runs(run, body, kind):
    failure = run(body).failure
    assert failure.kind == kind
    assert 1 <= len(failure.frames) <= 3
    assert run("pass").failure is None


def test_new_limits_apply_to_the_next_run_in_the_same_worker(sandbox, run, monkeypatch):
    assert run("for _ in range(100): pass").failure is None
    worker = worker_of(sandbox)
    monkeypatch.setattr(sandbox, "limits", Limits(fuel=50))
    assert "all its 50 steps" in run("for _ in range(100): pass").failure.message
    assert worker_of(sandbox) == worker


@pytest.mark.parametrize(
    "line",
    [
        b'["call","__init__",[],{}]',
        b'["call","mine","a",{}]',
        b'["call","mine",["a"',
        b'["call","mine",["%s"],{}]' % (b"a" * 10_000),
        b"\t".join([b'["call","mine",["a"],{}]'] * 17),
        b'["at",[]]',
    ],
    ids=lambda line: line[:20].decode(),
)
def test_the_host_obeys_no_invalid_line(bot, line):
    sandbox = Sandbox()
    sandbox._worker = worker = Mock(memory_mb=sandbox.limits.memory_mb, on_my_core=nullcontext)
    worker.ask.side_effect, worker.remaining_output.return_value = [line], b""
    assert sandbox.run(Program("def f(bot): pass"), bot).failure.kind == "crashed"
    assert (bot.mined, worker.kill.called) == ([], True)


@pytest.mark.parametrize("step", ["10**10**9", "sum(range(10**12))"])
def test_one_endless_step_is_killed_and_its_line_is_named(bot, step):
    with Sandbox(Limits(cpu_seconds=0.2)) as sandbox:
        failure = sandbox.run(Program(f"def f(bot):\n    {step}"), bot).failure
        assert (failure.kind, failure.frames) == ("out_of_time", (("f", 2, step),))
        assert sandbox.run(Program("def f(bot): pass"), bot).failure is None


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("import os", "ImportError"),
        ("from random import SystemRandom", "ImportError"),
        ("open", "NameError"),
        ("eval", "NameError"),
        ("bot.mine.__globals__", "SyntaxError"),
        ("(x for x in ()).gi_frame", "SyntaxError"),
        ("_step_ = int", "SyntaxError"),
        ("match 1:\n    case _step_: pass", "SyntaxError"),
        ("match 1:\n    case int(__class__=c): pass", "SyntaxError"),
        ("match '':\n    case str(format=f): pass", "SyntaxError"),
        ("class A:\n    def __del__(self): pass", "SyntaxError"),
        ("async def f(): pass", "SyntaxError"),
        ("getattr(bot.mine, '__closure__')", "AttributeError"),
        ("'{0.__globals__}'.format(main)", "AttributeError"),
        ("str.format('{0:{0.__globals__}}', main)", "AttributeError"),
        ("AttributeError().obj", "AttributeError"),
        ("ActionFailed.kind = 1", "AttributeError"),
        ("import math\nmath.pi = 3", "AttributeError"),
        ("import math\ntype(math)(pi=3)", "TypeError"),
        ("import copy\ncopy.deepcopy([], {})", "TypeError"),
        ("type(int)('A', (), {})", "TypeError"),
        ("class A:\n    def __getattr__(self, name): pass", "SyntaxError"),
        ("class A(metaclass=int): pass", "SyntaxError"),
        ("setattr(ActionFailed, 'kind', 1)", "AttributeError"),
        ("setattr(main, '__doc__', 1)", "AttributeError"),
        ("ActionFailed.__init__(bot.mine, 'x')", "AttributeError"),
        ("import operator\noperator.attrgetter('mine.__globals__')(bot)", "AttributeError"),
        ("import operator\noperator.methodcaller('__reduce_ex__', 2)(bot)", "AttributeError"),
        ("import functools\nfunctools.wraps(main)(bot.mine)", "AttributeError"),
        ("import functools\nfunctools.wraps(main, assigned=['__globals__'])", "TypeError"),
        ("import functools\nfunctools.cache(object)", "TypeError"),
        ("import functools\nfunctools.total_ordering(ActionFailed)", "AttributeError"),
        ("import abc\nabc.abstractmethod(bot.mine)", "AttributeError"),
        ("import abc\nclass A(abc.ABC): pass\nA.register(int)", "AttributeError"),
        ("import typing\ntyping.Iterable.register(int)", "AttributeError"),
        ("import enum\nenum.Enum('A', {'__del__': main})", "AttributeError"),
        ("import enum\nenum.Enum('A', 'x').mro()", "AttributeError"),
        ("import enum\nenum.Enum.x = 1", "AttributeError"),
        ("from string import Formatter", "ImportError"),
        ("from typing import get_type_hints", "ImportError"),
        (f"{DATACLASS}dataclass(ActionFailed)", "AttributeError"),
        (f"{DATACLASS}@dataclass\nclass A:\n    gi_frame: int", "TypeError"),
        (f"{DATACLASS}@dataclass\nclass A:\n    x: int\nA.__init__(bot, 1)", "AttributeError"),
        (f"{DATACLASS}import typing\ndataclass(typing.TypedDict('A', {{'x=1': 1}}))", "TypeError"),
    ],
)
def test_the_interpreters_insides_are_refused(run, body, kind):
    assert run(body).failure.kind == kind


def test_nothing_is_left_over_for_the_next_program(run, bot):
    skill = "SEEN = []\ndef note(bot):\n    SEEN.append(1)\n    print(len(SEEN))"
    late = "global g\ndef f():\n    try: yield\n    finally: print('late')\ng = f()\nnext(g)"
    for body in ("note(bot)", late, "note(bot)"):
        assert run(body, note=skill).failure is None
    assert bot.said == ["1", "1"]


def test_a_fault_in_the_bot_is_raised_and_the_sandbox_recovers(run):
    with pytest.raises(ZeroDivisionError):
        run("bot.mine('bug')")
    assert run("pass").failure is None


@linux
def test_the_worker_is_bare_and_ignores_ctrl_c(bot, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret")
    program = Program("def f(bot): pass")
    with Sandbox() as sandbox:
        sandbox.run(program, bot)
        worker = worker_of(sandbox)
        assert "SOME_API_KEY" not in worker.environ()
        assert worker.rlimit(psutil.RLIMIT_NOFILE) == (0, 0)
        assert not [m.path for m in worker.memory_maps() if "numpy" in m.path]
        worker.send_signal(signal.SIGINT)
        assert sandbox.run(program, bot).failure is None
        assert worker_of(sandbox) == worker
    assert not worker.is_running()


@linux
def test_a_busy_worker_dies_with_its_host():
    script = """
from voyager_lite.records import Program
from voyager_lite.sandbox import Limits, Sandbox
class Bot:
    def say(self, text): print(text, flush=True)
Sandbox(Limits(cpu_seconds=120)).run(Program("def f(bot): print(1); 10**10**9"), Bot())
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as host:
        host.stdout.readline()
        (worker,) = psutil.Process(host.pid).children()
        idle = worker.cpu_times().user
        while worker.cpu_times().user < idle + 0.05:
            pass
        host.kill()
    for _ in range(300):
        try:
            if worker.status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        psutil.wait_procs([worker], timeout=0.05)
    worker.kill()
    pytest.fail("the worker outlived its host")


@linux
def test_host_and_worker_share_a_core_only_while_a_program_runs(sandbox):
    before, during = os.sched_getaffinity(0), []

    class Spy:
        def say(self, text):
            during.append((os.sched_getaffinity(0), set(worker_of(sandbox).cpu_affinity())))
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        sandbox.run(Program("def f(bot): print(1)"), Spy())
    ((mine, its),) = during
    assert len(mine) == 1
    assert mine == its
    assert os.sched_getaffinity(0) == before
