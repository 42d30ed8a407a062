"""The moves that take the robot away from its goal or an obstacle, and that unwind a cable."""

from random import Random

from .odometry import REVOLUTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .odometry import Odometer

UNSTICK_METRES = 0.2
# The robot turns away by at least this angle, and at most until it faces the other way.
LEAST_TURN = 0.2 * REVOLUTION
# A cable is unwound from this net turn on. It is then wound half as far the other way, since a
# learner that searches in one direction needs room for a whole turn.
MOST_WINDING = 1.25 * REVOLUTION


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
        """Straight back, where the way was free and a lamp's beam reaches."""
        steps = self._back_off_steps if far else round(UNSTICK_METRES / self._odometer.stride)
        return [(-1, -1)] * steps

    def turning(self, unwinding: bool) -> "list[Sequence[float]]":
        heading = self._odometer.heading
        side, turn = self._random.choice((-1, 1)), self._random.uniform(LEAST_TURN, REVOLUTION / 2)
        if self._tethered:
            side = -1 if heading > 0 else 1
            turn = abs(heading) + MOST_WINDING / 2 if unwinding else turn
        return [(-side, side)] * max(1, round(turn / self._odometer.spin))
