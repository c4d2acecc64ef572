"""The commands of a person who plays in the browser.

Keys and menu choices add up to a stretch of play, which is journalled as one iteration.
"""

import itertools
import keyword
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, ValidationError

from voyager_lite.agent.stage import Life
from voyager_lite.errors import ActionFailed, AttemptOver, BadInput
from voyager_lite.names import tidy
from voyager_lite.records import Event, Goal, Observation, Outcome, Program
from voyager_lite.session import FREE, Session, bot_reference
from voyager_lite.store import Entry
from voyager_lite.viewer import film
from voyager_lite.viewer.documents import ruled, told
from voyager_lite.viewer.transcript import Step, goals_met, transcribe
from voyager_lite.world import World
from voyager_lite.world.engine.layout import NOOP, WORK

_BY_HAND = "A person played this by hand."
_DEATH = Event("die", "", "You died, and woke at home with all that you held.")
_CLIMBS = {"dig_down": 1, "climb_up": -1}


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid")

    do: Literal[
        "look", "press", "craft", "smelt", "place", "use", "eat", "equip", "run", "save", "cut"
    ]
    #: The action to press, or the item of a menu choice.
    item: str = ""
    source: str = ""
    goal: str = ""
    name: str = ""


class _Played(Life):
    """Stands in for a life whose attempt a person has already played."""

    def __init__(self, life: Life, steps: list[Step], first_action: int) -> None:
        super().__init__(life.stage, life.world)
        events = tuple(step.event for step in steps)
        self.outcome = Outcome(life.observation, self.observation, events)
        self.actions = life.world.actions[first_action:]

    def perform(self, *_: Any, **__: Any) -> Outcome:
        return self.outcome


def _faced(seen: Observation) -> str:
    return seen.beside[seen.facing]


class Desk:
    def __init__(self, session: Session) -> None:
        self.session, self.world = session, session.world
        rules = self.world.rules
        kinds = zip(rules.action_names, rules.tables[0]["actions"]["does"], strict=False)
        self._keys = [name for name, does in kinds if does != WORK]
        self._steps: list[Step] = []
        self._first_action = self._filmed = len(self.world.actions)
        #: The Bot plays in bursts, so a second world follows it tick by tick for the film.
        self._double = World(rules, self.world.seed)
        self._double.restore(self.world.snapshot())

    def obey(self, body: bytes) -> dict[str, Any]:
        """Carry out a `Command` given as JSON, and say how things then stand."""
        try:
            command = Command.model_validate_json(body)
        except ValidationError as error:
            raise BadInput(f"That is not a command: {error.errors()[0]['msg']}") from None
        reply: dict[str, Any] = {"events": [], "rulings": []}
        match command.do:
            case "look":
                reply["explored"] = film.explored(self._double)
            case "cut":
                self.close_stretch()
            case "save":
                reply |= self._save(command.goal, command.name)
            case "run":
                reply |= self._run(command.source)
            case _:
                reply["events"] = [told(event) for event in self._act(command)]
        actions, self._filmed = self.world.actions[self._filmed :], len(self.world.actions)
        seen = self.world.observe()
        return reply | {
            "film": film.film(self._double, actions),
            "items": len(self.world.held()),
            "facing": _faced(seen),
            "signs": seen.signs,
            "actions": self._keys,
            "menu": sorted(self._menu(seen), key=lambda choice: not choice["ready"]),
            "goals": [goal.key for goal in self._goals()],
            "reference": bot_reference(),
        }

    def close_stretch(self, program: Program | None = None, goal: Goal = FREE) -> Entry | None:
        """Journal the play so far, if there is any, and start a new stretch."""
        agent, life = self.session.agent, self.session.agent.life
        if self._first_action == len(self.world.actions):
            return None
        agent.life = played = _Played(life, self._steps, self._first_action)
        try:
            entry = self.session.attempt(program or Program(""), goal, _BY_HAND)
        finally:
            agent.life = life
        life.observation = played.observation
        self._steps, self._first_action = [], len(self.world.actions)
        return entry

    def _act(self, command: Command) -> list[Event]:
        world, ticks = self.world, self.session.agent.store.settings.ticks
        if len(world.actions) - self._first_action >= ticks:
            self.close_stretch()
        with world.attempt(ticks) as events, suppress(ActionFailed, AttemptOver):
            if command.do == "press":
                self._press(command.item)
            elif command.do == "use":
                world.bot.use(command.item, _faced(world.observe()))
            else:
                getattr(world.bot, command.do)(command.item)
        if died := world.body.state["dead"]:
            events = [*(e for e in events if e.verb != "die"), _DEATH]
            world.step(NOOP)
        self._steps += [Step(event, world.bot.inventory()) for event in events]
        if died:
            self.close_stretch()
        return events

    def _press(self, key: str) -> None:
        """Walking is a bare action. The Bot does the rest, to finish and report them."""
        bot, rules, seen = self.world.bot, self.world.rules, self.world.observe()
        if key not in self._keys:
            raise BadInput(f"{key!r:.60} is not one of {', '.join(self._keys)}.")
        if key == "do":
            (bot.attack if _faced(seen) in rules.creatures else bot.mine)(_faced(seen))
        elif key in _CLIMBS:
            bot.explore(layer=min(max(seen.layer + _CLIMBS[key], 0), seen.layers - 1), ticks=0)
        elif key == "sleep":
            bot.sleep()
        else:
            self.world.step(rules.action_ids[key])

    def _menu(self, seen: Observation) -> Iterator[dict[str, Any]]:
        """What can be done with the things held, and all that they have hinted at."""
        ways = self.world.rules.ways
        held = itertools.product(("place", "eat", "equip", "use"), seen.inventory)
        hints = itertools.chain(*seen.hints.values())
        hinted = [(hint.verb, hint.product) for hint in hints if hint.verb != "use"]
        for verb, item in dict.fromkeys([*held, *hinted]):
            if item in ways[verb]:
                yield {"verb": verb, "item": item, "ready": any(map(self._can, ways[verb][item]))}

    def _can(self, index: int) -> bool:
        deed, unmet = self.world.rules.deeds[index], self.world.body.unmet(index)
        lacking = {need.role for n, need in enumerate(deed.needs) if unmet >> n & 1}
        # Placing finds its own spot.
        return lacking <= ({"target"} if deed.verb == "place" else set())

    def _goals(self) -> list[Goal]:
        return goals_met(self._steps, self.session.agent.life.observation.inventory)

    def _save(self, key: str, typed: str) -> dict[str, Any]:
        goal = next((goal for goal in self._goals() if goal.key == key), None)
        if goal is None:
            raise BadInput(f"{key!r:.60} was not done in this stretch of play.")
        name = tidy(typed) or tidy(goal.key)
        if not (name.isidentifier() and name[0].isalpha()) or keyword.iskeyword(name):
            raise BadInput(f"{typed!r:.60} is not a name for a skill: use letters, digits and _.")
        entry = self.close_stretch(transcribe(self._steps, goal, name), goal)
        assert entry is not None
        same = Event("say", "", entry.attempt.verdict.critique or f"{name} is saved already.")
        return {
            "rulings": [ruled(ruling) for ruling in entry.rulings],
            "events": [] if entry.rulings else [told(same)],
        }

    def _run(self, source: str) -> dict[str, Any]:
        self.close_stretch()
        outcome = self.session.attempt(Program(source)).attempt.outcome
        self._steps, self._first_action = [], len(self.world.actions)
        failure = outcome.failure
        ending = Event("", "", "The program ended.")
        if failure:
            ending = Event("", "", str(failure), refusal=failure.kind)
        return {"events": [told(event) for event in (*outcome.events, ending)]}
