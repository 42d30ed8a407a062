"""Everything that a page may ask of the server. Anything else closes its socket."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, TypeAdapter

SLOWEST, FASTEST = 0.1, 1000
LARGEST_WEIGHT = 1000


class Request(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False, extra="forbid", defer_build=True)


class Control(Request):
    """Goes to the control loop as it is."""

    command: Literal[
        "stop", "pause", "resume", "step", "forget", "undo forget", "explore", "exploit"
    ]


class Button(Request):
    command: Literal["take", "release", "swap", "let go"]


class Drive(Request):
    command: Literal["drive"]
    action: NonNegativeInt | None


class Speed(Request):
    command: Literal["speed"]
    speed: float = Field(ge=SLOWEST, le=FASTEST)


class Lamp(Request):
    command: Literal["lamp", "nudge"]  # to this place, or by this much
    x: float
    y: float


class Answer(Request):
    command: Literal["answer"]
    answer: str


class Weight(Request):
    command: Literal["set weight"]
    action: NonNegativeInt
    input: NonNegativeInt
    value: float = Field(ge=-LARGEST_WEIGHT, le=LARGEST_WEIGHT)


class Pick(Request):
    command: Literal["pick"]
    part: Literal["robot", "task", "learner"]
    name: str


class Begin(Request):
    command: Literal["learn", "go on", "try frozen", "home"]
    run: str = ""


REQUESTS: TypeAdapter[Request] = TypeAdapter(
    Control | Button | Drive | Speed | Lamp | Answer | Weight | Pick | Begin
)
