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
        self._middle = line.middle()
        along = np.roll(self._middle, -1) - np.roll(self._middle, 1)
        self._along = np.exp(1j * np.angle(along))
        self._reach = max(body.sensor_ahead, LEAST_AHEAD)
        self._nearest = self._passed = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return Floor, (self.body, self.line)

    @property
    def laps(self) -> float:
        """How far the sensors have come along the line since `start`, in either direction."""
        return abs(self._passed) / len(self._middle)

    def start(self, dice: Random) -> tuple[float, float, float]:
        """Anywhere on the line, facing either way along it."""
        place = self._nearest = dice.randrange(len(self._middle))
        self._passed = 0
        way = self._along[place] * dice.choice((-1, 1))
        way *= cmath.rect(1, CARELESS_HEADING * dice.uniform(-1, 1))
        axle = self._middle[place] + way * (1j * CARELESS_PLACE * dice.uniform(-1, 1) - self._reach)
        return float(axle.real), float(axle.imag), cmath.phase(way)

    def across(self, beyond: float) -> tuple[float, float, float]:
        """Facing across the line, with every sensor so many metres beyond its middle."""
        way = 1j * self._along[0]
        axle = self._middle[0] + way * (beyond - self._reach)
        return float(axle.real), float(axle.imag), cmath.phase(way)

    def levels(self, x: Number, y: Number, heading: Number, *_: Any, **__: Any) -> list[Number]:
        line, facing = self.line, cmath.rect(1, heading)
        front = complex(x, y) + self._reach * facing
        place, count = int(abs(self._middle - front).argmin()), len(self._middle)
        step = (place - self._nearest + count // 2) % count - count // 2
        # A leap to another part of the loop, as where it crosses itself, is no progress.
        self._nearest, self._passed = place, self._passed + step * (abs(step) * SPACING < 0.1)
        point, along = complex(self._middle[place]), complex(self._along[place])
        white = line.white * (1 + UNEVENNESS * math.sin(9 * x) * math.sin(7 * y))
        levels = []
        for side, sensor in zip((1, 0, -1), self.body.sensors, strict=True):
            aside = ((front + 1j * facing * side * self.pitch - point) / along).imag
            covered = self._below(line.width / 2 - aside) - self._below(-line.width / 2 - aside)
            levels.append(sensor.gain * (white + (line.black - white) * covered) + sensor.offset)
        return levels

    def _below(self, edge: float) -> float:
        """The share of a sensor's round spot that lies to the right of a straight edge."""
        share = 2 * edge / self.line.spot
        if abs(share) >= 1:
            return float(share > 0)
        return 0.5 + (share * math.sqrt(1 - share * share) + math.asin(share)) / math.pi
