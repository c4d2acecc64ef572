"""A fork's setup: its parent's settings, plug-ins and input files, with the user's changes."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from voyager_lite.errors import BadInput
from voyager_lite.jobs import setup as job_setup
from voyager_lite.llm.models import PROMPTS
from voyager_lite.parsing.streams import STREAM, stream_lines
from voyager_lite.records import PLUGIN_ROLES, Goal
from voyager_lite.roles import Knowledge
from voyager_lite.settings import Settings, anchored, read_settings
from voyager_lite.store.entries import METERED, Setup
from voyager_lite.wiring import plugins
from voyager_lite.wiring.challenges import check_stream_settings, stream_copy
from voyager_lite.wiring.inputs import input_copies
from voyager_lite.world import Rules
from voyager_lite.world.rules.vocabulary import vocabulary_of

_MODEL_ROLES = ("curriculum", "coder", "critic")
#: The settings that name files of which a run keeps a copy, and how the copies' names begin.
INPUTS = {"curriculum": "tasks", "prompts": f"{PROMPTS}/", "challenges": STREAM}


@dataclass(frozen=True)
class Changes:
    """What the user asks of a fork, as `api.fork` takes it."""

    config: Path | None
    keywords: dict[str, Any]
    #: The plug-ins that are given as objects or classes, and the roles whose code may be imported.
    objects: plugins.Plugins
    named: Collection[str]

    def applied_to(self, parent: Settings) -> tuple[Settings, set[str]]:
        """The fork's settings, and the names of those that were given.

        A config file is often an edited copy of the parent's `run.toml`, so a value in it counts as
        given only if it differs. A file that is named by a keyword is always read again.
        """
        old = parent.model_dump()
        in_file = read_settings(self.config).model_dump(exclude_unset=True) if self.config else {}
        in_file = {name: value for name, value in in_file.items() if value != old[name]}
        as_objects = {role: getattr(Settings(), role) for role in self.objects}
        wanted = parent.changed(**in_file).changed(**as_objects | self.keywords)
        given = {*in_file, *self.keywords, *self.objects}
        paths = anchored(wanted, Path()).model_dump(include=self.keywords.keys() - {"request"})
        wanted = _following_the_model(wanted.changed(**paths), parent, given)
        _refuse_other_purpose(wanted, parent)
        return wanted, given


def _following_the_model(wanted: Settings, parent: Settings, given: set[str]) -> Settings:
    """Giving or removing a model changes the roles, as it does in `learn`."""
    if (wanted.model, wanted.models) == (parent.model, parent.models):
        return wanted.with_roles()
    usual = parent.changed(**dict.fromkeys(_MODEL_ROLES, "auto")).with_roles()
    roles = ("coder",) if wanted.challenges else _MODEL_ROLES
    reset: dict[str, Any] = {r: "auto" for r in roles if getattr(parent, r) == getattr(usual, r)}
    reset["price"] = None  # it was the price of the parent's model
    if not wanted.models_used():
        reset["api_base"] = None
    return wanted.changed(**{k: v for k, v in reset.items() if k not in given}).with_roles()


def _refuse_other_purpose(wanted: Settings, parent: Settings) -> None:
    if wanted.seed != parent.seed:
        raise BadInput(
            f"a fork goes on in its parent's world, so its seed stays {parent.seed}. To take what "
            "a run has learned to another world, use `learn --library RUN --seed N`"
        )
    if (wanted.goals, wanted.brief) != (parent.goals, parent.brief):
        raise BadInput(
            "a fork cannot be given goals or a brief. To change a job's goals, edit its fork's "
            "feature-list.json; to start a job from a run, use `solve --library RUN`"
        )
    if parent.challenges and not wanted.challenges:
        raise BadInput("a fork of a run that is set challenges needs a stream of challenges too")
    job_setup.check_skills(wanted)


def with_plugins(
    wanted: Settings, given: set[str], changes: Changes, before: Setup
) -> tuple[Settings, dict[str, str]]:
    """The settings and the `made_with` of the fork. Only the new plug-ins are loaded."""
    old, arguments = before.settings, dict[Any, Any](wanted.arguments)
    replaced = [
        role
        for role in PLUGIN_ROLES
        if role in given or arguments.get(role) != old.get("arguments", {}).get(role)
    ]
    if not replaced:
        return wanted, before.made_with
    references = {role: getattr(wanted, role) for role in replaced}
    for role in replaced:
        is_another = role not in changes.objects and references[role] != old.get(role)
        if is_another and "arguments" not in given:
            arguments.pop(role, None)
    theirs = {role: arguments[role] for role in replaced if role in arguments}
    only_new = Settings().changed(**references, arguments=theirs)
    new = plugins.load(only_new, changes.objects, given.intersection(changes.named))

    made_with = {k: v for k, v in before.made_with.items() if k not in (*replaced, METERED)}
    are_kept_metered = METERED in before.made_with or made_with.keys().isdisjoint(PLUGIN_ROLES)
    made_with |= {role: plugins.name_of(plugin) for role, plugin in new.items()}
    roles = [role for role in PLUGIN_ROLES if role in made_with]
    if roles and are_kept_metered and all(getattr(p, "metered", False) for p in new.values()):
        made_with[METERED] = ", ".join(roles)
    return plugins.settings_for(roles, wanted.changed(arguments=arguments)), made_with


def input_files(wanted: Settings, given: set[str], rules: Rules, before: Setup) -> dict[str, str]:
    """The parent's copies of its inputs, and new copies of those that were given."""
    replaced = tuple(start for name, start in INPUTS.items() if name in given)
    files = {name: text for name, text in before.files.items() if not name.startswith(replaced)}
    no_file = {"curriculum": "frontier", "prompts": ""}
    only_given = wanted.changed(**{k: v for k, v in no_file.items() if k not in given})
    files |= input_copies(only_given, vocabulary_of(rules.book))
    if "challenges" in given:
        return files | stream_copy(wanted, rules)
    check_stream_settings(wanted)
    return files


def refuse_other_challenges(before: Setup, after: Setup, knowledge: Knowledge) -> None:
    """What a run has learned about a challenge is stored under its place in the stream."""
    old, new = (stream_lines(each.files.get(STREAM, "")) for each in (before, after))
    for place, (name, (_, line)) in enumerate(old.items(), 1):
        is_known = name in knowledge.challenges or Goal("pass", name).key in knowledge.tasks
        if is_known and (name not in new or new[name][1] != line):
            raise BadInput(
                f"the run has already met its challenge number {place}, {line}, so the new stream "
                "must have it in the same place. Add new challenges at the end"
            )
