"""Tells that the robot is getting nowhere: from its tachometers, or else from the light."""

from ..odometry import METRES_A_DEGREE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..odometry import Odometer
    from ..step import Reading
    from ..task import Setup

# A wheel has stalled if it turns by under this share of what it was told, twice in a row.
STALLED_SHARE = 0.2
# Shorter turns than this many degrees are not judged.
LEAST_DEGREES = 10
# The light is judged over this many looks.
LOOKS = 28
# The robot is pushing if it is told to drive forward at this share of its speed, and its
# heading stays within this many radians.
PUSHING_SHARE, STRAIGHT = 0.4, 0.7
# In counts.
LEAST_GROWTH, LEAST_CHANGE = 1.0, 3.0


class StallDetector:
    """Wheels usually slip against an obstacle. This notices those that do not."""

    def __init__(self, robot: "Setup", odometer: "Odometer") -> None:
        self._robot, self._odometer = robot, odometer
        self.restart()

    def restart(self) -> None:
        self._before = []  # type: list[tuple[float, float]]
        self._held = [0.0, 0.0]
        self._light = None  # type: float | None

    def look(self, light: float) -> bool:
        # Tachometers are slow to read on a brick, and changing light shows that the robot moves.
        moving = self._light is not None and abs(light - self._light) > LEAST_CHANGE
        self._light = light
        degrees = None if moving else self._robot.wheel_degrees()
        if degrees is None:
            self._before = []
            return False
        odometer, before = self._odometer, self._before
        self._before = [(odometer.left, degrees[0]), (odometer.right, degrees[1])]
        if not before:
            self._held = [0.0, 0.0]
        stalled = False
        for wheel, (was_told, had_turned) in enumerate(before):
            now_told, has_turned = self._before[wheel]
            told = (now_told - was_told) / METRES_A_DEGREE
            held = abs(told) >= max(LEAST_DEGREES, abs(has_turned - had_turned) / STALLED_SHARE)
            stalled = stalled or (held and told * self._held[wheel] > 0)
            self._held[wheel] = told * held
        return stalled


class StandstillDetector:
    """For seconds on end, the robot pushes straight on and gains no light, or its view stays put.

    It waits that long because a learner may well drive on without gain while it searches.
    """

    def __init__(self, odometer: "Odometer", metres_a_look: float) -> None:
        self._odometer = odometer
        self._push = PUSHING_SHARE * metres_a_look * LOOKS
        # Each look is the brightest reading, all readings, the way ahead and the heading.
        self._looks = []  # type: list[tuple[float, Reading, float, float]]

    def restart(self) -> None:
        self._looks = []

    def look(self, reading: "Reading", peak: float) -> bool:
        self._looks.append((peak, reading, self._odometer.ahead, self._odometer.heading))
        if len(self._looks) < LOOKS:
            return False
        peaks, readings, ways, headings = zip(*self._looks)
        del self._looks[: LOOKS // 4]
        if ways[-1] - ways[0] >= self._push and max(headings) - min(headings) < STRAIGHT:
            half = LOOKS // 2
            return bool(sum(peaks[half:]) - sum(peaks[:half]) < LEAST_GROWTH * half)
        return all(max(sensor) - min(sensor) <= LEAST_CHANGE for sensor in zip(*readings))
