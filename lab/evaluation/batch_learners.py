"""Many seeds of one learner, stepped together."""

from collections.abc import Sequence
from itertools import compress
from math import nan

import numpy as np

from ...agent import Learner
from ...agent.errors import DivergedError
from ...sim.world import Floats
from .batch_robots import Actions, Mask, Readings
from .policies import checked_actions, each_reading


class OneByOne:
    """Any learners, each called in turn."""

    def __init__(self, learners: Sequence[Learner]) -> None:
        self.learners = learners
        self.spec = learners[0].spec
        # Whose weights blew up. They stop learning and do not count as competent.
        self.diverged = [False] * len(learners)

    def act(self, readings: Readings) -> Actions:
        pairs = zip(self.learners, each_reading(readings), strict=True)
        return checked_actions(self.spec, [learner.act(reading) for learner, reading in pairs])

    def learn(self, readings: Readings, actions: Actions, next_readings: Readings) -> Floats:
        steps = each_reading(readings), actions.tolist(), each_reading(next_readings)
        rewards = [nan] * len(self.learners)
        for index, (learner, before, action, after) in enumerate(
            zip(self.learners, *steps, strict=True)
        ):
            if self.diverged[index]:
                continue
            try:
                learner.learn(before, action, after)
            except DivergedError:
                self.diverged[index] = True
            if learner.last_update:
                rewards[index] = learner.last_update.reward
        return np.array(rewards)

    def restart(self, which: Mask) -> None:
        for learner in compress(self.learners, which.tolist()):
            learner.restart()
