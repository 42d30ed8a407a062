"""Trains many seeds: at once on arrays for the lamp, and else each through the control loop."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...agent import Learner
from ...agent.errors import DivergedError
from ...sim.world import TRAINING, Floats
from ..evaluation.batch_robots import Cohort, RobotBatch
from ..evaluation.one_robot import OneRobot
from ..evaluation.policies import checked_actions, each_reading

Reading = Sequence[float]


class Totals(NamedTuple):
    """For each seed, over a part of its training. A trip ends on arrival or when time is up."""

    reward: Floats
    trips: Floats
    arrivals: Floats
    trip_steps: Floats


class Training:
    """Each robot is placed anew when a trial would end."""

    def __init__(self, cohort: Cohort, learners: Sequence[Learner]) -> None:
        self._robots = RobotBatch(cohort, learners[0].spec, TRAINING)
        self._learners, self._allowed = learners, cohort.trial_steps()
        self._ages = np.zeros(len(learners), dtype=np.int64)
        # Whose weights blew up. They stop learning and do not count as competent.
        self.diverged = [False] * len(learners)
        self.swap_motor_cables = self._robots.chassis.swap_motor_cables
        for learner in learners:
            learner.restart()

    def run(self, steps: int) -> Totals:
        robots, learners, ages = self._robots, self._learners, self._ages
        reward, trips, arrivals, trip_steps = np.zeros((len(Totals._fields), len(ages)))
        for _ in range(steps):
            before = each_reading(robots.readings)
            actions = [one.act(reading) for one, reading in zip(learners, before, strict=True)]
            arrived = robots.step(checked_actions(learners[0].spec, actions))
            after = each_reading(robots.readings)
            reward += list(map(self._learn, range(len(ages)), before, actions, after))
            ages += 1
            ended = arrived | (ages >= self._allowed)
            if ended.any():
                robots.place_anew(ended)
                for learner in compress(learners, ended.tolist()):
                    learner.restart()
                trips += ended
                arrivals += arrived
                trip_steps += ages * ended
                ages[ended] = 0
        return Totals(reward, trips, arrivals, trip_steps)

    def _learn(self, place: int, before: Reading, action: int, after: Reading) -> float:
        """Return the reward, if the learner says what it was."""
        learner = self._learners[place]
        try:
            if not self.diverged[place]:
                learner.learn(before, action, after)
        except DivergedError:
            self.diverged[place] = True
        return float(learner.last_update.reward) if learner.last_update else np.nan


class LoopTraining:
    """Each robot follows the task's own outline, as in `learn`."""

    def __init__(self, cohort: Cohort, learners: Sequence[Learner]) -> None:
        self._robots = [
            OneRobot(cohort, *placed, "learn", TRAINING) for placed in enumerate(learners)
        ]
        self.diverged, self._goal = [False] * len(learners), (learners[0].TASK.GOAL or ())[:1]

    def run(self, steps: int) -> Totals:
        totals = Totals(*np.zeros((len(Totals._fields), len(self._robots))))
        for place, robot in enumerate(self._robots):
            rewards = []
            try:
                for step in robot.drive(0 if self.diverged[place] else steps):
                    rewards += [step.update.reward] if step.update else []
                    totals.arrivals[place] += step.event in self._goal
            except DivergedError:
                self.diverged[place] = True
            # The task's own moves earn nothing, so they count as the learner's mean.
            totals.reward[place] = steps and steps * (np.mean(rewards) if rewards else np.nan)
        return totals

    def swap_motor_cables(self) -> None:
        for robot in self._robots:
            robot.chassis.swap_motor_cables()
