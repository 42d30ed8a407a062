"""What sensors that look down read of a floor with a line on it."""

import cmath
import math
from random import Random
from typing import Any

import numpy as np

from .body import Body, Number
from .light import Sensors
from .line import SPACING, Line
from .maths import FLOATS

# Sensors side by side are this far apart, and no nearer to the axle than this.
SENSOR_PITCH, LEAST_AHEAD = 0.024, 0.05
# Dirt, and the sensor's height over an uneven floor, change white by this share either way.
UNEVENNESS = 0.06
# A person sets the robot down within these metres and radians of the line.
CARELESS_PLACE, CARELESS_HEADING = 0.01, 0.3


class Floor(Sensors):
    def __init__(self, body: Body, line: Line) -> None:
        super().__init__(body, FLOATS)
        self.line, self.pitch = line, SENSOR_PITCH
        middle = line.middle()
        along = np.roll(middle, -1) - np.roll(middle, 1)
        self._points, self._along = middle.tolist(), np.exp(1j * np.angle(along)).tolist()
        # Times (x, y, 1), this gives each point's squared distance from x, y, less a constant.
        self._distances = np.array([-2 * middle.real, -2 * middle.imag, abs(middle) ** 2]).T
        self._reach = max(body.sensor_ahead, LEAST_AHEAD)
        self._nearest = self._passed = 0

    @property
    def laps(self) -> float:
        """How far the sensors have come along the line since `start`, in either direction."""
        return abs(self._passed) / len(self._points)

    def start(self, dice: Random) -> tuple[float, float, float]:
        """Anywhere on the line, facing either way along it."""
        place = self._nearest = dice.randrange(len(self._points))
        self._passed = 0
        way = self._along[place] * dice.choice((-1, 1))
        way *= cmath.rect(1, CARELESS_HEADING * dice.uniform(-1, 1))
        axle = self._points[place] + way * (1j * CARELESS_PLACE * dice.uniform(-1, 1) - self._reach)
        return axle.real, axle.imag, cmath.phase(way)

    def across(self, beyond: float) -> tuple[float, float, float]:
        """Facing across the line, with every sensor so many metres beyond its middle."""
        way = 1j * self._along[0]
        axle = self._points[0] + way * (beyond - self._reach)
        return axle.real, axle.imag, cmath.phase(way)

    def levels(self, x: Number, y: Number, heading: Number, *_: Any, **__: Any) -> list[Number]:
        line, facing, count = self.line, cmath.rect(1.0, heading), len(self._points)
        front = complex(x, y) + self._reach * facing
        place = int(self._distances.dot((front.real, front.imag, 1.0)).argmin())
        step = (place - self._nearest + count // 2) % count - count // 2
        # A leap to another part of the loop, as where it crosses itself, is no progress.
        self._nearest, self._passed = place, self._passed + step * (abs(step) * SPACING < 0.1)
        white = line.white * (1.0 + UNEVENNESS * math.sin(9.0 * x) * math.sin(7.0 * y))
        # Ways across the line, in radii of a sensor's spot.
        radius, along = line.spot * 0.5, self._along[place]
        edge, pitch = line.width * 0.5 / radius, self.pitch * (facing / along).real / radius
        aside = ((front - self._points[place]) / along).imag / radius + pitch
        levels, reach = [], edge + 1.0
        for _, _, gain, offset, _ in self.body.sensors:
            near = -reach < aside < reach
            covered = _below(edge - aside) - _below(-edge - aside) if near else 0.0
            levels.append(gain * (white + (line.black - white) * covered) + offset)
            aside -= pitch
        return levels


def _below(edge: float) -> float:
    """The share of a round spot of radius 1 that lies to the right of a straight edge."""
    if -1.0 < edge < 1.0:
        return 0.5 + (edge * math.sqrt(1.0 - edge * edge) + math.asin(edge)) / math.pi
    return 1.0 if edge > 0.0 else 0.0
