"""How a robot moves, and which moment its readings show.

The same lines serve one robot (floats) and thousands at once (numpy arrays).
"""

import math
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np

from .body import Body, Number
from .hand import LEAD_METRES, Hand, lead, next_goal
from .light import Sensors
from .obstacles import fits

# Robot and lamp touch when their middles are this far apart.
BUMP_DISTANCE = 0.15
BUMP_SQUARED = BUMP_DISTANCE**2
# `slip` is the spread over a step of this length.
SLIP_SECONDS = 0.1

Put = Callable[[Number, Number], Number]


def _replace(old: Number, new: Number) -> Number:
    return new


class Physics:
    """The hidden state. Headings are in radians, anticlockwise from the x axis."""

    # The attributes that hold a value for each robot.
    STATE = (
        *("x", "y", "heading", "_direction", "left_speed", "right_speed"),
        *("lamp_x", "lamp_y", "_draws", "_free", "_clear_of_lamp", "hand"),
    )

    def __init__(self, body: Body, maths: Any, noise: Any) -> None:
        """`noise.draw()` gives five standard normal numbers: for two wheels and three sensors."""
        self.body = body
        self.maths = maths
        self.sensors = Sensors(body, maths)
        self.time = 0.0
        self.x: Number = 0.0
        self.y: Number = 0.0
        self.heading: Number = 0.0
        # Its cosine and sine, kept because they are slow to work out.
        self._direction: tuple[Number, Number] = (1.0, 0.0)
        self.left_speed: Number = 0.0  # metres a second
        self.right_speed: Number = 0.0
        self.lamp_x: Number = body.lamp_x + body.lamp_orbit
        self.lamp_y: Number = body.lamp_y
        self._noise, self._draws = noise, noise.draw()
        # Whether the latest step was stopped by nothing at all, and not by the lamp.
        self._free: Number = True
        self._clear_of_lamp: Number = True
        self._orbiting = bool(np.any(body.lamp_orbit))
        self.hand = Hand(0.0, 0.0, 0.0, 0)
        self._leading = body.held
        self._longest_delay = float(np.max(body.delay))
        # The latest moves, newest first, from which late readings are worked out.
        self._moves: deque[tuple[float, float, list[Number]]] = deque()

    def place(self, x: Number, y: Number, heading: Number, put: Put = _replace) -> None:
        """Set the robot down at rest. `put(old, new)` can keep the old values for some of many."""
        self.x, self.y, self.heading = put(self.x, x), put(self.y, y), put(self.heading, heading)
        (cos, sin), (new_cos, new_sin) = self._direction, self.maths.direction(heading)
        self._direction = put(cos, new_cos), put(sin, new_sin)
        self.left_speed, self.right_speed = put(self.left_speed, 0.0), put(self.right_speed, 0.0)
        self._free, self._clear_of_lamp = put(self._free, True), put(self._clear_of_lamp, True)
        for _, _, changes in self._moves:
            changes[:] = [put(change, 0.0) for change in changes]
        if self._leading:
            goal = next_goal(self, LEAD_METRES, self.heading)
            placed = put(False, True)
            where = self.maths.where
            self.lamp_x, self.lamp_y = map(
                where, (placed, placed), goal, (self.lamp_x, self.lamp_y)
            )
            self.hand = Hand(*map(where, [placed] * 4, (*goal, 0.0, 0), self.hand))

    @property
    def blocked(self) -> Number:
        """A wall, furniture or the lamp stopped the latest step."""
        return self._free ^ True

    @property
    def touching_lamp(self) -> Number:
        return self._clear_of_lamp ^ True

    def lamp_distance(self) -> Number:
        return self.maths.sqrt((self.lamp_x - self.x) ** 2 + (self.lamp_y - self.y) ** 2)

    def step(self, left: Number, right: Number, seconds: float) -> None:
        """Run the wheels at these degrees a second."""
        body, maths = self.body, self.maths
        draws = self._draws = self._noise.draw()
        left_goal = left * body.left_metres_per_degree
        right_goal = right * body.right_metres_per_degree
        left_gap, right_gap = self.left_speed - left_goal, self.right_speed - right_goal
        closed = 1.0 - maths.exp(-seconds / body.lag)
        self.left_speed = self.left_speed - left_gap * closed
        self.right_speed = self.right_speed - right_gap * closed
        slip, behind = body.slip * math.sqrt(SLIP_SECONDS / seconds), body.lag * closed
        left_way = (left_goal * seconds + left_gap * behind) * (1.0 + slip * draws[0])
        right_way = (right_goal * seconds + right_gap * behind) * (1.0 + slip * draws[1])

        turn = (right_way - left_way) / body.track
        self.heading = self.heading + turn
        old_cos, old_sin = self._direction
        cos, sin = self._direction = maths.direction(self.heading)
        half_way = (left_way + right_way) * 0.25  # half in the old direction, half in the new
        step_x, step_y = half_way * (old_cos + cos), half_way * (old_sin + sin)
        free = self._free = self._is_free(step_x, step_y)
        step_x, step_y = step_x * free, step_y * free
        self.x, self.y = self.x + step_x, self.y + step_y

        self.time += seconds
        if self._leading:
            self.hand, self.lamp_x, self.lamp_y = lead(self, seconds, draws[0])
        elif self._orbiting:
            out_x, out_y = maths.direction(body.lamp_turn_rate * self.time)
            self.lamp_x = body.lamp_x + body.lamp_orbit * out_x
            self.lamp_y = body.lamp_y + body.lamp_orbit * out_y
        if self._longest_delay:
            # How much more of the turn fell late in the move than early.
            bend = (left_gap - right_gap) * closed / body.track * seconds / 2
            self._moves.appendleft((self.time, seconds, [step_x, step_y, turn, bend]))
            while self.time - self._moves[-1][0] >= self._longest_delay:
                self._moves.pop()

    def _is_free(self, step_x: Number, step_y: Number) -> Number:
        """An obstacle stops the robot dead, though it can still turn and back away."""
        x, y = self.x + step_x, self.y + step_y
        to_x, to_y = self.lamp_x - x, self.lamp_y - y
        leaving = to_x * step_x + to_y * step_y < 0.0
        self._clear_of_lamp = (to_x * to_x + to_y * to_y > BUMP_SQUARED) | leaving
        return fits(self.body, x, y) & self._clear_of_lamp

    def read(self) -> tuple[Number, Number, Number]:
        """The readings, as they were `delay` seconds ago."""
        maths, sensors, draws = self.maths, self.sensors, self._draws
        x, y, heading = self.x, self.y, self.heading
        for ended, seconds, (step_x, step_y, turn, bend) in self._moves:
            unseen = maths.clip((self.body.delay - (self.time - ended)) / seconds, 0.0, 1.0)
            x, y = x - unseen * step_x, y - unseen * step_y
            heading = heading - unseen * (turn + (1 - unseen) * bend)
        cos, sin = maths.direction(heading) if self._moves else self._direction
        levels = sensors.levels(x, y, heading, cos, sin, self.lamp_x, self.lamp_y, self.time, draws)
        return sensors.readings(levels, draws)
