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
    def __init__(self, first_step: int, last_step: int, real_time: bool, arrivals: int) -> None:
        share = max(1, (last_step - first_step) // PROGRESS_LINES)
        self._last = last_step
        self._every = STEPS_BETWEEN_LIVE_LINES if real_time else share
        self._arrivals = arrivals
        self._chosen = self._explored = 0

    def on_step(self, step: Step) -> None:
        self._arrivals += step.event == "arrived"
        self._chosen += step.phase == "learn"
        self._explored += step.explored
        if step.number % self._every == 0:
            line = f"step {step.number:>{len(str(self._last))}}/{self._last}  {step.time:5.1f} s"
            line += f"  at the lamp: {self._arrivals}"
            if self._chosen:
                line += f"  exploring: {self._explored / self._chosen:.0%}"
            say(line)
            self._chosen = self._explored = 0
