"""What a skill does in the world, and which skill is to blame when a program fails."""

import ast
from functools import lru_cache

from voyager_lite.parsing.programs import parse
from voyager_lite.records import Outcome
from voyager_lite.skills_lib.library import Library
from voyager_lite.skills_lib.skill import Skill

_DEEDS = ("craft", "smelt", "mine", "attack", "place", "use", "eat", "equip")


@lru_cache(maxsize=4096)
def deeds_in(source: str) -> tuple[str, ...]:
    """The fact key of each action that code calls directly. A variable target is written as "?"."""
    keys = []
    for node in ast.walk(parse(source)):
        match node:
            case ast.Call(ast.Attribute(ast.Name("bot"), verb), arguments) if verb in _DEEDS:
                names = [getattr(each, "value", None) for each in arguments[: 1 + (verb == "use")]]
                plain = names and all(isinstance(name, str) for name in names)
                keys.append(f"{verb} {' on '.join(map(str, names)) if plain else '?'}")
    return tuple(dict.fromkeys(keys))


def blamed(outcome: Outcome, library: Library) -> Skill | None:
    """The skill that was running at a failure, or its callee that failed to get a required item."""
    frames = outcome.failure.frames if outcome.failure else ()
    running = [name for name, _, _ in frames if name in library.named]
    last = running[-1] if running else frames[0][0] if frames else ""
    refusals = [event for event in outcome.events if event.refusal == "missing"][-1:]
    lacked = {name for event in refusals for need in event.needs for name in need.names}
    lacked -= {name for event in outcome.events for name in event.gained}
    for caller, callee, _ in outcome.calls:
        skill = library.named.get(callee)
        if caller == last and skill and skill.goal.name in lacked:
            return skill
    return library.named.get(last)
