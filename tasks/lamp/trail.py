"""The trail of light: how the light has changed along the way that the robot drove.

Light falls with the square of the distance. So its logarithm rises faster the nearer a lamp is,
however bright the lamp, and a far window's hardly rises at all. All light here is the natural
logarithm of the sensors' summed light, which a small turn hardly changes.
"""

from math import exp, inf, log

from .inputs import NOISE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..step import Reading, Step

# The EV3 colour sensor reads this many counts more for e times the light.
EV3_SCALE = 11.3
# Another sensor is taken to read the square root of the light, from this far below the darkest.
ROOT_OFFSET = 4.0
# The newest reading's share in the smoothed light. The newest move has the rest in the turning.
SMOOTHING = 0.56
# The robot drives straight while its smoothed turning is under this share of a spin's.
STRAIGHT = 0.3
# Turning toward a light brightens it too, so only a rise that driving can explain is believed:
# this much a metre when driving straight, and in a turn this much for each metre without a rise.
STEEPEST_RISE, USUAL_RISE = 20.0, 3.0
# A rise is forgotten over about this many metres of the wheels' way.
MEMORY_METRES = 1.0
# Two lights that differ by less are taken to be the same.
SAME_LIGHT = 0.25
SAME_LAMP = 2 * SAME_LIGHT
# Light that drops by this much at once was not passed: the lamp was moved, hidden or switched off.
GONE = 1.5
# A fall of 1 says as much as this many metres without a rise.
FALL_METRES = 1.5
# Noise of 1, as from a lamp's ripple, explains a fall of this much and these metres without a rise.
NOISY_FALL, NOISY_METRES = 1.7, 0.3


class Trail:
    """`speed` is the robot's full speed in metres a second."""

    def __init__(self, speed: float, logarithmic: bool) -> None:
        self._speed, self._logarithmic = speed, logarithmic
        self._darkest, self._turning = inf, 0.0
        self.restart()

    def restart(self) -> None:
        self.light = self.record = self._peak = self._still_light = -inf
        # By how much driving has lately raised the record, in all and while facing the light.
        self.rise = self.faced_rise = 0.0
        # Metres in all, at the light, since the record rose, and in unchanging light.
        self.driven = self.followed = self.overdue = self.still = 0.0
        self._explained = self._noise = self._last = self._before_last = 0.0
        self._straight_steps = 0

    def add(self, step: "Step") -> None:
        (left, right), raw, way = step.wheels, step.raw, self._speed * step.seconds / 2
        forward, now = (left + right) * way, self._light_of(raw)
        self._turning += (1 - SMOOTHING) * ((right - left) / 2 - self._turning)
        straight = forward > 0 and -STRAIGHT < self._turning < STRAIGHT
        if forward < 0 or self.record == -inf or (straight and now < self.light - GONE):
            self.restart()
            self.light = self.record = self._last = self._before_last = now
            forward = 0.0
        light = self.light = self.light + SMOOTHING * (now - self.light)
        # With the light between the outer sensors, turning leaves their sum as it is.
        aimed = straight or (forward > 0 and len(raw) == 3 and raw[0] <= raw[1] >= raw[2])
        if straight:
            self._straight_steps += 1
            bend = abs((now + self._before_last) / 2 - self._last)
            self._noise += (bend - self._noise) / self._straight_steps
        self._before_last, self._last = self._last, now

        self.driven += forward
        self.overdue += forward
        self._explained += USUAL_RISE * forward
        kept = 1 - (abs(left) + abs(right)) * way / MEMORY_METRES
        gain = self._gain(forward if straight else 0.0, len(raw)) if light > self.record else 0.0
        facing = aimed or len(raw) == 2  # two sensors see a light best while they swing past it
        self.rise = kept * self.rise + gain
        self.faced_rise = kept * self.faced_rise + facing * gain
        if facing and light > self.record - SAME_LIGHT:
            self.followed += forward
        if light > self._peak or not aimed:
            self._peak = light
        if abs(light - self._still_light) > SAME_LIGHT:
            self._still_light, self.still = light, 0.0
        self.still += forward

    def past_peak(self) -> float:
        """The metres for which the light has stopped rising, and more if it has fallen."""
        metres = max(0.0, self.overdue - NOISY_METRES * self._noise)
        if self._peak > self.record - SAME_LAMP:
            metres += FALL_METRES * max(0.0, self._peak - self.light - NOISY_FALL * self._noise)
        return metres

    def _gain(self, straight_metres: float, sensors: int) -> float:
        """Set the new record, and return how much of its gain is believed."""
        gain, self.record = self.light - self.record, self.light
        explained, self._explained = self._explained, max(0.0, self._explained - gain)
        if gain > NOISE / EV3_SCALE / 2:
            self.overdue = 0.0
        if gain < STEEPEST_RISE * straight_metres:
            return gain
        if gain < explained:  # with one sensor, half of it may be the turn's
            return gain if sensors > 1 else gain / 2
        if gain > SAME_LAMP:  # another light: smoothing must not make a rise of the jump
            self.light = self.record = self._last
        return 0.0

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
