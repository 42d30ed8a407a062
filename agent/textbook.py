"""The learner as a textbook has it: epsilon-greedy, with a constant step size."""

from ..tasks import Setting
from ..tasks.lamp import Lamp
from ..tasks.lamp.plain import PlainLamp
from .linear import best
from .linear_learner import LinearLearner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..tasks import Task
    from .base import Learner, Reading


class TextbookLearner(LinearLearner):
    SETTINGS = {
        "alpha": Setting(0.3, 0.0, 100.0, "step size"),
        "epsilon": Setting(0.3, 0.0, 1.0, "share of random actions"),
        "gamma": Setting(0.0, 0.0, 1.0, "weight of future reward"),
    }
    TASK = PlainLamp
    INPUT_HELP, REWARD_HELP = PlainLamp.INPUT_HELP, PlainLamp.REWARD_HELP

    @classmethod
    def for_task(cls, task: "type[Task]") -> "type[Learner]":
        return super().for_task(PlainLamp if task is Lamp else task)

    def choose(self, values: "list[float]") -> int:
        draw, epsilon = self.random.random(), self.settings["epsilon"]
        self.explored = draw < epsilon
        return epsilon_greedy(best(values), draw, epsilon, len(values))

    def first_weights(self) -> "list[float]":
        return [0.02 * self.random.random() - 0.01 for _ in self.input_names]

    def learn(self, reading: "Reading", action: int, next_reading: "Reading") -> None:
        self._judged = self.spec.checked_action(action)
        x, before = self._current(reading), self._reading
        next_x = self._observe(next_reading)
        self.update(x, self._judged, self.reward(before, self._reading), next_x)


def epsilon_greedy(greedy: int, draw: float, epsilon: float, choices: int) -> int:
    """`draw` is a random number from 0 to 1. Below epsilon, it also picks the random action."""
    if draw < epsilon:
        return int(draw / epsilon * choices)
    return greedy
