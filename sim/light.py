"""What the three sensors read: all light adds up, and the sum passes the sensor's curve.

The same lines serve one robot (floats) and thousands at once (numpy arrays).
"""

import math
from collections.abc import Sequence
from typing import Any

from .body import Body, Grid, Number, select
from .furnishings import WALKER_RADIUS
from .hand import wobble
from .obstacles import sees_past_box, sees_past_walker, walker_place
from .room_light import DIRECTIONS, OBSTACLE_REFLECTANCE, SLICE

Y_STRIDE = DIRECTIONS + 1
JUST_UNDER = 1 - 1e-9


class Sensors:
    """It notes once which parts of the model the room uses, and skips the others."""

    def __init__(self, body: Body, maths: Any) -> None:
        self.body = body
        self._maths = maths
        self._ahead = maths.any(body.sensor_ahead)
        self._power_curve, self._log_curve = maths.any(body.power_scale), maths.any(body.log_scale)
        self._window = maths.any(body.window_x) or maths.any(body.window_y)
        self._beam, self._ripple = maths.any(body.beam.share), maths.any(body.ripple)
        self._height_squared = body.lamp_height**2 + 1e-6
        # Views of the table that start one direction on, one cell to the north, or both.
        starts = (0, 1, Y_STRIDE, Y_STRIDE + 1) if body.grid else ()
        self._tables = [maths.table(body.room_light[start:]) for start in starts]

    def of(self, robots: Any) -> "Sensors":
        """Those of some robots of a crowd."""
        body = select(self.body._replace(room_light=None), robots)
        return Sensors(body._replace(room_light=self.body.room_light), self._maths)

    def levels(
        self,
        x: Number,
        y: Number,
        heading: Number,
        cos: Number,
        sin: Number,
        lamp_x: Number,
        lamp_y: Number,
        time: float,
        draws: Sequence[Number] = (),
    ) -> list[Number]:
        """The readings before noise, rounding and saturation. `cos` and `sin` are the heading's.

        A sensor catches a rippling lamp at any phase, which `draws` fix. Without, it sees the mean.
        """
        body, maths = self.body, self._maths
        if self._ahead:
            x, y = x + body.sensor_ahead * cos, y + body.sensor_ahead * sin
        to_x, to_y = lamp_x - x, lamp_y - y
        squared = to_x * to_x + to_y * to_y + self._height_squared
        distance = maths.sqrt(squared)
        lamp_ahead = (to_x * cos + to_y * sin) / distance
        lamp_left = (to_y * cos - to_x * sin) / distance
        lamp = body.lamp_light / squared**body.half_falloff
        if self._beam:
            share, focus, (along_x, along_y, up) = body.beam
            if body.held:
                cosine = math.cos(wobble(time))
            else:
                cosine = (along_x * to_x + along_y * to_y + up * body.lamp_height) / -distance
            lamp = lamp * (1.0 - share + share * maths.lobe(cosine, focus))
        around = self._room_light(body.grid, x, y, heading) if body.grid else [0.0, 0.0, 0.0]
        for box in body.boxes:
            lamp = lamp * sees_past_box(box, x, y, to_x, to_y)
        for walk in body.walks:
            walker_x, walker_y = walker_place(walk, time, maths)
            lamp = lamp * sees_past_walker(walker_x - x, walker_y - y, to_x, to_y, maths)
            around = self._behind_walker(around, walker_x - x, walker_y - y, cos, sin)
        if self._window:
            window_ahead = body.window_x * cos + body.window_y * sin
            window_left = body.window_y * cos - body.window_x * sin

        levels, rippling = [], self._ripple and draws
        focus, even_light, background = body.focus, body.even_light, body.background
        for place, (cos_angle, sin_angle, gain, offset, _) in enumerate(body.sensors):
            direct = lamp * maths.lobe(lamp_ahead * cos_angle + lamp_left * sin_angle, focus)
            if rippling:
                direct = direct * (1.0 + body.ripple * maths.sin(1000.0 * draws[2 + place]))
            total = even_light + around[place] + direct
            level = background
            if self._power_curve:
                level = level + body.power_scale * (total**body.power - 1)
            if self._log_curve:
                level = level + body.log_scale * maths.log(total)
            if self._window:
                window = window_ahead * cos_angle + window_left * sin_angle
                level = level + window * (window > 0)
            levels.append(gain * level + offset)
        return levels

    def readings(
        self, levels: Sequence[Number], draws: Sequence[Number]
    ) -> tuple[Number, Number, Number]:
        """With noise, as whole numbers from 0 to 100."""
        left, middle, right = levels
        noise, counts = self.body.noise, self._maths.counts
        return (
            counts(left + noise * draws[2]),
            counts(middle + noise * draws[3]),
            counts(right + noise * draws[4]),
        )

    def _room_light(self, grid: Grid, x: Number, y: Number, heading: Number) -> list[Number]:
        """Each sensor's value in the room's table, by linear interpolation on all three axes."""
        whole, clip = self._maths.whole, self._maths.clip
        south, next_south, north, next_north = self._tables
        first, x_stride, x_scale, y_scale, x_cells, y_cells = grid
        x = clip(x * x_scale + x_cells * 0.5, 0.0, x_cells * JUST_UNDER)
        y = clip(y * y_scale + y_cells * 0.5, 0.0, y_cells * JUST_UNDER)
        column, row = whole(x), whole(y)
        x, y = x - column, y - row
        north_east = x * y
        south_east, north_west = x - north_east, y - north_east
        south_west = 1.0 - x - north_west
        cell = first + column * x_stride + row * Y_STRIDE
        slices = heading / SLICE
        values = []
        for sensor in self.body.sensors:
            direction = slices + sensor.slices
            before = whole(direction)
            west_side = cell + (before & (DIRECTIONS - 1))
            east_side = west_side + x_stride
            low = (
                south[west_side] * south_west
                + north[west_side] * north_west
                + south[east_side] * south_east
                + north[east_side] * north_east
            )
            high = (
                next_south[west_side] * south_west
                + next_north[west_side] * north_west
                + next_south[east_side] * south_east
                + next_north[east_side] * north_east
            )
            values.append(low + (high - low) * (direction - before))
        return values

    def _behind_walker(
        self, around: list[Number], to_x: Number, to_y: Number, cos: Number, sin: Number
    ) -> list[Number]:
        """A walker dims the room's light by the share of the view that they fill."""
        body, maths = self.body, self._maths
        distance = maths.sqrt(to_x * to_x + to_y * to_y + 1e-6)
        ahead, left = (to_x * cos + to_y * sin) / distance, (to_y * cos - to_x * sin) / distance
        view_radians = maths.sqrt(math.tau / (body.focus + 0.5))
        filled = maths.clip(2 * WALKER_RADIUS / distance / view_radians, 0.0, 1.0)
        dimmed = []
        for sensor, room in zip(body.sensors, around, strict=True):
            aim = ahead * sensor.cos_angle + left * sensor.sin_angle
            hidden = filled * maths.lobe(aim, body.focus)
            dimmed.append(room * (1 - (1 - OBSTACLE_REFLECTANCE) * hidden))
        return dimmed
