"""The commands of `play` while the page shows a challenge."""

import re
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.parsing import names
from voyager_lite.records import Failure
from voyager_lite.records.policies import NoPractice
from voyager_lite.sandbox import Sandbox
from voyager_lite.session import Session
from voyager_lite.viewer.documents import short_hash
from voyager_lite.viewer.play import moves, pending, unseen
from voyager_lite.viewer.play.command import Command
from voyager_lite.viewer.play.layout_game import LayoutGame, ending
from voyager_lite.viewer.play.programs import describe_error, describe_result
from voyager_lite.viewer.play.saving import save_program
from voyager_lite.viewer.play.state import common_state
from voyager_lite.viewer.room_goal import lost_conditions
from voyager_lite.wiring.challenges import ChallengeEpisode
from voyager_lite.world import World
from voyager_lite.world.challenges import catalogue
from voyager_lite.world.challenges.catalogue import Challenge, Family, challenge_name
from voyager_lite.world.challenges.reference import reference_program
from voyager_lite.world.rules.mechanics import LEVELS, MOST_ROOMS

_ADDRESS = re.compile(r"([^/]+)(?:/(-?\d{1,15}))?(/reference)?/?")
#: A room is not on the map of the open world.
_NO_MAP = {"side": 1, "chunks": ()}


class Challenges:
    """Handles a challenge's commands, and starts the episodes in which the gate rehearses one."""

    practice = NoPractice()

    def __init__(self, session: Session, bot: str) -> None:
        self._session, self._rules, self._bot = session, session.world.rules, bot
        self._folder = session.agent.store.folder / pending.CHALLENGES
        self.sandbox = Sandbox()  # each use sets the limits that suit its challenge
        #: Families loaded from files, by name. Only the command line can add one, since loading
        #: runs the file's code.
        self._own: dict[str, Family] = {}
        self._game = lru_cache(maxsize=8)(self._open)
        self._described = lru_cache(maxsize=2)(self._describe)

    def offer(self, challenge: Challenge, layout: int) -> str:
        """Let the page play a challenge, and return its part of the page's address."""
        # A family is named after its file, whose name may have characters that are not URL-safe.
        named = tuple(
            (replace(each, name=re.sub(r"\W", "_", each.name)), n) for each, n in challenge
        )
        self._own |= {family.name: family for family, _ in named}
        self._world(named, layout)
        return f"{challenge_name(named)}/{layout}"

    def listed(self) -> list[dict[str, Any]]:
        """The families to pick from. A rulebook without mechanics has none."""
        if not self._rules.book.mechanics:
            return []
        every = {name: catalogue.family(name) for name in catalogue.builtin_names()} | self._own
        ordered = sorted(every.values(), key=lambda family: catalogue.GROUPS.index(family.group))
        return [{"name": family.name, "group": family.group} for family in ordered]

    def start(self, name: str, seed: int, room: int | None = None) -> ChallengeEpisode:
        """A player at the start of a layout of "NAME:LEVEL", or of one `room` of a dungeon."""
        challenge, _, _ = self._read(name)
        world = self._world(challenge if room is None else challenge[room - 1 : room], seed)
        shared = self._session.agent.episode.environment
        environment = replace(shared, ticks=world.ticks_allowed, sandbox=self.sandbox)
        return ChallengeEpisode(environment, world)

    def handle_command(self, command: Command) -> dict[str, Any]:
        """As in `Controller`. A reply with an `explored` map has every frame from the start."""
        challenge, layout, is_reference = self._read(command.challenge)
        game = self._game(challenge, layout, is_reference)
        is_behind = command.version != self._version(challenge, game, is_reference)
        reply: dict[str, Any] = {}
        if not is_reference:
            reply = self._carry_out(command, challenge, game, is_behind)
        elif command.do != "look":
            raise BadInput("The reference solution can only be watched.")
        elif is_behind:
            source = reference_program(challenge, self._rules.book).source
            reply = {"trace": game.run(source, self.sandbox, {})}
        from_start = is_behind or command.do in ("run", "stop", "undo", "restart")
        if from_start:
            reply["explored"] = _NO_MAP
        tried = self._tried(challenge)
        if is_behind or command.do in ("try", "save"):
            reply["tried"] = tried and self._described(challenge, tried) | {
                "skills_changed": dict(tried.skills) != self._session.library.sources(tried.source)
            }
        outcome, play = game.outcome(), game.play
        state = common_state(game.world, [outcome], self._session.library)
        return {
            **reply,
            **state,
            "version": self._version(challenge, game, is_reference),
            "frames": game.frames(from_start),
            "goals": None,
            "last_source": play.source or (tried.source if tried else ""),
            "result": describe_result(play.source, len(play.actions), outcome),
            "challenge": _describe_game(challenge, layout, game) | {"is_reference": is_reference},
        }

    def _carry_out(
        self, command: Command, challenge: Challenge, game: LayoutGame, is_behind: bool
    ) -> dict[str, Any]:
        skills = self._session.library.sources
        match command.do:
            case "look":
                pass
            case "run":
                return {"trace": game.run(command.source, self.sandbox, skills(command.source))}
            case "try":
                source, world_of = command.source, partial(self._world, challenge)
                earlier = self._tried(challenge)
                tried = unseen.try_unseen(source, world_of, self.sandbox, skills(source), earlier)
                if isinstance(tried, Failure):
                    return {"error": describe_error(tried, source)}
                pending.keep(self._tried_file(challenge), tried)
            case "save":
                return save_program(self._session, command, challenge_name(challenge), self)
            case "stop" | "undo" if is_behind:
                raise BadInput("Play has continued in another tab, so nothing was undone.")
            case "stop":
                running = game.play.source
                if running is not None and command.ticks < len(game.play.actions):
                    game.run(running, self.sandbox, skills(running), command.ticks)
            case "undo":
                game.undo()
            case "restart":
                game.restart()
            case "commit" | "list":
                raise BadInput(f"A challenge does not take the command {command.do!r}.")
            case verb:
                ticks = game.world.ticks_allowed
                game.move(lambda world: moves.make(world, verb, command.item, ticks))
        return {}

    def _read(self, address: str) -> tuple[Challenge, int, bool]:
        """The challenge and layout of "NAME:LEVEL/LAYOUT", and whether "/reference" follows."""
        if not self._rules.book.mechanics:
            raise BadInput("This run's rules have no challenges. Start one with --rules survival.")
        if not (match := _ADDRESS.fullmatch(address)):
            raise BadInput("A challenge's address is like #play/NAME:LEVEL/LAYOUT.")
        rooms = [room.partition(":") for room in re.split("[+ ]", match[1])]
        levels = [str(level) for level in range(1, LEVELS + 1)]
        if len(rooms) > MOST_ROOMS or any(level not in ("", *levels) for *_, level in rooms):
            raise BadInput(f"A challenge has up to {MOST_ROOMS} rooms, of levels 1 to {LEVELS}.")
        challenge = tuple((self._family(name), int(level or 1)) for name, _, level in rooms)
        return challenge, int(match[2] or 0), bool(match[3])

    def _family(self, typed: str) -> Family:
        known = [*self._own, *catalogue.builtin_names()]
        if (name := names.match(typed, known)) is None:
            nearest = names.suggestion(typed, known)
            raise BadInput(f"There is no challenge called {typed[:60]!r}.{nearest}")
        return self._own.get(name) or catalogue.family(name)

    def _world(self, challenge: Challenge, layout: int, is_reference: bool = False) -> World:
        hints, bot = self._session.world.hints, "basic" if is_reference else self._bot
        return World(self._rules, layout, hints=hints, bot=bot, challenge=challenge)

    def _open(self, challenge: Challenge, layout: int, is_reference: bool) -> LayoutGame:
        new_world = partial(self._world, challenge, layout, is_reference)
        return LayoutGame(new_world, None if is_reference else self._folder)

    def _tried_file(self, challenge: Challenge) -> Path:
        rooms = self._game(challenge, 0, False).world.rooms
        return self._folder / f"tried-{short_hash(f'{challenge_name(challenge)} {rooms}')}.json"

    def _tried(self, challenge: Challenge) -> unseen.Tried | None:
        return pending.load(self._tried_file(challenge), unseen.Tried)

    def _describe(self, challenge: Challenge, tried: unseen.Tried) -> dict[str, Any]:
        return unseen.describe_tried(tried, partial(self._world, challenge))

    def _version(self, challenge: Challenge, game: LayoutGame, is_reference: bool) -> str:
        tried = self._tried(challenge)
        skills = short_hash(str([skill.source for skill in self._session.library.named.values()]))
        return f"{game.version} {is_reference} {tried and tried.results[0].layout} {skills}"


def _describe_game(challenge: Challenge, layout: int, game: LayoutGame) -> dict[str, Any]:
    rooms = [
        {
            "family": family.name,
            "level": level,
            "description": family.description,
            "task": family.levels[level - 1] if family.levels else "",
        }
        for family, level in challenge
    ]
    return {
        "name": challenge_name(challenge),
        "rooms": rooms,
        "layout": layout,
        "has_reference": all(family.solutions for family, _ in challenge),
        "ending": ending(game.world),
        "lost": [str(condition) for condition in lost_conditions(game.world.body)],
        "ticks": game.world.tick,
        "ticks_allowed": game.world.ticks_allowed,
        "can_undo": game.can_undo,
    }
