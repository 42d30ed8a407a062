"""One seed's robot in its room, as the plain numbers that the physics needs."""

import math
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from .furnishings import Walker
from .room import EV3_KNEE, EV3_SCALE, RESPONSES, ROBOT_RADIUS, Room
from .room_light import SLICE, light_table
from .surroundings import focus_of

# A float, or an array that holds one for each of many robots.
Number = Any
# In physical light, every curve agrees with the EV3's in the dark and at this reading.
COMMON_READING = 30.0


class Sensor(NamedTuple):
    cos_angle: Number
    sin_angle: Number
    gain: Number
    offset: Number
    slices: Number  # its angle, in the light table's steps of direction


class Box(NamedTuple):
    x: Number
    y: Number
    half_width: Number
    half_depth: Number


class Walk(NamedTuple):
    x: Number
    y: Number
    across_x: Number
    across_y: Number
    seconds: Number
    wait: Number


class Beam(NamedTuple):
    share: Number  # of the light that is in the beam: 1, or 0 for a lamp that shines to all sides
    focus: Number
    axis: tuple[Number, Number, Number]


class Grid(NamedTuple):
    """Where a place is in `Body.room_light`, which is a flat array by x, y and direction."""

    first: Number
    x_stride: Number
    x_cells_a_metre: Number
    y_cells_a_metre: Number
    x_cells: Number
    y_cells: Number


class Body(NamedTuple):
    reach_x: Number
    reach_y: Number
    lamp_x: Number
    lamp_y: Number
    lamp_orbit: Number
    lamp_turn_rate: Number
    lamp_height: Number
    beam: Beam
    ripple: Number
    held: bool
    # Light E reads as background + power_scale * (E ** power - 1) + log_scale * ln(E). Light is in
    # units of the curve's knee and counts from 1, so `even_light` is 1 in the dark.
    background: Number
    power_scale: Number
    power: Number
    log_scale: Number
    even_light: Number
    lamp_light: Number
    half_falloff: Number
    focus: Number
    window_x: Number
    window_y: Number
    noise: Number
    delay: Number
    left_metres_per_degree: Number
    right_metres_per_degree: Number
    track: Number
    slip: Number
    lag: Number
    sensor_ahead: Number
    sensors: tuple[Sensor, ...]
    boxes: tuple[Box, ...]
    walks: tuple[Walk, ...]
    grid: Grid | None
    room_light: Any


# A sweep builds each room's robots several times, and the table is most of that work.
_room_lights: WeakKeyDictionary[Room, tuple[Grid, Any]] = WeakKeyDictionary()


def build_body(room: Room, seed: int, looks_down: bool = False) -> Body:
    """Give the room's robot this seed's sensor and motor errors."""
    errors = np.random.default_rng([seed, 0]).standard_normal(5).tolist()
    metres_per_degree = math.pi * room.wheel_diameter / 360
    left, right = (
        metres_per_degree * gain * (1 + room.motor_spread * error)
        for gain, error in zip(room.motor_gains, errors[3:], strict=True)
    )
    sensors = tuple(
        Sensor(
            math.cos(angle),
            math.sin(angle),
            gain * (1 + room.sensor_spread * error),
            offset,
            angle / SLICE,
        )
        for angle, gain, offset, error in zip(
            map(math.radians, room.sensor_angles),
            room.sensor_gains,
            room.sensor_offsets,
            errors[:3],
            strict=True,
        )
    )
    grid = light = None
    if room.is_real and not looks_down:
        known = _room_lights.get(room)
        grid, light = known or _room_lights.setdefault(room, _flat_table(room))
    same = ("lamp_x", "lamp_y", "lamp_orbit", "noise", "delay", "track", "slip", "sensor_ahead")
    return Body(
        **{key: getattr(room, key) for key in same},
        reach_x=room.width / 2 - ROBOT_RADIUS,
        reach_y=room.depth / 2 - ROBOT_RADIUS,
        lamp_turn_rate=math.tau / room.lamp_period,
        lamp_height=room.lamp_height,
        beam=Beam(float(bool(room.lamp_beam)), focus_of(room.lamp_beam or 120), room.beam_axis),
        ripple=room.lamp_ripple,
        held=room.hand,
        **_curve(room),
        half_falloff=room.falloff / 2,
        focus=focus_of(room.field_of_view),
        window_x=room.window * math.cos(math.radians(room.window_direction)),
        window_y=room.window * math.sin(math.radians(room.window_direction)),
        left_metres_per_degree=left,
        right_metres_per_degree=right,
        lag=max(room.lag, 1e-6),
        sensors=sensors,
        boxes=tuple(Box(box.x, box.y, box.width / 2, box.depth / 2) for box in room.furniture),
        walks=(walk_of(room.walker),) if room.walker else (),
        grid=grid,
        room_light=light,
    )


def _units_a_lux(room: Room) -> float:
    units = room.sensitivity / EV3_KNEE
    if room.response == "ev3":
        return units
    return units / math.expm1(COMMON_READING / EV3_SCALE) * RESPONSES[room.response][1]


def _curve(room: Room) -> dict[str, Any]:
    """The fields of `Body` that turn light into a reading."""
    curve = {
        "background": 0.0,
        "power_scale": 0.0,
        "power": 1.0,
        "log_scale": 0.0,
        "even_light": 1.0,
    }
    if room.response == "ev3":
        even, facing = (math.exp(level / EV3_SCALE) for level in (room.background, room.facing))
        curve["log_scale"] = EV3_SCALE
        by_readings = {"even_light": even, "lamp_light": facing - even}
    else:
        power, knee = RESPONSES[room.response]
        span = COMMON_READING if room.is_real else room.facing - room.background
        curve |= {"power": power, "power_scale": span / ((1 + knee) ** power - 1)}
        by_readings = {"background": room.background, "lamp_light": knee}
    if room.lumens is None:
        return curve | by_readings
    return curve | {"lamp_light": room.candela * _units_a_lux(room)}


def _flat_table(room: Room) -> tuple[Grid, Any]:
    xs, ys, lux = light_table(room)
    # Repeating the first direction at the end saves wrapping around in each lookup.
    light = np.concatenate([lux, lux[..., :1]], axis=-1) * _units_a_lux(room)
    x_cells, y_cells = len(xs) - 1.0, len(ys) - 1.0
    per_x, per_y = (float(1 / (line[1] - line[0])) for line in (xs, ys))
    return Grid(0, light[0].size, per_x, per_y, x_cells, y_cells), light.ravel()


def walk_of(walker: Walker) -> Walk:
    (x, y), (end_x, end_y) = walker.start, walker.end
    seconds = math.dist(walker.start, walker.end) / walker.speed
    return Walk(x, y, end_x - x, end_y - y, seconds, walker.wait)


def select(values: Any, robots: Any) -> Any:
    """The part of an array, or of the arrays in a tuple or list, that belongs to these robots."""
    if isinstance(values, np.ndarray):
        return values.take(robots)
    if isinstance(values, (tuple, list)):
        parts = [one if type(one) is float else select(one, robots) for one in values]
        return same_kind(values, parts)
    return values


def same_kind(model: Any, values: list[Any]) -> Any:
    return getattr(model, "_make", type(model))(values)
