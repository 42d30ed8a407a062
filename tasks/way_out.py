"""The moves that take the robot away from its goal or an obstacle, and that unwind a cable."""

from cmath import phase
from random import Random

from .odometry import REVOLUTION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .odometry import Odometer

# A cable is unwound from this net turn on, which leaves a learner room to look all round.
MOST_WINDING = 1.25 * REVOLUTION


class WayOut:
    """Each method returns one pair of wheel shares for each step."""

    # On a cable, the robot drives half of the way home from this many metres.
    leash = float("inf")

    def __init__(
        self, odometer: "Odometer", back_off_steps: int, tethered: bool, seed: int
    ) -> None:
        self._odometer, self._back_off_steps = odometer, back_off_steps
        self._tethered = tethered
        self._random = Random(seed)

    def is_wound_up(self) -> bool:
        """The cable is twisted, or about to be taut."""
        odometer = self._odometer
        return self._tethered and (
            abs(odometer.heading) > MOST_WINDING or abs(odometer.place) > self.leash
        )

    def backing(self, far: bool, metres: float = 0.0) -> "list[Sequence[float]]":
        """Straight back, where the way was free and a lamp's beam reaches. If not far, `metres`."""
        steps = self._back_off_steps
        return [(-1, -1)] * (steps if far else min(steps, round(metres / self._odometer.stride)))

    def turning(self, unwinding: bool) -> "Sequence[Sequence[float]]":
        odometer = self._odometer
        heading, place = odometer.heading, odometer.place
        if self._tethered and abs(place) > self.leash:
            turn = phase(-place) - heading  # to face the start, with the cable unwound
            side, steps = 1 if turn > 0 else -1, round(abs(place) / 2 / odometer.stride)
            return [(-side, side)] * round(abs(turn) / odometer.spin) + [(1, 1)] * steps
        side, turn = self._random.choice((-1, 1)), self._random.uniform(1 / 3, 1 / 2) * REVOLUTION
        if self._tethered:
            side = -1 if heading > 0 else 1
            turn = abs(heading) if unwinding else turn
        return [(-side, side)] * max(1, round(turn / self._odometer.spin))
