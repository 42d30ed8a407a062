"""Tells the user what is going on, on standard error."""

import sys
from contextlib import suppress

from ..robot.watcher import Watcher
from ..tasks import Step

PROGRESS_LINES = 10
STEPS_BETWEEN_LIVE_LINES = 50


def say(message: str) -> None:
    """A closed pipe must not keep a robot from stopping."""
    with suppress(OSError):
        print(message, file=sys.stderr, flush=True)


class Notices(Watcher):
    def on_notice(self, message: str) -> None:
        say(message)


class Progress(Notices):
    """`goal` is the task's, and has been reached `arrivals` times. Without one, show the score."""

    def __init__(
        self, steps: range, real_time: bool, goal: tuple[str, str] | None, arrivals: int
    ) -> None:
        self._last = steps.stop
        self._every = STEPS_BETWEEN_LIVE_LINES if real_time else len(steps) // PROGRESS_LINES or 1
        self._event, self._caption = goal or ("", "")
        self._arrivals = arrivals
        self._chosen = self._explored = 0
        self._scores: list[float] = []

    def on_step(self, step: Step) -> None:
        if step.event == self._event:
            self._arrivals += 1
        if step.phase == "learn":
            self._chosen += 1
            self._explored += step.explored
        if step.score is not None:
            self._scores.append(step.score)
        if step.number % self._every == 0:
            line = f"step {step.number:>{len(str(self._last))}}/{self._last}  {step.time:5.1f} s"
            if self._event:
                line += f"  {self._caption}: {self._arrivals}"
            elif self._scores:
                line += f"  score: {sum(self._scores) / len(self._scores):.3g}"
            if self._chosen:
                line += f"  exploring: {self._explored / self._chosen:.0%}"
            say(line)
            self._chosen, self._explored, self._scores = 0, 0, []
