"""Settings in, parts wired, loop called."""

import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from voyager_lite.agent.loop import Agent, Watcher
from voyager_lite.errors import BadInput
from voyager_lite.jobs import setup
from voyager_lite.llm import trust
from voyager_lite.parsing.files import read_text
from voyager_lite.parsing.programs import MAX_SOURCE, entry_of, parse
from voyager_lite.records import Outcome, Program
from voyager_lite.roles import Coder, Critic, Curriculum
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import read_settings, settle
from voyager_lite.store import Status
from voyager_lite.store.exports import gather
from voyager_lite.wiring.runs import OwnRoles, check_resume, opened, put_in_force, reopened
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import load_rules

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Run(Status):
    """Where a run stood when it ended, and its folder, which `Journal` reads."""

    folder: Path = field(kw_only=True)

    def _repr_html_(self) -> str:
        """In a notebook, a run shows itself in the viewer."""
        from voyager_lite.viewer.html import framed

        return framed(self.folder)


def learn(
    run: AnyPath | None = None,
    *,
    config: AnyPath | None = None,
    curriculum: AnyPath | Curriculum | None = None,
    coder: str | Coder | None = None,
    critic: str | Critic | None = None,
    watch: Watcher | None = None,
    shifts: int | None = None,
    trusted: bool = True,
    **settings: Any,
) -> Run:
    """Learn in the folder `run`, or in a new one under runs/. A run that is there is resumed.

    `settings` are the fields of `Settings`, and win over the `config` file. Raises `BadInput`, or
    `Stopped` when the run ends early and can be resumed. Pass `trusted=False` if you read
    `settings` from someone else's file: an endpoint among them is then sent no key.
    """
    if isinstance(curriculum, str | PathLike):
        settings["curriculum"], curriculum = curriculum, None
    if isinstance(coder, str):
        settings["coder"], coder = coder, None
    if isinstance(critic, str):
        settings["critic"], critic = critic, None
    wanted = settle(config, **settings)
    if trusted:
        trust.remember(wanted, settings)
    folder = new_folder() if run is None else Path(run)
    setup.check_shifts(shifts, wanted)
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


def resume(
    run: AnyPath,
    *,
    curriculum: Curriculum | None = None,
    coder: Coder | None = None,
    critic: Critic | None = None,
    watch: Watcher | None = None,
    shifts: int | None = None,
    change_rules: AnyPath | None = None,
    trusted: bool = True,
    **budgets: Any,
) -> Run:
    """Go on with a run, to `iterations` in all. Roles of your own must be passed in again.

    `change_rules` is a rulebook that holds from now on. The agent is not told. `trusted` is as
    in `learn`.
    """
    own = OwnRoles(curriculum, coder, critic)
    rules = None if change_rules is None else load_rules(fspath(change_rules))
    check_resume(Path(run), budgets, shifts, rules)
    if rules:
        put_in_force(Path(run), rules, budgets, own)
    with reopened(Path(run), budgets, own) as agent:
        if trusted:
            trust.remember(agent.store.settings, budgets)
        return _work(agent, watch, shifts)


def try_program(file: AnyPath, **settings: Any) -> Outcome:
    """Run one program in a fresh world, with the skills of `library`. Nothing is stored."""
    wanted = settle(None, **settings)
    program = Program(read_text(Path(file), MAX_SOURCE))
    try:
        entry_of(parse(program.source))
    except SyntaxError as error:
        raise BadInput(f"{file}, line {error.lineno or 1}: {error.msg}") from None
    library = gather(wanted.library).library
    with Sandbox() as sandbox:
        environment = WorldEnvironment(
            load_rules(wanted.rules), wanted.hints, wanted.ticks, sandbox
        )
        return environment.start(wanted.seed).perform(program, library)


def new_folder() -> Path:
    """A name for a run that was given none."""
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def _work(agent: Agent, watch: Watcher | None, shifts: int | None) -> Run:
    agent.watch, store = watch, agent.store
    if agent.job:
        agent.job.start(agent.situation(), shifts)
    store.report(agent.run())
    return Run(**vars(store.status), folder=store.folder)
