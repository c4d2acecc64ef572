"""The benchmark leaves nothing out."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import voyager_lite as vl
from experiments.benchmark.rows import CALLS, COMMANDS
from voyager_lite.cli import app
from voyager_lite.world.bot.bot import Bot


def commands(command, words=()):
    if not hasattr(command, "commands"):
        yield words
    for name, each in getattr(command, "commands", {}).items():
        yield from commands(each, (*words, name))


def test_every_command_has_a_row():
    wanted = set(commands(typer.main.get_command(app)))
    assert ("skills", "list") in wanted
    assert not wanted - {tuple(row.split()[:length]) for row in COMMANDS for length in (1, 2)}


def test_every_public_call_has_a_row():
    wanted = {"gym.make", "gym.make_vec", *(f"vl.{name}" for name in vl.__all__)}
    for kind in (vl.World, Bot, vl.Journal):
        names = (name for name, _ in inspect.getmembers(kind) if name[0].islower())
        wanted |= {f"{kind.__name__.lower()}.{name}" for name in names}
    rows = " ".join(row for rows in CALLS.values() for row in rows)
    assert not wanted - set(re.findall(r"\w+\.\w+", rows))


@pytest.mark.skipif(sys.platform == "win32", reason="it forks")
def test_a_filter_reruns_only_its_rows():
    command = [sys.executable, "-m", "experiments.benchmark", "rules check", "bot.craft"]
    table = subprocess.check_output(command, cwd=Path(__file__).parents[1], encoding="utf-8")
    rows = re.findall(r"^\| `(\S+ ?\w*).*` (?:\| [\d.]+ [mµ]?s ){2}\|", table, re.M)
    assert [row.partition("(")[0] for row in rows] == ["rules check", "bot.craft"]
