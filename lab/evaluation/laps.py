"""Do frozen weights lap a line that they have not seen? docs/sweeps.md has the definition."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from ...agent import Learner
from ...agent.errors import BadInputError
from ...sim.line import Line, draw_line
from ...sim.world import TRIALS
from .batch_robots import Cohort, Mask
from .measure import Figures, Measure
from .one_robot import OneRobot
from .policies import twin_of

TIME_ALLOWED = 1.5
# A trial ends after this long. Slower wheels than the lamp task's get longer.
SECONDS_A_METRE = 17


class Laps(Measure):
    """A lap that is not done in the time allowed counts all of that time."""

    USUAL_TRIALS = 1
    SCORE, LABEL, HIGHER_IS_BETTER = "mean_seconds", "seconds a lap", False

    def figures(self, learners: Sequence[Learner], cohort: Cohort) -> Figures:
        laps = [
            [self._lap(learner, cohort, place, trial) for trial in range(self.trials)]
            for place, learner in enumerate(learners)
        ]
        done, seconds = np.moveaxis(np.array(laps), -1, 0)
        return {"laps": done.sum(axis=1).astype(int), "mean_seconds": seconds.mean(axis=1)}

    def competent(self, figures: Figures) -> Mask:
        quick = figures["mean_seconds"] <= TIME_ALLOWED * self.reference["mean_seconds"]
        return np.asarray(quick & (figures["laps"] == self.trials))

    def rule(self) -> str:
        return f"laps the line in at most {TIME_ALLOWED} times the hand-written follower's time"

    def trial_steps(self, place: int) -> int:
        lines = (_line_of(self.cohort, place, trial) for trial in range(self.trials))
        return max(_steps_allowed(self.cohort, line) for line in lines)

    def _lap(self, learner: Learner, cohort: Cohort, place: int, trial: int) -> tuple[bool, float]:
        line, frozen = _line_of(cohort, place, trial), twin_of(learner)
        frozen.task = learner.TASK()  # it must find this floor's black and white
        frozen.task.settings = learner.task.settings
        room = cohort.rooms[place].model_copy(update={"line": line})
        alone = replace(cohort, rooms=[room], seeds=[cohort.seeds[place]])
        robot = OneRobot(alone, 0, frozen, "seek", TRIALS + trial)
        floor, allowed = robot.chassis.world.floor, _steps_allowed(cohort, line)
        for step in robot.drive(allowed):
            if floor and floor.laps >= 1:
                return True, step.time
        return False, allowed * cohort.drive.step_seconds


def _steps_allowed(cohort: Cohort, line: Line) -> int:
    return cohort.steps_in(SECONDS_A_METRE * line.length)


def _line_of(cohort: Cohort, place: int, trial: int) -> Line:
    """Other bends, tape and floor, for the same robot. A user's own line stays."""
    if not (line := cohort.rooms[place].line):
        raise BadInputError("This room has no line to follow. Leave out `line`, or give points.")
    return _drawn(f"{cohort.seeds[place]}, trial {trial}", line.spot) if line.drawn else line


@lru_cache(256)  # the hand-written follower laps the same ones
def _drawn(name: str, spot: float) -> Line:
    return Line.model_validate(draw_line(name) | {"spot": spot})
