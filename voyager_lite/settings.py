"""Every setting of a run, and the TOML file that holds them (`--config`, `run.toml`)."""

import json
import os.path
import re
from collections.abc import Callable, Mapping
from os import PathLike, fspath
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

import tomli_w
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    JsonValue,
    PlainSerializer,
    ValidationError,
    WrapValidator,
    model_validator,
)

from voyager_lite.errors import BadInput
from voyager_lite.parsing.files import Listed, parse_toml, read_text, tidy_keys
from voyager_lite.parsing.names import suggestion, tidy
from voyager_lite.records import PLUGIN_ROLES, HintLevel

#: The settings that say when a run stops.
LIMITS = ("iterations", "max_ticks", "max_cost", "max_tokens", "max_calls", "stall")
#: The settings that can change a model's reply to the same messages.
SAMPLING = ("temperature", "request", "prompt_tokens", "reply_tokens")
#: The settings that may change when a run is resumed.
BUDGETS = (
    *LIMITS,
    *("api_base", "timeout", "price", "prompt_tokens", "reply_tokens", "embedding_model"),
    "detect_truncation",
)
#: In place of a model's name: the person at the terminal.
HUMAN = "human"
#: A table in `run.toml` that records how the run was made, and sets nothing.
MADE_WITH = "made_with"
MAX_CONFIG_BYTES = 10_000
#: The defaults that differ in a run that is set challenges.
_FOR_CHALLENGES = {
    "rules": "survival",
    "bot": "basic",
    "curriculum": "frontier",
    "critic": "built_in",
    "prompt_tokens": 12_000,
}
#: Request parameters that the run sets itself, and the setting to use instead, if there is one.
_OWN_PARAMETERS = {
    **dict.fromkeys(("api_base", "base_url"), "api_base"),
    **dict.fromkeys(("max_tokens", "max_completion_tokens", "max_output_tokens"), "reply_tokens"),
    **dict.fromkeys(("num_predict", "n_predict"), "reply_tokens"),
    **{name: name for name in ("model", "timeout")},
    **dict.fromkeys(("messages", "n", "stream", "logger_fn", "drop_params"), ""),
    **dict.fromkeys(("num_retries", "max_retries"), ""),
}
#: In JSON, a name under which a credential is given.
_CREDENTIAL = re.compile(
    r'"[\w-]*(api.?key|(access|private).key|secret(.key)?|password|authorization|credentials'
    r'|(auth|access|session|identity|_ad).token)": ',
    re.I,
)


def is_reference(value: object) -> bool:
    """Whether a value names a plug-in, as "FILE.py:Name" or "package.module:Name" does."""
    return isinstance(value, str) and bool(re.fullmatch(r"(?i)(?!minecraft:).+:[^\W\d]\w*", value))


def _valid_reference(value: str) -> str:
    if value and not is_reference(_valid_path(value)):
        raise ValueError("name a plug-in as FILE.py:Name or package.module:Name")
    return value


def _short_list(goals: tuple[str, ...]) -> tuple[str, ...]:
    if len(tomli_w.dumps({"goals": goals}).encode()) > MAX_CONFIG_BYTES // 2:
        raise ValueError("so many belong in a brief")
    return goals


def _valid_path(path: str) -> str:
    """Refuse a path that is so malformed that even asking whether it exists raises an error."""
    parts = path.encode(errors="replace").replace(b"\\", b"/").split(b"/")
    if "\0" in path or len(path) > 1000 or max(map(len, parts)) > 255:
        raise ValueError("no file can have this name")
    return path


def _valid_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise ValueError("it must start with http:// or https:// and a host")
    if "@" in parts.netloc or parts.query:
        raise ValueError("it is stored in the run folder, so keys go in the environment instead")
    return url


def _valid_request(request: dict[str, JsonValue]) -> dict[str, JsonValue]:
    """A value of None leaves a parameter out, which is how one is unset."""
    request = {name: value for name, value in request.items() if value is not None}
    extra = request.get("extra_body")
    for name in [*request, *(extra if isinstance(extra, dict) else ())]:
        if (setting := _OWN_PARAMETERS.get(name)) is not None:
            advice = f"; use the setting {setting}" if setting else ""
            raise ValueError(f"the run sets {name} itself{advice}")
    return _storable(request)


def _storable(table: dict[str, Any]) -> dict[str, Any]:
    if _CREDENTIAL.search(json.dumps(table, allow_nan=False)):
        raise ValueError("it is stored in the run folder, so keys go in the environment instead")
    try:
        text = tomli_w.dumps({"request": table})
    except TypeError:
        raise ValueError("run.toml cannot hold a null inside a value") from None
    if len(text.encode()) > MAX_CONFIG_BYTES // 4:
        raise ValueError(f"it is longer than {MAX_CONFIG_BYTES // 4:,} bytes")
    parse_toml(text, "as TOML")  # refuses what nests too deep to be read back
    return table


Tidied = BeforeValidator(lambda v: tidy(v) if isinstance(v, str) else v)
NameOrPath = Annotated[
    str,
    BeforeValidator(lambda v: fspath(v) if isinstance(v, PathLike) else v),
    AfterValidator(_valid_path),
]
#: Lets a plug-in's reference through as it is, where any other value would be checked.
OrPlugin = WrapValidator(lambda value, check: value if is_reference(value) else check(value))
Plugin = Annotated[str, AfterValidator(_valid_reference)]
PluginRole = Literal["curriculum", "retriever", "memory", "coder", "critic", "agent"]
Hints = Annotated[HintLevel, Tidied]
Dollars = Annotated[float, Field(ge=0, allow_inf_nan=False)]
ModelRole = Annotated[Literal[PluginRole, "describer"], Tidied]
#: What `without` can take away, for ablations. docs/models.md and docs/learner.md explain each.
Aid = Literal[
    "facts",
    "feedback",
    "errors",
    "state_check",
    "parameters",
    "docstrings",
    "summaries",
    "resting",
    "giving_up",
    "analogy",
]
#: What the automatic curriculum weighs. See docs/learner.md.
Weight = Literal["unlocking", "new_layer", "gathering", "journeys", "effort", "jitter"]
_CoderName = Literal["auto", "built_in", "model"]
_CriticName = Literal[_CoderName, "human", "no_error", "none"]
Factor = Annotated[float, Field(ge=0, le=1000)]


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    seed: int = Field(default=0, ge=0, lt=2**63)
    #: A built-in rulebook's name, or a file.
    rules: NameOrPath = "overworld"
    hints: Hints = "feedback"
    #: The basic Bot has hands and senses only. The assisted one also finds its way, and fights.
    bot: Annotated[Literal["basic", "assisted"], Tidied] = "assisted"
    #: One of `wiring.inputs.CURRICULA`, a file that lists tasks, or a plug-in. For each role,
    #: "auto" stands for "model" if it has one, and otherwise for the built-in one.
    curriculum: NameOrPath = "auto"
    coder: Annotated[_CoderName, Tidied, OrPlugin, PlainSerializer(str)] = "auto"
    critic: Annotated[_CriticName, Tidied, OrPlugin, PlainSerializer(str)] = "auto"
    retriever: Plugin = ""
    memory: Plugin = ""
    agent: Plugin = ""
    #: By role: the keywords with which its plug-in is made.
    arguments: Annotated[
        dict[Annotated[PluginRole, Tidied], dict[str, JsonValue]], AfterValidator(_storable)
    ] = {}
    #: What `solve` is to bring about: goals in words, or a file of them.
    goals: Annotated[tuple[str, ...], Listed, AfterValidator(_short_list)] = ()
    brief: NameOrPath = ""
    #: A built-in stream of challenges, or a file that lists some. They are then the run's tasks.
    challenges: NameOrPath = ""
    #: Run folders or exports whose skills and facts the run starts with.
    library: Annotated[tuple[NameOrPath, ...], Listed] = ()
    #: The most attempts at one task.
    rounds: int = Field(default=4, ge=1, le=100)
    #: The most ticks in one attempt.
    ticks: int = Field(default=2000, ge=1, le=1_000_000)
    #: Whether skills are kept at all, and whether they must first pass the gate.
    skills: bool = True
    gate: bool = True
    #: When a new skill meets the gate. docs/knowledge.md explains each choice.
    rehearse: Annotated[Literal["auto", "after_failure", "on_demand", "at_once"], Tidied] = "auto"
    #: Factors on the automatic curriculum's own weights. One that is not given is 1.
    weights: dict[Annotated[Weight, Tidied], Factor] = {}

    #: How knowledge ages. docs/knowledge.md explains each.
    lessons: bool = True
    history: bool = True
    light_loop: bool = True
    agenda: bool = False
    freshness: bool = True
    promotion: Annotated[Literal["auto", "human"], Tidied] = "auto"
    consolidation: bool = True
    consolidate_attempts: int = Field(default=200, ge=1, lt=2**63)
    consolidate_ticks: int = Field(default=20_000, ge=0, lt=2**63)
    archive_after: int = Field(default=2000, ge=1, lt=2**63)
    max_skills: int = Field(default=500, ge=1, lt=2**63)

    #: A litellm name, for every role that `models` gives no other.
    model: str = ""
    models: dict[ModelRole, str] = {}
    embedding_model: str = ""
    api_base: Annotated[str, AfterValidator(_valid_url)] | None = None
    temperature: float | None = Field(default=None, ge=0, le=2)
    #: More parameters for every request to a model, such as `reasoning_effort`.
    request: Annotated[dict[str, JsonValue], AfterValidator(_valid_request)] = {}
    #: A folder of templates that replace the built-in ones of the same names.
    prompts: NameOrPath = ""
    without: Annotated[tuple[Annotated[Aid, Tidied], ...], Listed] = ()
    #: A run whose journalled replies are used, in place of any call.
    replay: NameOrPath = ""
    #: Seconds to wait for a reply, and the most tokens in one prompt and in one reply.
    timeout: float = Field(default=600, gt=0, le=86_400)
    prompt_tokens: int = Field(default=3500, ge=1, lt=2**31)
    #: None chooses the limit by the model: a reasoning model gets a higher one.
    reply_tokens: int | None = Field(default=None, ge=1, lt=2**31)
    #: Whether to stop when a server counts too few tokens to have read the whole prompt.
    detect_truncation: bool = True
    #: Dollars for a million prompt tokens and a million reply tokens, in place of litellm's prices.
    price: tuple[Dollars, Dollars] | None = None

    iterations: int = Field(default=160, ge=0, lt=2**63)
    #: No iteration starts once this many ticks are spent, rehearsals and practice included.
    max_ticks: int | None = Field(default=None, ge=0, lt=2**63)

    #: No call is made that could go over these.
    max_cost: Dollars | None = None
    max_tokens: int | None = Field(default=None, ge=0, lt=2**63)
    max_calls: int | None = Field(default=None, ge=0, lt=2**63)
    #: A run with a model stops after this many iterations with no new item or skill. 0 is never.
    stall: int = Field(default=20, ge=0, lt=2**63)

    @model_validator(mode="before")
    @classmethod
    def _one_temperature(cls, values: Any) -> Any:
        """A temperature among the request's parameters is the setting of that name."""
        request = values.get("request") if isinstance(values, dict) else None
        if not isinstance(request, dict) or "temperature" not in request:
            return values
        others = {name: value for name, value in request.items() if name != "temperature"}
        return values | {"temperature": request["temperature"], "request": others}

    @model_validator(mode="after")
    def _defaults_for_challenges(self) -> "Settings":
        """They do not count as given, so a copy that has no challenges gets the usual defaults."""
        if self.challenges:
            given = self.model_fields_set
            vars(self).update({k: v for k, v in _FOR_CHALLENGES.items() if k not in given})
        return self

    @property
    def is_a_job(self) -> bool:
        return bool(self.goals or self.brief)

    def plugins(self) -> dict[str, str]:
        """By role: the references to plug-ins among these settings."""
        return {role: value for role in PLUGIN_ROLES if is_reference(value := getattr(self, role))}

    def model_for(self, role: str) -> str:
        """The name of a role's model, or "" if it has none."""
        if tidy(getattr(self, role, "")) == HUMAN:
            return HUMAN
        own = next((name for key, name in self.models.items() if key == role), "")
        return own or (self.model_for("coder") if role == "describer" else self.model)

    def models_used(self) -> list[str]:
        return sorted({self.model, *self.models.values(), self.embedding_model} - {"", HUMAN})

    def with_roles(self) -> "Settings":
        """A copy with no role left as "auto". Raises `BadInput` if one lacks its model."""
        roles = {"curriculum": "frontier", "coder": "built_in", "critic": "built_in"}
        for role, built_in in roles.items():
            choice, model = getattr(self, role), self.model_for(role)
            if tidy(choice) in ("model", "subgoals") and not model:
                raise BadInput(f"{role} = {choice!r} needs a model: give one with --model")
            roles[role] = choice if tidy(choice) != "auto" else "model" if model else built_in
        return self.changed(**roles)

    def changed(self, /, **values: Any) -> "Settings":
        """A validated copy with other values. Those of `request` are added to the ones it has."""
        if isinstance(values.get("request"), Mapping):
            values["request"] = {**self.request, **values["request"]}
        return _validated(self.model_dump(exclude_unset=True) | values)

    def continued_as(self, wanted: "Settings") -> "Settings":
        """`wanted`, if a run begun with these settings can be resumed with it."""
        free = {*BUDGETS, "request"}
        if wanted.temperature is None:  # a model may turn out to reject it
            free.add("temperature")
        if self.replay and wanted.replay:  # the source run may have moved
            free.add("replay")
        return self._same_but_for(free, wanted)

    def repeated_as(self, wanted: "Settings") -> "Settings":
        """`wanted`, if it repeats the command that began a run, with any other budgets."""
        free = set(BUDGETS)
        if (self.rehearse, wanted.rehearse) == ("at_once", "auto"):  # the default of 0.2.0
            free.add("rehearse")
        return self._same_but_for(free, wanted)

    def _same_but_for(self, free: set[str], wanted: "Settings") -> "Settings":
        ours, theirs = self.model_dump(mode="json"), wanted.model_dump(mode="json")
        for name in ours:
            if name not in free and ours[name] != theirs[name]:
                raise BadInput(
                    f"the run was started with {name} = {ours[name]!r}, not {theirs[name]!r}. "
                    "Start a new run in another folder. In this one, only budgets, timeouts and "
                    "the endpoint can change, and with `resume`, a model's request parameters"
                )
        return wanted

    def to_toml(self, made_with: Mapping[str, str]) -> str:
        return tomli_w.dumps(self.model_dump(exclude_none=True) | {MADE_WITH: made_with})


def settle(config: str | PathLike[str] | None, **settings: Any) -> Settings:
    """The defaults, then a config file, then the settings given."""
    base = read_settings(Path(config)) if config else Settings()
    return anchored(base.changed(**settings), Path()).with_roles()


def read_settings(path: Path) -> Settings:
    """The settings in a TOML file. A relative path in it is looked for beside the file first."""
    table = parse_toml(read_text(path, MAX_CONFIG_BYTES), path)
    try:
        values = tidy_keys(table)
        settings = _validated({k: v for k, v in values.items() if k not in (MADE_WITH, "title")})
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None
    return anchored(settings, path.parent)


def anchored(settings: Settings, folder: Path) -> Settings:
    """Make absolute each path that exists from `folder`, so that it means the same anywhere."""

    def found(name: str, exists: Callable[[str], bool]) -> str:
        # pathlib would raise for a name such as ~notes.txt, where os.path leaves it alone.
        path = os.path.realpath(folder / os.path.expanduser(name))  # noqa: PTH111
        return path if name and exists(path) else name

    def file(name: str) -> str:
        # A bare word is a built-in name, even if a file happens to be called that.
        return name if name.isidentifier() else found(name, os.path.isfile)

    def directory(name: str) -> str:
        return found(name, os.path.isdir)

    plugins = {role: anchored_plugin(name, folder) for role, name in settings.plugins().items()}
    paths = {
        "curriculum": file(settings.curriculum),
        "rules": file(settings.rules),
        "challenges": file(settings.challenges),
        "brief": found(settings.brief, lambda _: True),
        "library": [directory(name) for name in settings.library],
        "prompts": directory(settings.prompts),
        "replay": directory(settings.replay),
    }
    given = settings.model_fields_set  # a default must stay one, since challenges change some
    return settings.changed(**{k: v for k, v in (paths | plugins).items() if k in given})


def anchored_plugin(reference: str, folder: Path) -> str:
    """The reference with an absolute path, if it names a file that exists from `folder`."""
    module, _, name = reference.rpartition(":")
    path = os.path.realpath(folder / f"{os.path.expanduser(module.removesuffix('.py'))}.py")  # noqa: PTH111
    return f"{path}:{name}" if os.path.isfile(path) else reference  # noqa: PTH113


def _validated(values: Mapping[str, Any]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            hint = suggestion(name, Settings.model_fields)
            raise BadInput(f"there is no setting called {name}.{hint}") from None
        may_hold_a_key = name in ("api_base", "request", "arguments")
        value = "" if may_hold_a_key else f" = {first['input']!r:.60}"
        raise BadInput(f"{name}{value}: {first['msg'].removeprefix('Value error, ')}") from None
