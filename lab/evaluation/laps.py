"""Do frozen weights lap a line that they have not seen? docs/sweeps.md has the definition."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...agent import Learner
from ...agent.errors import BadInputError
from ...sim.line import Line, draw_line
from ...sim.room import Room
from ...sim.world import TRIALS
from .batch_robots import Cohort, Mask
from .measure import Figures, Measure
from .one_robot import OneRobot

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

    def _lap(self, learner: Learner, cohort: Cohort, place: int, trial: int) -> tuple[bool, float]:
        seed = cohort.seeds[place]
        room = _with_another_line(cohort.rooms[place], f"{seed}, trial {trial}")
        frozen = learner.untrained()
        frozen.restore(learner.state())
        frozen.task = learner.TASK()  # it must find this floor's black and white
        frozen.task.settings = learner.task.settings
        alone = replace(cohort, rooms=[room], seeds=[seed])
        robot = OneRobot(alone, 0, frozen, "seek", TRIALS + trial)
        floor = robot.chassis.world.floor
        if not (floor and room.line):
            raise BadInputError(
                "This room has no line to follow. Leave out `line`, or give points."
            )
        allowed = cohort.steps_in(SECONDS_A_METRE * room.line.length)
        for step in robot.drive(allowed):
            if floor.laps >= 1:
                return True, step.time
        return False, allowed * cohort.drive.step_seconds


def _with_another_line(room: Room, name: str) -> Room:
    """Other bends, tape and floor, for the same robot. A user's own line stays."""
    if not (room.line and room.line.drawn):
        return room
    line = Line.model_validate(draw_line(name) | {"spot": room.line.spot})
    return room.model_copy(update={"line": line})
