"""What the default and the textbook learner share: a linear Q-learner with replaceable parts."""

from abc import abstractmethod
from copy import copy

from ..tasks import Setting, Step
from .base import Learner
from .linear import GreedyPolicy, action_values, best, update

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any, ClassVar

    from ..tasks import Task
    from .base import Policy, Reading
    from .linear import Vector

# `inputs` is called once with this, to count what it returns.
SAMPLE_READING = (20.0, 30.0, 10.0)
# A setting only for the tasks that give it a value in LEARNING.
CENTRING = Setting(
    0.0, 0.0, 1.0, "how fast the mean reward, which is subtracted, follows the reward"
)


class MadeOnFirstUse:
    """Like `functools.cached_property`, which Python 3.5 lacks."""

    def __init__(self, make: "Callable[[Any], Any]") -> None:
        self._make = make

    def __get__(self, owner: object, kind: type) -> "Any":
        if owner is None:
            return self
        value = vars(owner)[self._make.__name__] = self._make(owner)
        return value


class LinearLearner(Learner):
    """Q(s, a) = weights[a] . inputs(s). Replace `inputs`, `reward`, `choose` or `update`."""

    SAVED = ("weights",)  # type: ClassVar[tuple[str, ...]]
    # The action that is being learned from, and how many steps ago it was taken.
    _judged = _age = 0
    _usual_reward = None  # type: float | None

    def __init__(self, seed: int = 0, **settings: "Any") -> None:
        super().__init__(seed, **settings)
        # These wait for their first use, since `inputs` may need what a subclass sets up next.
        del self.input_names, self.weights
        self._begin_episode()

    @classmethod
    def for_task(cls, task: "type[Task]") -> "type[Learner]":
        """Our settings take the task's usual values. Those that a subclass wrote stay."""
        kind = super().for_task(task)
        ours = next(one for one in cls.__mro__ if LinearLearner in one.__bases__ or one is Learner)
        known = dict(getattr(ours, "SETTINGS", {}), centring=CENTRING)
        for name, usual in task.LEARNING.items() if kind is not cls else ():
            old = known.get(name)
            if old is not None and kind.SETTINGS.get(name, old) is old:
                kind.SETTINGS[name] = Setting(type(old.default)(usual), old.low, old.high, old.help)
        return kind

    def inputs(self, reading: "Reading") -> "Sequence[float]":
        """The numbers that the weights multiply. There may be any number of them."""
        return self.task.inputs(reading)

    def reward(self, reading: "Reading", next_reading: "Reading") -> float:
        """How good the change from one reading to a later one was."""
        step = Step(0, 0.0, "learn", self.spec.wheels[self._judged])
        step.reading, step.action, step.next_reading = reading, self._judged, next_reading
        step.bumped = self.bumped
        return self.task.reward(step)

    def update(self, x: "Vector", action: int, reward: float, next_x: "Vector") -> None:
        """Change `self.weights`, after the action led from inputs x to next_x."""
        alpha, gamma = self.step_size(x, action), self.settings["gamma"]
        earned = self.centred(reward)
        done = update(self.weights, x, action, earned, next_x, alpha, gamma, self._age)
        self.last_update = done if earned == reward else done._replace(reward=reward)

    def centred(self, reward: float) -> float:
        """The reward less its recent mean, if the task asks for that (reward centring).

        A reward for where the robot is would drown the little that one action changes.
        """
        rate = self.settings.get("centring")
        if not rate:
            return reward
        usual = reward if self._usual_reward is None else self._usual_reward
        self._usual_reward = usual + rate * (reward - usual)
        return reward - usual

    def step_size(self, x: "Vector", action: int) -> float:
        return self.settings["alpha"]

    @abstractmethod
    def choose(self, values: "list[float]") -> int:
        """The action to take while exploring, given each action's value."""

    @abstractmethod
    def first_weights(self) -> "list[float]":
        """One action's weights before any learning."""

    @MadeOnFirstUse
    def input_names(self) -> "tuple[str, ...]":
        sensors, sample = self.spec.sensor_names, copy(self)
        sample.task = self.task.fresh()
        count = len(sample.inputs(SAMPLE_READING[: len(sensors)]))
        of_task = self.INPUT_NAMES is self.TASK.INPUT_NAMES
        names = tuple(self.task.input_names(sensors) if of_task else self.INPUT_NAMES or sensors)
        names = names[:count]
        return names + tuple("input {}".format(i + 1) for i in range(len(names), count))

    @MadeOnFirstUse
    def weights(self) -> "list[list[float]]":
        return [self.first_weights() for _ in range(self.spec.action_count)]

    def restart(self) -> None:
        self.task.restart()
        self._begin_episode()

    def _begin_episode(self) -> None:
        self._reading = ()  # type: Reading
        self._x = ()  # type: Vector
        self._acted_on = None  # type: Reading | None
        self._usual_reward = None

    def act(self, reading: "Reading") -> int:
        if self._acted_on is self._reading:  # no `learn` since: a new step, even in the same light
            self._reading = ()
        values = self.last_values = action_values(self.weights, self._current(reading))
        self._acted_on = self._reading
        greedy = best(values)
        self.explored = False
        if not self.exploring:
            return greedy
        action = self.choose(list(values))
        self.explored = self.explored or action != greedy
        return action

    def policy(self) -> "Policy":
        # Inputs may remember earlier readings, so each policy has a learner of its own for them.
        # A student's subclass may use the names of these three methods for something else.
        twin = Learner.untrained(self)
        if self.inputs.__module__ != __name__:  # a student's inputs may use what was learned
            Learner.restore(twin, Learner.state(self))
        policy = GreedyPolicy(self.weights, twin._observe)  # type: ignore[attr-defined]
        policy.twin = twin
        return policy

    def _observe(self, reading: "Reading") -> "Vector":
        """Take in the next reading, and return its inputs."""
        self._reading = self.task.look(self.spec.checked_reading(reading))
        self._x = tuple(self.inputs(self._reading))
        return self._x

    def _current(self, reading: "Reading") -> "Vector":
        """The inputs for a reading, which is usually the one that the last step ended with."""
        return self._x if tuple(reading) == self._reading else self._observe(reading)
