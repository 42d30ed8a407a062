"""All the light in a lit room but the lamp's direct beam, as a table by place and direction.

A sensor weighs light by cos(angle) ** n, which is cos(height angle) ** n times cos(side angle)
** n. So the light is first summed up each vertical line of sight, and then blurred sideways.
"""

import math

import numpy as np

from .furnishings import WALLS, Window
from .room import Room
from .surroundings import Floats, collected_share, focus_of, measured, toward

DIRECTIONS = 64
SLICE = math.tau / DIRECTIONS
# Half a slice off the axes, so that no line of sight is parallel to a wall.
SIGHTS = (np.arange(DIRECTIONS) + 0.5) * SLICE
COS, SIN = np.cos(SIGHTS), np.sin(SIGHTS)
AIMS = np.arange(DIRECTIONS, dtype=np.float64) * SLICE
SLICES_APART = np.subtract.outer(np.arange(DIRECTIONS), np.arange(DIRECTIONS))
HEIGHT_ANGLES = np.linspace(0, math.pi / 2, 65)
GRID_METRES, MOST_CELLS = 0.5, 24
WALL_GAP = 0.02
CEILING = 2.5
# Furniture and people send back this share of the light that they hide.
OBSTACLE_REFLECTANCE = 0.3


def far_light(room: Room, directions: Floats) -> Floats:
    """The lux from the surroundings, which give the floor whatever the windows do not."""
    light = room.surroundings or (collected_share(room.field_of_view),)
    shape = measured(light, room.field_of_view) if isinstance(light, str) else light
    turned = directions - math.radians(room.surroundings_turn)
    lux = room.floor_lux * max(0.0, 1 - sum(window.share for window in room.windows))
    return lux * toward(shape, -turned if room.surroundings_mirrored else turned)


def light_table(room: Room) -> tuple[Floats, Floats, Floats]:
    """xs, ys and lux. `lux[i, j, k]` is at `xs[i]`, `ys[j]`, in the direction `AIMS[k]`."""
    far = far_light(room, AIMS) + _scattered_lamplight(room)
    if not (room.windows or room.furniture or room.wall_reflectance):
        line = np.array([-1.0, 1.0])  # the light is the same everywhere
        return line, line, np.broadcast_to(far, (2, 2, DIRECTIONS))
    xs, ys = _grid_line(room.width), _grid_line(room.depth)
    view = _View(room, xs[:, None, None], ys[None, :, None])
    near = view.lit_walls()
    for window in room.windows:
        near += view.window(window)
    if room.furniture:
        hidden = view.blurred(view.hidden) / view.blurred(np.full(DIRECTIONS, view.upper_half))
        far = far * (1 - (1 - OBSTACLE_REFLECTANCE) * hidden)
    return xs, ys, far + view.blurred(near)


def contrast(room: Room) -> float:
    """The brightest direction over the darkest, from the middle of the bare room, lamp off."""
    view = _View(room, np.zeros((1, 1, 1)), np.zeros((1, 1, 1)))
    lux = far_light(room, AIMS) + sum(view.blurred(view.window(one)) for one in room.windows)
    return float(lux.max() / lux.min())


def _grid_line(length: float) -> Floats:
    """An odd number of points, so that one is in the middle of the room."""
    cells = min(2 * math.ceil(length / GRID_METRES / 2), MOST_CELLS)
    return (np.arange(cells + 1) / cells - 0.5) * (length - 2 * WALL_GAP)


def _scattered_lamplight(room: Room) -> float:
    """After two or more reflections, the lamp's light is taken to be even."""
    area = 2 * (room.width * room.depth + (room.width + room.depth) * CEILING)
    reflectance = room.wall_reflectance
    lux = (room.lumens or 0.0) / area * reflectance**2 / (1 - reflectance)
    return lux * collected_share(room.field_of_view)


class _View:
    """The lines of sight from every point of the grid. Arrays are by x, y and line of sight."""

    def __init__(self, room: Room, x: Floats, y: Floats) -> None:
        self._room, self._x, self._y = room, x, y
        self._focus = focus_of(room.field_of_view)
        middles = np.cos((HEIGHT_ANGLES[1:] + HEIGHT_ANGLES[:-1]) / 2)
        self._weights = np.append(0, np.cumsum(middles ** (self._focus + 1) * HEIGHT_ANGLES[1]))
        self.upper_half = self._weights[-1]
        side = np.maximum(COS, 0) ** self._focus * SLICE
        self._blur = side[SLICES_APART]
        self._to_x_wall = (np.sign(COS) * room.width / 2 - x) / COS
        self._to_y_wall = (np.sign(SIN) * room.depth / 2 - y) / SIN
        self._to_wall = np.minimum(self._to_x_wall, self._to_y_wall)
        self.hidden = self._hidden_by_furniture()

    def blurred(self, light: Floats) -> Floats:
        return light @ self._blur

    def _weight_below(self, slope: Floats) -> Floats:
        """The sensor's weight for all that lies between level and this slope."""
        return np.asarray(np.interp(np.arctan(slope), HEIGHT_ANGLES, self._weights))

    def _hidden_by_furniture(self) -> Floats:
        hidden = np.zeros_like(self._to_wall)
        for box in self._room.furniture:
            along_x, half_x = (box.x - self._x) / COS, box.width / 2 / abs(COS)
            along_y, half_y = (box.y - self._y) / SIN, box.depth / 2 / abs(SIN)
            enters = np.maximum(along_x - half_x, along_y - half_y)
            leaves = np.minimum(along_x + half_x, along_y + half_y)
            # A grid point inside the box stands for the floor beside its nearer side.
            hit = (enters < leaves) & (enters + leaves > 0)
            slope = hit * box.height / np.maximum(enters, 1e-3)
            hidden = np.maximum(hidden, self._weight_below(slope))
        return hidden

    def window(self, window: Window) -> Floats:
        room = self._room
        out_x, out_y = WALLS[window.wall]
        outward = math.atan2(out_y, out_x)
        # Angles from the direction that faces the wall squarely.
        first, second = (
            np.arctan2(
                (y - self._y) * out_x - (x - self._x) * out_y,
                (x - self._x) * out_x + (y - self._y) * out_y,
            )
            for x, y in window.ends(room.width, room.depth)
        )
        angles = (SIGHTS - outward + math.pi) % math.tau - math.pi
        facing = np.flatnonzero(abs(angles) < math.pi / 2)
        low = np.maximum(np.minimum(first, second), angles[facing] - SLICE / 2)
        high = np.minimum(np.maximum(first, second), angles[facing] + SLICE / 2)
        covered = np.maximum(high - low, 0)
        distance = (self._to_x_wall if out_x else self._to_y_wall)[..., facing]
        sill, top = window.sill / distance, window.top / distance

        # The floor weighs light by the sine of its height angle. That fixes the luminance.
        on_floor = (covered * (1 / (1 + sill**2) - 1 / (1 + top**2))).sum(axis=-1) / 2
        middle = on_floor[len(on_floor) // 2, on_floor.shape[1] // 2]
        luminance = room.floor_lux * window.share / middle
        lowest = np.maximum(self._weight_below(sill), self.hidden[..., facing])
        light = np.zeros_like(self._to_wall)
        light[..., facing] = np.maximum(self._weight_below(top) - lowest, 0) * covered
        return np.asarray(light * (luminance / SLICE))

    def lit_walls(self) -> Floats:
        """The lamp's first reflection, taken at the height where the sensor mostly looks."""
        room, distance = self._room, self._to_wall
        across_x = self._x - room.lamp_x + distance * COS
        across_y = self._y - room.lamp_y + distance * SIN
        squarely = abs(np.where(self._to_x_wall < self._to_y_wall, across_x, across_y))
        height = np.minimum(distance / math.sqrt(self._focus + 1), CEILING)
        upward = height - room.lamp_height
        way = np.sqrt(across_x**2 + across_y**2 + upward**2)
        luminance = room.wall_reflectance * room.candela / math.pi * squarely / way**3
        if room.hand:  # its spot of light moves on all the time
            luminance *= 0
        elif room.lamp_beam:
            along_x, along_y, up = room.beam_axis
            cosine = (across_x * along_x + across_y * along_y + upward * up) / way
            luminance *= cosine.clip(0) ** focus_of(room.lamp_beam)
        return np.asarray(luminance * (self.upper_half - self.hidden))
