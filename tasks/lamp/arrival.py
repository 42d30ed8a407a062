"""Tells how near the lamp is from how fast its light grows.

Light falls with the square of the distance. So distance = strength * dimness, where dimness is
1 / sqrt(light) and strength depends on the lamp. Two readings a known way apart give the strength.
"""

from cmath import rect
from collections import deque
from math import exp, inf, sqrt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..odometry import Odometer
    from ..step import Reading

# The EV3 colour sensor reads this many counts more for e times the light.
EV3_SCALE = 11.3
FULL_SCALE = 100
# The robot has arrived when its sensors are this many metres from the lamp.
NEAR_ON_EV3, NEAR_ON_OTHERS = 0.27, 0.31
# The trail has one mark, the brightest reading, for each few centimetres driven.
MARK_METRES, MARKS = 0.025, 14
# Over a shorter way, or with fewer counts above the darkest reading, noise hides the growth.
SHORTEST_BASE, LEAST_COUNTS = 0.08, 10
# Light also grows when the robot turns toward it. So a measurement needs this many marks with the
# present heading, give or take a leeway in radians, and their distances must agree to this share.
CONFIRMING_MARKS, AGREEMENT = 3, 0.65
NARROW, WIDE = 0.3, 0.5
# One of them must lie this many times as far back as another. A sudden rise then cannot agree.
BASE_RATIO = 1.7
# Dimness has hardly changed if it keeps this share of its value.
UNCHANGED = 0.92
# From further away, the room's own light spoils a measurement.
FARTHEST = 1.0
# A full-scale reading comes far from a bright lamp, where distances come out short by this share.
BLIND_SHARE = 0.85
# The strength is the median of this many measurements.
REMEMBERED = 3


class LightMeter:
    """Turns raw readings into dimness."""

    def __init__(self, logarithmic: bool) -> None:
        self._logarithmic = logarithmic
        self.near = NEAR_ON_EV3 if logarithmic else NEAR_ON_OTHERS
        # The darkest reading so far stands for the room's own light, which is not the lamp's.
        self.darkest = float(FULL_SCALE)

    def darken(self, raw: "Reading") -> bool:
        """Take in a new darkest reading. True if earlier values of dimness no longer compare."""
        before, self.darkest = self.dimness(raw), min(raw)
        return self.dimness(raw) < UNCHANGED * before

    def dimness(self, raw: "Reading") -> float:
        """From the sum of all sensors' light, which a small turn hardly changes.

        A sensor of unknown curve is taken to read the square root of the light.
        """
        light, darkest = 0.0, self.darkest
        if self._logarithmic:
            for value in raw:
                light += exp(value / EV3_SCALE)
            light -= len(raw) * exp(darkest / EV3_SCALE)
        else:
            for value in raw:
                light += (value - darkest) ** 2
        return 1 / sqrt(light) if light > 1e-6 else 1e3


class ArrivalDetector:
    def __init__(self, odometer: "Odometer", meter: LightMeter) -> None:
        self._odometer, self._meter = odometer, meter
        # Each mark is a dimness, a place, a heading and a leeway.
        self._trail = deque(maxlen=MARKS)  # type: deque[tuple[float, complex, float, float]]
        self._strengths = deque(maxlen=REMEMBERED)  # type: deque[float]
        self.forget_lamp()
        self.restart()

    def forget_lamp(self) -> None:
        self._strengths.clear()
        self._strength = inf

    def clear_trail(self) -> None:
        self._trail.clear()
        self._since_mark = MARK_METRES

    def restart(self) -> None:
        self.clear_trail()
        # The lamp is at most this far away.
        self.distance = inf
        # Whether light has grown like a lamp's since the restart.
        self.measured = False

    def look(self, raw: "Reading", brightest: float, forward: float) -> bool:
        """Whether the robot has arrived, after a step that took it `forward` metres."""
        trail, odometer, dimness = self._trail, self._odometer, self._meter.dimness(raw)
        # With the lamp between the outer sensors, the robot may turn more and see the same sum.
        leeway = WIDE if len(raw) == 3 and 2 * raw[1] > raw[0] + raw[2] else NARROW
        self._since_mark += abs(forward)
        new_mark = self._since_mark >= MARK_METRES
        if new_mark:
            self._since_mark = 0.0
            trail.append((dimness, odometer.place, odometer.heading, leeway))
        elif dimness < trail[-1][0]:
            trail[-1] = dimness, odometer.place, odometer.heading, leeway
        if brightest >= FULL_SCALE:  # the light grows on unseen, so count the way
            self.distance = min(self.distance - BLIND_SHARE * forward, self._strength * dimness)
        else:
            if new_mark and forward > 0 and brightest >= self._meter.darkest + LEAST_COUNTS:
                self._measure_strength(dimness, leeway)
            self.distance = self._strength * dimness
        if forward <= 0 or self.distance > self._meter.near:
            return False
        if not self.measured and brightest < FULL_SCALE:
            # An earlier trip is trusted only once, since the lamp may have changed.
            self.forget_lamp()
        return True

    def _measure_strength(self, dimness: float, leeway: float) -> None:
        """A mark where the robot looked aside gives too short a distance, so the longest counts."""
        trail = self._trail
        if len(trail) < 5 or dimness > UNCHANGED * trail[-5][0]:  # saves time on most steps
            return
        place, heading = self._odometer.place, self._odometer.heading
        unturn = rect(1.0, -heading)
        distances, alike = [], []
        for then, was_at, faced, leeway_then in trail:
            base = ((place - was_at) * unturn).real
            if base >= SHORTEST_BASE:
                if then <= dimness:
                    return
                distance = base * dimness / (then - dimness)
                distances.append(distance)
                if abs(faced - heading) < min(leeway, leeway_then):
                    alike.append((distance, base))
        if len(alike) < CONFIRMING_MARKS:
            return
        least = AGREEMENT * max(alike)[0]
        bases = [base for distance, base in alike if distance >= least]
        if len(bases) < CONFIRMING_MARKS or max(bases) < BASE_RATIO * min(bases):
            return
        distance = sorted(distances)[-2]  # noise makes the very longest too long
        if distance <= FARTHEST:
            strengths = self._strengths
            strengths.append(distance / dimness)
            self._strength, self.measured = sorted(strengths)[len(strengths) // 2], True
