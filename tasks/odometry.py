"""Dead reckoning: how far the wheel commands should have driven and turned the robot."""

from cmath import rect
from math import pi, radians

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# Metres between the wheels, which differ far less than wheels and gears do. A robot that turns
# slowly is likely to be wider, so the guess is divided by this power of its turn ratio.
TRACK, WIDER = 0.104, 0.2
REVOLUTION = 2 * pi
# Spins are counted roughly, so each radian of one takes this share off the course before it.
SPIN_DOUBT = 0.2


class Odometer:
    """`turn_ratio` is the degrees by which the robot spins for each degree of its motors."""

    def __init__(self, wheel_speed: float, step_seconds: float, turn_ratio: float) -> None:
        self._turn_rate = radians(wheel_speed * turn_ratio)
        self._half_track = TRACK / turn_ratio**WIDER / 2  # type: float
        # How far one step at full speed spins the robot in radians, and drives it in metres.
        self.spin = self._turn_rate * step_seconds
        self.stride = self.spin * self._half_track
        # Since the start. Driving backward and turning right count down.
        self.ahead = self.heading = 0.0
        self.place = 0j  # in metres from the start. It drifts, above all with a wrong turn_ratio
        self.course = 0j  # the same for the latest way, since a task last set it to 0

    def add(self, wheels: "Sequence[float]", seconds: float) -> None:
        left, right = wheels
        half_turn = self._turn_rate * seconds / 2
        forward = (left + right) * half_turn * self._half_track
        turn = (right - left) * half_turn
        self.heading += turn
        if forward:
            way = rect(forward, self.heading)
            self.ahead += forward
            self.place += way
            self.course += way
        else:
            self.course *= 1 - SPIN_DOUBT * abs(turn)
