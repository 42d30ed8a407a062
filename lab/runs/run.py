"""A run, as opened from its folder. Nothing in one is ever executed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...agent import Learner
from ...agent.errors import BadInputError
from ...robot.record import POSE_COLUMNS, Columns
from ...robot.run_folder import LOG_FILE, WEIGHTS_FILE, restore
from ...sim.room import Room
from ...tasks import TASKS
from ..learners import (
    LearnerChoice,
    TaskChoice,
    check_settings,
    code_of,
    find_learner,
    find_task,
    is_built_in,
    name_of,
    task_name,
)
from ..progress import say
from ..settings import Settings
from . import archive
from .record import Change, RunRecord, SavedWeights, Stretch
from .step_log import Log, read_log, stack

CODE_FOLDER = "code"


@dataclass(repr=False)
class Run:
    folder: Path
    record: RunRecord
    saved: SavedWeights
    # The user's own code that made this run in this program. Never read from the folder.
    own_learner: LearnerChoice | None = field(default=None, compare=False)
    own_task: TaskChoice | None = field(default=None, compare=False)

    def become(self, newer: "Run") -> None:
        """Take on what the folder holds now."""
        self.__dict__ = vars(newer) | {"own_learner": self.own_learner, "own_task": self.own_task}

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

    def last_pose(self) -> tuple[float, tuple[float, float, float] | None] | None:
        """The last step's time, and x, y and heading if it was simulated. None with no steps."""
        names = ("time", *POSE_COLUMNS[:3])
        rows = stack(self.read_log(names), names)
        if not len(rows):
            return None
        time, x, y, heading = rows[-1].tolist()
        return time, (x, y, heading) if np.isfinite([x, y, heading]).all() else None

    def stretch_numbers(self, steps: NDArray[np.float64]) -> NDArray[np.intp]:
        """For each step's number, its place in `record.stretches`."""
        starts = [stretch.first_step for stretch in self.record.stretches]
        return np.searchsorted(starts, steps) - 1

    def learner_choice(self, named: LearnerChoice | None = None) -> LearnerChoice:
        made_with, choice = self.saved.learner, named or self.own_learner
        if not is_built_in(made_with) and (choice is None or is_built_in(name_of(choice))):
            raise self._untrusted("learner", made_with, self.stretch.code)
        if choice and is_built_in(made_with) and name_of(choice).lower() != made_with.lower():
            raise BadInputError(
                f"{self.name} holds the weights of {made_with!r}, not {name_of(choice)!r}. Leave "
                "out --learner, or train another learner on its log with `learn --from`."
            )
        return choice or made_with

    def task_choice(self, named: TaskChoice | None = None) -> TaskChoice:
        if not (named or self.own_task or self.settings.task.lower() in TASKS):
            raise self._untrusted("task", self.settings.task, self.stretch.task_code)
        return named or self.own_task or self.settings.task

    def _untrusted(self, part: str, name: str, copy: str | None) -> BadInputError:
        return BadInputError(
            f"{self.name} was learned with the code in {name!r}. Opening a run never runs "
            f"code, so if you trust it, name it with --{part}.{self._copy_hint(copy)}"
        )

    def learner(
        self,
        choice: LearnerChoice | None = None,
        learning: dict[str, float] | None = None,
        task: TaskChoice | None = None,
    ) -> Learner:
        """The learner as it was saved. A user's own code is run only if it is given."""
        choice, task = self.learner_choice(choice), self.task_choice(task)
        kind, sensors = find_learner(choice, find_task(task)), self.stretch.spec().sensor_count
        check_settings(kind, learning or {})
        # An edited file, or a later release, may have dropped a setting.
        own = {
            name: value for name, value in self.settings.learning.items() if name in kind.SETTINGS
        }
        learner = kind(self.settings.seed, sensors=sensors, **own | (learning or {}))
        if self.is_other_task(task) and tuple(learner.input_names) != self.stretch.inputs:
            raise BadInputError(
                f"{self.name} holds weights for the task {self.settings.task!r}, and "
                f"{task_name(task)!r} has other inputs. Leave out --task, or start a new run."
            )
        try:
            restore(learner, self.saved.model_dump())
        except BadInputError as error:
            edited = self.code_difference(choice, task)
            raise BadInputError(f"{self.name / WEIGHTS_FILE}: {error} {edited}".strip()) from error
        return learner

    def is_other_task(self, task: TaskChoice) -> bool:
        """A user's own task may have been edited or renamed, and is still the same."""
        names = {self.settings.task.lower(), task_name(task).lower()}
        return len(names) == 2 and bool(names & TASKS.keys())

    def code_difference(self, learner: LearnerChoice | None, task: TaskChoice | None = None) -> str:
        """A message if this is not the code that the run was learned with, or else nothing."""
        pairs = (learner, self.stretch.code), (task, self.stretch.task_code)
        return " ".join(
            f"{code.stem} differs from the code that learned {self.name}, so the saved "
            f"weights may not suit it.{self._copy_hint(kept)}"
            for choice, kept in pairs
            if choice and kept and (code := code_of(choice)) and not kept.startswith(code.digest)
        )

    def announce(self, learner: LearnerChoice | None, task: TaskChoice | None = None) -> None:
        """Say which run a command uses, and whether its code has been edited since."""
        say(f"Run: {self.name}")
        if difference := self.code_difference(learner, task):
            say(difference)

    def _copy_hint(self, kept: str | None) -> str:
        return f" The run keeps a copy: {self.name / CODE_FOLDER / kept}" if kept else ""

    def duration(self) -> str:
        seconds = self.timeline["time"].max(initial=0.0)
        return f"{self.saved.steps} steps, {seconds:.0f} s of robot time"

    def summary(self) -> str:
        text, task = self.duration(), self.stretch.task_class()
        if task.GOAL:
            times = "once" if self.arrivals == 1 else f"{self.arrivals} times"
            text += f", {task.EVENTS.get(task.GOAL[0], task.GOAL[0])} {times}"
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
