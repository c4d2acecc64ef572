"""Carrying out the Play panel's commands. Each is answered with the state of play."""

from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.session import Session
from voyager_lite.store.codec import encode
from voyager_lite.viewer import frames
from voyager_lite.viewer.camera import Camera
from voyager_lite.viewer.documents import camera_after, short_hash
from voyager_lite.viewer.play import moves
from voyager_lite.viewer.play.challenges import Challenges
from voyager_lite.viewer.play.command import Command, read_command
from voyager_lite.viewer.play.game import Game
from voyager_lite.viewer.play.programs import describe_result
from voyager_lite.viewer.play.saving import save
from voyager_lite.viewer.play.skill_writer import goals_met
from voyager_lite.viewer.play.state import common_state
from voyager_lite.world.bot.bot import Bot


class Controller:
    """Handles commands for the open world, and passes those for a challenge to `challenges`."""

    def __init__(self, session: Session, challenge_bot: str = "basic") -> None:
        self.game, self.challenges = Game(session), Challenges(session, challenge_bot)
        #: The Bot runs many ticks per call, so the camera replays each action to make the frames.
        self._camera = self._new_camera()
        #: How many of the game's actions the camera has followed.
        self._followed = len(self.game.actions())

    def handle_command(self, body: bytes) -> dict[str, Any]:
        """Carry out a `Command` given as JSON, and return the new state of play.

        The reply's `frames` continue from the page's last frame, unless the reply has a new
        `explored` map.
        """
        command = read_command(body)
        if command.do == "list":
            return {"families": self.challenges.listed()}
        if command.challenge:
            return self.challenges.handle_command(command)
        is_behind = command.version != self._version()
        reply, actions = self._carry_out(command, is_behind), self.game.actions()
        went_back = len(actions) < self._followed
        if went_back:
            self._camera = self._new_camera()
        if is_behind or went_back or command.do == "run":
            reply["explored"] = frames.explored(self._camera.world)
        reply["frames"] = self._camera.record(actions[self._followed :])
        self._followed = len(actions)
        return reply | self._state()

    def _carry_out(self, command: Command, is_behind: bool) -> dict[str, Any]:
        game = self.game
        match command.do:
            case "look":
                pass
            case "commit":
                game.commit()
            case "save":
                return save(game, command.goal, command.name, command.replace)
            case "run":
                return {"trace": game.run(command.source)}
            case "stop" | "undo" if is_behind:
                raise BadInput("Play has continued in another tab, so nothing was undone.")
            case "stop":
                game.stop(command.ticks)
            case "undo":
                game.undo()
            case "restart" | "try":
                raise BadInput(f"Only a challenge takes the command {command.do!r}.")
            case verb:
                ticks = game.store.settings.ticks
                game.move(lambda world: moves.make(world, verb, command.item, ticks))
        return {}

    def _new_camera(self) -> Camera:
        store = self.game.store
        camera = camera_after(store.journal, store.status.iterations)
        camera.follow(self.game.world.actions)
        return camera

    def _version(self) -> str:
        return short_hash(self.game.store.status.digest + encode(self.game.pending))

    def _state(self) -> dict[str, Any]:
        game, outcomes, bot = self.game, self.game.outcomes(), self.game.world.bot
        return common_state(game.world, outcomes, game.session.library) | {
            "version": self._version(),
            # A skill that is saved from play is written for the assisted Bot.
            "goals": [g.key for g in goals_met(outcomes)] if isinstance(bot, Bot) else None,
            "last_source": game.last_source,
            "result": describe_result(game.pending.source, len(game.pending.actions), outcomes[-1]),
        }
