"""Settings in, parts wired, loop called."""

import platform
import secrets
import time
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from importlib.metadata import version
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from voyager_lite import jobs
from voyager_lite.agent.adoption import screened
from voyager_lite.agent.edits import take_in_edits
from voyager_lite.agent.gate import Gate
from voyager_lite.agent.loop import Agent, Watcher
from voyager_lite.agent.stage import Stage
from voyager_lite.cast import Cast, check_models, coder_name, copies
from voyager_lite.errors import BadInput, Stopped
from voyager_lite.programs import MAX_SOURCE, entry_of, parse
from voyager_lite.records import Outcome, Program
from voyager_lite.roles import Coder, Critic, Curriculum
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import BUDGETS, Settings, anchored, read_settings
from voyager_lite.store import Ending, Journal, Status, database
from voyager_lite.store.exports import gather
from voyager_lite.store.writer import Store, create
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.rules.changes import refuse_other_things
from voyager_lite.world.rules.load import to_toml
from voyager_lite.world.rules.schema import Rulebook
from voyager_lite.world.rules.vocabulary import vocabulary_of, words_of

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Run(Status):
    """Where a run stood when it ended, and its folder, which `Journal` reads."""

    folder: Path = field(kw_only=True)

    def _repr_html_(self) -> str:
        """In a notebook, a run shows itself in the viewer."""
        from voyager_lite.viewer.html import framed

        return framed(self.folder)


@dataclass(frozen=True)
class _OwnRoles:
    """The roles that a caller passed in. None stands for the one that the settings give."""

    curriculum: Curriculum | None
    coder: Coder | None
    critic: Critic | None

    def names(self) -> dict[str, str]:
        roles = vars(self).items()
        return {
            k: getattr(role, "name", type(role).__name__) for k, role in roles if role is not None
        }


def learn(
    run: AnyPath | None = None,
    *,
    config: AnyPath | None = None,
    curriculum: AnyPath | Curriculum | None = None,
    coder: str | Coder | None = None,
    critic: str | Critic | None = None,
    watch: Watcher | None = None,
    shifts: int | None = None,
    **settings: Any,
) -> Run:
    """Learn in the folder `run`, or in a new one under runs/. A run that is there is resumed.

    `settings` are the fields of `Settings`, and win over the `config` file. Raises `BadInput`, or
    `Stopped` when the run ends early and can be resumed.
    """
    if isinstance(curriculum, str | PathLike):
        settings["curriculum"], curriculum = curriculum, None
    if isinstance(coder, str):
        settings["coder"], coder = coder, None
    if isinstance(critic, str):
        settings["critic"], critic = critic, None
    wanted = settle(config, **settings)
    folder = new_folder() if run is None else Path(run)
    jobs.check_shifts(shifts, wanted)
    with opened(folder, wanted, curriculum, coder, critic) as agent:
        return _work(agent, watch, shifts)


def solve(*goals: str | Sequence[str], **options: Any) -> Run:
    """Work until some goals, or those in the file `brief`, are met. It takes `learn`'s options.

    `Run.solved` tells whether they were, and `Run.obstacle` what blocks them if not. After
    `shifts` shifts, an unfinished job raises `Stopped`.
    """
    given = (*goals, options.pop("goals", ()))
    listed = [goal for each in given for goal in ([each] if isinstance(each, str) else each)]
    options |= {"goals": listed} if listed else {}
    config = options.get("config")
    if not (listed or options.get("brief") or (config and read_settings(Path(config)).is_a_job)):
        raise BadInput("there is nothing to solve: give goals, or a brief")
    return learn(**options)


def opened(
    folder: Path,
    wanted: Settings,
    curriculum: Curriculum | None = None,
    coder: Coder | None = None,
    critic: Critic | None = None,
) -> AbstractContextManager[Agent]:
    """The agent of a run, new or resumed, ready for its next iteration."""
    own = _OwnRoles(curriculum, coder, critic)
    rules = load_rules(wanted.rules)
    vocabulary = vocabulary_of(rules.book)
    wanted, files = jobs.prepare(wanted, vocabulary)
    files |= copies(wanted, vocabulary)
    if (folder / database.NAME).exists():
        _refuse_other_start(folder, wanted, rules, files)
    else:
        _start(folder, wanted, rules, own, files)
    return _open(folder, {name: getattr(wanted, name) for name in BUDGETS}, own, rules)


def resume(
    run: AnyPath,
    *,
    curriculum: Curriculum | None = None,
    coder: Coder | None = None,
    critic: Critic | None = None,
    watch: Watcher | None = None,
    shifts: int | None = None,
    change_rules: AnyPath | None = None,
    **budgets: Any,
) -> Run:
    """Go on with a run, to `iterations` in all. Roles of your own must be passed in again.

    `change_rules` is a rulebook that holds from now on. The agent is not told.
    """
    own = _OwnRoles(curriculum, coder, critic)
    if change_rules is not None:
        _change_rules(Path(run), load_rules(fspath(change_rules)), budgets, own)
    with _open(Path(run), budgets, own) as agent:
        jobs.check_shifts(shifts, agent.store.settings)
        return _work(agent, watch, shifts)


def try_program(file: AnyPath, **settings: Any) -> Outcome:
    """Run one program in a fresh world, with the skills of `library`. Nothing is stored."""
    wanted = settle(None, **settings)
    try:
        with Path(file).open(encoding="utf-8-sig") as opened:
            program = Program(opened.read(MAX_SOURCE + 1))
        entry_of(parse(program.source))
    except SyntaxError as error:
        raise BadInput(f"{file}, line {error.lineno or 1}: {error.msg}") from None
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {file}: {getattr(error, 'strerror', error)}") from None
    library = gather(wanted.library).library
    with Sandbox() as sandbox:
        stage = Stage(load_rules(wanted.rules), wanted.hints, wanted.ticks, sandbox)
        return stage.life(wanted.seed).perform(program, library)


def settle(config: AnyPath | None, **settings: Any) -> Settings:
    """The defaults, then a config file, then the settings given."""
    base = read_settings(Path(config)) if config else Settings()
    return anchored(base.changed(**settings), Path()).with_roles()


def new_folder() -> Path:
    """A name for a run that was given none."""
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def _start(
    folder: Path, settings: Settings, rules: Rules, own: _OwnRoles, files: dict[str, str]
) -> None:
    """Check every input, and only then make the folder."""
    jobs.check_folder(folder, settings)
    check_models(settings)
    knowledge = screened(gather(settings.library), words_of(rules.book), settings)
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
def _open(
    folder: Path, budgets: dict[str, Any], own: _OwnRoles, rules: Rules | None = None
) -> Iterator[Agent]:
    with Store(folder) as store, Sandbox() as sandbox:
        _refuse_other_roles(store.journal, own)
        store.settings.continued_as(store.settings.changed(**budgets))
        if rules is None or store.journal.rule_changes():
            rules = load_rules(Rulebook.model_validate(tomllib.loads(store.journal.rulebook())))
        edits = store.edits()
        agent = _wire(store, Stage(rules, store.settings.hints, store.settings.ticks, sandbox), own)
        take_in_edits(edits, store, agent.gate, agent.situation())
        store.configure(store.settings.changed(**budgets))
        try:
            store.report()
            yield agent
        except (Stopped, KeyboardInterrupt) as stop:
            with suppress(Stopped):  # on a full disk, even the reason cannot be written
                store.report(str(stop) or Ending.INTERRUPTED)
            raise


def _change_rules(folder: Path, rules: Rules, budgets: dict[str, Any], own: _OwnRoles) -> None:
    with _open(folder, budgets, own) as agent:
        rulebook, world = to_toml(rules.book), agent.life.world
        if rulebook != agent.store.journal.rulebook():
            refuse_other_things(world.rules.book, rules.book)
            agent.store.change_rules(rulebook, world)


def _work(agent: Agent, watch: Watcher | None, shifts: int | None) -> Run:
    agent.watch, store = watch, agent.store
    if agent.job:
        agent.job.start(agent.situation(), shifts)
    store.report(agent.run())
    return Run(**vars(store.status), folder=store.folder)


def _wire(store: Store, stage: Stage, own: _OwnRoles) -> Agent:
    life = stage.life(store.settings.seed)
    life.restore(*store.journal.world())
    if life.world.digest() != store.journal.world_digest():
        raise database.damaged(
            store.folder, "its actions do not lead to the world that it recorded"
        )
    store.knowledge.facts.by_analogy = "analogy" not in store.settings.without
    cast = Cast(store, vocabulary_of(stage.rules.book))
    gate = Gate(stage, own.critic or cast.gate_critic(), rehearses=store.settings.gate)
    curriculum, coder = own.curriculum or cast.curriculum(), own.coder or cast.coder()
    agent = Agent(store, life, curriculum, coder, own.critic or cast.critic(), gate)
    if store.settings.is_a_job:
        agent.job = jobs.job(cast, gate)
        agent.curriculum = jobs.curriculum(cast, own.curriculum, coder)
    return agent


def _refuse_other_start(
    folder: Path, settings: Settings, rules: Rules, files: dict[str, str]
) -> None:
    """Repeating a command resumes its run only if it, and the files that it names, are the same."""
    with Journal(folder) as journal:
        journal.settings().continued_as(settings)
        if journal.rulebook(-1) != to_toml(rules.book):
            raise BadInput(f"the rules in {settings.rules} have changed since the run was started")
        for name, text in files.items():
            if journal.file(name) != text:
                raise BadInput(f"the file given for {name} differs from the run's copy")


def _refuse_other_roles(journal: Journal, own: _OwnRoles) -> None:
    before, now = journal.made_with(), own.names()
    for role in vars(own):
        if before.get(role) != now.get(role):
            was, given = (names.get(role, "the built-in one") for names in (before, now))
            raise BadInput(f"the run's {role} is {was}, not {given}")
