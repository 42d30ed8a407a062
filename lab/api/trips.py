"""Hands-free trips on a robot, by a learner and the hand-written controller in turn."""

import math
import statistics
from dataclasses import dataclass
from typing import NamedTuple

from ...agent import Learner, learner_class
from ...robot.controls import Controls
from ...robot.loop import ControlLoop
from ...tasks import Step
from ..progress import Notices, say
from .robot import ConnectedRobot, Proxy

LONGEST_TRIP_SECONDS = 60.0
# Student's t for a 95% range, by degrees of freedom. In between, the wider value is used.
T_VALUES = {
    **{1: 12.71, 2: 4.30, 3: 3.18, 4: 2.78, 5: 2.57, 6: 2.45, 7: 2.36, 8: 2.31, 9: 2.26},
    **{11: 2.20, 14: 2.14, 19: 2.09, 29: 2.05, 59: 2.00},
}


class Trip(NamedTuple):
    arrived: bool
    steps: int
    seconds: float


@dataclass(frozen=True)
class Trips:
    """One driver's trips. `low` and `high` bound the mean seconds with 95% confidence."""

    arrivals: int
    mean_steps: float
    mean_seconds: float
    low: float | None
    high: float | None
    seconds: list[float]

    @classmethod
    def of(cls, trips: list[Trip]) -> "Trips":
        arrived, steps, seconds = map(list, zip(*trips, strict=True))
        mean, low, high = statistics.fmean(seconds), None, None
        if len(trips) > 1:
            t = T_VALUES[max(freedom for freedom in T_VALUES if freedom < len(trips))]
            margin = t * statistics.stdev(seconds) / math.sqrt(len(trips))
            low, high = max(0.0, mean - margin), mean + margin
        return cls(sum(arrived), statistics.fmean(steps), mean, low, high, seconds)


def alternate(
    robot: ConnectedRobot, learner: Learner, count: int, controls: Controls
) -> tuple[Trips, Trips]:
    """The learner's trips and the controller's. Taking turns evens out light and battery."""
    timer = _TripTimer(robot, learner, count, controls)
    timer.loop.run()
    if len(timer.trips) <= 2 * count:
        raise KeyboardInterrupt
    # The first trip starts wherever the robot was put, so it is not counted.
    return Trips.of(timer.trips[2::2]), Trips.of(timer.trips[1::2])


class _TripTimer(Notices):
    """Getting free after being stuck is part of a trip. Backing off after it is not."""

    def __init__(
        self, robot: ConnectedRobot, learner: Learner, count: int, controls: Controls
    ) -> None:
        kind = learner_class("hand-written").for_task(learner.TASK)
        self._drivers = learner, kind(sensors=learner.spec.sensor_count)
        self._proxy = Proxy(robot.spec, learner.task, learner.policy)
        self._count, self._controls = count, controls
        self._steps, self._began = 0, 0.0
        self.trips: list[Trip] = []
        self.loop: ControlLoop = robot.runner(self._proxy, controls, [self])

    def on_step(self, step: Step) -> None:
        self._steps += step.action is not None
        if not self._steps:
            self._began = step.time
        seconds = step.time - self._began
        if step.event == "arrived" or seconds >= LONGEST_TRIP_SECONDS:
            if not step.event:
                self.loop.start_over("stuck")
            seconds = round(min(seconds, LONGEST_TRIP_SECONDS), 2)
            self._end(Trip(step.event == "arrived", self._steps, seconds))

    def _end(self, trip: Trip) -> None:
        number, self._steps = len(self.trips), 0
        self.trips.append(trip)
        self._proxy.new_policy = self._drivers[len(self.trips) % 2].policy
        if number:
            name = "hand-written" if number % 2 else "learned"
            result = f"{trip.seconds:.1f} s" if trip.arrived else "did not arrive"
            say(f"trip {(number + 1) // 2}/{self._count}, {name}: {result}")
        if number == 2 * self._count:
            self._controls.stopping = True
