"""What the Play panel sends."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, ValidationError

from voyager_lite.errors import BadInput


class Command(BaseModel):
    model_config = ConfigDict(extra="forbid")

    do: Literal[
        "look", "press", "craft", "smelt", "place", "use", "eat", "equip", "put", "drop",
        "run", "stop", "undo", "save", "commit", "list", "restart", "try",
    ]  # fmt: skip
    #: The version of the game state that the page shows. It is out of date if another tab has
    #: played since.
    version: str = ""
    #: The current challenge, as in the URL: "NAME:LEVEL/LAYOUT". Empty for the open world.
    challenge: Annotated[str, Field(max_length=1000)] = ""
    #: The action to press, or the item of a menu choice.
    item: str = ""
    #: The program to run, try or save, and the ticks after which to stop it.
    source: str = ""
    ticks: NonNegativeInt = 0
    #: What to save as a skill, under which name, and whether it may replace a skill of that name.
    goal: str = ""
    name: str = ""
    replace: bool = False


def read_command(body: bytes) -> Command:
    try:
        return Command.model_validate_json(body)
    except ValidationError as error:
        raise BadInput(f"That is not a command: {error.errors()[0]['msg']}") from None
