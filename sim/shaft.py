"""A motor's shaft, as its tachometer sees it."""

import math


class Shaft:
    """It lags behind its commands as the wheels do, but it never slips."""

    def __init__(self, lag: float, now: float) -> None:
        self.degrees = 0.0
        self._lag, self._time = lag, now
        self._speed = 0.0

    def turn(self, goal: float, until: float, now: float) -> None:
        """Catch up with the time. Since the last call, it was driven at `goal` up to `until`."""
        if self._time < until < now:
            self.turn(goal, until, until)
        if (seconds := now - self._time) > 0.0:
            goal = goal if now <= until else 0.0
            change = (goal - self._speed) * (1.0 - math.exp(-seconds / self._lag))
            self.degrees += goal * seconds - change * self._lag
            self._speed += change
            self._time = now

    def hold(self, now: float) -> None:
        """Something has kept it from turning since the last call."""
        self._speed, self._time = 0.0, now
