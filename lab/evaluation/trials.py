"""The lamp's measure: trips from random starts, with many robots at once."""

from collections.abc import Callable, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ...agent import Learner
from ...sim.world import TRIALS
from .batch_robots import Actions, Cohort, Mask, RobotBatch
from .measure import Figures, Measure
from .policies import Policies, frozen_policies

ARRIVALS_NEEDED = 0.9
STEPS_ALLOWED = 1.5
# Robots that have arrived are dropped once they are this many, or a quarter of all.
WORTH_DROPPING = 200


class Arrivals(Measure):
    """A trial that does not arrive counts all the steps that it was allowed."""

    USUAL_TRIALS, ON_ARRAYS = 20, True
    SCORE, LABEL, HIGHER_IS_BETTER = "mean_seconds", "seconds to the lamp", False

    def figures(self, learners: Sequence[Learner], cohort: Cohort) -> Figures:
        return self.figures_of(frozen_policies(learners, self.trials), cohort)

    def figures_of(self, policies: Policies, cohort: Cohort) -> Figures:
        robots = RobotBatch(cohort, policies.spec, TRIALS, self.trials)
        allowed = cohort.trial_steps()
        steps = drive_to_lamp(robots, policies, allowed).reshape(-1, self.trials)
        mean_steps = steps.clip(max=allowed).mean(axis=1)
        return {
            "arrivals": (steps <= allowed).sum(axis=1),
            "mean_steps": mean_steps,
            "mean_seconds": (mean_steps * cohort.drive.step_seconds).round(6),
        }

    def competent(self, figures: Figures) -> Mask:
        """The hand-written controller often fails in a lit room, so it sets no pace there."""
        quick = figures["mean_steps"] <= STEPS_ALLOWED * self.reference["mean_steps"]
        return (figures["arrivals"] >= self._needed()) & (quick | self.cohort.rooms[0].is_real)

    def rule(self) -> str:
        seconds = self.trial_seconds()
        arriving = f"arrives in {self._needed()} of {self.trials} trials of {seconds:g} s"
        pace = f", in at most {STEPS_ALLOWED} times the hand-written controller's time"
        return arriving if self.cohort.rooms[0].is_real else arriving + pace

    def _needed(self) -> int:
        return ceil(ARRIVALS_NEEDED * self.trials - 1e-9)


def drive_to_lamp(
    robots: RobotBatch,
    policies: Policies,
    allowed: int,
    watch: Callable[[Actions, Mask], None] | None = None,
) -> NDArray[np.int64]:
    """The step at which each robot arrives, or `allowed` + 1. `watch` sees every choice."""
    crowd = robots.crowd
    steps, under_way = np.full(crowd.size, allowed + 1), np.ones(crowd.size, dtype=bool)
    for step in range(1, allowed + 1):
        actions = policies(robots.readings, under_way)
        if watch:
            watch(actions, under_way)
        arrived = robots.step(actions) & under_way
        if not arrived.any():
            continue
        steps[crowd.robots[arrived]] = step
        under_way = under_way & ~arrived
        left = np.count_nonzero(under_way)
        if not left:
            break
        if crowd.size - left >= min(WORTH_DROPPING, max(20, crowd.size / 4)):
            robots.keep(under_way)
            policies.keep(under_way)
            under_way = under_way[under_way]
    return steps
