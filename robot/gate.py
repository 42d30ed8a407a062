"""The one way to the motors: it applies the wiring signs and the limits."""

from functools import lru_cache
from math import isfinite, isnan

from .interface import RobotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..agent.base import Reading
    from .interface import Robot

# Degrees a second. The slowest motor's no-load limit is 1020, which a laden robot never reaches.
TOP_SPEED = 900.0
# No move outlasts this, so the wheels stop within half a second of our code dying.
LONGEST_MOVE = 0.45
# A move outlasts its step by this much, so the wheels do not pause before the next one.
OVERLAP = 0.2


class MotorGate:
    def __init__(
        self, robot: "Robot", signs: "Sequence[int]", wheel_speed: float, step_seconds: float
    ) -> None:
        """A sign is -1 for a motor that is mounted backwards."""
        self._robot = robot
        self._left, self._right = (min(abs(wheel_speed), TOP_SPEED) * sign for sign in signs)
        self._seconds = min(step_seconds + OVERLAP, LONGEST_MOVE)
        self._moving = False

    def step(self, left: float, right: float, wait: float) -> "Reading":
        """Turn the wheels at these shares of the set speed, and read the light `wait` later."""
        if not (left or right):
            self.stop()
            self._robot.clock.sleep(wait)
            return self._robot.read()
        left, right = self.speeds(left, right)
        return self.run(left, right, wait)

    def speeds(self, left: float, right: float) -> "tuple[float, float]":
        """The degrees a second at which the motors are driven for these wheel shares."""
        if not (-1 <= left <= 1 and -1 <= right <= 1):
            left, right = _limited(left), _limited(right)
        return self._left * left, self._right * right

    def run(self, left: "Any", right: "Any", wait: float) -> "Reading":
        """Drive at what `speeds` gave, for one robot or as arrays for a batch."""
        self._moving = True
        return self._robot.drive_and_read(left, right, self._seconds, wait)

    def stop(self) -> None:
        if self._moving:
            self._robot.stop()
            self._moving = False


@lru_cache(maxsize=32)  # a robot makes the same few moves again and again
def within_limits(left: float, right: float, seconds: float) -> "tuple[int, int, int]":
    """Two speeds and the milliseconds. Backends apply this too, for callers that have no gate."""
    if isnan(left) or isnan(right) or isnan(seconds):
        raise RobotError("Refused a move whose speed or time is not a number.")
    left, right = (min(max(speed, -TOP_SPEED), TOP_SPEED) for speed in (left, right))
    return round(left), round(right), round(1000 * min(max(seconds, 0.0), LONGEST_MOVE))


def _limited(share: float) -> float:
    if not isfinite(share):
        raise RobotError("Refused to drive a wheel at speed {}.".format(share))
    return max(-1.0, min(1.0, share))
