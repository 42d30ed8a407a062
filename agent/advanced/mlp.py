"""Q-learning with a multi-layer network in place of the 15 weights.

loss = (reward + gamma * max Q(next, .) - Q(state, action))^2 / 2, with the target held fixed.
"""

import numpy as np
from numpy.typing import ArrayLike

from ...tasks import Setting
from ..linear import q_target
from . import senses
from .moves import Reading
from .network import Floats, Network
from .replay import ReplayLearner


class MlpLearner(ReplayLearner):
    SETTINGS = ReplayLearner.SETTINGS | {"gamma": Setting(0.3, 0.0, 1.0, "weight of future reward")}

    def judge(self, network: Network, reading: Reading) -> Floats:
        return network.forward(senses.inputs(reading))

    def learn_move(self, reading: Reading, action: int, after: Reading) -> tuple[float, float]:
        next_value = self.judge(self.network, after).max()
        target = q_target(senses.reward(reading, after), self.settings["gamma"], next_value)
        prediction = self.judge(self.network, reading)[action]
        self.remember_and_replay(reading, action, after)
        return target, prediction

    def gradient(self, readings: Floats, taken: Floats, afters: Floats) -> Floats:
        x, next_x = senses.input_rows(readings), senses.input_rows(afters)
        rewards = senses.reward(readings.T, afters.T)
        return q_gradient(self.network, x, taken, rewards, next_x, self.settings["gamma"])


def q_gradient(
    network: Network, x: Floats, taken: Floats, rewards: Floats, next_x: Floats, gamma: ArrayLike
) -> Floats:
    """One move in each row. Give a move that ended its episode a gamma of 0."""
    targets = rewards + np.multiply(gamma, network.forward(next_x).max(axis=1))
    errors = network.forward(x) - targets[:, None]
    return network.backward(errors * taken / len(x))
