"""How well a run's weights would have driven, had learning stopped at each moment."""

from dataclasses import dataclass, replace
from itertools import count, groupby
from math import ceil

import numpy as np
from numpy.typing import NDArray

from ...agent import Learner
from ...sim.world import Floats
from ..runs.run import Run
from ..runs.step_log import Log, stack
from . import measure_of
from .measure import Figures, Measure, joined
from .policies import needs_only_weights
from .run_robots import robot_in, room_name_of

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


def score_checkpoints(
    run: Run, learner: Learner, log: Log | None = None
) -> CheckpointScores | None:
    """None unless the logged weights are all that this learner's policy needs.

    `log` may be some rows of the run's log, with the time and the weights. Each moment is scored
    with the room, the wiring and the calibration that the run had then.
    """
    names, kind = run.columns.weights, measure_of(learner.TASK)
    if not (names and needs_only_weights(learner)):
        return None
    moments = MOMENTS if kind.ON_ARRAYS else MOMENTS_ONE_BY_ONE
    if log is None:
        wanted = set(_moments(run.timeline["step"], moments).tolist())
        log = run.read_log(("time", *names), (row in wanted for row in count()))
    else:
        rows = _moments(log["step"], moments)
        log = {name: log[name][rows] for name in ("step", "time", *names)}
    weights = stack(log, names)
    if not (len(weights) and np.isfinite(weights).all()):
        return None
    frozen, state = [learner.untrained() for _ in weights], learner.state()
    for copy, row in zip(frozen, weights, strict=True):
        copy.restore(state | {"weights": row.reshape(learner.spec.action_count, -1).tolist()})
    stretches = [run.record.stretches[max(0, place)] for place in run.stretch_numbers(log["step"])]
    robots, parts = map(robot_in, stretches, log["step"]), []
    for robot, group in groupby(zip(robots, frozen, strict=True), key=lambda pair: pair[0]):
        alike = [copy for _, copy in group]
        many = replace(robot, rooms=[*robot.rooms] * len(alike), seeds=[*robot.seeds] * len(alike))
        measure = kind(learner.TASK, robot, ceil(kind.USUAL_TRIALS / 2))
        parts.append(measure.figures(alike, many))
    room = room_name_of(stretches[-1])
    return CheckpointScores(log["step"], log["time"], joined(parts), measure, room)


def _moments(steps: Floats, moments: int) -> NDArray[np.intp]:
    """Row numbers from the first to the last, closer together early on, where most is learned."""
    wanted = np.linspace(0, 1, moments if len(steps) else 0) ** 2 * steps.max(initial=0)
    return np.unique(np.searchsorted(steps, wanted))
