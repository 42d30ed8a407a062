"""Dead reckoning: how far the wheel commands should have driven and turned the robot."""

from math import pi, radians

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Metres between the wheels. People's wheels and gears differ far more than their tracks do.
TRACK = 0.12
REVOLUTION = 2 * pi


class Odometer:
    """`turn_ratio` is the degrees by which the robot spins for each degree of its motors."""

    def __init__(self, wheel_speed: float, step_seconds: float, turn_ratio: float) -> None:
        self._turn_rate = radians(wheel_speed * turn_ratio)
        # How far one step at full speed spins the robot in radians, and drives it in metres.
        self.spin = self._turn_rate * step_seconds
        self.stride = self.spin * TRACK / 2
        # Since the start. Driving backward and turning right count down.
        self.ahead = self.heading = 0.0

    def add(self, wheels: "Sequence[float]", seconds: float) -> float:
        """Return the metres by which this move went forward."""
        left, right = wheels
        half_turn = self._turn_rate * seconds / 2
        forward = (left + right) * half_turn * TRACK / 2
        self.heading += (right - left) * half_turn
        self.ahead += forward
        return forward
