"""Scores frozen weights on a robot, in turns with another driver.

Taking turns evens out light and battery. A turn is one trip, or some seconds of an endless task.
"""

import math
from statistics import fmean, stdev
from typing import Any, NamedTuple

from ...agent import Learner, learner_class
from ...robot.controls import Controls
from ...tasks import Step
from ..evaluation import measure_of
from ..progress import Notices, say
from ..session.scorer import Scorer
from .robot import ConnectedRobot, Proxy

LONGEST_TRIP_SECONDS, SCORED_SECONDS = 60.0, 10.0
# Student's t for a 95% range, by degrees of freedom. In between, the wider value is used.
T_VALUES = {
    **{1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 5: 2.57, 6: 2.45, 7: 2.36, 8: 2.31, 9: 2.26},
    **{11: 2.20, 14: 2.14, 19: 2.09, 29: 2.05, 59: 2.00},
}


def range_of_mean(values: list[float]) -> tuple[float, float] | tuple[None, None]:
    """With 95% confidence."""
    if len(values) < 2:
        return None, None
    t = T_VALUES[max(freedom for freedom in T_VALUES if freedom < len(values))]
    margin = t * stdev(values) / math.sqrt(len(values))
    return fmean(values) - margin, fmean(values) + margin


class Turn(NamedTuple):
    arrived: bool
    steps: int
    seconds: float
    score: float


class Turns(Notices):
    """Getting free after being stuck is part of a trip. Backing off after it is not."""

    def __init__(self, robot: ConnectedRobot, learner: Learner, controls: Controls) -> None:
        self.goal, self.reference = learner.TASK.GOAL, measure_of(learner.TASK).REFERENCE
        other = learner_class(self.reference).for_task(learner.TASK)(
            sensors=robot.spec.sensor_count
        )
        other.task = learner.task
        self._drivers, self._controls = (learner, other), controls
        self._proxy = Proxy(robot.spec, learner.task, learner.policy)
        self._loop = robot.runner(self._proxy, controls, [self])
        self._scorer = Scorer(learner.task, robot.settings.drive, robot.settings.seed)
        self._scene = robot.connection.scene
        self._steps: list[Step] = []
        self._turns: list[Turn] = []

    def take(self, count: int) -> tuple[dict[str, Any], dict[str, Any]]:
        """The figures of the learner, and those of the other driver."""
        self._count = count
        self._loop.run()
        if len(self._turns) <= 2 * count:
            raise KeyboardInterrupt
        # The first turn starts wherever the robot was put, so it is not counted.
        return self._figures(self._turns[2::2]), self._figures(self._turns[1::2])

    def on_step(self, step: Step) -> None:
        steps, step.pose = self._steps, self._scene.pose() if self._scene else None
        if not self.goal and step.reading:
            step.score = self._scorer.score(step)
        if not steps and step.action is None:
            return
        steps.append(step)
        limit = LONGEST_TRIP_SECONDS if self.goal else SCORED_SECONDS
        seconds = round(min(step.time - steps[0].time + steps[0].seconds, limit), 2)
        arrived = bool(self.goal and step.event == self.goal[0])
        if arrived or seconds == limit:
            self._loop.start_over(step.event or ("stuck" if self.goal else ""))
            chosen = [one.score or 0.0 for one in steps if one.action is not None]
            self._end(Turn(arrived, len(chosen), seconds, fmean(chosen)))

    def _end(self, turn: Turn) -> None:
        number, self._steps = len(self._turns), []
        self._turns.append(turn)
        self._proxy.new_policy = self._drivers[len(self._turns) % 2].policy
        result = f"{turn.seconds:.1f} s" if turn.arrived else "did not arrive"
        if number:
            name = self.reference if number % 2 else "learned"
            result = result if self.goal else f"score {turn.score:.3g}"
            say(f"turn {(number + 1) // 2}/{self._count}, {name}: {result}")
        self._controls.stopping |= number == 2 * self._count

    def _figures(self, turns: list[Turn]) -> dict[str, Any]:
        """`low` and `high` bound the mean seconds, or else the mean score."""
        arrived, steps, seconds, scores = map(list, zip(*turns, strict=True))
        low, high = range_of_mean(seconds if self.goal else scores)
        if not self.goal:
            return {"mean_score": fmean(scores), "low": low, "high": high, "scores": scores}
        means = {
            "arrivals": sum(arrived),
            "mean_steps": fmean(steps),
            "mean_seconds": fmean(seconds),
        }
        return means | {"low": low and max(0.0, low), "high": high, "seconds": seconds}
