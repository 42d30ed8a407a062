"""A room with its lamp and the make of robot in it. Lengths are in metres, angles in degrees."""

import math
from random import Random
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from ..robot.config.table import Table, plain_keys
from ..robot.config.wiring import Wiring
from .furnishings import AnyCase, Furniture, Walker, Window
from .line import Line
from .surroundings import focus_of

ROBOT_RADIUS = 0.1

# Light E (1 when facing the lamp at 1 m) reads as ((1 + knee * E) ** power - 1), scaled.
RESPONSES = {
    "linear": (1.0, 1.0),
    "sqrt": (0.5, 20.0),
    "log": (0.001, 5.0),
    "saturating": (-1.0, 0.7),
}
# The EV3 colour sensor reads EV3_SCALE * ln(1 + a / EV3_KNEE), where a is its converter's value.
EV3_SCALE, EV3_KNEE = 11.3, 5.55
MEASURED_SURROUNDINGS = ("apartment", "lab", "warehouse", "esplanade")
# A room gives its light either as readings or, with `lumens`, in physical units.
READING_KEYS = ("facing", "background", "window")
PHYSICAL_KEYS = ("floor_lux", "sensitivity", "surroundings", "windows", "wall_reflectance")


def _as_range(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else (value, value)


def _as_list(value: Any) -> Any:
    """A file may say [windows] for one window, where [[windows]] is meant."""
    return [value] if isinstance(value, dict) else value


def _name_or_numbers(value: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        checked = check(value.lower() if isinstance(value, str) else value)
    except ValidationError:
        checked = ()
    if checked in MEASURED_SURROUNDINGS or (checked and not isinstance(checked, str)):
        return checked
    names = ", ".join(MEASURED_SURROUNDINGS)
    raise ValueError(f"Give one of {names}, or a list of numbers from 0 to 100.")


Response = Annotated[Literal["linear", "sqrt", "log", "saturating", "ev3"], AnyCase]
Surroundings = Annotated[
    str | tuple[Annotated[float, Field(ge=0, le=100)], ...], WrapValidator(_name_or_numbers)
]
Distance = Annotated[float, Field(ge=0.3, le=100)]
Angle = Annotated[float, Field(ge=-180, le=180)]
Gain = Annotated[float, Field(ge=0, le=5)]
Offset = Annotated[float, Field(ge=-50, le=50)]


class Room(Table):
    """The defaults are the standard room `lamp`. The origin is the middle of the floor."""

    width: float = Field(3.0, ge=1, le=100)
    depth: float = Field(3.0, ge=1, le=100)
    # `named_room` draws other keys from these two.
    lamp: Annotated[Literal["bare", "bulb", "desk", "phone", "table", "torch"], AnyCase] = "bare"
    body: Annotated[Literal["standard", "drawn"], AnyCase] = "standard"

    lamp_x: float = 0.0
    lamp_y: float = 0.0
    lamp_orbit: float = Field(0.0, ge=0, le=50)
    lamp_period: float = Field(60.0, ge=1)
    lamp_height: float = Field(0.0, ge=0, le=2)  # above the sensors
    # The width at which the beam has half its light. None shines to all sides.
    lamp_beam: float | None = Field(None, ge=10, le=175)
    lamp_aim: float | None = Field(None, ge=-360, le=360)  # None is toward the room's middle
    lamp_tilt: float = Field(0.0, ge=-90, le=90)  # downward
    lamp_ripple: float = Field(0.0, ge=0, le=1)  # the share by which the light flickers either way
    hand: bool = False  # someone holds the lamp, and leads the robot about
    furniture: Annotated[tuple[Furniture, ...], BeforeValidator(_as_list)] = ()
    walker: Walker | None = None
    line: Line | None = None  # then the robot's sensors look down, and there is no lamp
    start_distance: Annotated[tuple[Distance, Distance], BeforeValidator(_as_range)] = (0.8, 1.2)
    trial_seconds: float = Field(20.0, ge=1, le=600)

    facing: float = Field(30.0, ge=0, le=1000)
    background: float = Field(5.0, ge=0, le=100)
    window: float = Field(0.0, ge=0, le=100)
    window_direction: float = Field(90.0, ge=-360, le=360)
    response: Response = "sqrt"
    falloff: float = Field(2.0, ge=0, le=4)

    lumens: float | None = Field(None, ge=0, le=100_000)
    floor_lux: float = Field(0.0, ge=0, le=100_000)
    # Counts of the sensor's converter for each lux.
    sensitivity: float = Field(0.6, ge=0.001, le=100)
    # A measured room's name, or light by direction as in `surroundings.py`. None is even light.
    surroundings: Surroundings | None = None
    surroundings_turn: float = Field(0.0, ge=-360, le=360)
    surroundings_mirrored: bool = False
    windows: Annotated[tuple[Window, ...], BeforeValidator(_as_list)] = ()
    wall_reflectance: float = Field(0.0, ge=0, le=0.9)

    sensor_angles: tuple[Angle, Angle, Angle] = (45.0, 0.0, -45.0)
    sensor_ahead: float = Field(0.0, ge=-0.14, le=0.14)
    field_of_view: float = Field(90.0, ge=10, le=175)
    sensor_gains: tuple[Gain, Gain, Gain] = (1.0, 1.0, 1.0)
    sensor_offsets: tuple[Offset, Offset, Offset] = (0.0, 0.0, 0.0)
    sensor_spread: float = Field(0.05, ge=0, le=0.3)
    noise: float = Field(1.0, ge=0, le=50)
    delay: float = Field(0.0, ge=0, le=1)

    wheel_diameter: float = Field(0.056, ge=0.01, le=0.3)
    track: float = Field(0.114, ge=0.03, le=1)
    motor_gains: tuple[Gain, Gain] = (1.0, 1.0)
    motor_spread: float = Field(0.03, ge=0, le=0.3)
    slip: float = Field(0.1, ge=0, le=1)
    lag: float = Field(0.08, ge=0, le=2)

    # How the robot is really cabled, if not as the settings say.
    wiring: Wiring | None = None

    @property
    def is_real(self) -> bool:
        """Its light is in physical units. In such a room every seed counts toward a score."""
        return self.lumens is not None

    @property
    def candela(self) -> float:
        """In the middle of the beam, which fades as a power of the cosine, like a sensor's view."""
        gathered = 2 * (focus_of(self.lamp_beam) + 1) if self.lamp_beam else 1
        return (self.lumens or 0.0) / (4 * math.pi) * gathered

    @property
    def aim(self) -> float:
        """The beam's direction in radians. From the very middle of the room, it is west."""
        inward = math.pi + math.atan2(self.lamp_y, self.lamp_x)
        return inward if self.lamp_aim is None else math.radians(self.lamp_aim)

    @property
    def beam_axis(self) -> tuple[float, float, float]:
        """A unit vector, along x, along y and upward."""
        level, down = math.cos(math.radians(self.lamp_tilt)), math.sin(math.radians(self.lamp_tilt))
        return level * math.cos(self.aim), level * math.sin(self.aim), -down

    @model_validator(mode="before")
    @classmethod
    def _real_light_has_the_real_curve(cls, table: Any) -> Any:
        if isinstance(table, dict) and plain_keys(table).get("lumens") is not None:
            return {"response": "ev3"} | plain_keys(table)
        return table

    @model_validator(mode="after")
    def _one_kind_of_light(self) -> Self:
        for key in READING_KEYS if self.is_real else PHYSICAL_KEYS:
            if getattr(self, key) != Room.model_fields[key].default:
                raise ValueError(
                    f"`{key}` is a reading, but this room gives its light in physical units. "
                    "Set `lumens`, `floor_lux` or `windows` instead."
                    if self.is_real
                    else f"`{key}` needs the lamp in physical units too. Add `lumens = 806`, "
                    "which is a bulb sold as 60 W."
                )
        if self.facing < self.background:
            raise ValueError("`facing` includes the background, so it cannot be below it.")
        if sum(window.share for window in self.windows) > 1 + 1e-9:
            raise ValueError("The windows' shares of the light add up to more than 1.")
        return self

    @model_validator(mode="after")
    def _everything_fits(self) -> Self:
        half_width, half_depth = self.width / 2, self.depth / 2
        x, y = abs(self.lamp_x), abs(self.lamp_y)
        places = [("The lamp", (x + self.lamp_orbit, y + self.lamp_orbit))]
        places += [("A piece of furniture", (box.x, box.y)) for box in self.furniture]
        for window in self.windows:
            places += [("A window's end", end) for end in window.ends(self.width, self.depth)]
        if self.walker:
            places += [("The walker", self.walker.start), ("The walker", self.walker.end)]
        if self.line:
            places += [("The line", place) for place in self.line.points]
        for what, (place_x, place_y) in places:
            if abs(place_x) > half_width + 1e-9 or abs(place_y) > half_depth + 1e-9:
                raise ValueError(f"{what} is outside the room, whose middle is at 0, 0.")
        for box in self.furniture:
            if (
                abs(self.lamp_x - box.x) < box.width / 2
                and abs(self.lamp_y - box.y) < box.depth / 2
            ):
                raise ValueError("The lamp is inside a piece of furniture. Move one of them.")
        if self.start_distance[0] > self.start_distance[1]:
            raise ValueError("`start_distance` gives the nearer distance first.")
        far_x, far_y = (
            half + max(0.0, offset - self.lamp_orbit) - ROBOT_RADIUS
            for half, offset in ((half_width, x), (half_depth, y))
        )
        start = sum(self.start_distance) / 2
        if math.hypot(far_x, far_y) < start:
            raise ValueError(
                f"The room is too small: the robot must fit {start:g} m from the lamp."
            )
        return self


STANDARD_ROOMS = {
    "lamp": Room(),
    "daylight": Room(facing=50, background=25, window=2),
    "dim": Room(facing=10, background=3, noise=0.6),
    "rough": Room(noise=2, slip=0.2, lag=0.15, delay=0.05),
}


def random_room(seed: int) -> Room:
    """Other physics: a room and a robot that no learner was made for."""
    dice = Random(f"room {seed}")
    between = dice.uniform
    background = between(1, 30)
    contrast = math.exp(between(math.log(6), math.log(45)))
    spread = between(30, 60)
    return Room(
        facing=background + contrast,
        background=background,
        window=between(0, 0.1) * contrast,
        response=dice.choice(["linear", "sqrt", "log", "saturating"]),
        sensor_angles=(spread + between(-3, 3), between(-3, 3), -spread + between(-3, 3)),
        field_of_view=between(60, 130),
        sensor_offsets=(between(-2, 2), between(-2, 2), between(-2, 2)),
        noise=between(0.4, min(2.0, contrast / 8)),
        delay=between(0, 0.1),
        wheel_diameter=0.056 * between(0.7, 1.3),
        track=between(0.1, 0.15),
        slip=between(0.05, 0.2),
        lag=between(0.03, 0.15),
    )
