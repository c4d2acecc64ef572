"""Options that several commands share. None means "not given", so that a config file can say."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from voyager_lite.errors import BadInput

RunFolder = Annotated[Path, Argument(metavar="DIR", help="A run folder.")]
NewRun = Annotated[
    Path | None, Option(metavar="DIR", help="The run folder.  [default: a new one in runs/]")
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Shifts = Annotated[
    int | None, Option(metavar="N", help="Stop a job after N shifts, with status 3 if unfinished.")
]
Seed = Annotated[int | None, Option(metavar="N", help="The world's seed.  [default: 0]")]
Rules = Annotated[
    str | None, Option(metavar="NAME|FILE", help="The rulebook.  [default: overworld]")
]
Hints = Annotated[
    str | None, Option(metavar="LEVEL", help="book, feedback or opaque.  [default: feedback]")
]
Bot = Annotated[
    str | None,
    Option(metavar="basic|assisted", help="What programs act through.  [default: assisted]"),
]
Challenges = Annotated[
    str | None,
    Option(metavar="NAME|FILE", help="Take the tasks from a stream of challenges, such as mixed."),
]
Plugins = Annotated[
    list[str] | None,
    Option(metavar="ROLE=FILE.py:Name", help="Your own code for a role. Repeatable."),
]
Libraries = Annotated[
    list[str] | None,
    Option(metavar="DIR|GIT_URL", help="Draw on a run or an export. Repeatable."),
]
Promotion = Annotated[
    str | None,
    Option(metavar="auto|human", help="Who lets new skills and lessons in.  [default: auto]"),
]
Ticks = Annotated[int | None, Option(metavar="N", help="Ticks for one attempt.  [default: 2000]")]
MaxTicks = Annotated[
    int | None,
    Option(metavar="N", help="Stop once this many ticks are spent, with rehearsals and practice."),
]
Model = Annotated[
    str | None, Option(metavar="NAME", help="A language model, by its litellm name, for the roles.")
]
ApiBase = Annotated[
    str | None, Option(metavar="URL", help="The model's endpoint, to which its key may be sent.")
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
    Option(metavar="N", help="Room for one reply.  [default: 4000, or 25000 if the model thinks]"),
]
Timeout = Annotated[
    float | None, Option(metavar="SECONDS", help="How long to wait for a reply.  [default: 600]")
]
MaxCost = Annotated[float | None, Option(metavar="USD", help="Spend no more on models.")]
MaxTokens = Annotated[int | None, Option(metavar="N", help="Use no more tokens.")]
MaxCalls = Annotated[int | None, Option(metavar="N", help="Make no more model calls.")]
Stall = Annotated[
    int | None,
    Option(metavar="N", help="Stop a model after N iterations with nothing new.  [default: 20]"),
]
Curriculum = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="frontier, model, human, random or a task list.  [default: model or frontier]",
    ),
]
Prompts = Annotated[
    Path | None, Option(metavar="DIR", help="Templates to use in place of the built-in ones.")
]
Replay = Annotated[Path | None, Option(metavar="DIR", help="Take every model reply from this run.")]
Config = Annotated[
    Path | None, Option(metavar="FILE", help="Settings in TOML, such as a run.toml.")
]


def visible(text: str) -> str:
    """Without the control characters by which a stranger's text could drive a terminal."""
    return "".join(each if each.isprintable() or each == "\t" else "?" for each in text)


def one_line(text: str) -> str:
    return visible(" ".join(text.split()))


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """A table as plain text, with its columns aligned."""
    cells = [list(map(one_line, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)


def run_folder(typed: Path | None) -> Path:
    """The folder for --run. A path typed by hand may be a slip, so any other file is refused."""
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
