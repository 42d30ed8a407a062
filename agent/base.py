"""What every learner offers to the control loop, the sweeps and the live page."""

from abc import ABC, abstractmethod
from collections import namedtuple
from copy import deepcopy
from random import Random

from ..tasks import Setting, Task
from ..tasks.lamp import Lamp
from .errors import BadInputError, unknown
from .saving import as_data, as_plain, from_data, same_shape
from .spec import STANDARD_ACTIONS, STANDARD_SENSORS, RobotSpec, robot_actions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, ClassVar

    Reading = Sequence[float]
    Policy = Callable[[Reading], int]

# One update, for display: w[a][i] += alpha * (target - prediction) * credit[a] * inputs[i]
Update = namedtuple("Update", "inputs credit reward target prediction alpha age")
# `age` is how many steps ago the judged action was taken.
Update.__new__.__defaults__ = (0,)


class Learner(ABC):
    """Subclasses write `learn` and `policy`, usually `act`, and list their `SETTINGS`."""

    # What it is to learn. `for_task` gives the same learner for another.
    TASK = Lamp  # type: ClassVar[type[Task]]
    SETTINGS = {}  # type: ClassVar[dict[str, Setting]]
    # Attributes that hold what was learned. Each is a number or a table of a fixed size, unless it
    # is in ANY_SHAPE too, as all of a student's own are.
    SAVED = ()  # type: ClassVar[tuple[str, ...]]
    ANY_SHAPE = ()  # type: ClassVar[tuple[str, ...]]
    # What the robot can do. A learner uses only how many there are, never the wheel shares.
    ACTIONS = STANDARD_ACTIONS  # type: ClassVar[Any]
    # Names for the columns of `weights`. Left empty, they are the sensors' names.
    INPUT_NAMES = ()  # type: ClassVar[tuple[str, ...]]
    # For the report: a phrase for each input's name, and a sentence about the reward.
    INPUT_HELP = {}  # type: ClassVar[dict[str, str]]
    REWARD_HELP = ""

    def __init__(self, seed: int = 0, sensors: int = STANDARD_SENSORS, **settings: float) -> None:
        self.seed = seed
        self.spec = RobotSpec(sensors, robot_actions(self.ACTIONS))
        self.input_names = tuple(self.INPUT_NAMES) or self.spec.sensor_names
        self.random = Random(seed)
        self.settings = self.resolve(settings)
        self.task = self.TASK()
        self.task.settings = {name: one.default for name, one in self.TASK.SETTINGS.items()}
        self.task.settings.update(self.settings)
        # Whether the bumper was pressed in the step that `learn` is given.
        self.bumped = False
        self.exploring = True
        self.explored = False
        self.last_values = None  # type: Sequence[float] | None
        self.last_update = None  # type: Update | None
        # A row for each action and a column for each input. Empty unless the learner is linear.
        self.weights = []  # type: list[list[float]]

    @classmethod
    def for_task(cls, task: "type[Task]") -> "type[Learner]":
        """This learner, with what it had from the lamp task taken from that task instead."""
        if task is cls.TASK:
            return cls
        settings = {
            name: one for name, one in cls.SETTINGS.items() if name not in cls.TASK.SETTINGS
        }
        members = {
            "__module__": __name__,
            "TASK": task,
            "SETTINGS": dict(settings, **task.SETTINGS),
        }  # type: dict[str, Any]
        for words in ("INPUT_NAMES", "INPUT_HELP", "REWARD_HELP"):
            if getattr(cls, words) is getattr(cls.TASK, words):
                members[words] = getattr(task, words)
        return type(cls.__name__, (cls,), members)

    @classmethod
    def resolve(cls, settings: "dict[str, float]") -> "dict[str, float]":
        """Check the given settings and fill in the others."""
        resolved = {name: setting.default for name, setting in cls.SETTINGS.items()}
        for name, value in settings.items():
            if name not in resolved:
                raise BadInputError(unknown("setting of this learner", name, resolved))
            setting = cls.SETTINGS[name]
            default, low, high = setting.default, setting.low, setting.high
            if not low <= value <= high:
                raise BadInputError(
                    "{} must be from {} to {}, not {}.".format(name, low, high, value)
                )
            if isinstance(default, int) and value != int(value):
                raise BadInputError("{} must be a whole number, not {}.".format(name, value))
            resolved[name] = type(default)(value)
        return resolved

    def act(self, reading: "Reading") -> int:
        """Choose an action by its number, exploring if `exploring` is set."""
        return type(self).policy(self)(reading)

    @abstractmethod
    def learn(self, reading: "Reading", action: int, next_reading: "Reading") -> None:
        """Learn from one step. The reward is derived from the readings."""

    def restart(self) -> None:
        """A new episode begins: the next reading does not follow on from the last."""

    @abstractmethod
    def policy(self) -> "Policy":
        """Return a fresh, frozen, greedy function from a reading to an action."""

    def code_warnings(self) -> "list[str]":
        """What seems wrong with a student's code."""
        return list(getattr(self.TASK, "CODE_WARNINGS", ()))

    def untrained(self) -> "Learner":
        learner = type(self)(self.seed, sensors=self.spec.sensor_count, **self.settings)
        learner.task = self.task.fresh()
        return learner

    def state(self) -> "dict[str, Any]":
        """A copy of what was learned, as JSON values."""
        return {
            name: (as_data if name in self.ANY_SHAPE else as_plain)(getattr(self, name))
            for name in self.SAVED
        }

    def restore(self, state: "dict[str, Any]") -> None:
        """Take over a `state()`, or change nothing if it does not fit this learner."""
        for name in self.SAVED:
            own = getattr(self, name)
            fits = name in self.ANY_SHAPE or same_shape(state.get(name), as_plain(own))
            if not (fits and name in state):
                raise BadInputError(
                    "The saved {!r} does not fit this learner: it is missing, has another "
                    "shape or holds something other than finite numbers.".format(name)
                )
        for name in self.SAVED:
            own = getattr(self, name)  # one that the class holds is not this learner's to fill
            own = own if name in vars(self) else deepcopy(own)
            setattr(self, name, from_data(state[name], own))
