"""Two drivers that learn nothing, to measure the learners against."""

from functools import partial
from random import Random

from .base import Learner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .base import Policy, Reading

FORWARD, LEFT, RIGHT, SPIN_LEFT, SPIN_RIGHT = range(5)
# For each number of sensors, the offset from the line with which it laps fastest.
ON_THE_LINE = {1: 0.85, 2: 0.35, 3: 0.35}


def steer_by_three(reading: "Reading") -> int:
    left, middle, right = reading
    if middle >= left and middle >= right:
        return FORWARD
    if right > left:
        return SPIN_RIGHT
    return SPIN_LEFT


def steer_along_a_line(line: "Any", reading: "Reading") -> int:
    offset = line.offset(line.look(reading))
    if abs(offset) <= ON_THE_LINE[len(reading)]:
        return FORWARD
    return LEFT if offset > 0 else RIGHT


class SteerByMemory:
    """With no side to compare with the middle, compare the light with what came before."""

    # About half a turn at the default speed.
    STEPS_TO_LOOK_AROUND = 10
    # These are shares of the contrast between the darkest and the brightest reading.
    BRIGHT_ENOUGH = {1: 0.8, 2: 0.4}
    ABOUT_EQUAL = 0.4
    FORGETTING = 0.01

    def __init__(self) -> None:
        self._steps = 0
        self._darkest, self._brightest = 100.0, 0.0

    def __call__(self, reading: "Reading") -> int:
        light = max(reading)
        self._steps += 1
        self._darkest = min(self._darkest, *reading)
        contrast = max(self._brightest, light) - self._darkest
        self._brightest = self._darkest + (1 - self.FORGETTING) * contrast
        if self._steps <= self.STEPS_TO_LOOK_AROUND:
            return SPIN_LEFT
        if light < self._darkest + self.BRIGHT_ENOUGH[len(reading)] * contrast:
            return SPIN_LEFT
        left, right = reading[0], reading[-1]  # with one sensor, these are the same
        if abs(left - right) <= self.ABOUT_EQUAL * contrast:
            return FORWARD
        if left > right:
            return LEFT
        return RIGHT


class Baseline(Learner):
    def learn(self, reading: "Reading", action: int, next_reading: "Reading") -> None:
        """A baseline stays as it is."""


class HandWritten(Baseline):
    _steer = None  # type: Policy | None

    def restart(self) -> None:
        self._steer = None

    def act(self, reading: "Reading") -> int:
        if self._steer is None:
            self._steer = self.policy()
        return self._steer(reading)

    def policy(self) -> "Policy":
        if self.task.SENSOR_MODE == "reflect":
            return partial(steer_along_a_line, self.task.fresh())
        if self.spec.sensor_count == 3:
            return steer_by_three
        return SteerByMemory()


class RandomDriver(Baseline):
    def act(self, reading: "Reading") -> int:
        self.explored = True
        return self.random.randrange(self.spec.action_count)

    def policy(self) -> "Policy":
        dice, count = Random(self.random.random()), self.spec.action_count
        return lambda reading: dice.randrange(count)
