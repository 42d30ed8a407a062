"""REINFORCE with a baseline: the network gives each action a probability, and no values.

After an episode, each action becomes likelier if the return that followed it beat the baseline.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...tasks import Setting
from . import senses
from .moves import MoveLearner, Reading
from .network import Floats, Network, choice_gradient, softmax, sureness_gradient

# How far the baseline moves toward the mean return of each episode.
BASELINE_RATE = 0.1


class PolicyLearner(MoveLearner):
    """What `reinforce` and `actor-critic` share: the network is the policy."""

    SETTINGS = MoveLearner.SETTINGS | {
        "gamma": Setting(0.3, 0.0, 1.0, "weight of future reward"),
        "entropy": Setting(0.15, 0.0, 10.0, "bonus for staying undecided"),
    }

    def judge(self, network: Network, reading: Reading) -> Floats:
        return softmax(network.forward(senses.inputs(reading)))

    def explore(self, values: list[float]) -> int:
        return self.random.choices(range(len(values)), values)[0]

    def improve(self, x: ArrayLike, actions: ArrayLike, advantages: ArrayLike) -> None:
        gradient = policy_gradient(self.network, x, actions, advantages, self.settings["entropy"])
        self.optimiser.step(gradient, self.settings["alpha"])


class ReinforceLearner(PolicyLearner):
    SETTINGS = PolicyLearner.SETTINGS | {
        "alpha": Setting(0.03, 0.0, 100.0, "step size"),
        "episode": Setting(5, 1, 1000, "moves between updates"),
    }
    SAVED = (*PolicyLearner.SAVED, "baseline")

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        self.baseline = 0.0
        self._episode: list[tuple[Sequence[float], int]] = []
        self._returns: list[float] = []
        self._linked = 0  # moves of the episode since the robot was last moved

    def learn_move(self, reading: Reading, action: int, after: Reading) -> tuple[float, float]:
        reward, baseline = senses.reward(reading, after), self.baseline
        self._episode.append((senses.inputs(reading), action))
        self._returns.append(0.0)
        self._linked += 1
        for age in range(self._linked):
            self._returns[-1 - age] += self.settings["gamma"] ** age * reward
        if len(self._episode) == self.settings["episode"]:
            (x, actions), returns = zip(*self._episode, strict=True), np.array(self._returns)
            self._episode, self._returns, self._linked = [], [], 0
            self.improve(x, actions, returns - baseline)
            self.baseline += BASELINE_RATE * (float(returns.mean()) - baseline)
        return reward, baseline

    def restart(self) -> None:
        super().restart()
        self._linked = 0


def policy_gradient(
    network: Network, x: ArrayLike, actions: ArrayLike, advantages: ArrayLike, entropy: float
) -> Floats:
    """Of loss = mean(-advantage * log p(action) - entropy * H), where H = -sum(p * log p)."""
    p = softmax(network.forward(x))
    toward_actions = choice_gradient(p, actions) * np.reshape(advantages, (-1, 1))
    return network.backward((toward_actions + entropy * sureness_gradient(p)) / len(p))
