"""The judge of a trip: has the robot arrived, is it stuck, or is it chasing the wrong light?"""

from math import inf

from .advice import Adviser
from .trail import SAME_LIGHT, Trail

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..step import Step, Wheels
    from ..task import Setup

# After a rise r, a lamp is taken to be LAMP_METRES / r ** RISE_POWER / contrast away.
LAMP_METRES, RISE_POWER = 0.78, 1.4
NEAR_METRES = 0.064
# A rise counts for more in the light of an earlier arrival, and for less with under three sensors.
KNOWN_LAMP, FEW_SENSORS = 1.3, 0.69
# A light is judged once the robot has driven this far at it. The first must rise this much then.
JUDGING_METRES, LEAST_RISE = 0.27, 0.3
# So far without a gain is being stuck. A light that is dimmer by 1 than the brightest so far may be
# a far lamp, which rises slowly, so it is followed for more metres.
STUCK_METRES, DIMMER_METRES = 0.22, 0.077
# A wheel has stalled if it turns by under this share of what it was told, for these seconds.
STALLED_SHARE, STALL_SECONDS = 0.1, 0.5
# It is chasing after these seconds without an arrival, or twice that once a light has risen well.
CHASE_SECONDS, GOOD_RISE = 19.0, 0.85


class Judge:
    def __init__(self, setup: "Setup", speed: float) -> None:
        self._setup, self._arrive_at = setup, setup.drive["arrive_at"]
        self.trail, self.adviser = Trail(speed, setup.logarithmic), Adviser()
        self._lamp_light = self._brightest = -inf
        self._patience, self._waited, self._has_risen = CHASE_SECONDS, 0.0, False
        self._since = None  # type: float | None
        # It has arrived, and has not left since.
        self.at_lamp = False
        self.restart()

    def restart(self) -> None:
        """The next reading does not follow on from the last."""
        self.trail.restart()
        self._wheels = ()  # type: Wheels
        self._held_seconds = 0.0
        self._degrees = None  # type: Sequence[float] | None

    def verdict(self, step: "Step") -> str:
        """One of "arrived", "stuck" and "", after a step that was chosen."""
        trail = self.trail
        trail.add(step)
        if trail.light > self._brightest:
            self._brightest = trail.light
        if self.at_lamp:
            self.at_lamp = trail.light > trail.record - SAME_LIGHT
            return ""
        blocked = (step.bumped and sum(step.wheels) > 0) or self._has_stalled(step)
        ahead = step.raw[1] if len(step.raw) == 3 else max(step.raw)
        if ahead >= self._arrive_at or self._is_near(len(step.raw), blocked):
            self._lamp_light, self.at_lamp = max(self._lamp_light, trail.record), True
            self._since = step.time
            return "arrived"
        patience = STUCK_METRES + DIMMER_METRES * (self._brightest - trail.record)
        return "stuck" if blocked or trail.overdue > patience else ""

    def is_chasing(self, step: "Step") -> bool:
        """Sees every step. True once, when the robot has gone too long without an arrival."""
        if self._lamp_light == -inf:
            self.adviser.add(step)
        if self._since is None or step.phase == "manual":
            self._since = step.time
        self._has_risen |= self.trail.rise > GOOD_RISE
        waited = self._waited = step.time - self._since
        if waited < self._patience:
            return False
        if waited < 2 * CHASE_SECONDS and self._has_risen and not self.adviser.spins_for_straight():
            return False
        self._patience = inf
        return True

    def has_lost_the_lamp(self) -> bool:
        """It has arrived before, but long ago. A window may be holding it."""
        return self._waited > 2 * CHASE_SECONDS and self._lamp_light > -inf

    def _is_near(self, sensors: int, blocked: bool) -> bool:
        """The light has risen steeply, or has risen and then stopped, as under a raised lamp."""
        trail = self.trail
        if trail.followed < JUDGING_METRES:
            return False
        rise = trail.rise * FEW_SENSORS if sensors < 3 else trail.rise
        if trail.record > self._lamp_light - SAME_LIGHT > -inf:
            rise *= KNOWN_LAMP
        metres = NEAR_METRES + trail.past_peak() + blocked * JUDGING_METRES
        if trail.contrast() * rise**RISE_POWER * metres <= LAMP_METRES:
            return False
        if self._lamp_light > -inf:
            return True
        # Until the first arrival, a motor may be mounted backwards.
        return trail.faced_rise > LEAST_RISE and not self.adviser.spins_for_straight()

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
