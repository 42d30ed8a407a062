"""Everything that a page may ask of the server. Anything else closes its socket."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

SLOWEST, FASTEST = 0.1, 1000
Index = Annotated[int, Field(ge=0)]


class Request(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, extra="forbid")


class Control(Request):
    """Goes to the control loop as it is."""

    command: Literal[
        "stop", "pause", "resume", "step", "forget", "undo forget", "explore", "exploit"
    ]


class Button(Request):
    command: Literal["take", "release", "swap"]


class Drive(Request):
    command: Literal["drive"]
    action: Index | None


class Speed(Request):
    command: Literal["speed"]
    speed: float = Field(ge=SLOWEST, le=FASTEST)


class Lamp(Request):
    command: Literal["lamp"]
    x: float
    y: float


class Answer(Request):
    command: Literal["answer"]
    answer: str


REQUESTS: TypeAdapter[Request] = TypeAdapter(Control | Button | Drive | Speed | Lamp | Answer)
