"""Saving a person's play or program as a skill. If that is refused, the game is unchanged."""

import builtins
import keyword
import re
from dataclasses import replace
from typing import Any

from voyager_lite.environment import Challenges
from voyager_lite.errors import BadInput
from voyager_lite.parsing.names import tidy
from voyager_lite.parsing.programs import entry_of, parse
from voyager_lite.records import Goal, Origin, Program
from voyager_lite.roles import Knowledge
from voyager_lite.session import Session
from voyager_lite.skills_lib import make_skill
from voyager_lite.skills_lib.source import with_entry_renamed
from voyager_lite.viewer.attempts import describe_ruling
from voyager_lite.viewer.play.command import Command
from voyager_lite.viewer.play.game import Game
from voyager_lite.viewer.play.skill_writer import goals_met, write_skill

#: Every challenge's editor starts with a function of this name, which would hide a skill of it.
_EXAMPLE_NAME = "solve"


def save(game: Game, goal_key: str, typed_name: str, may_replace: bool) -> dict[str, Any]:
    """The gate's `ruling`, or the name that is `taken` if another skill would be replaced."""
    outcomes, agent, store = game.outcomes(), game.session.agent, game.store
    met = goals_met(outcomes)
    goal = next((goal for goal in met if goal.key == goal_key), None)
    if goal is None:
        raise BadInput(f"{goal_key!r:.60} has not been done in this run.")
    name = _checked_name(typed_name.strip() or goal.key)
    program = write_skill(outcomes, goal, name)
    if (taken := _taken(name, program.source, store.knowledge)) and not may_replace:
        return {"taken": taken}
    done = store.status.iterations  # pending play becomes one more iteration if the skill is kept
    origin = Origin(agent.coder.name, done if game.pending.is_empty else done + 1)
    start = met[goal]
    skill = make_skill(program, goal, origin, layer=start.layer, inventory=start.inventory)
    ruling = agent.gate.admit(skill, agent.situation())
    if ruling.kept:
        game.commit()
    store.take_in((), [ruling])
    return {"ruling": describe_ruling(ruling)}


def save_program(
    session: Session, command: Command, challenge: str, layouts: Challenges
) -> dict[str, Any]:
    """As `save`, for a typed program. The gate rehearses it on fresh `layouts` of its challenge."""
    agent, store = session.agent, session.agent.store
    try:
        name = entry_of(parse(command.source)).name
        if name == _EXAMPLE_NAME:
            name += "_" + challenge.partition(":")[0]
        name = _checked_name(command.name.strip() or name)
        program = Program(with_entry_renamed(command.source, name))
        origin = Origin(agent.coder.name, store.status.iterations)
        skill = make_skill(program, Goal("pass", challenge), origin)
    except SyntaxError as error:
        where = f", on line {error.lineno}" if error.lineno else ""
        raise BadInput(f"The program has an error{where}: {error.msg}") from None
    if (taken := _taken(name, program.source, store.knowledge)) and not command.replace:
        return {"taken": taken}
    ruling = replace(agent.gate, challenges=layouts).admit(skill, agent.situation())
    store.take_in((), [ruling])
    return {"ruling": describe_ruling(ruling)}


def _taken(name: str, source: str, knowledge: Knowledge) -> dict[str, str] | None:
    """The skill that has this name now, if one does."""
    old = knowledge.library.get(name) or knowledge.reserve.get(name)
    if old and old.source == source and old.standing == "active":
        raise BadInput(f"{name} is saved already, with the same code.")
    return {"name": name, "goal": str(old.goal)} if old else None


def _checked_name(typed: str) -> str:
    name = tidy(typed)
    if not re.fullmatch("[a-z][a-z0-9_]{0,63}", name):
        advice = "Start with a letter, and use up to 64 letters, digits and _."
        raise BadInput(f"{typed!r:.60} is not a name for a skill. {advice}")
    if keyword.iskeyword(name) or hasattr(builtins, name) or name == "bot":
        raise BadInput(f"{name!r} is not a name for a skill: programs already use that word.")
    return name
