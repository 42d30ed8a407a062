"""What the user asks for, and what that comes to once the robot is known."""

import uuid
from dataclasses import dataclass
from pathlib import Path

from ...agent import Learner
from ...agent.errors import BadInputError
from ...robot.interface import Robot
from ...tasks import Task
from ..learners import (
    Code,
    LearnerChoice,
    TaskChoice,
    check_settings,
    code_of,
    find_learner,
    find_task,
    is_own_file,
    name_of,
    task_name,
)
from ..settings import Settings
from .folder import open_run
from .record import Mode, RunRecord, Stretch
from .run import Run


@dataclass
class Request:
    """`learner` and `task` are those that the user named. Only they may be run as code."""

    mode: Mode
    settings: Settings  # what it leaves unset comes from the earlier run, or from the robot
    learner: LearnerChoice | None = None
    # The run to resume, or whose weights to seek with. Connecting brings it up to date.
    earlier: Run | None = None
    own_robot: Robot | None = None
    task: TaskChoice | None = None

    @property
    def resumes(self) -> Run | None:
        return self.earlier if self.mode == "learn" else None

    def choices(self) -> tuple[LearnerChoice, TaskChoice]:
        """The learner and the task: those named, or else the earlier run's, or else the usual."""
        self._refuse_code_from_a_file("learner")
        if self.earlier:
            return self.earlier.learner_choice(self.learner), self.task_choice()
        return self.learner or self.settings.learner, self.task_choice()

    def task_choice(self) -> TaskChoice:
        self._refuse_code_from_a_file("task")
        return (
            self.earlier.task_choice(self.task) if self.earlier else self.task or self.settings.task
        )

    def _refuse_code_from_a_file(self, part: str) -> None:
        if not getattr(self, part) and is_own_file(name := getattr(self.settings, part)):
            raise BadInputError(
                f"The settings name {name}, but a settings file never runs code. If you trust it, "
                f"name it with --{part}."
            )

    def task_class(self) -> type[Task]:
        return find_task(self.task_choice())

    def learner_class(self) -> type[Learner]:
        return find_learner(self.choices()[0], self.task_class())

    def make_learner(self, settings: Settings) -> Learner:
        """The earlier run's, or else an untrained one for these resolved settings."""
        if self.earlier:
            return self.earlier.learner(self.learner, self.settings.learning, self.task)
        kind, learning = self.learner_class(), self.settings.learning
        check_settings(kind, learning)
        return kind(settings.seed, sensors=len(settings.wiring.sensors), **learning)

    def open_result(self, folder: Path) -> Run:
        """The run that this made. It can use the code that was named here."""
        run = open_run(folder)
        run.own_learner, run.own_task = self.choices()
        return run


@dataclass(frozen=True)
class Plan:
    """What a connection runs: the last stretch of the record, with this learner."""

    record: RunRecord
    learner: Learner
    code: Code | None = None
    task_code: Code | None = None
    resumes: Run | None = None
    folder: Path | None = None  # None if no run is kept on this computer

    @property
    def stretch(self) -> Stretch:
        return self.record.stretches[-1]


def new_plan(
    stretch: Stretch, learner: Learner, choice: LearnerChoice, task: TaskChoice | None = None
) -> Plan:
    """A new run of one stretch, into which this writes what the learner and its task are."""
    task = task or learner.TASK
    code, task_code = code_of(choice), code_of(task)
    stretch.actions, stretch.inputs = learner.spec.actions, tuple(learner.input_names)
    stretch.code, stretch.task_code = code and code.file_name, task_code and task_code.file_name
    stretch.note_task(task_name(task), learner.TASK)
    own = {
        "learner": name_of(choice),
        "learning": {name: float(value) for name, value in learner.settings.items()},
    }
    stretch.settings = stretch.settings.model_copy(update=own)
    return Plan(RunRecord(id=uuid.uuid4().hex, stretches=[stretch]), learner, code, task_code)
