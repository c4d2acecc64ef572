"""Making or finding a run folder, and wiring up the agent that works in it."""

import logging
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from voyager_lite.agent.loop import Agent
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.jobs import setup
from voyager_lite.lifecycle.gate import Gate
from voyager_lite.lifecycle.imports import screened
from voyager_lite.roles import Coder, Critic, Curriculum
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import BUDGETS, Settings
from voyager_lite.skills_lib import warn_of_strays
from voyager_lite.store import Ending, Journal, Status, database, lock, log
from voyager_lite.store.creation import create
from voyager_lite.store.exports import gather
from voyager_lite.store.writer import Store
from voyager_lite.wiring.edits import take_in_edits
from voyager_lite.wiring.roles import (
    RoleFactory,
    check_models,
    coder_name,
    copies,
    job_curriculum,
    make_job,
)
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.rules.changes import refuse_other_things
from voyager_lite.world.rules.load import from_toml, to_toml
from voyager_lite.world.rules.vocabulary import vocabulary_of, words_of

#: The run's copies of its task list and its prompts, which must be there before the roles are made.
_READ_BY_ROLES = ("tasks", "prompts/")


@dataclass(frozen=True)
class OwnRoles:
    """The roles that a caller passed in. None stands for the one that the settings give."""

    curriculum: Curriculum | None
    coder: Coder | None
    critic: Critic | None

    def names(self) -> dict[str, str]:
        roles = vars(self).items()
        return {
            k: getattr(role, "name", type(role).__name__) for k, role in roles if role is not None
        }


def opened(
    folder: Path,
    wanted: Settings,
    curriculum: Curriculum | None = None,
    coder: Coder | None = None,
    critic: Critic | None = None,
) -> AbstractContextManager[Agent]:
    """The agent of a run, new or resumed, ready for its next iteration."""
    own = OwnRoles(curriculum, coder, critic)
    rules = load_rules(wanted.rules)
    vocabulary = vocabulary_of(rules.book)
    wanted, files = setup.prepare(wanted, vocabulary)
    files |= copies(wanted, vocabulary)
    if (folder / database.NAME).exists():
        _refuse_other_start(folder, wanted, rules, files)
    else:
        _start(folder, wanted, rules, own, files)
    return reopened(folder, {name: getattr(wanted, name) for name in BUDGETS}, own, rules)


def _start(
    folder: Path, settings: Settings, rules: Rules, own: OwnRoles, files: dict[str, str]
) -> None:
    """Check every input, and only then make the folder."""
    setup.check_folder(folder, settings)
    check_models(settings)
    knowledge = screened(
        gather(settings.library), words_of(rules.book), settings, vocabulary_of(rules.book)
    )
    world = World(rules, settings.seed, hints=settings.hints)
    knowledge.facts.absorb(world.observe(), (), 0)
    status = Status(
        seed=settings.seed,
        rules=Path(settings.rules).name,
        hints=settings.hints,
        coder=own.coder.name if own.coder else coder_name(settings),
        milestones=dict.fromkeys(rules.milestones),
    )
    made_with = {"voyager_lite": version("voyager-lite"), "python": platform.python_version()}
    create(
        folder,
        settings,
        status,
        knowledge,
        world,
        rulebook=to_toml(rules.book),
        made_with=made_with | own.names(),
        files=files,
    )


@contextmanager
def reopened(
    folder: Path, budgets: dict[str, Any], own: OwnRoles, rules: Rules | None = None
) -> Iterator[Agent]:
    with Store(folder) as store, Sandbox() as sandbox:
        _refuse_other_roles(store.journal, own)
        store.settings.continued_as(store.settings.changed(**budgets))
        if rules is None or store.journal.rule_changes():
            rules = load_rules(from_toml(store.journal.rulebook()))
        survey = store.survey()
        if any(name.startswith(_READ_BY_ROLES) for name in (*survey.missing, *survey.stale)):
            store.restore(survey, _READ_BY_ROLES)
            survey = store.survey()
        agent = _wire(
            store, WorldEnvironment(rules, store.settings.hints, store.settings.ticks, sandbox), own
        )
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
) -> None:
    """Refuse what `resume` was asked for, if need be, before anything is written."""
    with journal_to_resume(folder) as journal:
        wanted, status = journal.settings().changed(**budgets), journal.status()
        setup.check_shifts(shifts, wanted)
        if "iterations" in budgets and wanted.iterations < status.iterations:
            raise BadInput(f"{_past_budget(status, wanted)} It counts those already done.")
        if rules:
            refuse_other_things(from_toml(journal.rulebook()), rules.book)


def journal_to_resume(folder: Path) -> Journal:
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


def put_in_force(folder: Path, rules: Rules, budgets: dict[str, Any], own: OwnRoles) -> None:
    with reopened(folder, budgets, own) as agent:
        if (rulebook := to_toml(rules.book)) != agent.store.journal.rulebook():
            agent.store.change_rules(rulebook, agent.episode.world)


def _wire(store: Store, environment: WorldEnvironment, own: OwnRoles) -> Agent:
    episode = environment.start(store.settings.seed)
    episode.restore(*store.journal.world())
    if episode.world.digest() != store.journal.world_digest():
        raise database.damaged(
            store.folder, "its actions do not lead to the world that it recorded"
        )
    store.knowledge.facts.by_analogy = "analogy" not in store.settings.without
    factory = RoleFactory(store, vocabulary_of(environment.rules.book))
    gate = Gate(environment, own.critic or factory.gate_critic(), rehearses=store.settings.gate)
    curriculum, coder = own.curriculum or factory.curriculum(), own.coder or factory.coder()
    agent = Agent(store, episode, curriculum, coder, own.critic or factory.critic(), gate)
    if store.settings.is_a_job:
        agent.job = make_job(factory, gate, episode.world)
        agent.curriculum = job_curriculum(factory, own.curriculum, coder)
    return agent


def _refuse_other_start(
    folder: Path, settings: Settings, rules: Rules, files: dict[str, str]
) -> None:
    """Repeating a command resumes its run only if it, and the files that it names, are the same."""
    with journal_to_resume(folder) as journal:
        journal.settings().repeated_as(settings)
        if journal.rulebook(-1) != to_toml(rules.book):
            raise BadInput(f"the rules in {settings.rules} have changed since the run was started")
        for name, text in files.items():
            if journal.file(name) != text:
                raise BadInput(
                    f"the file given for {name} has changed since the run copied it. Use `resume` "
                    "to go on as before; a job's goals are changed in its feature-list.json"
                )


def _refuse_other_roles(journal: Journal, own: OwnRoles) -> None:
    before, now = journal.made_with(), own.names()
    for role in vars(own):
        if before.get(role) != now.get(role):
            was, given = (names.get(role, "the built-in one") for names in (before, now))
            raise BadInput(f"the run's {role} is {was}, not {given}")
