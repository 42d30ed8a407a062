"""How well a run's weights would have driven, had learning stopped at each moment."""

from dataclasses import dataclass, replace
from itertools import count, groupby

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

MOMENTS = 20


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
    if not (names and kind.TRIALS_FOR_A_REPORT and needs_only_weights(learner)):
        return None
    if log is None:
        wanted = set(_moments(run.timeline["step"]).tolist())
        log = run.read_log(("time", *names), (row in wanted for row in count()))
    else:
        rows = _moments(log["step"])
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
        measure = kind(learner.TASK, robot, kind.TRIALS_FOR_A_REPORT)
        parts.append(measure.figures(alike, many))
    room = room_name_of(stretches[-1])
    return CheckpointScores(log["step"], log["time"], joined(parts), measure, room)


def _moments(steps: Floats) -> NDArray[np.intp]:
    """Row numbers from the first to the last, closer together early on, where most is learned."""
    wanted = np.linspace(0, 1, MOMENTS if len(steps) else 0) ** 2 * steps.max(initial=0)
    return np.unique(np.searchsorted(steps, wanted))
