"""Keeps the latest of a run for pages to pick up, so that the loop never waits for one."""

import threading
from bisect import bisect_right
from collections import deque
from collections.abc import Iterable
from itertools import chain
from math import dist, nan
from typing import Any

import numpy as np

from ...robot.watcher import Watcher
from ...sim.scenery import walker_at
from ...tasks import Step
from ..report.history import all_marks
from ..runs.plan import Plan
from ..runs.step_log import Log
from .curve import Curve
from .page import RECENT_STEPS


class Feed(Watcher):
    def __init__(self, plan: Plan) -> None:
        self.state: dict[str, bool] = {}  # as the loop last reported it, and empty until then
        self.notice = self.warning = ""
        self._goal = plan.learner.TASK.GOAL
        self.number, self._time = plan.stretch.first_step, plan.stretch.first_time
        self._plan, self._columns = plan, plan.stretch.columns()
        self._curve = Curve.of(plan.resumes) if plan.resumes else Curve()
        self._recent: deque[Step] = deque(maxlen=RECENT_STEPS)
        self._not_in_curve: list[Step] = []
        # The learner's weights while no step shows them: at the start, and after a person's change.
        self._fresh_weights: list[float] | None = _as_logged(chain(*plan.learner.weights))
        self._lock = threading.Lock()  # never held for a send

    def on_start(self, devices: dict[str, str]) -> None:
        self.notice = ""  # news about connecting is out of date

    def on_step(self, step: Step) -> None:
        with self._lock:
            self.number, self._time, self._fresh_weights = step.number, step.time, None
            if self._goal and step.event == self._goal[0]:
                self.warning = ""
            self._recent.append(step)
            self._not_in_curve.append(step)
            if len(self._not_in_curve) >= RECENT_STEPS:
                self._extend_curve()

    def on_save(self, saved: dict[str, Any]) -> None:
        if saved["steps"] == self.number:  # else the step that made these weights is yet to come
            weights = _as_logged(chain(*saved["weights"]))
            is_shown = self._recent and weights == _as_logged(self._recent[-1].weights or ())
            self._fresh_weights = None if is_shown else weights

    def on_state(self, state: dict[str, bool]) -> None:
        self.state = state

    def on_notice(self, message: str) -> None:
        self.notice = message

    def on_warning(self, message: str) -> None:
        """It stays on the page until the robot next reaches its goal."""
        self.notice = self.warning = message

    def since(self, number: int) -> dict[str, Any]:
        """What a page lacks that has seen step `number`, and a "status" of the same moment."""
        with self._lock:
            self._extend_curve()
            room = self._plan.stretch.room
            marks = all_marks(self._plan.record, self._curve.marks)
            status = self.state | {
                "started": bool(self.state),
                "number": self.number,
                "freshWeights": self._fresh_weights,
                "walker": room and walker_at(room, self._time),
                "marks": [(mark.step, mark.label) for mark in marks],
            }
            if self.number == number:
                return {"status": status}
            recent, curve = list(self._recent), self._curve.for_page()
            trips = self._curve.timer.trips
            trips = trips[bisect_right(trips, number, key=lambda trip: trip.step) :]
        rows = [self._columns.row(step).rstrip() for step in recent if step.number > number]
        return {"status": status, "rows": rows, "curve": curve, "trips": trips}

    def _extend_curve(self) -> None:
        if self._not_in_curve:
            self._curve.add(_as_log(self._not_in_curve), self._plan.stretch)
            self._not_in_curve = []


def _as_logged(weights: Iterable[float]) -> list[float]:
    return [float(f"{weight:.5g}") for weight in weights]


def _as_log(steps: list[Step]) -> Log:
    numbers = {
        "step": [step.number for step in steps],
        "time": [step.time for step in steps],
        "action": [step.action for step in steps],
        "light": [max(step.next_reading or [nan]) for step in steps],
        "metres": [dist(step.pose[:2], step.pose[3:]) if step.pose else nan for step in steps],
        "score": [step.score for step in steps],
    }
    for name in ("reward", "target", "prediction"):
        numbers[name] = [getattr(step.update, name, nan) for step in steps]
    log: Log = {name: np.array(values, float) for name, values in numbers.items()}
    for name in ("phase", "event"):
        log[name] = np.array([getattr(step, name) for step in steps], object)
    return log
