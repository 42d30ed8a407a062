"""What to tell the person when the robot finds no lamp: what it sees, and what to try."""

from collections import deque

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..step import Step, Wheels

# With fewer counts between the darkest and the brightest view, there is nothing to steer by.
LEAST_CONTRAST = 7
# A move's effect is measured over so many steps, which outweigh the motors' lag and the noise.
HELD_STEPS = 3
# A robot is taken to be sound at first: as if so many spins had changed the light by these counts,
# and as many straight moves had not.
FIRST_MOVES, FIRST_COUNTS = 4, 5.0

BLIND = (
    "The robot sees no lamp: its readings stay between {:.0f} and {:.0f}, whichever way it turns. "
    "Switch the lamp on, stand it about 1 m away, and check that the sensors look ahead."
)
SPINNING = (
    "The light changes more when the robot should drive straight than when it should spin. "
    "Check whether one motor is mounted backwards: `lightseeker calibrate` tests that."
)
CHASING = (
    "The robot sees light from {:.0f} to {:.0f}, but none that grows like a lamp's as it drives. "
    "Is the lamp off, too high, or outshone by a window? Stand it on the floor, at most 15 cm "
    "above the sensors, and draw the curtains. If the robot spins or backs away when it should "
    "drive forward, a motor is mounted backwards: `lightseeker calibrate` tests that."
)


class Adviser:
    def __init__(self) -> None:
        self._darkest, self._brightest = 100.0, 0.0
        # For straight moves and for spins: how many there were, and how much the light changed.
        self._steps, self._changes = [FIRST_MOVES] * 2, [0.0, FIRST_MOVES * FIRST_COUNTS]
        # The latest move, and the mean readings since it began.
        self._wheels = ()  # type: Wheels
        self._lights = deque(maxlen=HELD_STEPS + 1)  # type: deque[float]

    def add(self, step: "Step") -> None:
        self._darkest = min(self._darkest, *step.raw)
        self._brightest = max(self._brightest, *step.raw)
        lights, (left, right) = self._lights, step.wheels
        if step.wheels != self._wheels:
            self._wheels = step.wheels
            lights.clear()
            lights.append(sum(step.reading) / len(step.reading))
        lights.append(sum(step.next_reading) / len(step.next_reading))
        if len(lights) > HELD_STEPS and abs(left) == abs(right) > 0:
            self._steps[left != right] += 1
            self._changes[left != right] += abs(lights[-1] - lights[0])

    def spins_for_straight(self) -> bool:
        """Spinning changes the light most, so the moves that change it most are the true spins."""
        return self._changes[0] * self._steps[1] > self._changes[1] * self._steps[0]

    def advice(self) -> str:
        if self._brightest - self._darkest < LEAST_CONTRAST:
            return BLIND.format(self._darkest, self._brightest)
        if self.spins_for_straight():
            return SPINNING
        return CHASING.format(self._darkest, self._brightest)
