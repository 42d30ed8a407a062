"""What a room looks like from above, as filled polygons. Every picture of a room paints these.

Lengths are in metres. Points are worked out as complex numbers, so that to turn is to multiply.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..agent.spec import SENSOR_PLACES
from .body import walk_of
from .floor import LEAST_AHEAD, SENSOR_PITCH
from .furnishings import WALKER_RADIUS, Point
from .maths import FLOATS
from .obstacles import walker_place
from .room import Room
from .room_light import far_light
from .surroundings import focus_of

COLOURS = {
    "night": "#27324d",
    "around": "#b5cbdb",
    "wall": "#505c75",
    "window": "#1f9bd6",
    "floor": "#b4bbcb",
    "daylight": "#fffef7",
    "grid": "#7f8aa3",
    "furniture": "#a08c76",
    "tape": "#131b2e",
    "glow": "#ffd24d",
    "lamp": "#f5a300",
    "bulb": "#fff6d6",
    "beam": "#f5a300",
    "outline": "#131b2e",
    "body": "#ebeef5",
    "nose": "#505c75",
    "person": "#cc79a7",
}
# The floor is drawn darkest at the first of these lux, and brightest at the second.
DIM_LUX, BRIGHT_LUX = 20.0, 300.0
LAMP_LABELS = {"bulb": "bulb", "desk": "desk lamp", "table": "table lamp", "phone": "phone"}
TILE, BEAM_LENGTH, GLOW_RADIUS = 0.5, 0.22, 1.1


class Shape(NamedTuple):
    kind: str
    points: list[list[float]]
    colour: str
    opacity: float
    label: str  # for a legend or a caption, or empty


Layers = dict[str, list[Shape]]


def layers(room: Room, sensors: int) -> Layers:
    """From the bottom up. `around` lies behind the room, and the rest is cut off at the walls.

    `glow` and `lamp` have their origin at the lamp, and `walker` at the walker. `beams`, one for
    each sensor, and `robot` have theirs at the axle. The x axis points ahead, or along the beam.
    """
    return {
        "around": list(_around(room)),
        "floor": list(_floor(room)),
        "glow": [] if room.line else list(_glow(room)),
        "things": list(_things(room)),
        "lamp": [] if room.line else list(_lamp(room)),
        "beams": [_beam(room, room.sensor_angles[place]) for place in SENSOR_PLACES[sensors]],
        "robot": list(_robot(room)),
        "walker": [_shape("person", _arc(WALKER_RADIUS))] if room.walker else [],
    }


def describe_room(room: Room, sensors: int = 3) -> dict[str, Any]:
    """Ready for JSON."""
    plain = room.model_dump(include={"width", "depth", "hand"})
    return plain | {"aim": _fixed_aim(room), "layers": layers(room, sensors)}


def _fixed_aim(room: Room) -> float | None:
    """None if the lamp turns as it moves: toward the robot in a hand, or else toward the middle."""
    turns = room.hand or (room.lamp_beam and room.lamp_aim is None and not room.lamp_orbit)
    return None if turns else room.aim


def placed(room: Room, scene: Layers, pose: Sequence[float], walker: Point | None = None) -> Layers:
    """The layers at one moment, all measured from the middle of the floor."""
    x, y, heading, *lamp = pose
    aim = _fixed_aim(room)
    if aim is None:
        aim = math.pi + cmath.phase(complex(*lamp) - room.hand * complex(x, y))
    origins = dict.fromkeys(("glow", "lamp"), (complex(*lamp), aim))
    origins |= dict.fromkeys(("beams", "robot"), (complex(x, y), heading))
    origins["walker"] = complex(*walker or (0, 0)), 0.0
    scene = scene | ({} if walker else {"walker": []})
    for name, (origin, turn) in origins.items():
        scene[name] = [
            one._replace(points=_pairs(origin + np.dot(one.points, (1, 1j)) * np.exp(1j * turn)))
            for one in scene[name]
        ]
    return scene


def walker_at(room: Room, time: float) -> Point | None:
    """Where the walker is at this time on the world's clock, if the room has one."""
    return walker_place(walk_of(room.walker), time, FLOATS) if room.walker else None


def _pairs(points: Any) -> Any:
    return np.c_[np.real(points), np.imag(points)].round(4).tolist()


def _shape(kind: str, points: Any, opacity: float = 1.0, label: str = "") -> Shape:
    return Shape(kind, _pairs(points), COLOURS[kind], round(opacity, 3), label)


def _arc(radius: float, degrees: float = 360.0) -> Any:
    """Around the origin, with its middle on the x axis."""
    return radius * np.exp(1j * np.radians(np.linspace(-degrees / 2, degrees / 2, 33)))


def _box(middle: complex, width: float, depth: float) -> Any:
    return middle + (width * np.array([1, 1, -1, -1]) + depth * np.array([-1j, 1j, 1j, -1j])) / 2


def _bar(start: complex, end: complex, width: float) -> Any:
    length = abs(end - start)
    return start + _box(length / 2, length, width) * (end - start) / length


def _around(room: Room) -> Iterator[Shape]:
    """Far light depends only on direction, so it is a fan of wedges."""
    directions = np.radians(np.arange(0, 360, 10))
    if room.is_real:
        light = far_light(room, directions)
    else:
        light = room.window * np.cos(directions - math.radians(room.window_direction)).clip(0)
    if not light.any():
        return
    wedge = np.r_[0, _arc(100 * max(room.width, room.depth), 11)[[0, -1]]]
    dark, bright = (np.array(list(bytes.fromhex(COLOURS[end][1:]))) for end in ("night", "around"))
    for direction, share in zip(directions, light / light.max(), strict=True):
        colour = "#" + (dark + share * (bright - dark)).astype(np.uint8).tobytes().hex()
        label = "light from afar, paler where brighter" if share == 1 else ""
        yield _shape("around", wedge * np.exp(1j * direction), 1, label)._replace(colour=colour)


def _floor(room: Room) -> Iterator[Shape]:
    lux = room.floor_lux if room.is_real else 4 * room.background
    brightness = math.log(max(lux, DIM_LUX) / DIM_LUX, BRIGHT_LUX / DIM_LUX)
    yield _shape("floor", _box(0, room.width, room.depth))
    yield _shape("daylight", _box(0, room.width, room.depth), min(brightness, 1.0))
    for length, across, way in ((room.width, room.depth, 1), (room.depth, room.width, 1j)):
        lines = int(length / 2 / TILE)
        for line in range(-lines, lines + 1):
            yield _shape("grid", way * _box(line * TILE, 0.006, across), 0.4)
    if room.line:
        middle = room.line.middle()[::2]
        side = 0.5j * room.line.width * np.exp(1j * np.angle(np.roll(middle, -1) - middle))
        left, right = (np.r_[edge, edge[0]] for edge in (middle + side, middle - side))
        yield _shape("tape", np.r_[left, right[::-1]], 1, "tape")


def _things(room: Room) -> Iterator[Shape]:
    """Walls and windows are drawn thicker in a large room, so that they still show."""
    thin = max(room.width, room.depth) / 150
    corners = _box(0, room.width, room.depth)
    for start, end in zip(corners, np.roll(corners, 1), strict=True):
        yield _shape("wall", _bar(start, end, 2 * thin))
    for box in room.furniture:
        yield _shape("furniture", _box(complex(box.x, box.y), box.width, box.depth), 1, "furniture")
    for window in room.windows:
        start, end = (complex(*point) for point in window.ends(room.width, room.depth))
        label, width = ("window", 5 * thin) if window.sill else ("glass door", 8 * thin)
        yield _shape("window", _bar(start, end, width), 1, label)
    if room.walker:
        way = _bar(complex(*room.walker.start), complex(*room.walker.end), thin)
        yield _shape("person", way, 0.6, "someone walks here")
    if room.lamp_orbit:
        ring = np.r_[_arc(room.lamp_orbit + thin / 2), _arc(room.lamp_orbit - thin / 2)[::-1]]
        yield _shape("lamp", complex(room.lamp_x, room.lamp_y) + ring, 0.5, "the lamp's circle")


def _glow(room: Room) -> Iterator[Shape]:
    """Lines of equal light, one upon another."""
    ways = _arc(1, 180 if room.lamp_beam else 360)
    reach = ways.real.clip(0) ** (focus_of(room.lamp_beam) / 2) if room.lamp_beam else 1
    for ring in range(20 * (room.lumens != 0)):
        yield _shape("glow", GLOW_RADIUS * 0.87**ring * reach * ways, 0.07)


def _lamp(room: Room) -> Iterator[Shape]:
    label = "torch" if room.hand else LAMP_LABELS.get(room.lamp, "lamp")
    if room.hand:
        yield _shape("person", _box(-0.17, 0.22, 0.06))
        yield _shape("person", _arc(0.06) - 0.04, 1, "hand")
    if room.lamp in ("phone", "torch"):
        yield _shape("outline", _box(-0.01, 0.03, 0.14))
    elif room.lamp_beam:
        yield _shape("wall", _box(-0.14, 0.18, 0.02))
        yield _shape("wall", _arc(0.055) - 0.22)
        yield _shape("wall", -_arc(0.085, 180))
    for way in _arc(1, room.lamp_beam)[::16] if room.lamp_beam else _arc(1)[:-1:4]:
        yield _shape("lamp", _bar(0.085 * way, 0.12 * way, 0.018))
    radius = 0.035 if room.lamp_beam else 0.065
    yield _shape(
        "lamp",
        _arc(radius),
        1,
        f"{label}, {100 * room.lamp_height:.0f} cm up" if room.lamp_height else label,
    )
    yield _shape("bulb", _arc(0.7 * radius))


def _beam(room: Room, degrees: float) -> Shape:
    if room.line:
        spot = complex(max(room.sensor_ahead, LEAST_AHEAD), SENSOR_PITCH * np.sign(degrees))
        return _shape("beam", spot + _arc(SENSOR_PITCH / 2))
    fan = np.r_[0, _arc(BEAM_LENGTH, room.field_of_view)] * np.exp(1j * math.radians(degrees))
    return _shape("beam", room.sensor_ahead + fan, 0.4)


def _robot(room: Room) -> Iterator[Shape]:
    tyre, front, back = 0.028, max(room.sensor_ahead, 0.06), min(room.sensor_ahead, -0.08)
    width = max(room.track - tyre, 0.03)
    for side in (0.5j, -0.5j):
        yield _shape("outline", _box(side * room.track, room.wheel_diameter, tyre))
    yield _shape("outline", _box((front + back) / 2, front - back, width), 1, "robot")
    yield _shape("body", _box((front + back) / 2, front - back - 0.018, width - 0.018))
    yield _shape("nose", np.array([0.04, -0.045 + 0.028j, -0.025, -0.045 - 0.028j]))
