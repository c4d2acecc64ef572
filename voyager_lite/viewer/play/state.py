"""The part of the state of play that the open world and a challenge have in common."""

import ast
from collections.abc import Sequence
from typing import Any

from voyager_lite.records import Outcome
from voyager_lite.skills_lib import Library, Skill, find_entry
from voyager_lite.viewer.attempts import event_lines
from voyager_lite.viewer.play import moves
from voyager_lite.wiring.prompts import describe_bot
from voyager_lite.world import World

_LOG_LINES = 50


def common_state(world: World, outcomes: Sequence[Outcome], library: Library) -> dict[str, Any]:
    """`outcomes` are all that has been played in the world. The last ends at the present."""
    seen = outcomes[-1].after
    recent = [outcome for outcome in outcomes if outcome.events][-_LOG_LINES:]
    return {
        "items": len(world.held()),
        "facing": moves.faced(seen),
        "signs": seen.signs,
        "achievements": seen.achievements,
        "log": [line for outcome in recent for line in event_lines(outcome)][-_LOG_LINES:],
        "keys": moves.keys(world),
        "menu": list(moves.menu(world, outcomes)),
        "bot": describe_bot(type(world.bot)),
        "skills": [(_signature(s), s.description) for _, s in sorted(library.named.items())],
    }


def _signature(skill: Skill) -> str:
    entry = find_entry(skill.source)
    return f"{skill.name}({ast.unparse(entry.args) if entry else 'bot'})"
