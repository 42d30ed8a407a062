"""The robot's default learner with other ways to explore. Inputs, reward and update stay."""

from abc import abstractmethod

from ....agent.default import DefaultLearner
from ....agent.linear import best
from ....tasks import Setting
from .exploration import epsilon_greedy, softmax


class Greedy(DefaultLearner):
    """Never explores."""

    def choose(self, values: list[float]) -> int:
        return best(values)


class Optimistic(Greedy):
    """Every weight starts high, and an action's weights fall only when it is tried."""

    SETTINGS = DefaultLearner.SETTINGS | {"optimism": Setting(0.3, 0.0, 100.0, "first weights")}

    def first_weights(self) -> list[float]:
        return [weight + self.settings["optimism"] for weight in super().first_weights()]


class RandomExplorer(DefaultLearner):
    """Motors lag, so an action that is not the greedy one is held until its effect shows."""

    _held = _steps_left = 0

    @abstractmethod
    def draw(self, values: list[float]) -> int: ...

    def choose(self, values: list[float]) -> int:
        if self._steps_left <= 0:
            self._held = self.draw(values)
            self._steps_left = 1 if self._held == best(values) else round(self.settings["hold"])
        self._steps_left -= 1
        return self._held


class EpsilonGreedy(RandomExplorer):
    SETTINGS = DefaultLearner.SETTINGS | {"epsilon": Setting(0.1, 0.0, 1.0, "random choices")}

    def draw(self, values: list[float]) -> int:
        return epsilon_greedy(self.settings["epsilon"], self.random)(values)


class Softmax(RandomExplorer):
    SETTINGS = DefaultLearner.SETTINGS | {"temperature": Setting(0.03, 1e-6, 100.0, "randomness")}

    def draw(self, values: list[float]) -> int:
        return softmax(self.settings["temperature"], self.random)(values)
