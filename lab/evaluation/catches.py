"""The torch's measure: a simulated hand leads many robots at once, and counts their catches."""

from collections.abc import Sequence

import numpy as np

from ...agent import Learner
from ...sim.world import TRIALS
from .batch_robots import Cohort, Mask, RobotBatch
from .measure import Figures, Measure
from .policies import frozen_policies
from .trials import STEPS_ALLOWED

TRIAL_SECONDS = 20


class Catches(Measure):
    USUAL_TRIALS, ON_ARRAYS = 3, True
    SCORE, LABEL = "catches_a_minute", "catches a minute"

    def figures(self, learners: Sequence[Learner], cohort: Cohort) -> Figures:
        policies = frozen_policies(learners, self.trials)
        robots = RobotBatch(cohort, policies.spec, TRIALS, self.trials)
        everyone = np.ones(robots.crowd.size, dtype=bool)
        for _ in range(cohort.steps_in(TRIAL_SECONDS)):
            robots.step(policies(robots.readings, everyone))
        catches = (robots.crowd.hand.catches * everyone).reshape(-1, self.trials).mean(axis=1)
        return {self.SCORE: (catches * 60 / robots.crowd.time).round(6)}

    def trial_steps(self, place: int) -> int:
        return self.cohort.steps_in(TRIAL_SECONDS)

    def competent(self, figures: Figures) -> Mask:
        own = figures[self.SCORE]
        return (own > 0) & (own * STEPS_ALLOWED >= self.reference[self.SCORE])

    def rule(self) -> str:
        return (
            "catches the torch at least two thirds as often as the hand-written controller, in "
            f"{self.trials} trials"
        )
