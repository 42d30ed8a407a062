"""Trains many seeds at once."""

from typing import NamedTuple

import numpy as np

from ...sim.world import TRAINING, Floats
from ..evaluation.batch_learners import OneByOne
from ..evaluation.batch_robots import Cohort, Mask, RobotBatch


class Totals(NamedTuple):
    """For each seed, over a part of its training. A trip ends on arrival or when time is up."""

    reward: Floats
    trips: Floats
    arrivals: Floats
    trip_steps: Floats


class Training:
    """Each robot is placed anew when a trial would end."""

    def __init__(self, cohort: Cohort, learners: OneByOne) -> None:
        self.robots = RobotBatch(cohort, learners.spec, TRAINING)
        self._learners = learners
        self._allowed = cohort.trial_steps()
        self._ages = np.zeros(len(cohort.seeds), dtype=np.int64)
        self._totals = self._no_totals()

    def step(self) -> Mask:
        """Return who has arrived."""
        robots, learners, ages = self.robots, self._learners, self._ages
        reward, trips, arrivals, trip_steps = self._totals
        before = robots.readings
        actions = learners.act(before)
        arrived = robots.step(actions)
        reward += learners.learn(before, actions, robots.readings)
        ages += 1
        ended = arrived | (ages >= self._allowed)
        if ended.any():
            robots.place_anew(ended)
            learners.restart(ended)
            which = np.flatnonzero(ended)
            trips[which] += 1
            arrivals[which] += arrived[which]
            trip_steps[which] += ages[which]
            ages[which] = 0
        return arrived

    def run(self, steps: int) -> Totals:
        self._totals = self._no_totals()
        for _ in range(steps):
            self.step()
        return self._totals

    def _no_totals(self) -> Totals:
        return Totals(*np.zeros((len(Totals._fields), len(self._ages))))
