"""The moves that take the robot away from the lamp or an obstacle, and that unwind a cable."""

from math import radians
from random import Random

from .odometry import REVOLUTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .odometry import Odometer

UNSTICK_METRES = 0.18
# Backing off from the lamp bends, so that the next trip starts on another line.
BENDS = (radians(30), radians(100))
TURNS = (radians(90), radians(270))
# A cable is unwound from this net turn on. It is then wound a little the other way, since a
# learner that searches in one direction needs room for a whole turn.
MOST_WINDING, REWINDING = 1.25 * REVOLUTION, 0.6 * REVOLUTION


class WayOut:
    """Each method returns one pair of wheel shares for each step."""

    def __init__(
        self, odometer: "Odometer", back_off_steps: int, tethered: bool, seed: int
    ) -> None:
        self._odometer, self._back_off_steps = odometer, back_off_steps
        self._tethered = tethered
        self._random = Random(seed)

    def is_wound_up(self) -> bool:
        return self._tethered and abs(self._odometer.heading) > MOST_WINDING

    def backing(self, far: bool) -> "list[Sequence[float]]":
        if not far:
            return [(-1, -1)] * round(UNSTICK_METRES / self._odometer.stride)
        curved = self._back_off_steps * 2 // 3
        bend = self._random.uniform(*BENDS) / self._odometer.spin / max(1, curved)
        slower = round(min(0.5, 2 * bend) - 1, 2)
        curve = (-1, slower) if self._side() > 0 else (slower, -1)
        return [(-1, -1)] * (self._back_off_steps - curved) + [curve] * curved

    def turning(self, unwinding: bool) -> "list[Sequence[float]]":
        side, turn = self._side(), self._random.uniform(*TURNS)
        if self._tethered:
            turn = max(turn, abs(self._odometer.heading) + unwinding * REWINDING)
        return [(-side, side)] * max(1, round(turn / self._odometer.spin))

    def _side(self) -> int:
        """1 for a turn to the left."""
        if self._tethered:
            return -1 if self._odometer.heading > 0 else 1
        return self._random.choice((-1, 1))
