"""Forking a run: a new run folder that shares its parent's past, and goes on with any changes."""

import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import groupby
from numbers import Integral
from pathlib import Path

from voyager_lite.errors import BadInput
from voyager_lite.lifecycle.approval import NOTES
from voyager_lite.lifecycle.consolidation import is_due
from voyager_lite.records import PLUGIN_ROLES
from voyager_lite.roles import Knowledge
from voyager_lite.sandbox import Sandbox
from voyager_lite.settings import LIMITS, Settings
from voyager_lite.store import Ending, Journal, Status, database, fork_points, lock
from voyager_lite.store.codec import fingerprint
from voyager_lite.store.entries import Fork, Setup
from voyager_lite.store.fork_points import ForkPoint
from voyager_lite.store.forking import copy_journal, differences, inherit_replies, setup_after
from voyager_lite.store.old_fork_points import worked_out
from voyager_lite.store.outputs import sync_folder, sync_tree
from voyager_lite.store.writer import Store
from voyager_lite.wiring import fork_setup
from voyager_lite.wiring.fork_setup import Changes
from voyager_lite.wiring.inputs import check_models, check_roles
from voyager_lite.wiring.libraries import imported_knowledge, switch_libraries
from voyager_lite.wiring.roles import coder_name
from voyager_lite.wiring.runs import restored_episode, same_rules
from voyager_lite.wiring.stored_worlds import first_rules, rules_after
from voyager_lite.wiring.worlds import WorldEnvironment
from voyager_lite.world import Rules, World, load_rules
from voyager_lite.world.rules.changes import refuse_other_things
from voyager_lite.world.rules.load import to_toml

_OF_MODELS = {"model", "models", "embedding_model", "api_base", "max_cost", "price", "replay"}


def make_fork(
    parent: Path, folder: Path, at: int | None, changes: Changes, fresh_replies: bool
) -> Status:
    """Check every input, build the fork in a hidden folder, and only then rename that."""
    with Journal(parent) as journal, journal.reading():  # a live run is read as of one moment
        _check_folder(folder, parent)
        at = _checked_iteration(at, journal)
        point = fork_points.stored(journal, at) or _old_point(journal, at)
        before = _parents_setup(journal, at)
        settings, given = changes.applied_to(Settings.model_validate(before.settings))
        if "iterations" in given and settings.iterations < at:
            raise BadInput(f"iterations counts the {at} before the fork, so it cannot be fewer")

        rules = old_rules = rules_after(journal, at)
        if "rules" in given:
            rules = load_rules(settings.rules)
            refuse_other_things(old_rules.book, rules.book)
        has_new_rules = "rules" in given and not same_rules(journal.rulebook(at), rules)

        settings, made_with = fork_setup.with_plugins(settings, given, changes, before)
        files = fork_setup.input_files(settings, given, rules, before)
        setup = Setup(settings.model_dump(mode="json"), made_with, files)
        check_roles(settings, rules, made_with.keys() & PLUGIN_ROLES, files)
        if "challenges" in given:
            fork_setup.refuse_other_challenges(before, setup, journal.knowledge(at))
        if given & _OF_MODELS:
            check_models(settings)
        imported = imported_knowledge(settings, rules) if "library" in given else None

        changed = _changed(before, setup, has_new_rules, imported is not None)
        fork = Fork(str(parent.resolve()), at, point.status.digest, changed, before)
        point = _without_replaced_plugins(point, changed)
        status = _first_status(point.status, fork, settings, _coders(journal, fork, setup))
        _warn_of_later_changes(journal, at)
        with _draft_of(folder) as draft:
            copy_journal(journal, point, fork, setup, status, draft)
            if not fresh_replies:
                inherit_replies(journal, point, setup, draft)
            return _finish(draft, old_rules, rules if has_new_rules else None, imported)


def _check_folder(folder: Path, parent: Path) -> None:
    try:
        if folder.resolve().is_relative_to(parent.resolve()):
            raise BadInput(f"a fork never changes its parent, so it cannot go in {parent}")
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise BadInput(f"{folder} is there already. A fork needs a new or empty folder.")
        if folder.exists() and folder.samefile(Path()):
            raise BadInput("a fork cannot take the place of the current folder. Name a new one.")
    except (OSError, ValueError, RuntimeError) as error:  # the last is a loop of symbolic links
        raise BadInput(f"cannot make the folder {folder}: {error}") from None


def _checked_iteration(at: int | None, journal: Journal) -> int:
    done = journal.status().iterations
    if at is None:
        return done
    if isinstance(at, bool) or not isinstance(at, Integral) or not 0 <= at <= done:
        raise BadInput(
            f"{journal.folder} has done {done} iterations, so it can be forked at 0 to {done}, "
            f"not at {at!r:.60}"
        )
    return int(at)


def _old_point(journal: Journal, at: int) -> ForkPoint:
    """A run of 0.2.0 is replayed, because its digest covers the world after each iteration."""
    seed, rule_changes = journal.status().seed, journal.rule_changes()
    world = World(first_rules(journal), seed)
    digests = []
    for iteration in range(at + 1):
        world.replay(journal.actions(iteration, iteration))
        digests.append(world.digest())
        if iteration in rule_changes:
            snapshot = world.snapshot()
            world = World(rules_after(journal, iteration), seed)
            world.restore(snapshot)
    settings = Settings.model_validate(setup_after(journal, 0).settings)
    return worked_out(journal, digests, settings.rounds, partial(is_due, settings=settings))


def _parents_setup(journal: Journal, at: int) -> Setup:
    """The setup that held at the fork point, with the limits that the parent has now."""
    setup = setup_after(journal, at)
    limits = journal.settings().model_dump(include=set(LIMITS))
    settings = Settings.model_validate(setup.settings | limits)
    return replace(setup, settings=settings.model_dump(mode="json"))


def _changed(before: Setup, after: Setup, rules: bool, library: bool) -> dict[str, object]:
    """By setting, its new value. A file counts if its text has changed under the same name."""
    names = list(differences(before, after))
    files = {path for path, _ in before.files.items() ^ after.files.items()}
    names += [
        n for n, start in fork_setup.INPUTS.items() if any(f.startswith(start) for f in files)
    ]
    names += [name for name, is_new in {"rules": rules, "library": library}.items() if is_new]
    changed = {name: after.settings[name] for name in names}
    for role in PLUGIN_ROLES:
        if (name := after.made_with.get(role)) != before.made_with.get(role):
            changed[role] = name or after.settings[role]
    return changed


def _without_replaced_plugins(point: ForkPoint, changed: dict[str, object]) -> ForkPoint:
    """What a replaced plug-in kept outside its `state` is no longer needed to go on."""
    state = point.outside_state.items()
    kept = {key: value for key, value in state if key.partition("'s ")[0] not in changed}
    return replace(point, outside_state=kept)


def _first_status(status: Status, fork: Fork, settings: Settings, coder: str) -> Status:
    return replace(
        status,
        rules=Path(settings.rules).name,
        hints=settings.hints,
        coder=coder,
        parent=Path(fork.parent).name,
        forked_at=fork.iteration,
        inherited_calls=status.model_calls,
        inherited_cost_usd=status.metered_cost_usd,
    )


def _coders(parent: Journal, fork: Fork, setup: Setup) -> str:
    """Every figure names its coder, so a fork's status names each that has played, in turn."""
    forks = [*(each for each in parent.forks() if each.iteration <= fork.iteration), fork]
    starts = [0, *(each.iteration for each in forks)]
    played = [f.before for f, start in zip(forks, starts, strict=False) if f.iteration > start]
    names = (
        each.made_with.get("agent")
        or each.made_with.get("coder")
        or coder_name(Settings(**each.settings))
        for each in (*played, setup)
    )
    return ", then ".join(name for name, _ in groupby(names))


def _warn_of_later_changes(journal: Journal, at: int) -> None:
    forks = (fork.iteration for fork in journal.forks() if fork.changes.keys() - set(LIMITS))
    if later := sorted({when for when in (*journal.rule_changes(), *forks) if when > at}):
        logging.getLogger(__name__).warning(
            "The rules or settings of %s changed after iteration %s. The fork has the old ones.",
            journal.folder,
            ", ".join(map(str, later)),
        )


@contextmanager
def _draft_of(folder: Path) -> Iterator[Path]:
    """An empty folder that becomes `folder` once the block has filled it.

    It is hidden beside `folder` under a fixed name, so the next try clears one left by a kill.
    """
    folder = folder.resolve()
    scratch = folder.with_name(f".fork-draft-{fingerprint(folder.name)[:16]}")
    draft = scratch / "draft"
    try:
        scratch.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"cannot make the folder {folder}: {error.strerror}") from None
    is_ours = False
    try:
        with database.explained(folder), lock.locked(scratch):
            is_ours = True
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            yield draft
            sync_tree(draft)
            if folder.exists():
                folder.rmdir()  # which fails if another process has filled it meanwhile
            draft.rename(folder)
            sync_folder(folder.parent)
    except lock.Busy:
        raise BadInput(f"another process is making {folder}") from None
    finally:
        if is_ours:
            shutil.rmtree(scratch, ignore_errors=True)


def _finish(
    draft: Path, rules: Rules, new_rules: Rules | None, imported: Knowledge | None
) -> Status:
    """Commit the new rules and libraries, and write the readable files and a job's git history."""
    with Store(draft) as store, Sandbox() as sandbox:
        episode = restored_episode(store, WorldEnvironment.of(store.settings, sandbox, rules))
        if new_rules:
            store.change_rules(to_toml(new_rules.book), episode)
        if imported:
            switch_libraries(store.knowledge, imported)
        store.amend()
        if notes := store.knowledge.notes.get(NOTES):
            (draft / NOTES).write_text(f"{notes}\n", encoding="utf-8")
        store.report(Ending.FORKED)
        if store.status.features:
            store.update_git()
        return store.status
