"""Works out the task's score for each step of a run."""

from collections.abc import Sequence
from copy import copy

from ...agent import LightseekerError
from ...robot.config.drive import Drive
from ...robot.watcher import Watcher
from ...tasks import Step, Task
from ...tasks.task import Setup
from ..runs.plan import Plan


def begin_with_no_robot(task: Task, drive: Drive, seed: int) -> None:
    """For a task that only sees steps which were driven without it."""
    task.begin(Setup(drive.model_dump(), seed, False, lambda: None, lambda _: None))


class Scorer(Watcher):
    """Has a task of its own, since the one that the learner asks must never see the pose."""

    def __init__(
        self, task: Task, drive: Drive, seed: int, to_warn: Sequence[Watcher] = ()
    ) -> None:
        self._task, self._to_warn = task.fresh(), to_warn
        begin_with_no_robot(self._task, drive, seed)
        self._seen: Sequence[float] = ()
        self._failed = False

    def on_step(self, step: Step) -> None:
        if self._failed or not step.reading:
            return
        try:
            step.score = self.score(copy(step))
        except LightseekerError as error:  # such as a score that needs the pose, on a real robot
            self._failed = True
            for watcher in self._to_warn:
                watcher.on_warning(f"The run goes on with no score. {error}")

    def score(self, step: Step) -> float | None:
        """None if no action was chosen. The task may change the step."""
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
        try:
            return float(task.score(step))
        except LightseekerError as error:
            if step.pose is None:
                error.args = (f"{error} Only a simulated robot has a step.pose.",)
            raise


def scorers_for(plan: Plan, to_warn: Sequence[Watcher]) -> list[Scorer]:
    """None for a built-in task that has a goal, since its trips judge it."""
    task, settings = plan.learner.task, plan.stretch.settings
    needed = plan.task_code or not task.GOAL
    return [Scorer(task, settings.drive, settings.seed, to_warn)] if needed else []
