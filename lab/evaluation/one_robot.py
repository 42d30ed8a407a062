"""Any task, one robot at a time, through the control loop. It measures a user's own task."""

from collections.abc import Iterator, Sequence
from copy import copy
from statistics import fmean

import numpy as np

from ...agent import Learner
from ...robot.controls import Controls
from ...robot.interface import RobotError
from ...robot.loop import ControlLoop
from ...sim.chassis import Chassis
from ...sim.robot import SimRobot
from ...sim.world import TRIALS, World
from ...tasks import Step
from ..session.scorer import Scorer
from .batch_robots import Cohort, Mask
from .measure import Figures, Measure
from .policies import twin_of


class OneRobot:
    """The robot at this place of the cohort. In the mode "seek", the weights are frozen."""

    def __init__(self, cohort: Cohort, place: int, learner: Learner, mode: str, stream: int):
        seed = cohort.seeds[place]
        self.chassis = Chassis(World(cohort.rooms[place], seed, stream), cohort.wiring)
        if cohort.cables_swapped:
            self.chassis.swap_motor_cables()
        actions = [learner.spec.actions[i] for i in cohort.action_order(seed, learner.spec)]
        # A task's reward may read `step.wheels`, which a learner looks up by the action's number.
        if cohort.shuffled:
            getattr(learner, "own", learner).spec.wheels = tuple(wheels for _, wheels in actions)
        settings = cohort.plain_settings() | {"seed": seed, "learner": ""}
        stretch = {"mode": mode, "first_step": 0, "first_time": 0.0}
        stretch |= {"settings": settings, "actions": actions}
        robot = SimRobot(self.chassis, cohort.used_wiring(), learner.task.SENSOR_MODE)
        self._loop = ControlLoop(robot, learner, stretch, Controls(), [])

    def drive(self, steps: int) -> Iterator[Step]:
        """If the task cannot go on, the robot is placed anew."""
        for _ in range(steps):
            try:
                step = self._loop.advance()
            except RobotError:
                self.place_anew()
                continue
            yield step

    def place_anew(self) -> None:
        self._loop.break_off()
        self.chassis.world.place_anew()
        self._loop.start_over()


class MeanScore(Measure):
    """The task's own `score`, which is its reward unless it says otherwise."""

    USUAL_TRIALS = 3
    SCORE, LABEL, REFERENCE = "mean_score", "mean score", "random"
    RANKED_BY = ("score",)

    def figures(self, learners: Sequence[Learner], cohort: Cohort) -> Figures:
        means = [fmean(self._scores(cohort, *placed)) for placed in enumerate(learners)]
        return {"mean_score": np.array(means)}

    def competent(self, figures: Figures) -> Mask:
        return figures["mean_score"] > self.reference["mean_score"]

    def rule(self) -> str:
        seconds = self.trial_seconds()
        return f"scores more than random actions do, over {self.trials} trials of {seconds:g} s"

    def _scores(self, cohort: Cohort, place: int, learner: Learner) -> Iterator[float]:
        frozen = twin_of(learner)
        robot = OneRobot(cohort, place, frozen, "seek", TRIALS)
        for _ in range(self.trials):
            scorer = Scorer(frozen.task, cohort.drive, cohort.seeds[place])
            for step in map(copy, robot.drive(cohort.trial_steps())):
                step.pose = robot.chassis.pose()
                if (score := scorer.score(step)) is not None:
                    yield score
            robot.place_anew()
