"""The trail of light: how the light has grown along the way that the robot drove.

Light falls with the square of the distance. So its logarithm rises faster the nearer a lamp is,
however bright the lamp, and a far window's hardly rises at all.
"""

from math import exp, inf, log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..step import Reading, Wheels

# The EV3 colour sensor reads this many counts more for e times the light.
EV3_SCALE = 11.3
# Another sensor is taken to read the square root of the light, from this far below the darkest.
ROOT_OFFSET = 4.0
# Each step's share in the smoothed light, and in the smoothed turning.
SMOOTHING = 0.6
# The robot drives straight while its smoothed turning is under this share of a spin's.
STRAIGHT = 0.3
# Only a rise that driving can explain is believed: so much a metre when driving straight, and in
# a turn so much for each metre driven without a rise. Turning toward a light gives more.
STEEPEST_RISE, USUAL_RISE = 14.0, 2.0
# The rise is forgotten over about this many metres. The record fades by this much a metre.
MEMORY_METRES, RECORD_FADE = 1.2, 0.12
# Driving straight, light that is 1 below its record counts as this many metres overdue.
FADING_METRES = 0.29


class Trail:
    """Light is the natural logarithm of all sensors' light, which a small turn hardly changes."""

    def __init__(self, logarithmic: bool) -> None:
        self._logarithmic = logarithmic
        self._darkest = inf
        self._turning = 0.0
        self.restart()

    def restart(self) -> None:
        self.light = self.record = -inf
        # By how much driving has lately raised the record.
        self.rise = 0.0
        # Metres for which the record has not risen as it would on the way to a lamp.
        self.overdue = 0.0
        self._unrisen = self._unexplained = 0.0

    def add(self, raw: "Reading", wheels: "Wheels", forward: float) -> None:
        """Take in a step that drove `forward` metres."""
        light = self._light_of(raw)
        if forward < 0 or self.record == -inf:
            self.restart()
            self.light = self.record = light
        light = self.light = self.light + SMOOTHING * (light - self.light)
        self._turning += (1 - SMOOTHING) * ((wheels[1] - wheels[0]) / 2 - self._turning)
        straight = forward > 0 and abs(self._turning) < STRAIGHT
        if forward > 0:
            self.rise *= 1 - forward / MEMORY_METRES
            self._unrisen += forward
            self._unexplained += USUAL_RISE * forward
        gain = light - self.record
        if gain > 0:
            if gain < self._unexplained or (straight and gain < STEEPEST_RISE * forward):
                self.rise += gain
            self._unexplained = max(0.0, self._unexplained - gain)
        if gain > RECORD_FADE * forward:
            self._unrisen = 0.0
        self.record = max(light, self.record - RECORD_FADE * forward)
        self.overdue = self._unrisen + straight * FADING_METRES * (self.record - light)

    def _light_of(self, raw: "Reading") -> float:
        light = 0.0
        if self._logarithmic:
            for value in raw:
                light += exp(value / EV3_SCALE)
        else:
            self._darkest = min(self._darkest, *raw)
            for value in raw:
                light += (value - self._darkest + ROOT_OFFSET) ** 2
        return log(light)
