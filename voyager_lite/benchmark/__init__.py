"""The benchmark: an agent learns within a budget, and is then frozen and scored.

docs/benchmark.md states the protocol. Start reading with `runs.py`, and then `probes.py`.
"""
