"""A job's features as a tree, each above those that it depends on."""

import textwrap

from voyager_lite.records import Feature

_WIDTH, _MOST_INDENT = 80, 12


def feature_tree(features: dict[str, Feature]) -> str:
    """A feature that several depend on is opened up only the first time."""
    needed = {id_ for feature in features.values() for id_ in feature.depends_on}
    stack = [(id_, 0) for id_ in reversed(features) if id_ not in needed]
    lines, shown = [], set()
    while stack:
        id_, depth = stack.pop()
        feature, indent = features[id_], "  " * min(depth, _MOST_INDENT)
        again = " (see above)" if id_ in shown and feature.depends_on else ""
        text = textwrap.shorten(feature.description, _WIDTH - len(indent), placeholder=" ...")
        lines.append(f"{indent}[{'x' if feature.passes else ' '}] {text}{again}")
        if id_ not in shown:
            shown.add(id_)
            stack += [(other, depth + 1) for other in reversed(feature.depends_on)]
    passing = sum(feature.passes for feature in features.values())
    return "\n".join([f"{passing} of {len(features)} pass", *lines]) if features else ""
