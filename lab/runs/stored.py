"""What a run's folder holds: its record, its weights and its log."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, wraps
from pathlib import Path
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from ...robot.record import POSE_COLUMNS, Columns
from ...robot.run_folder import LOG_FILE
from ...sim.room import Room
from ..settings import Settings
from ..text import in_seconds, times
from . import archive
from .record import Change, RunRecord, SavedWeights, Stretch
from .step_log import Log, read_log

AnyRun = TypeVar("AnyRun", bound="StoredRun")
Result = TypeVar("Result")


def once_for_a_run(work: Callable[[AnyRun], Result]) -> Callable[[AnyRun], Result]:
    """The run keeps the result, as it keeps its log, until it is opened again."""

    @wraps(work)
    def kept(run: AnyRun) -> Result:
        if work.__name__ not in vars(run):
            vars(run)[work.__name__] = work(run)
        return vars(run)[work.__name__]  # type: ignore[no-any-return]

    return kept


@dataclass(repr=False)
class StoredRun:
    folder: Path
    record: RunRecord
    saved: SavedWeights

    @property
    def name(self) -> Path:
        """The path by which the user knows it: its folder, or the zip that it came in."""
        return archive.known_as(self.folder)

    def page_path(self, file_name: str) -> Path:
        """Where a page about it belongs: in its folder, or beside its zip."""
        if file := archive.zip_in(self.name):
            return file.with_name(
                "-".join([file.stem, *self.name.relative_to(file).parts, file_name])
            )
        return self.folder / file_name

    @property
    def stretch(self) -> Stretch:
        """The latest one."""
        return self.record.stretches[-1]

    @property
    def settings(self) -> Settings:
        return self.stretch.settings

    @property
    def weights(self) -> list[list[float]]:
        """A row for each action and a column for each input. Empty unless it is linear."""
        return self.saved.weights

    @property
    def room(self) -> Room | None:
        """As it was left. None for a physical robot."""
        return self.stretch.room_at()

    @property
    def changes(self) -> list[Change]:
        return [change for stretch in self.record.stretches for change in stretch.changes]

    @cached_property
    def columns(self) -> Columns:
        return self.stretch.columns()

    @cached_property
    def log(self) -> Log:
        """From the name of each column of `steps.csv` to its values."""
        return self.read_log()

    @cached_property
    def timeline(self) -> Log:
        """The few columns that say what happened when. Small, however long the run."""
        return self.read_log(("time", "phase", "event", "action", "reward", "target", "prediction"))

    @property
    def arrivals(self) -> int:
        """How often the task's goal was reached."""
        goal = self.stretch.task_class().GOAL
        return int((self.timeline["event"] == goal[0]).sum()) if goal else 0

    @cached_property
    def events(self) -> Log:
        """The rows that have an event, with where the robot was."""
        return self.read_log(("event", *POSE_COLUMNS), self.timeline["event"] != "")

    @cached_property
    def scores(self) -> NDArray[np.float64]:
        """The task's score for each row of the log. NaN where there is none."""
        return self.read_log(("score",))["score"]

    def read_log(
        self, names: Sequence[str] | None = None, keep: Iterable[object] | None = None
    ) -> Log:
        """Only these columns, and only the rows for which `keep` is true."""
        columns = self.columns
        pairs = list(zip(columns.raw, columns.next_reading, strict=True))
        if names is not None:
            names = [names] if isinstance(names, str) else names
            names = [*names, *(calibrated for raw, calibrated in pairs if raw in names)]
        with archive.naming_the_zip(self.folder):
            log = read_log(self.folder / LOG_FILE, columns, names, keep)
        # Where the log has no raw readings, the calibration is undone.
        fix = self.record.stretches[0].settings.calibration
        for index, (raw, calibrated) in enumerate(pairs):
            if raw in log:
                values = log[calibrated]
                if fix and fix.sensor_count:
                    values = values * fix.gains[index] + fix.offsets[index]
                log[raw] = np.where(np.isnan(log[raw]), values, log[raw])
        return log

    def stretch_numbers(self, steps: NDArray[np.float64]) -> NDArray[np.intp]:
        """For each step's number, its place in `record.stretches`."""
        starts = [stretch.first_step for stretch in self.record.stretches]
        return np.searchsorted(starts, steps) - 1

    def duration(self) -> str:
        steps, seconds = len(self.timeline["step"]), self.timeline["time"].max(initial=0)
        return f"{steps:,} step{'s' * (steps != 1)} ({in_seconds(seconds)})"

    def summary(self) -> str:
        text, task = self.duration(), self.stretch.task_class()
        if task.GOAL:
            goal = task.EVENTS.get(task.GOAL[0], task.GOAL[0])
            text += f", {goal} {times(self.arrivals)} by its own count"
        elif np.isfinite(self.scores).any():
            text += f", mean score {np.nanmean(self.scores):.3g}"
        text += "."
        if self.record.stretches[0].from_log:
            text += " It learned from the log of another run, which did that driving."
        changes = {"swapped": "motor cables were swapped", "lamp moved": "lamp was moved"}
        for event, what in changes.items():
            if steps := [change.step for change in self.changes if change.event == event]:
                more = f", last after step {steps[-1]}" if steps[-1] != steps[0] else ""
                text += f" The {what} after step {steps[0]}{more}."
        return text

    def __repr__(self) -> str:
        return f"<Run {self.name}: {self.summary()}>"
