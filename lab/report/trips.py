"""How long the robot's trips took, for the report and the live page alike."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...sim.world import Floats
from ..evaluation.learned_map import seeks_light
from ..runs.record import Stretch
from ..runs.run import Run
from ..runs.step_log import Log
from ..runs.stored import once_for_a_run
from .history import place_of

ROWS_AT_ONCE = 50_000
# Before format 3 the log's time ran on in a pause. A step this late counts as a usual one.
PAUSE_SECONDS = 1.0
TRUE_ARRIVAL = 0.5  # metres


class Trip(NamedTuple):
    step: int  # on which it arrived
    seconds: float | None  # None if a person drove it there


class TripTimer:
    """Times a trip from its first own choice to its arrival, less pauses and driving by hand."""

    def __init__(self) -> None:
        self.trips: list[Trip] = []
        self.unfinished = 0.0  # seconds of the trip that is under way
        self._time = 0.0
        self._place: object = None
        self._trips_elsewhere = 0

    def own_seconds_here(self) -> list[float]:
        """Of the trips that it drove itself, with the latest robot and in the latest room."""
        trips = self.trips[self._trips_elsewhere :]
        return [trip.seconds for trip in trips if trip.seconds is not None]

    def overdue(self) -> bool:
        """Whether the trip under way is already longer than the last few, and so counts."""
        return self.unfinished > max(self.own_seconds_here()[-3:], default=0)

    def add(self, log: Log, stretch: Stretch) -> None:
        """Take the next rows, at least one, all of this stretch, as `in_parts` gives them."""
        if (place := place_of(stretch)) != self._place:
            self._place, self.unfinished, self._trips_elsewhere = place, 0.0, len(self.trips)
        usual = stretch.settings.drive.step_seconds
        seconds = np.diff(log["time"], prepend=self._time)
        waited = (seconds > usual + PAUSE_SECONDS) | (seconds <= 0) | (log["event"] == "paused")
        seconds[waited] = usual
        goal = stretch.task_class().GOAL
        by_hand, arrived = log["phase"] == "manual", log["event"] == (goal[0] if goal else None)
        if seeks_light(stretch):  # a simulator knows if the robot was wrong. Then the trip goes on.
            arrived &= ~(log["metres"] > TRUE_ARRIVAL)
        choices = np.cumsum(np.isfinite(log["action"]) & ~by_hand) + (self.unfinished > 0)
        at_last_arrival = np.maximum.accumulate(np.r_[0, (choices * arrived)[:-1]])
        driven = self.unfinished + np.cumsum(seconds * ((choices > at_last_arrival) & ~by_hand))
        rows = np.flatnonzero(arrived)
        lengths = np.diff(np.r_[0, driven[rows], driven[-1]]).round(3).tolist()
        self.trips += [
            Trip(int(log["step"][row]), None if by_hand[row] else length)
            for row, length in zip(rows, lengths, strict=False)
        ]
        self._time, self.unfinished = log["time"][-1], lengths[-1]


@once_for_a_run
def timed_trips(run: Run) -> TripTimer:
    timer = TripTimer()
    for part, stretch in in_parts(run):
        timer.add(part, stretch)
    return timer


def distances(log: Log) -> Floats:
    """From the simulated robot to the light, in metres."""
    return np.asarray(np.hypot(log["lamp_x"] - log["x"], log["lamp_y"] - log["y"]))


def in_parts(run: Run, **more: Floats) -> Iterator[tuple[Log, Stretch]]:
    """The timeline with more columns, in parts that are small and lie within one stretch."""
    log, stretches = run.timeline | more, run.record.stretches
    log["metres"] = np.zeros(len(log["step"]))
    if run.arrivals and any(stretch.room for stretch in stretches):  # else spare reading them
        log["metres"][log["event"] != ""] = distances(run.events)
    firsts = [stretch.first_step for stretch in stretches[1:]]
    edges = [0, *np.searchsorted(log["step"], firsts, side="right").tolist(), len(log["step"])]
    for stretch, start, end in zip(stretches, edges, edges[1:], strict=False):
        for row in range(start, end, ROWS_AT_ONCE):
            rows = slice(row, min(row + ROWS_AT_ONCE, end))
            yield {name: values[rows] for name, values in log.items()}, stretch
