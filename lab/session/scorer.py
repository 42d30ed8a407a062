"""Works out the task's score for each step of a run."""

from collections.abc import Sequence
from copy import copy

from ...agent import LightseekerError
from ...robot.watcher import Watcher
from ...tasks import Step
from ...tasks.task import Setup
from ..runs.plan import Plan


def is_scored(plan: Plan) -> bool:
    """A built-in task that has a goal is judged by its trips."""
    return bool(plan.task_code) or not plan.learner.TASK.GOAL


class Scorer(Watcher):
    """Has a task of its own, since the one that the learner asks must never see the pose."""

    def __init__(self, plan: Plan, to_warn: Sequence[Watcher]) -> None:
        self._task, self._to_warn = plan.learner.task.fresh(), to_warn
        self._seen: Sequence[float] = ()
        self._failed = False
        settings = plan.stretch.settings
        setup = Setup(
            settings.drive.model_dump(), settings.seed, False, lambda: None, lambda _: None
        )
        self._task.begin(setup)

    def on_step(self, step: Step) -> None:
        if self._failed or not step.reading:
            return
        try:
            step.score = self._score(copy(step))
        except LightseekerError as error:  # such as a score that needs the pose, on a real robot
            self._failed = True
            for watcher in self._to_warn:
                watcher.on_warning(f"The run goes on with no score. {error}")

    def _score(self, step: Step) -> float | None:
        task = self._task
        task.follow(step)
        if step.action is None:
            self._seen = ()
            return None
        if tuple(self._seen) != tuple(step.reading):
            task.restart()
            self._seen = task.look(step.reading)
        step.reading, step.next_reading = self._seen, task.look(step.next_reading)
        self._seen = step.next_reading
        return float(task.score(step))
