"""What the user asks for, and what that comes to once the robot is known."""

import uuid
from dataclasses import dataclass
from pathlib import Path

from ...agent import Learner
from ...robot.interface import Robot
from ..learners import Code, LearnerChoice, code_of, name_of
from ..settings import Settings
from .record import Mode, RunRecord, Stretch
from .run import Run


@dataclass
class Request:
    mode: Mode
    settings: Settings  # what it leaves unset comes from the earlier run, or from the robot
    learner: LearnerChoice | None = None
    # The run to resume, or whose weights to seek with. Connecting brings it up to date.
    earlier: Run | None = None
    own_robot: Robot | None = None

    @property
    def resumes(self) -> Run | None:
        return self.earlier if self.mode == "learn" else None


@dataclass(frozen=True)
class Plan:
    """What a connection runs: the last stretch of the record, with this learner."""

    record: RunRecord
    learner: Learner
    code: Code | None = None
    resumes: Run | None = None
    folder: Path | None = None  # None if no run is kept on this computer

    @property
    def stretch(self) -> Stretch:
        return self.record.stretches[-1]


def new_plan(stretch: Stretch, learner: Learner, choice: LearnerChoice) -> Plan:
    """A new run of one stretch, into which this writes what the learner is."""
    code = code_of(choice)
    stretch.actions, stretch.inputs = learner.spec.actions, tuple(learner.input_names)
    stretch.code = code and code.file_name
    own = {
        "learner": name_of(choice),
        "learning": {name: float(value) for name, value in learner.settings.items()},
    }
    stretch.settings = stretch.settings.model_copy(update=own)
    return Plan(RunRecord(id=uuid.uuid4().hex, stretches=[stretch]), learner, code)
