"""Q-learning from a reward that comes only on arrival: linear, and with a multi-layer network.

Both learners get the same inputs, explore alike, and learn from random batches of their past moves.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

import numpy as np

from ....agent.advanced import senses
from ....agent.advanced.mlp import q_gradient
from ....agent.advanced.network import Adam, Floats, Network
from ....agent.errors import DivergedError
from ....agent.linear import action_values, best, update
from ....agent.spec import RobotSpec
from ....agent.textbook import epsilon_greedy

ACTION_COUNT = RobotSpec().action_count
INPUT_COUNT = 5
HIDDEN_UNITS = 16
MOVES_BETWEEN_REPLAYS = 4


def inputs(reading: Sequence[float]) -> list[float]:
    """Three contrasts, the brightness (a hint of the distance), and 1 as a bias."""
    contrasts = [value / senses.LARGEST_CONTRAST for value in senses.inputs(reading)]
    return [*contrasts, senses.brightness(reading) / 100, 1.0]


class ArrivalLearner(ABC):
    """The reward is 1 for the move that arrives, which also ends the episode, and 0 otherwise."""

    BATCH: int

    def __init__(self, seed: int, alpha: float, gamma: float, moves: int) -> None:
        self.alpha, self.gamma = alpha, gamma
        self.diverged = False
        self.random, self.generator = Random(seed), np.random.default_rng(seed)
        self._memory = np.zeros((moves, 2 * INPUT_COUNT + 2))
        self._filled = 0

    @abstractmethod
    def values(self, x: list[float]) -> list[float]: ...

    @abstractmethod
    def replay(self, x: Floats, actions: Floats, next_x: Floats, arrived: Floats) -> None:
        """Learn from a batch with one move in each row."""

    def act(self, x: list[float], epsilon: float) -> int:
        greedy = best(self.values(x))
        return int(epsilon_greedy(greedy, self.random.random(), epsilon, ACTION_COUNT))

    def greedy(self, reading: Sequence[float]) -> int:
        return best(self.values(inputs(reading)))

    def learn(self, x: list[float], action: int, next_x: list[float], arrived: bool) -> None:
        self._memory[self._filled] = *x, action, *next_x, arrived
        self._filled += 1
        if self.diverged or self._filled % MOVES_BETWEEN_REPLAYS:
            return
        batch, n = self._memory[self.generator.integers(self._filled, size=self.BATCH)], INPUT_COUNT
        try:
            self.replay(batch[:, :n], batch[:, n], batch[:, n + 1 : -1], batch[:, -1])
        except DivergedError:
            self.diverged = True


class Linear(ArrivalLearner):
    """The robot's own update rule, one move at a time."""

    BATCH = 16

    def __init__(self, seed: int, alpha: float, gamma: float, moves: int) -> None:
        super().__init__(seed, alpha, gamma, moves)
        self.weights = [[0.0] * INPUT_COUNT for _ in range(ACTION_COUNT)]

    def values(self, x: list[float]) -> list[float]:
        return action_values(self.weights, x)

    def replay(self, x: Floats, actions: Floats, next_x: Floats, arrived: Floats) -> None:
        moves = zip(x.tolist(), actions.tolist(), next_x.tolist(), arrived.tolist(), strict=True)
        for before, action, after, reward in moves:
            following = None if reward else after
            update(self.weights, before, int(action), reward, following, self.alpha, self.gamma)


class MultiLayer(ArrivalLearner):
    """The update of the `mlp` learner, one step for the whole batch."""

    BATCH = 64

    def __init__(self, seed: int, alpha: float, gamma: float, moves: int) -> None:
        super().__init__(seed, alpha, gamma, moves)
        self.network = Network([INPUT_COUNT, HIDDEN_UNITS, ACTION_COUNT], self.generator).silenced()
        self._optimiser = Adam(self.network.parameters)

    def values(self, x: list[float]) -> list[float]:
        return list(self.network.forward(x).tolist())

    def replay(self, x: Floats, actions: Floats, next_x: Floats, arrived: Floats) -> None:
        taken = actions[:, None] == np.arange(ACTION_COUNT)
        gradient = q_gradient(self.network, x, taken, arrived, next_x, self.gamma * (1 - arrived))
        self._optimiser.step(gradient, self.alpha)
