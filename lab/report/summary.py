"""What the report and the comparison show of a run. It is small, however long the run."""

from typing import NamedTuple

import numpy as np

from ...agent import Learner
from ...robot.record import POSE_COLUMNS
from ...sim.world import Floats
from ...tasks import TASKS
from ..evaluation.checkpoints import CheckpointScores, score_checkpoints
from ..evaluation.learned_map import LearnedMap, map_of_run
from ..learners import is_built_in
from ..runs.run import Run
from ..runs.step_log import Log
from ..runs.stored import once_for_a_run
from .history import all_marks, logged_marks, stays_of, time_after
from .trips import TripTimer, timed_trips
from .verdict import verdict_of
from .words import learns

MOST_POINTS = 300
MOST_DOTS = 60
SMOOTHED_STEPS = 100
PATH_STEPS = 600
MOST_STAYS = 6


class Curve(NamedTuple):
    times: Floats
    values: Floats


class Summary:
    """A student's code runs only if the user gave it. `name` tells the runs of one page apart."""

    def __init__(self, run: Run) -> None:
        timeline, stretch = run.timeline, run.stretch
        self.name = ""
        self.seconds = float(timeline["time"].max(initial=0))
        self.verdict, self.timer = verdict_of(run), timed_trips(run)
        self.marks = all_marks(run.record, logged_marks(timeline))
        self.mark_times = time_after(timeline, [mark.step for mark in self.marks])
        # Only a task of ours has a score of its own here, and its docstring says what that is.
        self.score_help = (
            score.__doc__ if (score := vars(stretch.task_class()).get("score")) else ""
        )
        self.sample = _sample(run)
        self.learned, learner = choices_of(run), _trusted_learner(run)
        self.trials = trials = _trials(run, learner, self.sample) if learner else None
        curves = {} if stretch.from_log else _progress_curves(run, self.timer)
        errors = np.abs(timeline["target"] - timeline["prediction"])
        curves["reward"] = _running_mean(timeline["time"], timeline["reward"])
        curves["surprise"] = _running_mean(timeline["time"], errors)
        if trials:
            curves[trials.measure.LABEL] = Curve(trials.times, trials.values)
            span = time_after(timeline, stays_of(run)[-1][1:])
            curves["hand-written"] = Curve(span, np.full(2, trials.reference))
        self.curves = {name: curve for name, curve in curves.items() if len(curve.times)}

    @property
    def prefix(self) -> str:
        return self.name and f"{self.name}: "


@once_for_a_run
def choices_of(run: Run) -> LearnedMap | None:
    return map_of_run(run, _trusted_learner(run)) if _has_chosen(run) else None


def _has_chosen(run: Run) -> bool:
    drove = len(run.timeline["step"]) and run.stretch.mode != "script"
    return bool(drove) and verdict_of(run).kind != "diverged"


def _trusted_learner(run: Run) -> Learner | None:
    """Code that has just failed would only fail again."""
    trusted = is_built_in(run.saved.learner) or (run.own_learner and not run.stretch.failure)
    usable = trusted and _has_chosen(run) and run.settings.task.lower() in TASKS
    return run.learner() if usable else None


def _sample(run: Run) -> Log:
    """Rows spread over the whole log, and all rows at the start and the end of the last stays."""
    steps, columns = run.timeline["step"], run.columns
    keep = np.zeros(len(steps), bool)
    keep[:: 1 + len(steps) // MOST_POINTS] = keep[:PATH_STEPS] = True
    for stay in stays_of(run)[-MOST_STAYS:]:
        start, end = np.searchsorted(steps, (stay.first_step, stay.last_step), side="right")
        keep[start : start + PATH_STEPS] = keep[max(start, end - PATH_STEPS) : end] = True
    names = ("time", "phase", "action", *POSE_COLUMNS, *columns.reading, *columns.weights)
    return run.read_log(names, keep)


def _trials(run: Run, learner: Learner, log: Log) -> CheckpointScores | None:
    if not (learner.weights and learns(run.stretch)):
        return None
    # The log begins after the first update, which may by luck be a good one already.
    untrained = np.ravel(learner.untrained().weights)
    start = {"step": 0, "time": 0} | dict(zip(run.columns.weights, untrained, strict=True))
    return score_checkpoints(run, learner, {name: np.r_[start[name], log[name]] for name in start})


def _progress_curves(run: Run, timer: TripTimer) -> dict[str, Curve]:
    """When its trips ended, and how long they took. Of very many, the means of neighbours."""
    if not run.stretch.task_class().GOAL:
        return {"score": _running_mean(run.timeline["time"], run.scores)}
    ends = time_after(run.timeline, [trip.step for trip in timer.trips])
    seconds = np.array([trip.seconds for trip in timer.trips], float)
    by_hand = np.isnan(seconds)
    own = Curve(ends[~by_hand], seconds[~by_hand])
    if (count := len(own.times)) > MOST_DOTS:
        # Groups grow, so that the first trips, in which most is learned, stay single.
        starts = np.unique((np.linspace(0, 1, MOST_DOTS, endpoint=False) ** 2 * count).astype(int))
        sizes = np.diff(starts, append=count)
        own = Curve(own.times[starts + sizes - 1], np.add.reduceat(own.values, starts) / sizes)
    curves = {"a trip": own, "arrived by hand": Curve(ends[by_hand], 0 * ends[by_hand])}
    if timer.overdue():
        curves["not there yet"] = Curve(run.timeline["time"][-1:], np.array([timer.unfinished]))
    return curves


def _running_mean(times: Floats, values: Floats) -> Curve:
    """The mean of the latest known values, at a few hundred times."""
    known = np.flatnonzero(np.isfinite(values))
    window = max(SMOOTHED_STEPS, len(known) // 50)
    # A mean of the first few would be mostly noise, and would set the scale.
    first = min(len(known) // 5, 10) + 1
    ends = np.unique(np.linspace(first, len(known), MOST_POINTS if len(known) else 0).astype(int))
    means = [values[known[max(0, end - window) : end]].mean() for end in ends]
    return Curve(times[known[ends - 1]], np.array(means))
