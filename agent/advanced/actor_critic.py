"""One-step actor-critic: a second network, the critic, judges each move as soon as it is made.

surprise = reward + gamma * V(next) - V(state). The critic learns to make the surprise small, and
the actor makes the action likelier if the surprise was a good one.
"""

from typing import Any

import numpy as np

from ...tasks import Setting
from ..linear import q_target
from . import senses
from .moves import Reading
from .network import Adam
from .reinforce import PolicyLearner


class ActorCriticLearner(PolicyLearner):
    SETTINGS = PolicyLearner.SETTINGS | {
        "alpha": Setting(0.015, 0.0, 100.0, "the actor's step size"),
        "critic_alpha": Setting(0.005, 0.0, 100.0, "the critic's step size"),
    }
    SAVED = (*PolicyLearner.SAVED, "critic_parameters")

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        self.critic = self.new_network(1)
        self.critic_parameters = self.critic.parameters
        self.critic_optimiser = Adam(self.critic_parameters)

    def learn_move(self, reading: Reading, action: int, after: Reading) -> tuple[float, float]:
        x = senses.inputs(reading)
        next_value = self.critic.forward(senses.inputs(after)).item()
        target = q_target(senses.reward(reading, after), self.settings["gamma"], next_value)
        value = self.critic.forward(x).item()
        surprise = target - value
        gradient = self.critic.backward(np.array([-surprise]))
        self.critic_optimiser.step(gradient, self.settings["critic_alpha"])
        self.improve([x], [action], [surprise])
        return target, value
