"""Making or finding a run folder, and wiring up the agent that works in it."""

import logging
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from voyager_lite.agent.loop import Agent
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.jobs import setup
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import BUDGETS, Settings
from voyager_lite.skills_lib import warn_of_strays
from voyager_lite.store import Ending, Journal, Status, database, lock, log
from voyager_lite.store.creation import create
from voyager_lite.store.entries import METERED
from voyager_lite.store.writer import Store
from voyager_lite.wiring.challenges import stream_copy, with_time_for_structures
from voyager_lite.wiring.edits import take_in_edits
from voyager_lite.wiring.inputs import check_models, check_roles, input_copies
from voyager_lite.wiring.libraries import imported_knowledge
from voyager_lite.wiring.outside_state import refuse_if_lost
from voyager_lite.wiring.plugins import Plugins, name_of, settings_for
from voyager_lite.wiring.roles import coder_name, make_agent
from voyager_lite.wiring.stored_worlds import rules_after
from voyager_lite.wiring.worlds import WorldEnvironment, WorldEpisode
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.rules.changes import refuse_other_things
from voyager_lite.world.rules.load import from_toml, to_toml
from voyager_lite.world.rules.vocabulary import vocabulary_of

#: The run's copies of its task list and its prompts, which must be there before the roles are made.
_READ_BY_ROLES = ("tasks", "prompts/")


def opened(folder: Path, wanted: Settings, own: Plugins) -> AbstractContextManager[Agent]:
    """The agent of a run, new or resumed, ready for its next iteration."""
    wanted = settings_for(own, wanted)
    rules = load_rules(wanted.rules)
    vocabulary = vocabulary_of(rules.book)
    wanted, files = setup.prepare(wanted, vocabulary)
    wanted = with_time_for_structures(wanted, rules)
    files |= input_copies(wanted, vocabulary) | stream_copy(wanted, rules)
    if database.is_run(folder):
        _refuse_other_start(folder, wanted, rules, files)
    else:
        _start(folder, wanted, rules, own, files)
    return reopened(folder, {name: getattr(wanted, name) for name in BUDGETS}, own, rules)


def _start(
    folder: Path, settings: Settings, rules: Rules, own: Plugins, files: dict[str, str]
) -> None:
    """Check every input, and only then make the folder."""
    setup.check_folder(folder, settings)
    check_roles(settings, rules, own, files)
    check_models(settings)
    knowledge = imported_knowledge(settings, rules)
    world = World(rules, settings.seed, hints=settings.hints, bot=settings.bot)
    knowledge.facts.absorb(world.observe(), (), 0)
    coder = own.get("agent") or own.get("coder")
    status = Status(
        seed=settings.seed,
        rules=Path(settings.rules).name,
        hints=settings.hints,
        coder=name_of(coder) if coder else coder_name(settings),
        milestones=dict.fromkeys(rules.milestones),
    )
    made_with = {"voyager_lite": version("voyager-lite"), "python": platform.python_version()}
    made_with |= {role: name_of(plugin) for role, plugin in own.items()}
    if own and all(getattr(plugin, "metered", False) for plugin in own.values()):
        made_with[METERED] = ", ".join(own)
    rulebook, digest = to_toml(rules.book), world.digest()
    create(folder, settings, status, knowledge, digest, rulebook, made_with, files)


@contextmanager
def reopened(
    folder: Path, budgets: dict[str, Any], own: Plugins, rules: Rules | None = None
) -> Iterator[Agent]:
    """The agent of an existing run, under new budgets and with any hand edits taken in."""
    with Store(folder) as store, Sandbox() as sandbox:
        _refuse_other_roles(store.journal, own)
        refuse_if_lost(own, store.journal)
        store.settings.continued_as(store.settings.changed(**budgets))
        if rules is None or store.journal.rule_changes():
            rules = rules_after(store.journal)
        survey = store.survey()
        if any(name.startswith(_READ_BY_ROLES) for name in (*survey.missing, *survey.stale)):
            store.restore(survey, _READ_BY_ROLES)
            survey = store.survey()
        environment = WorldEnvironment.of(store.settings, sandbox, rules)
        agent = make_agent(store, restored_episode(store, environment), own)
        vocabulary = vocabulary_of(rules.book)
        take_in_edits(survey, store, agent.gate, agent.situation(), vocabulary, budgets)
        warn_of_strays(folder)
        if store.settings.iterations < store.status.iterations:
            logging.getLogger(__name__).warning(_past_budget(store.status, store.settings))
        try:
            store.report()
            yield agent
        except (Stopped, KeyboardInterrupt) as stop:
            with suppress(Stopped):  # on a full disk, even the reason cannot be written
                store.report(str(stop) or Ending.INTERRUPTED)
            raise


def check_resume(
    folder: Path, budgets: dict[str, Any], shifts: int | None, rules: Rules | None
) -> Settings:
    """Check what `resume` was asked for, before anything is written. Returns the settings."""
    with journal_to_resume(folder) as journal:
        wanted, status = journal.settings().changed(**budgets), journal.status()
        setup.check_shifts(shifts, wanted)
        if "iterations" in budgets and wanted.iterations < status.iterations:
            raise BadInput(f"{_past_budget(status, wanted)} It counts those already done.")
        if rules:
            refuse_other_things(from_toml(journal.rulebook()), rules.book)
    return wanted


def journal_to_resume(folder: Path) -> Journal:
    """Open a run's journal, first dropping a write-ahead log that belongs to another database."""
    try:
        return Journal(folder)
    except database.MismatchedLog:
        with database.explained(folder), lock.locked(folder):
            log.drop_if_mismatched(folder)
        return Journal(folder)


def _past_budget(status: Status, settings: Settings) -> str:
    return (
        f"The run has done {status.iterations} iterations, "
        f"which is more than iterations = {settings.iterations}."
    )


def switch_rules(folder: Path, rules: Rules, budgets: dict[str, Any], own: Plugins) -> None:
    """Give a run new rules from its next iteration on."""
    with reopened(folder, budgets, own) as agent:
        if not same_rules(agent.store.journal.rulebook(), rules):
            agent.store.change_rules(to_toml(rules.book), agent.episode)


def restored_episode(store: Store, environment: WorldEnvironment) -> WorldEpisode:
    episode = environment.start(store.settings.seed)
    episode.restore(*store.journal.world())
    if episode.digest() != store.journal.world_digest():
        cause = "its actions do not lead to the world that it recorded"
        raise database.damaged(store.folder, cause)
    return episode


def same_rules(stored: str, rules: Rules) -> bool:
    """Another version may have written the same rules in other words. Their order matters."""
    return to_toml(from_toml(stored)) == to_toml(rules.book)


def _refuse_other_start(
    folder: Path, settings: Settings, rules: Rules, files: dict[str, str]
) -> None:
    """Repeating a command resumes its run only if it, and the files that it names, are the same."""
    with journal_to_resume(folder) as journal:
        journal.settings().repeated_as(settings)
        if not same_rules(journal.rulebook(-1), rules):
            raise BadInput(f"the rules in {settings.rules} have changed since the run was started")
        for name, text in files.items():
            if journal.file(name) != text:
                raise BadInput(
                    f"the {name.partition('.')[0]} file has changed since the run copied it. "
                    "Use `resume` to go on as before; a job's goals are changed in its "
                    "feature-list.json"
                )


def _refuse_other_roles(journal: Journal, own: Plugins) -> None:
    before, now = journal.made_with(), {role: name_of(each) for role, each in own.items()}
    for role in PLUGIN_ROLES:
        if before.get(role) != now.get(role):
            was, given = (names.get(role, "the built-in one") for names in (before, now))
            raise BadInput(f"the run's {role} is {was}, not {given}")
