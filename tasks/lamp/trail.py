"""The trail of light: how the light has changed along the way that the robot drove.

Light falls with the square of the distance. So its logarithm rises faster the nearer a lamp is,
however bright the lamp, and a far window's hardly rises at all. All light here is the natural
logarithm of the sensors' summed light, which a small turn hardly changes.
"""

from math import exp, inf, log

from .inputs import SMOOTHING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..step import Reading, Step

# The EV3 colour sensor reads this many counts more for e times the light.
EV3_SCALE = 11.3
# Another sensor is taken to read the square root of the light, from this far below the darkest.
ROOT_OFFSET = 4.0
# The room's own light flattens a weak lamp's rise, so this share of the darkest view is taken off.
ROOM_SHARE = 0.5
# The robot drives straight while its smoothed turning is under this share of a spin's.
STRAIGHT = 0.25
# Turning toward a light brightens it too. So in a turn, only this much rise is believed for each
# metre driven at the light without one.
USUAL_RISE = 3.8
# A rise is forgotten over about this many metres of the wheels' way.
MEMORY_METRES = 2.3
# Two lights that differ by less are taken to be the same.
SAME_LIGHT = 0.4
# A record that is higher by this much makes up for any way without one.
CLEAR_GAIN = 0.08
# Driving cannot change the light by this much at once: the lamp was moved, hidden or switched.
JUMP = 1.5
# A fall of 1 says as much as this many metres without a rise: facing the light, and in a turn.
FALL_METRES, TURN_FALL_METRES = 4.5, 0.082
# Noise of 1, as from a lamp's ripple, explains a fall of this much.
NOISY_FALL = 2.4


class Trail:
    """`speed` is the robot's full speed in metres a second."""

    def __init__(self, speed: float, logarithmic: bool) -> None:
        self._speed, self._logarithmic = speed, logarithmic
        self._lowest_reading = self._darkest = inf
        self._turning = 0.0
        self.restart()

    def restart(self) -> None:
        self.light = self.record = self._peak = -inf
        # By how much driving has lately raised the record, in all and while facing the light.
        self.rise = self.faced_rise = 0.0
        # Metres in all, at the light, and straight on since the record rose.
        self.driven = self.followed = self.overdue = 0.0
        self._explained = self._noise = self._last = self._before_last = 0.0
        self._straight_steps = 0

    def add(self, step: "Step") -> None:
        (left, right), raw, way = step.wheels, step.raw, self._speed * step.seconds / 2
        forward, now = (left + right) * way, self._light_of(raw)
        self._turning += (1 - SMOOTHING) * ((right - left) / 2 - self._turning)
        straight = forward > 0 and -STRAIGHT < self._turning < STRAIGHT
        if forward < 0 or self.record == -inf or (straight and abs(now - self.light) > JUMP):
            self.restart()
            self.light = self.record = self._last = self._before_last = now
            forward = 0.0
        light = self.light = self.light + SMOOTHING * (now - self.light)
        # With the light between the outer sensors, turning leaves their sum as it is.
        aimed = straight or (forward > 0 and len(raw) == 3 and raw[0] <= raw[1] >= raw[2])
        facing = aimed or len(raw) == 2  # two sensors see a light best while they swing past it
        if straight:
            self._straight_steps += 1
            bend = abs((now + self._before_last) / 2 - self._last)
            self._noise += (bend - self._noise) / self._straight_steps
        self._before_last, self._last = self._last, now

        at_the_light = forward * (light > self.record - SAME_LIGHT)
        self.driven += forward
        self.overdue += facing * forward
        self.followed += facing * at_the_light
        self._explained += USUAL_RISE * at_the_light
        kept = 1 - (abs(left) + abs(right)) * way / MEMORY_METRES
        gain = self._set_record(straight) if light > self.record else 0.0
        self.rise = kept * self.rise + gain
        self.faced_rise = kept * self.faced_rise + facing * gain
        if light > self._peak or not aimed:
            self._peak = light

    def past_peak(self) -> float:
        """The metres for which the light has stopped rising, and more if it has fallen."""
        fall = max(0.0, self._peak - self.light - NOISY_FALL * self._noise)
        fall *= self._peak > self.record - SAME_LIGHT  # that of a dimmer light says nothing
        turn_fall = min(self.record - self.light, JUMP)
        return self.overdue + FALL_METRES * fall + TURN_FALL_METRES * turn_fall

    def contrast(self) -> float:
        """By how much the record outshines the darkest view."""
        return self.record - log((1 - ROOM_SHARE) * self._darkest)

    def _set_record(self, straight: bool) -> float:
        """Return how much of its gain is believed."""
        gain, self.record = self.light - self.record, self.light
        explained, self._explained = self._explained, max(0.0, self._explained - gain)
        self.overdue *= max(0.0, 1 - gain / CLEAR_GAIN)
        return gain if straight or gain < explained else 0.0

    def _light_of(self, raw: "Reading") -> float:
        light = 0.0
        if self._logarithmic:
            for value in raw:
                light += exp(value / EV3_SCALE)
        else:
            self._lowest_reading = min(self._lowest_reading, *raw)
            for value in raw:
                light += (value - self._lowest_reading + ROOT_OFFSET) ** 2
        if light < self._darkest:
            self._darkest = light
        return log(light - ROOM_SHARE * self._darkest)
