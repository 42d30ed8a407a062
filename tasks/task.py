"""What every task has. A task of your own needs only `reward`."""

from .odometry import Odometer
from .way_out import WayOut

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Sequence
    from typing import Any, ClassVar, Protocol, TypeVar

    from .setting import Setting
    from .step import Reading, Step, Wheels

    # A phase of the log and the wheels for one step, or else `CHOOSE`.
    Move = tuple[str, Wheels] | None
    Result = TypeVar("Result")
    # Yields moves, and is sent the step that each became.
    Moves = Generator[Move, Step, Result]

    class Restartable(Protocol):
        def restart(self) -> None: ...


# The move that leaves the choice to the learner, or to a person who drives by hand.
CHOOSE = None


class Setup:
    """What a task may know of the robot that it drives. `drive` holds the settings of that name."""

    def __init__(
        self,
        drive: "dict[str, Any]",
        seed: int,
        tethered: bool,
        wheel_degrees: "Callable[[], Sequence[float] | None]",
        warn: "Callable[[str], None]",
        logarithmic: bool = True,
    ) -> None:
        self.drive, self.seed, self.tethered = drive, seed, tethered
        self.wheel_degrees, self.warn, self.logarithmic = wheel_degrees, warn, logarithmic


class Task:
    SENSOR_MODE = "ambient"
    WHEEL_SPEED = 410.0  # degrees a second: 0.2 m/s on 56 mm wheels
    # The usual values of the linear learners' settings, where they differ from those for the lamp.
    LEARNING = {"span": 1, "delay": 0, "gamma": 0.5, "hold": 5, "curiosity": 1, "centring": 0.8}  # type: ClassVar[dict[str, float]]
    # The task's own numbers, which `--set` can change. Their values are in `self.settings`.
    SETTINGS = {}  # type: ClassVar[dict[str, Setting]]
    # What a simulated room needs for this task, as keys of a room file.
    ROOM = {}  # type: ClassVar[dict[str, Any]]
    # How frozen weights are scored in the simulator.
    MEASURE = "mean score"

    # The words of the pages. `AIM` follows "The robot learns to".
    AIM = "earn its reward"
    # The event that counts as a success, and the caption of its count. None in an endless trip.
    GOAL = None  # type: ClassVar[tuple[str, str] | None]
    INPUT_NAMES = ()  # type: ClassVar[tuple[str, ...]]
    INPUT_HELP = {"side": "above 0 if the left is brighter", "bias": "always 1"}  # type: ClassVar[dict[str, str]]
    REWARD_HELP = ""
    DOING = {
        "back off": "Backing off, for another trip",
        "turn away": "Turning away, to start somewhere new",
    }  # type: ClassVar[dict[str, str]]
    EVENTS = {"done": "ended a trip"}  # type: ClassVar[dict[str, str]]

    settings = {}  # type: dict[str, float]

    def outline(self, learner: "Restartable") -> "Moves[str]":
        """The whole task. To end the run early, return the reason."""
        while True:
            learner.restart()
            event = yield from self.trip()
            yield from self.way_out(event)

    def trip(self) -> "Moves[str]":
        """The learner drives until the judge names an event, or a cable needs unwinding."""
        while not self.moves.is_wound_up():
            step = yield CHOOSE
            event = self.judge(step)
            if event:
                step.event = event
                return event
        return ""

    def judge(self, step: "Step") -> str:
        """The event, if this step ends the trip. True stands for "done"."""
        return ""

    def way_out(self, event: str) -> "Moves[None]":
        """The moves to the next start. With no event, they only unwind the cable."""
        for wheels in self.moves.backing() if event else ():
            yield "back off", wheels
        for wheels in self.moves.turning(unwinding=not event):
            yield "turn away", wheels

    def inputs(self, reading: "Reading") -> "Sequence[float]":
        """The numbers that the weights multiply. Indoors, they are about -1 to 1."""
        left, right = reading[0], reading[-1]
        side = [2 * (left - right) / (left + right + 3)] if len(reading) > 1 else []
        return [value / 15 - 1.5 for value in reading] + side + [1.0]

    def reward(self, step: "Step") -> float:
        """From `step.reading`, `.action`, `.wheels`, `.next_reading` and `.bumped`."""
        raise NotImplementedError("A task needs a method reward(self, step).")

    def score(self, step: "Step") -> float:
        """A run's score is the mean of this. In a simulator it may also use `step.pose`."""
        return self.reward(step)

    def input_names(self, sensors: "tuple[str, ...]") -> "tuple[str, ...]":
        """Inputs beyond these are numbered."""
        usual = (*sensors, "side", "bias") if len(sensors) > 1 else (*sensors, "bias")
        return usual if type(self).inputs is Task.inputs else self.INPUT_NAMES

    def look(self, reading: "Reading") -> "Reading":
        """Take in the learner's next reading. `inputs` and `reward` are given what this returns."""
        return reading

    def experimenting(self) -> None:
        """The learner is trying out an action that it does not think best."""

    def restart(self) -> None:
        """The next reading does not follow on from the last."""

    def fresh(self) -> "Task":
        """One that remembers no steps, for a frozen policy."""
        task = type(self)()
        task.settings = self.settings
        return task

    def begin(self, setup: Setup) -> None:
        """The robot is about to drive this task."""
        self.setup, drive = setup, setup.drive
        self.odometer = Odometer(drive["wheel_speed"], drive["step_seconds"], drive["turn_ratio"])
        back_off_steps = round(drive["back_off_seconds"] / drive["step_seconds"])
        self.moves = WayOut(self.odometer, back_off_steps, setup.tethered, setup.seed)

    def follow(self, step: "Step") -> None:
        """Sees every step, whoever chose it, before the outline does."""
        self.odometer.add(step.wheels, step.seconds)
