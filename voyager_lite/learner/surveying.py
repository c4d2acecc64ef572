"""Turning a survey into code that samples one source after another until an item drops."""

import json
from collections import defaultdict

from voyager_lite.learner.writer import Writer, indented, quoted
from voyager_lite.memory.survey import Sample

_SAMPLE = """\
try:
    if not bot.explore(source, layer={layer}, ticks=400):
        break
    bot.{verb}(source)
except ActionFailed:
    break
if bot.count({item}) > held:
    return"""


def surveying(item: str, survey: list[Sample], writer: Writer) -> list[str]:
    """The lines of a function that returns as soon as one more of `item` is held."""
    # Sources that take the same code share a loop.
    loops: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)
    for sample in survey:
        fact, layer = sample.fact, writer.beliefs.layer_of(sample.fact)
        trying = _SAMPLE.format(layer=layer, verb=fact.verb, item=quoted(item)).splitlines()
        loops[*writer.preparation(fact), *trying][fact.name] = sample.count
    lines = [f"# Search for a source of {item}.", f"held = bot.count({quoted(item)})"]
    for body, counts in loops.items():
        lines += [f"sources = {json.dumps(counts)}", "for source, samples in sources.items():"]
        lines += indented(["for _ in range(samples):", *indented(body)])
    return lines
