"""How well a run's weights would have driven, had learning stopped at each moment."""

from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ...agent import Learner
from ...sim.world import Floats
from ..runs.run import Run
from ..runs.step_log import Log, stack
from . import measure_of
from .batch_robots import STAND_IN_ROOM, robot_in
from .measure import Figures, Measure, joined
from .policies import needs_only_weights, twin_of

MOMENTS, MOMENTS_ONE_BY_ONE = 20, 5


@dataclass(frozen=True)
class CheckpointScores:
    """The arrays have one entry for each moment. The rest is as it was at the last one."""

    steps: Floats
    times: Floats
    figures: Figures
    measure: Measure
    room_name: str

    @property
    def values(self) -> Floats:
        return self.figures[self.measure.SCORE]

    @property
    def reference(self) -> float:
        return float(self.measure.reference[self.measure.SCORE][0])


def score_checkpoints(run: Run, learner: Learner, log: Log) -> CheckpointScores | None:
    """None unless the logged weights are all that this learner's policy needs.

    `log` holds some rows of the run's log, with the time and the weights. Each moment is scored
    with the room, the wiring and the calibration that the run had then.
    """
    names, kind = run.columns.weights, measure_of(learner.TASK)
    rows = _moments(log["step"], MOMENTS if kind.ON_ARRAYS else MOMENTS_ONE_BY_ONE)
    log = {name: log[name][rows] for name in ("step", "time", *names)}
    if not (names and len(rows) and needs_only_weights(learner)):
        return None
    weights = stack(log, names).reshape(len(rows), learner.spec.action_count, -1)
    if not np.isfinite(weights).all():
        return None
    frozen = [twin_of(learner, weights=table) for table in weights.tolist()]
    stretches = [run.record.stretches[max(0, place)] for place in run.stretch_numbers(log["step"])]
    robots, parts = map(robot_in, stretches, log["step"]), []
    for robot, group in groupby(zip(robots, frozen, strict=True), key=lambda pair: pair[0]):
        alike = [copy for _, copy in group]
        many = replace(robot, rooms=[*robot.rooms] * len(alike), seeds=[*robot.seeds] * len(alike))
        measure = kind(learner.TASK, robot, ceil(kind.USUAL_TRIALS / 2))
        parts.append(measure.figures(alike, many))
    room = stretches[-1].room_name if stretches[-1].has_room_for_task() else STAND_IN_ROOM
    return CheckpointScores(log["step"], log["time"], joined(parts), measure, room)


def _moments(steps: Floats, moments: int) -> NDArray[np.intp]:
    """Row numbers from the first to the last, closer together early on, where most is learned."""
    wanted = np.linspace(0, 1, moments if len(steps) else 0) ** 2 * steps.max(initial=0)
    return np.unique(np.searchsorted(steps, wanted))
