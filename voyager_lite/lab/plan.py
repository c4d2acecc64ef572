"""From a spec to its trials. Every mistake that can be found before a run starts is found here."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from voyager_lite import jobs
from voyager_lite.cast import check_models, copies
from voyager_lite.errors import BadInput
from voyager_lite.lab import measures, own_roles
from voyager_lite.lab.spec import MAX_RUNS, Arm, Spec, explain
from voyager_lite.lab.trial import INPUTS, Trial, varied
from voyager_lite.names import suggestion, tidy
from voyager_lite.settings import HUMAN, Settings, anchored, read_settings
from voyager_lite.store.exports import gather
from voyager_lite.world import load_rules
from voyager_lite.world.rules.load import to_toml
from voyager_lite.world.rules.vocabulary import vocabulary_of

#: An arm's files go with each of its trials, so that a worker needs no shared disk.
MAX_INPUT_BYTES = 200_000_000
MAX_CHAIN = 50
_PATHS = ("curriculum", "brief", "prompts", "replay")


@dataclass(frozen=True)
class Cell:
    """One arm on one case: a row of the report, with a trial for each seed."""

    case: str
    arm: str
    #: The arm that it is compared with.
    against: str
    note: str
    trials: tuple[Trial, ...]


def plan(spec: Spec, folder: Path, overrides: Mapping[str, Any] | None = None) -> list[Cell]:
    """`folder` is where relative paths start. `overrides` are settings that win over all others."""
    cases = spec.cases or {"": {}}
    if len(cases) * len(spec.arms) * spec.seeds > MAX_RUNS:
        raise BadInput(f"an experiment can have at most {MAX_RUNS:,} runs")
    seeds = range(spec.first_seed, spec.first_seed + spec.seeds)
    planner, cells = _Planner(spec, folder, overrides or {}), []
    for case in cases:
        for name in spec.arms:
            try:
                trial = planner.trial(case, (name,))
                against = trial.arm.against or next(iter(spec.arms))
                _require(against, spec.arms, "against")
            except BadInput as error:
                raise BadInput(f"arm {name}{case and f', case {case}'}: {error}") from None
            cells.append(Cell(case, name, against, trial.arm.note, tuple(map(trial.seeded, seeds))))
    return cells


@dataclass(frozen=True)
class _Planner:
    spec: Spec
    folder: Path
    overrides: Mapping[str, Any]

    def trial(self, case: str, chain: tuple[str, ...]) -> Trial:
        """The trial of the last arm in a chain, each of which comes after the next."""
        spec, name = self.spec, chain[-1]
        if len(chain) > MAX_CHAIN or name in chain[:-1]:
            raise BadInput(f"`after` goes in a circle, or through more than {MAX_CHAIN} arms")
        _require(name, spec.arms | spec.teachers, "after")
        if name in spec.arms:
            trial = self._own_trial(spec.settings | spec.arms[name] | spec.cases.get(case, {}))
        else:
            trial = self._own_trial(spec.teachers[name])
        if len(chain) == 1:
            measures.check(spec.measures, trial.rulebook())
            trial = replace(trial, measures=spec.measures)
        after = trial.arm.after
        return replace(trial, teacher=self.trial(case, (*chain, after))) if after else trial

    def _own_trial(self, table: dict[str, Any]) -> Trial:
        try:
            arm = Arm.model_validate(table)
        except ValidationError as error:
            raise BadInput(explain(error)) from None
        values = {**(arm.model_extra or {}), **self.overrides}
        if "seed" in values:
            raise BadInput("every arm gets the same seeds: set `seeds` and `first_seed` at the top")
        files: dict[str, bytes] = {}
        roles = {
            role: self._own_role(role, values.pop(role), files)
            for role in own_roles.ROLES
            if own_roles.is_reference(values.get(role))
        }
        base = read_settings(self.folder / arm.config) if arm.config else Settings()
        settings = anchored(base.changed(**values), self.folder).with_roles()
        return Trial(arm, _portable(_checked(settings, arm), files), roles, files)

    def _own_role(self, role: str, reference: str, files: dict[str, bytes]) -> str:
        own_roles.make(role, reference, self.folder)
        path = own_roles.file_of(reference, self.folder)
        return f"{_pack(path, role, files)}:{reference.rpartition(':')[2]}" if path else reference


def _require(name: str, known: Mapping[str, object], key: str) -> None:
    if name not in known:
        raise BadInput(f"{key} = {name!r} names no arm.{suggestion(name, known)}")


def _checked(settings: Settings, arm: Arm) -> Settings:
    """The settings, with the budget that their goals call for."""
    if HUMAN in (tidy(settings.curriculum), settings.critic):
        raise BadInput("nobody is at the terminal of a worker, so no role can be human")
    vocabulary = vocabulary_of(varied(load_rules(settings.rules).book, arm.variant, 0))
    copies(settings, vocabulary)
    check_models(settings)
    gather(settings.library)
    return jobs.prepare(settings, vocabulary)[0]


def _portable(settings: Settings, files: dict[str, bytes]) -> Settings:
    """The settings with each path moved into `files`."""

    def moved(name: str, shelf: str) -> str:
        return _pack(Path(name), shelf, files) if Path(name).is_absolute() else name

    rules, book = settings.rules, load_rules(settings.rules).book
    if Path(rules).is_absolute():  # written out whole, because it may extend other files
        rules = f"{INPUTS}/rules/{Path(rules).name}"
        files[rules] = to_toml(book).encode()
    return settings.changed(
        rules=rules,
        library=[moved(name, f"library-{n}") for n, name in enumerate(settings.library)],
        **{key: moved(getattr(settings, key), key) for key in _PATHS},
    )


def _pack(path: Path, shelf: str, files: dict[str, bytes]) -> str:
    """Add a file or a folder to `files`, and return its name there."""
    members = [path]
    if path.is_dir():
        found = (each for each in sorted(path.rglob("*")) if each.is_file())
        members = [each for each in found if ".git" not in each.relative_to(path).parts]
    try:
        if sum(member.stat().st_size for member in members) > MAX_INPUT_BYTES:
            raise BadInput(f"{path} is larger than {MAX_INPUT_BYTES:,} bytes")
        for member in members:
            name = member.relative_to(path.parent).as_posix()
            files[f"{INPUTS}/{shelf}/{name}"] = member.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    return f"{INPUTS}/{shelf}/{path.name}"
