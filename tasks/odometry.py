"""Dead reckoning: where the wheel commands should have taken the robot."""

from cmath import rect
from math import pi

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Between the two kits' wheels, of 43 and 56 mm, so that distances are within 15% on either.
METRES_A_DEGREE = pi * 0.050 / 360
# Between the wheels of the standard robot.
TRACK = 0.114
REVOLUTION = 2 * pi


class Odometer:
    """Places are complex numbers in metres, and headings are radians. Slip makes both drift."""

    def __init__(self, wheel_speed: float, step_seconds: float) -> None:
        self.speed = wheel_speed * METRES_A_DEGREE
        # How far one step at full speed drives the robot, and how far it spins it.
        self.stride = self.speed * step_seconds
        self.spin = 2 * self.stride / TRACK
        self.place = 0j
        self.heading = 0.0
        # Metres for each wheel and for the robot's middle. Driving backward counts down.
        self.left = self.right = self.ahead = 0.0

    def add(self, wheels: "Sequence[float]", seconds: float) -> float:
        """Return the metres by which this move went forward."""
        way = self.speed * seconds
        left, right = wheels[0] * way, wheels[1] * way
        self.left += left
        self.right += right
        self.heading = (self.right - self.left) / TRACK
        forward = (left + right) / 2
        if forward:
            self.ahead += forward
            self.place += rect(forward, self.heading)
        return forward
