"""Measures the distance to the lamp on a robot with one or two sensors.

Such a robot often sees the lamp at the edge of a sensor's view, where it fades as fast as it
grows. So now and then it glances to both sides for the light's peak, and turns back.
"""

from cmath import rect
from collections import deque

from .arrival import FARTHEST, LEAST_COUNTS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ..odometry import Odometer
    from .arrival import LightMeter
    from .hands_free import HandsFree, Move

PHASE = "check distance"
# Metres between glances: at least, at most, and while the lamp's strength is unknown.
LEAST_WAY, MOST_WAY, BLIND_WAY = 0.08, 0.22, 0.15
# This much further away is near enough, since another glance would come too late.
SLACK = 0.02
SHORTEST_BASE = 0.12
# A glance turns by these radians to each side, until the light is this many counts past its peak.
LEAST_TURN, MOST_TURN, TURN_A_STEP, PAST_THE_PEAK = 0.5, 1.4, 0.32, 3
# Two peaks are the same light if their directions are within about this many radians.
SAME_LIGHT = 0.9


class RangeFinder:
    def __init__(self, driver: "HandsFree", odometer: "Odometer", meter: "LightMeter") -> None:
        self._driver, self._odometer, self._meter = driver, odometer, meter
        self._strengths = deque(maxlen=3)  # type: deque[float]
        # Each peak is a dimness, a place and a direction.
        self._peaks = deque(maxlen=3)  # type: deque[tuple[float, complex, complex]]
        self.restart()

    def forget_lamp(self) -> None:
        self._strengths.clear()

    def restart(self, free_metres: float = 0.0) -> None:
        """`free_metres` is how far the robot is known to be able to drive."""
        self._peaks.clear()
        self._free_metres = max(LEAST_WAY, min(MOST_WAY, free_metres))
        self._since_glance = LEAST_WAY
        self.arrived = self.measured = self._seemed_near = False

    def is_due(self, brightest: float, forward: float, seems_near: bool) -> bool:
        """`seems_near` is what the readings along the way say."""
        self._free_metres -= forward
        self._since_glance += forward
        self._seemed_near = seems_near
        if seems_near and self._since_glance >= LEAST_WAY:
            return True
        return self._free_metres <= 0 < forward and brightest >= self._meter.darkest + LEAST_COUNTS

    def glance(self) -> "Iterator[Move]":
        """These moves end where they began. Then `arrived` has the result."""
        odometer, driver = self._odometer, self._driver
        speed = round(min(1.0, TURN_A_STEP / odometer.spin), 2)
        turn, ahead = speed * odometer.spin, odometer.heading
        first = peak = max(driver.raw)
        heading, steps_left = ahead, 0
        for side in (1, -1):
            while side * steps_left * turn < MOST_TURN:
                yield PHASE, (-side * speed, side * speed)
                steps_left += side
                light = max(driver.raw)
                if light > peak:  # the wheels lag by about a step
                    peak, heading = light, odometer.heading - side * turn
                elif side * steps_left * turn >= LEAST_TURN and light <= peak - PAST_THE_PEAK:
                    break
            if peak >= first + 2 * PAST_THE_PEAK:  # it was on this side
                break
        for _ in range(abs(steps_left)):
            yield PHASE, ((speed, -speed) if steps_left > 0 else (-speed, speed))
        yield PHASE, (0, 0)
        # Two sensors point outward, so the heading of a peak is not the lamp's.
        self._judge(peak, rect(1.0, heading if len(driver.raw) == 1 else ahead))

    def _judge(self, peak: float, direction: complex) -> None:
        dimness, place = self._meter.dimness([peak]), self._odometer.place
        strengths, near = self._strengths, self._meter.near
        for then, was_at, faced in self._peaks:
            base = ((place - was_at) / direction).real
            same_light = abs(direction - faced) < SAME_LIGHT
            if (
                same_light
                and base >= SHORTEST_BASE
                and base * dimness < FARTHEST * (then - dimness)
            ):
                strengths.append(base / (then - dimness))
                self.measured = True
                break
        self._peaks.append((dimness, place, direction))
        self._free_metres, self._since_glance, self.arrived = BLIND_WAY, 0.0, self._seemed_near
        if strengths:
            distance = sorted(strengths)[len(strengths) // 2] * dimness
            self.arrived = distance <= near + SLACK
            self._free_metres = max(LEAST_WAY, min(MOST_WAY, distance - near))
            if self.arrived and not self.measured:
                strengths.popleft()  # the lamp may have changed since
