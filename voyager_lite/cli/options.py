"""Options that several commands share. None means "not given", so that a config file applies."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from voyager_lite.errors import BadInput
from voyager_lite.parsing.printable import one_line

RunFolder = Annotated[Path, Argument(metavar="DIR", help="A run folder.")]
NewRun = Annotated[
    Path | None, Option(metavar="DIR", help="The run folder.  [default: a new one in runs/]")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace files that this command did not write.")]
Shifts = Annotated[
    int | None, Option(metavar="N", help="Stop a job after N shifts. A shift works on one feature.")
]
Seed = Annotated[int | None, Option(metavar="N", help="The world's seed.  [default: 0]")]
Rules = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE", help="overworld, survival, crafter or a file.  [default: overworld]"
    ),
]
Hints = Annotated[
    str | None,
    Option(
        metavar="LEVEL",
        help="What a held item shows: whole recipes (book), the names of its products (feedback) "
        "or nothing (opaque).  [default: feedback]",
    ),
]
Bot = Annotated[
    str | None,
    Option(
        metavar="basic|assisted",
        help="The methods that programs call. Only the assisted Bot finds its own way and "
        "fights by itself.  [default: assisted; basic in challenges]",
    ),
]
Challenges = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="Learn a list of challenges: mixed, distinct, or a file with one on each line. "
        "The rulebook then defaults to survival.",
    ),
]
Plugins = Annotated[
    list[str] | None,
    Option(
        metavar="ROLE=FILE.py:Name",
        help="Your own curriculum, retriever, memory, coder, critic or whole agent. Repeatable.",
    ),
]
Libraries = Annotated[
    list[str] | None,
    Option(metavar="DIR|GIT_URL", help="Use the skills of a run or an export. Repeatable."),
]
Skills = Annotated[
    bool | None,
    Option("--skills/--no-skills", help="Whether to keep a skill library.  [default: skills]"),
]
Promotion = Annotated[
    str | None,
    Option(
        metavar="auto|human",
        help="With human, new skills and lessons wait for `skills approve`.  [default: auto]",
    ),
]
Ticks = Annotated[int | None, Option(metavar="N", help="The most ticks to play.  [default: 2000]")]
MaxTicks = Annotated[
    int | None,
    Option(metavar="N", help="Stop after N ticks, counting rehearsals and practice."),
]
Model = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="A language model to play the roles, named as in litellm: PROVIDER/MODEL.",
    ),
]
ApiBase = Annotated[
    str | None, Option(metavar="URL", help="The model's endpoint. Your API key may be sent to it.")
]
Request = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=VALUE",
        help="A parameter for every request, such as reasoning_effort=low. Repeatable.",
    ),
]
Unset = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Stop sending a parameter, such as temperature. Repeatable."),
]
ReplyTokens = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The token limit of one reply.  [default: 4000; 25000 for a reasoning model]",
    ),
]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="How long to wait for a reply.  [default: 600]")
]
MaxCost = Annotated[float | None, Option(metavar="USD", help="The most to spend on models.")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="The most tokens to use.")]
MaxCalls = Annotated[int | None, Option(metavar="N", help="The most model calls to make.")]
Stall = Annotated[
    int | None,
    Option(
        metavar="N",
        help="With a model, stop after N iterations with no new item or skill. 0 is never.  "
        "[default: 20]",
    ),
]
Curriculum = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="What chooses the tasks: frontier, model, human, random, one_goal, subgoals, or a "
        "file that lists them.  [default: model with --model, otherwise frontier]",
    ),
]
Prompts = Annotated[
    Path | None, Option(metavar="DIR", help="Prompt templates to replace the built-in ones.")
]
Replay = Annotated[
    Path | None, Option(metavar="DIR", help="Reuse this run's replies, and call no model.")
]
Config = Annotated[
    Path | None,
    Option(metavar="FILE", help="Settings in TOML, such as a run.toml. Options override them."),
]


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A table as plain text, with its columns aligned."""
    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def run_folder(typed: Path | None) -> Path:
    """The folder for --run. One that holds other files is refused, since it may be a typo."""
    from voyager_lite.api import new_folder
    from voyager_lite.store.creation import refuse_clutter

    folder = Path(typed or new_folder())
    # A start that was killed leaves only hidden files, and a user may have written notes already.
    refuse_clutter(folder, sorted({path.name for path in folder.glob("[!.]*")} - {"USER.md"}))
    return folder


def request_of(pairs: list[str] | None, unset: list[str] | None = None) -> dict[str, Any] | None:
    """The setting `request`, from --request and --unset. A value is JSON, or else plain text."""
    request: dict[str, Any] = dict.fromkeys(unset or ())
    for pair in pairs or ():
        name, _, value = (part.strip() for part in pair.partition("="))
        if not (name and value):
            raise BadInput("--request takes NAME=VALUE, as in reasoning_effort=low")
        try:
            is_constant = value.lower() in ("true", "false", "null")
            request[name] = json.loads(value.lower() if is_constant else value)
        except (ValueError, RecursionError):
            if value[0] in "[{":
                raise BadInput(f"the value of --request {name} is not valid JSON") from None
            request[name] = value
    return request or None


def plugins_of(pairs: list[str] | None) -> dict[str, str]:
    """The settings that --plugin gives."""
    from voyager_lite.records import PLUGIN_ROLES
    from voyager_lite.settings import is_reference

    found = {
        role.strip().lower(): name for role, _, name in (p.partition("=") for p in pairs or ())
    }
    if not all(role in PLUGIN_ROLES and is_reference(name) for role, name in found.items()):
        raise BadInput(f"--plugin takes ROLE=FILE.py:Name. The roles are {', '.join(PLUGIN_ROLES)}")
    return found


def given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value not in (None, ())}
