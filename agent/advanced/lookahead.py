"""Learns what each action does to the readings, then tries out plans in its head.

The network is a model: from a reading, it predicts how each action would change all three
sensors. Its loss is half the squared error of that prediction. It learns no values and no policy.
"""

import numpy as np

from ...tasks import Setting
from . import senses
from .moves import Reading
from .network import Floats, Network
from .replay import ReplayLearner

# The model's unit of change, in units of input. A move can change a reading by several of those.
CHANGE_UNIT = 3.0


class LookaheadLearner(ReplayLearner):
    SETTINGS = ReplayLearner.SETTINGS | {
        "depth": Setting(2, 1, 5, "moves in a plan"),
        "gamma": Setting(0.3, 0.0, 1.0, "weight of each later move of a plan"),
    }
    OUTPUTS_AN_ACTION = senses.INPUT_COUNT

    def judge(self, network: Network, reading: Reading) -> Floats:
        depth, gamma = int(self.settings["depth"]), self.settings["gamma"]
        values: Floats = plan(network, np.array([reading], dtype=float), depth, gamma)[0]
        return values

    def learn_move(self, reading: Reading, action: int, after: Reading) -> tuple[float, float]:
        foreseen = imagine(self.network, np.array([reading], dtype=float))[0, action]
        self.remember_and_replay(reading, action, after)
        return senses.reward(reading, after), senses.reward(reading, foreseen)

    def gradient(self, readings: Floats, taken: Floats, afters: Floats) -> Floats:
        errors = (imagine(self.network, readings) - afters[:, None]) / _units(readings)
        of_taken = errors * taken[..., None]
        return self.network.backward(of_taken.reshape(len(readings), -1) / len(readings))


def imagine(model: Network, readings: Floats) -> Floats:
    """The readings that the model expects: [row of `readings`, action, sensor]."""
    changes = model.forward(senses.input_rows(readings)).reshape(
        len(readings), -1, senses.INPUT_COUNT
    )
    return readings[:, None] + changes * _units(readings)


def plan(model: Network, readings: Floats, depth: int, gamma: float) -> Floats:
    """For each row and action, the reward of the best `depth` moves that begin with it."""
    afters = imagine(model, readings)
    values: Floats = senses.reward(readings.T[..., None], afters.transpose(2, 0, 1))
    if depth > 1:
        later = plan(model, afters.reshape(-1, senses.INPUT_COUNT), depth - 1, gamma)
        values += gamma * later.max(axis=1).reshape(values.shape)
    return values


def _units(readings: Floats) -> Floats:
    units: Floats = CHANGE_UNIT * senses.scale(readings.T)[:, None, None]
    return units
