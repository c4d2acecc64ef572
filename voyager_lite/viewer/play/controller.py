"""The commands that the Play panel sends, and the state of play that each is answered with."""

import ast
import hashlib
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt, ValidationError

from voyager_lite.errors import BadInput
from voyager_lite.records import Failure, Outcome
from voyager_lite.session import Session
from voyager_lite.skills_lib import Skill, find_entry
from voyager_lite.store.codec import encode
from voyager_lite.viewer import frames
from voyager_lite.viewer.attempts import event_lines
from voyager_lite.viewer.play import moves
from voyager_lite.viewer.play.game import Game
from voyager_lite.viewer.play.saving import save
from voyager_lite.viewer.play.skill_writer import goals_met
from voyager_lite.wiring.roles import describe_bot
from voyager_lite.world import World

_LOG_LINES = 50


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid")

    do: Literal[
        "look", "press", "craft", "smelt", "place", "use", "eat", "equip",
        "run", "stop", "undo", "save", "commit",
    ]  # fmt: skip
    #: The state of play that the page is showing. Another tab may have moved on from it.
    version: str = ""
    #: The action to press, or the item of a menu choice.
    item: str = ""
    #: The program to run, and the ticks after which to stop it.
    source: str = ""
    ticks: NonNegativeInt = 0
    #: What to save as a skill, under which name, and whether it may replace a skill of that name.
    goal: str = ""
    name: str = ""
    replace: bool = False


class Controller:
    def __init__(self, session: Session) -> None:
        self.game = Game(session)
        self._bot = describe_bot()
        #: The Bot plays in bursts, so this world follows it tick by tick to make the frames.
        self._camera = World(session.world.rules, session.world.seed)
        self._camera.restore(self.game.world.snapshot())
        #: How many of the game's actions the camera has followed.
        self._followed = len(self.game.actions())

    def obey(self, body: bytes) -> dict[str, Any]:
        """Carry out a `Command` given as JSON, and say how things then stand.

        The reply's `frames` go on from the page's last, unless it has a new `explored` map.
        """
        try:
            command = Command.model_validate_json(body)
        except ValidationError as error:
            raise BadInput(f"That is not a command: {error.errors()[0]['msg']}") from None
        game, is_behind = self.game, command.version != self._version()
        reply: dict[str, Any] = {}
        match command.do:
            case "look":
                pass
            case "commit":
                game.commit()
            case "save":
                reply = save(game, command.goal, command.name, command.replace)
            case "run":
                reply = {"trace": game.run(command.source)}
            case "stop" | "undo" if is_behind:
                raise BadInput("Play has gone on in another tab, so nothing was taken back.")
            case "stop":
                game.stop(command.ticks)
            case "undo":
                game.undo()
            case verb:
                ticks = game.store.settings.ticks
                game.move(lambda world: moves.make(world, verb, command.item, ticks))
        actions = game.actions()
        went_back = len(actions) < self._followed
        if went_back:
            self._camera.restore(game.world.snapshot())
        if is_behind or went_back or command.do == "run":
            reply["explored"] = frames.explored(self._camera)
        reply["frames"] = frames.record(self._camera, actions[self._followed :])
        self._followed = len(actions)
        return reply | self._state()

    def _version(self) -> str:
        state = self.game.store.status.digest + encode(self.game.pending)
        return hashlib.sha256(state.encode(errors="replace")).hexdigest()[:16]

    def _state(self) -> dict[str, Any]:
        game, outcomes = self.game, self.game.outcomes()
        seen = outcomes[-1].after
        skills = sorted(game.session.library.named.items())
        return {
            "version": self._version(),
            "items": len(game.world.held()),
            "facing": moves.faced(seen),
            "signs": seen.signs,
            "achievements": seen.achievements,
            "log": _log(outcomes),
            "keys": moves.keys(game.world.rules),
            "menu": list(moves.menu(game.world, outcomes)),
            "goals": [goal.key for goal in goals_met(outcomes)],
            "last_source": game.last_source,
            "result": self._result(outcomes[-1]),
            "bot": self._bot,
            "skills": [(_signature(skill), skill.description) for _, skill in skills],
        }

    def _result(self, outcome: Outcome) -> dict[str, Any] | None:
        """How the pending program ended, if one is pending."""
        source, failure = self.game.pending.source, outcome.failure
        if source is None:
            return None
        before, after = outcome.before, outcome.after
        return {
            "source": source,
            "ticks": len(self.game.pending.actions),
            "distance": abs(after.x - before.x) + abs(after.y - before.y),
            "said": [event.text for event in outcome.events if event.verb == "say"],
            "failure": failure and {**vars(failure), "line": _own_line(failure, source)},
        }


def _log(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    recent = [outcome for outcome in outcomes if outcome.events][-_LOG_LINES:]
    return [line for outcome in recent for line in event_lines(outcome)][-_LOG_LINES:]


def _signature(skill: Skill) -> str:
    entry = find_entry(skill.source)
    return f"{skill.name}({ast.unparse(entry.args) if entry else 'bot'})"


def _own_line(failure: Failure, source: str) -> int | None:
    """The innermost line of a failure that is in the program itself, and not in a skill."""
    lines = dict(enumerate((line.strip() for line in source.split("\n")), 1))
    own = (n for _, n, text in failure.frames[::-1] if lines.get(n, "").startswith(text))
    return next(own, None)
