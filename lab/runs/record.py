"""What `settings.json` and `weights.json` hold."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, FailFast, Field, model_validator

from ...agent.spec import SENSOR_NAMES, STANDARD_ACTIONS, RobotSpec
from ...robot.config.wiring import Wiring
from ...robot.record import Columns
from ...robot.run_folder import FORMAT
from ...sim.room import Room
from ...tasks import TASKS, Task, task_class
from ..files import validated
from ..settings import Settings

Mode = Literal["learn", "seek", "script"]
MOST_WEIGHTS = 1_000_000
# It begins with a hash of the code.
CopyName = Annotated[str, Field(pattern=r"^[0-9a-f]{12}-[\w-]*(/[\w-]*)?\.py$")]


class Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json")


class Stored(Part):
    format: int = FORMAT


class Change(Part):
    """Something done to a simulated world after step `step`."""

    step: int = Field(ge=0)
    event: Literal["swapped", "lamp moved"]
    lamp: tuple[float, float] | None = None  # where it was put


class TaskWords(Part):
    """What pages ask of a user's own task, kept as data so that they run none of its code."""

    SENSOR_MODE: str
    WHEEL_SPEED: float
    MEASURE: str
    AIM: str
    GOAL: tuple[str, str] | None
    INPUT_HELP: dict[str, str]
    REWARD_HELP: str
    DOING: dict[str, str]
    EVENTS: dict[str, str]


class Stretch(Part):
    """The steps that one command added to a run, with everything that applied to them.

    The control loop is given this too, on the laptop and on the brick.
    """

    mode: Mode = "learn"
    first_step: int = Field(0, ge=0)  # how many steps came before
    first_time: float = 0.0
    # As they were resolved. `settings.steps` is how many steps this stretch was to add.
    settings: Settings = Settings()
    # Only those that the user set. These carry on into later commands.
    given: dict[str, Any] = {}
    actions: tuple[tuple[str, tuple[float, float]], ...] = STANDARD_ACTIONS
    inputs: tuple[str, ...] = SENSOR_NAMES[3]
    # The copies of a user's own learner and task in the run's folder.
    code: CopyName | None = None
    task_code: CopyName | None = None
    task_words: TaskWords | None = None
    brick_name: str = ""
    serial_number: str = ""
    direction_known: bool = False  # someone has said which way the motors turn
    # A simulated robot's room at the start, and what was changed in it.
    room: Room | None = None
    room_name: str = ""
    swapped: bool = False  # the motor cables were left crossed by an earlier stretch
    changes: list[Change] = []
    from_log: bool = False  # another run drove these steps, and this one only learned from them
    failure: str = ""  # the error that ended it early
    warnings: list[str] = []

    @model_validator(mode="after")
    def _usable(self) -> Self:
        Settings().changed(self.given)
        if self.spec().action_count * len(self.inputs) > MOST_WEIGHTS:
            raise ValueError(f"A log has room for at most {MOST_WEIGHTS:,} weights.")
        return self

    @property
    def last_step(self) -> int:
        """The step at which it was set to end."""
        return self.first_step + self.settings.steps

    @property
    def swapped_at_end(self) -> bool:
        return (self.swapped + sum(change.event == "swapped" for change in self.changes)) % 2 == 1

    def is_same_as(self, other: "Stretch") -> bool:
        """The laptop's and the brick's copy differ in what each noted after the start."""
        noted: dict[str, Any] = dict.fromkeys(
            ("failure", "warnings", "given", "direction_known"), True
        )
        noted["settings"] = {"wiring": {"motor_signs"}}
        return self.model_dump(exclude=noted) == other.model_dump(exclude=noted)

    def note_task(self, name: str, task: type[Task]) -> None:
        self.settings = self.settings.model_copy(update={"task": name})
        words = {key: getattr(task, key) for key in TaskWords.model_fields}
        self.task_words = None if name.lower() in TASKS else validated(TaskWords, words, name)

    def task_class(self) -> type[Task]:
        """Whose words and measure apply. A user's own task is never run from a stored run."""
        name = self.settings.task.lower()
        if name in TASKS:
            return task_class(name)
        return type("OwnTask", (Task,), dict(self.task_words or {}))

    def has_room_for_task(self) -> bool:
        """Not on a physical robot, nor after learning from a log of another task's scene."""
        if not (self.room and self.from_log and self.settings.task.lower() in TASKS):
            return self.room is not None
        scene = {key for key in ("hand", "line") if getattr(self.room, key)}
        return scene == self.task_class().ROOM.keys()

    def spec(self) -> RobotSpec:
        return RobotSpec(len(self.settings.wiring.sensors), self.actions)

    def columns(self) -> Columns:
        return Columns(self.spec(), len(self.inputs))

    def room_at(self, step: int | None = None) -> Room | None:
        """The room after the changes made before this step, or else as it was left."""
        room = self.room
        for change in self.changes:
            if room is None or (step is not None and change.step >= step):
                break
            if change.lamp:
                moved = {"lamp_x": change.lamp[0], "lamp_y": change.lamp[1], "lamp_orbit": 0.0}
                room = room.model_copy(update=moved)
            else:
                cabled = (room.wiring or self.settings.wiring).model_dump()
                swapped = Wiring.model_validate(cabled | {"motors": cabled["motors"][::-1]})
                room = room.model_copy(update={"wiring": swapped})
        return room


class RunRecord(Stored):
    """`settings.json`."""

    id: str = Field(pattern=r"^[0-9a-f]{32}$")
    stretches: list[Stretch] = Field(min_length=1, max_length=10_000)

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if any(later.first_step < first.first_step for first, later in pairwise(self.stretches)):
            raise ValueError("The stretches are not in the order of their steps.")
        return self

    def up_to(self, step: int) -> "RunRecord":
        """Without the stretches that were to begin after this step."""
        begun = [stretch for stretch in self.stretches if stretch.first_step <= step]
        return RunRecord(id=self.id, stretches=begun or self.stretches[:1])


class SavedWeights(Stored):
    """`weights.json`."""

    learner: str
    steps: int = Field(ge=0)
    weights: Annotated[list[Annotated[list[float], FailFast()]], FailFast()]
    state: dict[str, Any]
