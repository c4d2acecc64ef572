"""Rebuilding the worlds of a run from its journal: the open world, and layouts of challenges."""

from functools import lru_cache

from voyager_lite.parsing.streams import STREAM, stream_lines
from voyager_lite.store import Entry, Journal
from voyager_lite.store.journal import END
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.challenges.catalogue import Challenge, read_challenge
from voyager_lite.world.challenges.layouts import rooms_from_json
from voyager_lite.world.rules.load import from_toml
from voyager_lite.world.rules.rooms import Room


@lru_cache(maxsize=4)
def _compiled(rulebook: str) -> Rules:
    return load_rules(from_toml(rulebook))


def rules_after(journal: Journal, iteration: int = END) -> Rules:
    """The rules that held after an iteration; by default, the latest."""
    return _compiled(journal.rulebook(iteration))


def first_rules(journal: Journal) -> Rules:
    """The run's first rules. Rule changes keep names and ids, so their art suits the whole run."""
    return rules_after(journal, -1)


def open_world(journal: Journal, iteration: int = END) -> World:
    """A copy of the open world as it was after an iteration; by default, the latest."""
    rules, settings = rules_after(journal, iteration), journal.settings()
    world = World(rules, settings.seed, hints=settings.hints, bot=settings.bot)
    snapshot, actions = journal.world(iteration)
    if snapshot is not None:
        world.restore(snapshot)
    world.replay(actions)
    return world


def stream_of(journal: Journal) -> dict[str, str]:
    """Each challenge that the run is set, by the name that the agent knows it under."""
    return {name: line for name, (_, line) in stream_lines(journal.file(STREAM)).items()}


def challenge_called(journal: Journal, name: str) -> Challenge:
    """The rooms of one of the run's challenges, or of the structure behind an entrance."""
    stream, book = stream_of(journal), first_rules(journal).book
    rooms = stream.get(name) or book.blocks[name].enters
    assert rooms is not None
    return read_challenge(rooms, book=book)


def layout(journal: Journal, challenge: Challenge | list[Room], seed: int, iteration: int) -> World:
    """The start of one layout of a challenge, under the rules that held after an iteration."""
    rules, settings = rules_after(journal, iteration), journal.settings()
    return World(rules, seed, hints=settings.hints, bot=settings.bot, challenge=challenge)


def start_of(journal: Journal, entry: Entry) -> World:
    """The world in which an attempt began."""
    before = entry.attempt.iteration - 1
    if entry.instance is None:
        return open_world(journal, before)
    rooms = rooms_from_json(journal.layout(entry.attempt.iteration))
    return layout(journal, rooms, entry.instance.seed, before)


def actions_of(journal: Journal, entry: Entry) -> list[int]:
    """The actions of an attempt, from `start_of` on."""
    iteration = entry.attempt.iteration
    return list(entry.instance.actions) if entry.instance else journal.actions(iteration, iteration)
