"""The Python interface: `learn`, `solve`, `resume` and `fork`."""

import secrets
import time
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from voyager_lite.agent.loop import Agent, Watcher
from voyager_lite.errors import BadInput
from voyager_lite.jobs import setup
from voyager_lite.jobs.job import Job
from voyager_lite.llm import trust
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.settings import anchored_plugin, is_reference, read_settings, settle
from voyager_lite.store import Journal, Status, database
from voyager_lite.store.files import SETTINGS
from voyager_lite.wiring import plugins
from voyager_lite.wiring.fork_setup import Changes
from voyager_lite.wiring.forks import make_fork
from voyager_lite.wiring.outside_state import guarded
from voyager_lite.wiring.runs import check_resume, opened, reopened, switch_rules
from voyager_lite.world import load_rules

AnyPath = str | PathLike[str]


@dataclass(frozen=True)
class Run(Status):
    """A run's final status, and its folder, which `Journal` can read."""

    folder: Path = field(kw_only=True)

    def _repr_html_(self) -> str:
        """Show the run in the viewer when it is displayed in a notebook."""
        from voyager_lite.viewer.html import framed

        return framed(self.folder)


def learn(
    run: AnyPath | None = None,
    *,
    config: AnyPath | None = None,
    watch: Watcher | None = None,
    shifts: int | None = None,
    trusted: bool = True,
    **settings: Any,
) -> Run:
    """Learn in the folder `run`, or in a new one under runs/. A run that is there is resumed.

    `settings` are the fields of `Settings`, and win over the `config` file. `curriculum`,
    `retriever`, `memory`, `coder`, `critic` and `agent` also take a plug-in's object or class.
    Raises `BadInput`, or `Stopped` when the run ends early and can be resumed. Pass `trusted=False`
    if you read `settings` from someone else's file: an endpoint among them is then sent no key,
    and a plug-in that they name is not run.
    """
    given = _take_plugins(settings)
    wanted = settle(config, **settings)
    if trusted:
        trust.remember(wanted, settings)
    setup.check_shifts(shifts, wanted)
    own = plugins.load(wanted, given, _named_roles(config, settings) if trusted else ())
    with opened(new_folder() if run is None else Path(run), wanted, own) as agent:
        return _work(agent, own, watch, shifts)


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
    watch: Watcher | None = None,
    shifts: int | None = None,
    change_rules: AnyPath | None = None,
    trusted: bool = True,
    **budgets: Any,
) -> Run:
    """Resume a run up to `iterations` in total. Plug-ins given as objects must be passed again.

    `change_rules` is a rulebook that applies from now on. The agent is not told. `trusted` is as in
    `learn`.
    """
    given = _take_plugins(budgets)
    named = {role: budgets.pop(role) for role in PLUGIN_ROLES if is_reference(budgets.get(role))}
    named = {role: anchored_plugin(reference, Path()) for role, reference in named.items()}
    rules = None if change_rules is None else load_rules(fspath(change_rules))
    settings = check_resume(Path(run), budgets, shifts, rules)
    own = plugins.load(settings.changed(**named), given, named if trusted else ())
    if rules:
        switch_rules(Path(run), rules, budgets, own)
    with reopened(Path(run), budgets, own) as agent:
        if trusted:
            trust.remember(agent.store.settings, budgets)
        return _work(agent, own, watch, shifts)


def fork(
    run: AnyPath,
    new: AnyPath,
    at: int | None = None,
    *,
    config: AnyPath | None = None,
    fresh_replies: bool = False,
    trusted: bool = True,
    **settings: Any,
) -> Run:
    """Make the run `new`, which is `run` as it was after iteration `at`; by default, its latest.

    `config` and `settings` are as in `learn`, and hold from there on. Nothing is played until `new`
    is resumed. A model is then not asked what it has already answered in `run`, unless
    `fresh_replies` is set.
    """
    objects = _take_plugins(settings)
    named = _named_roles(config, settings) if trusted else ()
    changes = Changes(Path(config) if config else None, settings, objects, named)
    status = make_fork(Path(run), Path(new), at, changes, fresh_replies)
    if trusted:
        with Journal(new) as journal:
            trust.remember(journal.settings(), settings)
    return Run(**vars(status), folder=Path(new))


def new_folder() -> Path:
    """A folder name for a run that the user did not name."""
    return Path("runs", f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}")


def _take_plugins(keywords: dict[str, Any]) -> plugins.Plugins:
    """Remove from `keywords`, and return, the plug-ins that are given as objects or classes."""
    roles = [role for role in PLUGIN_ROLES if not isinstance(keywords.get(role), str | PathLike)]
    return {role: each for role in roles if (each := keywords.pop(role, None)) is not None}


def _named_roles(config: AnyPath | None, keywords: dict[str, Any]) -> Collection[str]:
    """A config file names plug-ins as keyword arguments do, unless it comes from a run folder."""
    path = Path(config) if config else None
    is_of_a_run = path and (path.name == SETTINGS or database.is_run(path.parent))
    return keywords if is_of_a_run else PLUGIN_ROLES


def _work(agent: Agent, own: plugins.Plugins, watch: Watcher | None, shifts: int | None) -> Run:
    agent.watch, store = watch, agent.store
    with guarded(own, store) if own else nullcontext():
        if isinstance(agent.job, Job):
            agent.job.start(agent.situation(), shifts)
        store.report(agent.run())
    return Run(**vars(store.status), folder=store.folder)
