"""From a spec to its trials. Every mistake that can be found before a run starts is found here."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.jobs import setup
from voyager_lite.lab import measures
from voyager_lite.lab.spec import MAX_ROWS, MAX_RUNS, Arm, Spec, read_arm
from voyager_lite.lab.trial import INPUTS, Trial, find_plugins, varied
from voyager_lite.llm import trust
from voyager_lite.parsing.names import suggestion, tidy, words
from voyager_lite.settings import HUMAN, Settings, anchored, read_settings
from voyager_lite.store import Journal, database
from voyager_lite.store.exports import gather
from voyager_lite.store.remote import fetched, is_remote
from voyager_lite.wiring import plugins
from voyager_lite.wiring.challenges import stream_copy
from voyager_lite.wiring.inputs import CURRICULA, check_bot, check_models, input_copies
from voyager_lite.world import load_rules
from voyager_lite.world.rules.chain import builtin_names
from voyager_lite.world.rules.load import to_toml
from voyager_lite.world.rules.vocabulary import vocabulary_of, words_of

#: The size limit of an input file or folder. Inputs are copied into each trial, so that a worker
#: needs no shared disk.
MAX_INPUT_BYTES = 200_000_000
MAX_CHAIN = 50
_PATHS = ("curriculum", "brief", "challenges", "prompts", "replay")


@dataclass(frozen=True)
class Cell:
    """One arm on one case: a row of the report, with a trial for each seed."""

    case: str
    arm: str
    #: The baseline arm that this arm is compared with.
    against: str
    note: str
    trials: tuple[Trial, ...]
    #: The measures that are plug-ins, by their references.
    own_measures: Mapping[str, measures.OwnMeasure]


def plan(spec: Spec, folder: Path, overrides: Mapping[str, Any] | None = None) -> list[Cell]:
    """Expand a spec. Relative paths start at `folder`, and `overrides` win over all settings."""
    cases = spec.cases or {"": {}}
    if len(cases) * len(spec.arms) > MAX_ROWS:
        raise BadInput(f"an experiment can have at most {MAX_ROWS:,} pairs of an arm and a case")
    if both := spec.arms.keys() & spec.teachers.keys():
        raise BadInput(f"{min(both)} is both an arm and a teacher; rename one")
    own = measures.load_own(spec.measures, spec.arguments, folder)
    planner, rows = _Planner(spec, folder, overrides or {}), []
    for case in cases:
        for name in spec.arms:
            try:
                trial = planner.trial(case, (name,))
                measures.check(
                    (each for each in spec.measures if each not in own), trial.rulebook()
                )
                against = trial.arm.against or next(iter(spec.arms))
                _require(against, spec.arms, "against")
            except (OSError, ValueError) as error:  # `BadInput`, or an invalid path
                raise BadInput(f"arm {name}{case and f', case {case}'}: {error}") from None
            rows.append((case, name, against, trial))
    spec = spec.for_runs(trial.settings for *_, trial in rows)
    built_in = tuple(name for name in spec.measures if name not in own)
    rows = [(case, name, against, replace(t, measures=built_in)) for case, name, against, t in rows]
    if spec.seeds * sum(len(trial.lineage()) for *_, trial in rows) > MAX_RUNS:
        raise BadInput(f"an experiment can have at most {MAX_RUNS:,} runs, teachers' included")
    seeds = range(spec.first_seed, spec.first_seed + spec.seeds)
    return [
        Cell(case, name, against, trial.arm.note, tuple(map(trial.seeded, seeds)), own)
        for case, name, against, trial in rows
    ]


@dataclass(frozen=True)
class _Planner:
    spec: Spec
    folder: Path
    overrides: Mapping[str, Any]
    #: Trials already planned, by case and name. They are cached because many arms may share a
    #: teacher.
    made: dict[tuple[str, str], Trial] = field(default_factory=dict)

    def trial(self, case: str, chain: tuple[str, ...]) -> Trial:
        """The trial of the last arm in `chain`, where each arm is the teacher of the one before."""
        spec, name = self.spec, chain[-1]
        made = self.made.get((case, name))
        teachers = len(made.lineage()) - 1 if made else 0
        if name in chain[:-1] or len(chain) + teachers > MAX_CHAIN:
            raise BadInput(f"`after` goes in a circle, or through more than {MAX_CHAIN} arms")
        if made:
            return made
        _require(name, spec.arms | spec.teachers, "after")
        if name in spec.arms:
            trial = self._own_trial(spec.settings | spec.arms[name] | spec.cases.get(case, {}))
        else:
            trial = self._own_trial(spec.teachers[name])
        if trial.arm.after:
            teacher = self.trial(case, (*chain, trial.arm.after))
            _check_withheld(trial.arm, teacher)
            trial = replace(trial, teacher=teacher)
        self.made[case, name] = trial
        return trial

    def _own_trial(self, table: dict[str, Any]) -> Trial:
        arm = read_arm(table)
        values = {**(arm.model_extra or {}), **self.overrides}
        files: dict[str, bytes] = {}
        base = read_settings(self.folder / arm.config) if arm.config else Settings()
        settings = anchored(base.changed(**values), self.folder)
        references = settings.plugins()
        found, code = find_plugins(references, self.folder)
        plugins.settings_for(plugins.load(settings, found, ()), settings)  # only to check them
        roles = {role: _packed_plugin(role, name, files) for role, name in references.items()}
        defaults = Settings(challenges=settings.challenges)
        settings = settings.changed(**{role: getattr(defaults, role) for role in references})
        settings = settings.with_roles()
        check_bot(settings, references)
        trust.remember(settings, self.overrides)
        clones: dict[str, bytes] = {}
        for number, source in enumerate(settings.library):
            with fetched(source) as library:
                gather([library])
                if is_remote(source):
                    _pack(library, f"clone-{number}", clones)
        portable = _portable(_checked(settings, arm), files)
        return Trial(arm, portable, roles, files, clones, code, trust.is_named(settings))


def _packed_plugin(role: str, reference: str, files: dict[str, bytes]) -> str:
    home, _, name = reference.rpartition(":")
    return f"{_pack(Path(home), role, files)}:{name}" if home.endswith(".py") else reference


def _require(name: str, known: Mapping[str, object], key: str) -> None:
    if name not in known:
        raise BadInput(f"{key} = {name!r} names no arm.{suggestion(name, known)}")


def _check_withheld(arm: Arm, teacher: Trial) -> None:
    """Refuse a misspelt name, which would withhold nothing and so inflate the arm's results."""
    known = words_of(teacher.rulebook()) if arm.withhold else set()
    for name in arm.withhold:
        if not known.issuperset(words(name)):
            hint = suggestion(name, vocabulary_of(teacher.rulebook()).everything)
            raise BadInput(f"withhold = {name!r} names nothing in the world of {arm.after}.{hint}")


def _checked(settings: Settings, arm: Arm) -> Settings:
    """Validate the settings, and return them with the budget that their goals need."""
    if HUMAN in (tidy(settings.curriculum), settings.critic):
        raise BadInput("an experiment's workers have no terminal, so no role can be human")
    book = varied(load_rules(settings.rules).book, arm.variant, 0)
    vocabulary = vocabulary_of(book)
    input_copies(settings, vocabulary)
    if settings.challenges:
        stream_copy(settings, load_rules(book))
    check_models(settings)
    return setup.prepare(settings, vocabulary)[0]


def _portable(settings: Settings, files: dict[str, bytes]) -> Settings:
    """Copy each file that the settings name into `files`, and point the settings at the copies."""

    def moved(name: str, subfolder: str) -> str:
        if not Path(name).is_absolute():
            return name
        return _pack(Path(name), subfolder, files, follow_links=subfolder == "prompts")

    # Built-in names are normalised, so that their spelling does not change a trial's name.
    rules = tidy(settings.rules)
    if rules not in builtin_names():  # written out whole, because it may extend other files
        rules = f"{INPUTS}/rules/{Path(settings.rules).name}"
        files[rules] = to_toml(load_rules(settings.rules).book).encode()
    if tidy(settings.curriculum) in CURRICULA:
        settings = settings.changed(curriculum=tidy(settings.curriculum))
    return settings.changed(
        rules=rules,
        library=[moved(name, f"library-{n}") for n, name in enumerate(settings.library)],
        **{key: moved(getattr(settings, key), key) for key in _PATHS},
    )


def _pack(path: Path, subfolder: str, files: dict[str, bytes], follow_links: bool = False) -> str:
    """Add a file or a folder to `files`, and return its name there.

    A library may be untrusted, so by default a symlink that points outside the folder is left out.
    """
    members = [path]
    if path.is_dir():
        found = (each for each in sorted(path.rglob("*")) if each.is_file())
        members = [each for each in found if ".git" not in each.relative_to(path).parts]
        if not follow_links:
            members = [each for each in members if each.resolve().is_relative_to(path.resolve())]
    # A live or killed run has part of its journal in a log, which changes as it is copied.
    if (path / f"{database.NAME}-wal").exists():
        members = [each for each in members if not each.name.startswith(database.NAME)]
        with Journal(path) as journal:
            files[f"{INPUTS}/{subfolder}/{path.name}/{database.NAME}"] = journal.to_bytes()
    try:
        if sum(member.stat().st_size for member in members) > MAX_INPUT_BYTES:
            raise BadInput(f"{path} is larger than {MAX_INPUT_BYTES:,} bytes")
        for member in members:
            name = member.relative_to(path.parent).as_posix()
            files[f"{INPUTS}/{subfolder}/{name}"] = member.read_bytes()
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from None
    return f"{INPUTS}/{subfolder}/{path.name}"
