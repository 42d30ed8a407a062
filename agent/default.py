"""The default learner: the textbook's weights and update rule, with better things to learn from.

Its inputs and reward are the task's. Its other parts are in credit.py and exploration.py.
"""

from collections import deque

from ..tasks import Setting
from ..tasks.lamp import Lamp
from ..tasks.lamp.inputs import ALMOST_ZERO
from .credit import assign_credit
from .exploration import gain_experience, most_promising
from .linear import best, dot
from .linear_learner import LinearLearner, MadeOnFirstUse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .base import Reading
    from .linear import Vector


class DefaultLearner(LinearLearner):
    SETTINGS = {
        "alpha": Setting(0.8, 0.0, 2.0, "first step size"),
        "settle": Setting(4.7, 0.1, 1e9, "experience that halves the step size"),
        "fade": Setting(0.003, 0.0, 0.5, "share of experience lost a step, to stay adaptable"),
        "curiosity": Setting(0.6, 0.0, 100.0, "bonus for actions that it knows little about"),
        "hold": Setting(3.0, 0.0, 100.0, "steps for which an action is tried"),
        "span": Setting(2, 1, 20, "steps over which the reward is measured"),
        "delay": Setting(1, 0, 20, "steps from an action to the middle of its effect"),
        "gamma": Setting(0.0, 0.0, 1.0, "weight of future reward"),
        **Lamp.SETTINGS,
    }
    SAVED = ("weights", "experience")
    INPUT_NAMES, INPUT_HELP, REWARD_HELP = Lamp.INPUT_NAMES, Lamp.INPUT_HELP, Lamp.REWARD_HELP
    _try_left = _trust = 0.0

    def choose(self, values: "list[float]") -> int:
        """The best action, unless curiosity prefers another. That one is then held for a while."""
        if self._try_left <= 0:
            greedy, experience = best(values), self.experience
            self._tried = most_promising(values, self._x, experience, self.settings["curiosity"])
            if self._tried == greedy and any(experience[greedy]):
                return greedy
            self._try_left = self.settings["hold"]
        self.explored = True
        self._try_left -= 1
        self.task.experimenting()
        return self._tried

    def learn(self, reading: "Reading", action: int, next_reading: "Reading") -> None:
        """The reward is that of the last `span` steps, and goes to the action of `delay` ago."""
        self._current(reading)
        next_x = self._observe(next_reading)
        self._actions.append(self.spec.checked_action(action))
        before, x = self._recent[0]
        credit = assign_credit(list(self._actions), int(self.settings["delay"]))
        self._judged, self._age, self._trust = credit
        gain_experience(self.experience, self._judged, x, self._trust, self.settings["fade"])
        self.update(x, self._judged, self.reward(before, self._reading), next_x)

    def step_size(self, x: "Vector", action: int) -> float:
        settings = self.settings
        alpha = (
            self._trust
            * settings["alpha"]
            / (1 + sum(self.experience[action]) / settings["settle"])
        )
        # However large the inputs are, an update never corrects more than the whole error.
        return alpha / max(1.0, alpha * float(dot(x, x)))

    def first_weights(self) -> "list[float]":
        # Next to nothing. Exact ties would go to action 0, which happens to be a good guess.
        return [0.0] * (len(self.input_names) - 1) + [ALMOST_ZERO * self.random.random()]

    @MadeOnFirstUse
    def experience(self) -> "list[list[float]]":
        return [[0.0] * len(row) for row in self.weights]

    def _begin_episode(self) -> None:
        super()._begin_episode()
        span, delay = int(self.settings["span"]), int(self.settings["delay"])
        self._recent = deque(maxlen=span + 1)  # type: deque[tuple[Reading, Vector]]
        self._actions = deque(maxlen=2 * delay + 1)  # type: deque[int]
        self._tried, self._try_left = 0, 0.0

    def _observe(self, reading: "Reading") -> "Vector":
        super()._observe(reading)
        self._recent.append((self._reading, self._x))
        return self._x

    def _current(self, reading: "Reading") -> "Vector":
        if tuple(reading) == self._reading:
            return self._x
        # Steps were missed, so no credit goes back beyond this reading.
        self._recent.clear()
        self._actions.clear()
        return self._observe(reading)


class RandomWeights(DefaultLearner):
    """A baseline: the task's inputs, with random weights that never change."""

    def first_weights(self) -> "list[float]":
        return [self.random.gauss(0, 1) for _ in self.input_names]

    def choose(self, values: "list[float]") -> int:
        return best(values)

    def update(self, *step: "Any") -> None:
        """Nothing is learned."""
