"""The moves that take the robot away from its goal or an obstacle, and that unwind a cable."""

from cmath import phase, rect
from math import inf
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
    leash = inf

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

    def lining_up(self) -> "Sequence[Sequence[float]]":
        """With the way that it came, which was free, and which a lamp's beam reaches."""
        odometer = self._odometer
        return self._spinning(phase(odometer.course * rect(1, -odometer.heading) or 1))

    def backing(self, at_most_metres: float = inf) -> "Sequence[Sequence[float]]":
        return [(-1, -1)] * round(min(self._back_off_steps, at_most_metres / self._odometer.stride))

    def turning(self, unwinding: bool) -> "Sequence[Sequence[float]]":
        odometer = self._odometer
        heading, place = odometer.heading, odometer.place
        if self._tethered and abs(place) > self.leash:
            turn = phase(-place) - heading  # to face the start, with the cable unwound
            return self._spinning(turn) + [(1, 1)] * round(abs(place) / 2 / odometer.stride)
        side, turn = self._random.choice((-1, 1)), self._random.uniform(1 / 4, 1 / 2) * REVOLUTION
        if self._tethered:
            side = -1 if heading > 0 else 1
            turn = abs(heading) if unwinding else turn
        return self._spinning(side * max(turn, odometer.spin))

    def _spinning(self, turn: float) -> "list[tuple[int, int]]":
        return [(-1, 1) if turn > 0 else (1, -1)] * round(abs(turn) / self._odometer.spin)
