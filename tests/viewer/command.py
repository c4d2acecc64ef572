"""Runs `view` or `play` in a process of its own. It is forked from one that has imported this
module, and so has the simulator loaded, which saves seconds at each start."""

import os
import sys

import voyager_lite as vl
import voyager_lite.session
import voyager_lite.viewer.server
from voyager_lite.cli import main

vl.World().bot.explore(ticks=1)


def run(arguments, environment, output):
    os.environ.update(environment)
    with open(output.fileno(), "w", closefd=False) as sys.stdout:
        main(arguments)
