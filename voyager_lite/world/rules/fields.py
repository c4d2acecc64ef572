"""The types that the entries of a rulebook are made of."""

from typing import Annotated

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$", max_length=48)]
Ref = Annotated[str, Field(pattern=r"^#?[a-z][a-z0-9]*(_[a-z0-9]+)*$", max_length=49)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Count = Annotated[int, Field(ge=1, le=30_000)]
Amount = Annotated[int, Field(ge=0, le=30_000)]
Chance = Annotated[float, Field(ge=0, le=1)]
Number = Annotated[float, Field(allow_inf_nan=False)]
Scale = Annotated[float, Field(ge=0.5, le=100_000)]
Layer = Annotated[int, Field(ge=0, lt=16)]
#: Items or meter points gained. A fraction is a chance: 1.25 is one, and a second one time in four.
Gains = Annotated[dict[Name, Annotated[float, Field(gt=0, le=1000)]], Field(max_length=8)]
Inputs = Annotated[dict[Ref, Count], Field(max_length=6)]
ONE_OR_MORE = BeforeValidator(lambda value: value if isinstance(value, list) else [value])
Refs = Annotated[list[Ref], ONE_OR_MORE]
Stations = Annotated[Refs, Field(max_length=3)]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)
