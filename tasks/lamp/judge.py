"""The judge of a trip: has the robot arrived, is it stuck, or is it chasing the wrong light?"""

from math import inf

from .advice import Adviser
from .trail import Trail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..step import Step, Wheels
    from ..task import Setup

# After a rise of 1 the lamp is about this many metres away, and nearer after a larger rise.
METRES_AT_RISE_1, RISE_POWER = 0.246, 1.28
NEAR_METRES = 0.117
# Light within this much of an earlier arrival's is the lamp's, and its rise counts for more.
SAME_LAMP, KNOWN_LAMP_WEIGHT = 0.53, 1.27
# The robot is stuck if the light stays within this much while it drives these metres.
SAME_LIGHT, STUCK_METRES = 0.15, 0.8
# A wheel has stalled if it turns by under this share of what it was told, for these seconds.
STALLED_SHARE, STALL_SECONDS = 0.1, 0.5
# The robot is chasing if it has driven for this long and found no light that rises by this much.
CHASE_SECONDS, LAMP_RISE = 17.0, 0.6


class Judge:
    def __init__(self, setup: "Setup") -> None:
        self._setup, self._arrive_at = setup, setup.drive["arrive_at"]
        self._trail = Trail(setup.logarithmic)
        self.adviser = Adviser()
        self._lamp_light = self._brightest = -inf
        self._chased_seconds = 0.0
        # It has arrived, and has not left since.
        self.at_lamp = False
        self.restart()

    def restart(self) -> None:
        """The next reading does not follow on from the last."""
        self._trail.restart()
        self._still_light, self._still_metres = inf, 0.0
        self._wheels = ()  # type: Wheels
        self._held_seconds = 0.0
        self._degrees = None  # type: Sequence[float] | None

    def verdict(self, step: "Step", forward: float) -> str:
        """One of "arrived", "stuck", "chasing" and "", after a step of `forward` metres."""
        trail = self._trail
        trail.add(step.raw, step.wheels, forward)
        if self._lamp_light == -inf:
            self.adviser.add(step)
        if trail.light > self._brightest:
            self._brightest = trail.light
        if self.at_lamp:
            self.at_lamp = trail.light > self._lamp_light - SAME_LAMP
            return ""
        blocked = (step.bumped and forward > 0) or self._has_stalled(step)
        if self._is_near(blocked) or self._is_bright_enough(step):
            self._lamp_light, self.at_lamp = max(self._lamp_light, trail.record), True
            self._chased_seconds = -inf
            return "arrived"
        if blocked or self._light_stands_still(forward):
            return "stuck"
        self._chased_seconds += step.seconds * (step.phase != "manual")
        if trail.rise > LAMP_RISE:
            self._chased_seconds = min(self._chased_seconds, 0.0)
        if self._chased_seconds < CHASE_SECONDS:
            return ""
        self._chased_seconds = -inf  # once is enough
        return "chasing"

    def in_brightest_light(self) -> bool:
        return self._trail.record > self._brightest - SAME_LAMP

    def _is_near(self, blocked: bool) -> bool:
        """The light has risen steeply, or has risen and then stopped, as under a raised lamp."""
        trail = self._trail
        rise = trail.rise
        if trail.record > self._lamp_light - SAME_LAMP > -inf:
            rise *= KNOWN_LAMP_WEIGHT
        metres = NEAR_METRES + trail.overdue + blocked * METRES_AT_RISE_1
        near = rise**RISE_POWER * metres > METRES_AT_RISE_1
        return near and not self.adviser.spins_for_straight()

    def _is_bright_enough(self, step: "Step") -> bool:
        ahead = step.raw[1] if len(step.raw) == 3 else max(step.raw)
        return bool(ahead >= self._arrive_at)

    def _light_stands_still(self, forward: float) -> bool:
        if abs(self._trail.light - self._still_light) > SAME_LIGHT:
            self._still_light, self._still_metres = self._trail.light, 0.0
        self._still_metres += forward
        return self._still_metres > STUCK_METRES

    def _has_stalled(self, step: "Step") -> bool:
        """Tachometers are slow to read on a brick, so only a held move is checked, now and then."""
        if step.wheels != self._wheels:
            self._wheels, self._held_seconds, self._degrees = step.wheels, 0.0, None
        self._held_seconds += step.seconds
        if self._held_seconds < STALL_SECONDS:
            return False
        least = STALLED_SHARE * self._setup.drive["wheel_speed"] * self._held_seconds
        before, now = self._degrees, self._setup.wheel_degrees()
        self._held_seconds, self._degrees = 0.0, now
        if before is None or now is None:
            return False
        return any(abs(b - a) < least * abs(share) for a, b, share in zip(before, now, step.wheels))
