"""Saving something that a person has done as a skill. If that is refused, the game is unchanged."""

import builtins
import keyword
import re
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.records import Origin
from voyager_lite.skills_lib import make_skill
from voyager_lite.viewer.attempts import describe_ruling
from voyager_lite.viewer.play.game import Game
from voyager_lite.viewer.play.skill_writer import goals_met, write_skill


def save(game: Game, goal_key: str, typed_name: str, may_replace: bool) -> dict[str, Any]:
    """The gate's `ruling`, or the name that is `taken` if another skill would be replaced."""
    outcomes, agent, store = game.outcomes(), game.session.agent, game.store
    met = goals_met(outcomes)
    goal = next((goal for goal in met if goal.key == goal_key), None)
    if goal is None:
        raise BadInput(f"{goal_key!r:.60} has not been done in this run.")
    name = _checked_name(typed_name.strip() or goal.key)
    program = write_skill(outcomes, goal, name)
    old = store.knowledge.library.get(name) or store.knowledge.reserve.get(name)
    if old and old.source == program.source and old.standing == "active":
        raise BadInput(f"{name} is saved already, with the same code.")
    if old and not may_replace:
        return {"taken": {"name": name, "goal": str(old.goal)}}
    origin = Origin(agent.coder.name, store.status.iterations + (not game.pending.is_empty))
    start = met[goal]
    skill = make_skill(program, goal, origin, layer=start.layer, inventory=start.inventory)
    ruling = agent.gate.admit(skill, agent.situation())
    if ruling.kept:
        game.commit()
    store.take_in((), [ruling])
    return {"ruling": describe_ruling(ruling)}


def _checked_name(typed: str) -> str:
    name = tidy(typed)
    if not re.fullmatch("[a-z][a-z0-9_]{0,63}", name):
        advice = "Start with a letter, and use up to 64 letters, digits and _."
        raise BadInput(f"{typed!r:.60} is not a name for a skill. {advice}")
    if keyword.iskeyword(name) or hasattr(builtins, name) or name == "bot":
        raise BadInput(f"{name!r} is not a name for a skill: programs already use that word.")
    return name
