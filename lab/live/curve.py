"""The learning curve of a run of any length in a few hundred points, with its trips and marks."""

from typing import Any

import numpy as np

from ..report.history import Mark, logged_marks
from ..report.trips import TripTimer, in_parts
from ..runs.record import Stretch
from ..runs.run import Run
from ..runs.step_log import Log, stack

MOST_POINTS = 400
# Each point holds totals since the run began, so any two points give the means between them.
FIELDS = ("step", "reward", "surprise", "updates", "light")
LARGEST = 1e12  # so that the totals of a diverging learner stay finite


class Curve:
    def __init__(self) -> None:
        self.timer = TripTimer()
        self.marks: list[Mark] = []
        self._points = np.zeros((1, len(FIELDS)))

    @classmethod
    def of(cls, run: Run) -> "Curve":
        """A run without updates shows its light or score instead, so only then is light read."""
        curve, light = cls(), np.zeros(len(run.scores))
        if not np.isfinite(run.timeline["reward"]).any():
            names = run.columns.next_reading
            light = stack(run.read_log(names), names).max(axis=1)
        for part, stretch in in_parts(run, score=run.scores, light=light):
            curve.add(part, stretch)
        return curve

    def add(self, log: Log, stretch: Stretch) -> None:
        """Take the next rows of `in_parts`, with "score" and the brightest reading, "light"."""
        self.timer.add(log, stretch)
        self.marks += logged_marks(log)
        reward, surprise = log["reward"], abs(log["target"] - log["prediction"])
        light = log["light" if stretch.task_class().GOAL else "score"]
        steps = np.column_stack([reward, surprise, np.isfinite(reward), light])
        totals = self._points[-1, 1:] + np.nan_to_num(steps.clip(-LARGEST, LARGEST)).cumsum(axis=0)
        points = np.vstack([self._points, np.column_stack([log["step"], totals])])
        # The spacing doubles as the run grows, so the points that are kept never shift.
        spacing = 2 ** int(points[-1, 0] // MOST_POINTS).bit_length()
        kept = np.diff(points[:, 0] // spacing, prepend=-1) > 0
        kept[-1] = True
        self._points = points[kept]

    def for_page(self) -> dict[str, Any]:
        return {"fields": FIELDS, "points": self._points.round(4).tolist()}
