"""What `mlp` and `lookahead` share: they remember moves, and learn from them again and again."""

from abc import abstractmethod
from typing import Any

import numpy as np

from ...tasks import Setting
from ..linear import best
from ..textbook import epsilon_greedy
from .moves import MoveLearner, Reading
from .network import Floats

REMEMBERED_MOVES = 500
BATCH = 32
# Exploration starts at 100%, and comes halfway down to epsilon in this many moves.
HALF_LIFE = 10


class ReplayLearner(MoveLearner):
    SETTINGS = MoveLearner.SETTINGS | {
        "alpha": Setting(0.01, 0.0, 100.0, "step size"),
        "epsilon": Setting(0.15, 0.0, 1.0, "share of random moves, after the first few"),
        "replays": Setting(2, 1, 100, "batches of remembered moves learned after each move"),
    }
    # The memory is saved too, or a resumed run would fit its first few moves and forget the rest.
    SAVED = (*MoveLearner.SAVED, "memory")

    def __init__(self, seed: int = 0, **settings: Any) -> None:
        super().__init__(seed, **settings)
        self.memory = np.zeros((REMEMBERED_MOVES, 7))  # reading, action, reading after

    @abstractmethod
    def gradient(self, readings: Floats, taken: Floats, afters: Floats) -> Floats:
        """d loss / d parameters. Each row is a move, and `taken` is 1 at its action, else 0."""

    def explore(self, values: list[float]) -> int:
        least = self.settings["epsilon"]
        epsilon = least + (1 - least) * 0.5 ** (self.moves / HALF_LIFE)
        return epsilon_greedy(best(values), self.random.random(), epsilon, len(values))

    def remember_and_replay(self, reading: Reading, action: int, after: Reading) -> None:
        self.memory[self.moves % REMEMBERED_MOVES] = *reading, action, *after
        filled = min(self.moves + 1, REMEMBERED_MOVES)
        for _ in range(int(self.settings["replays"])):
            batch = self.memory[self.generator.integers(filled, size=BATCH)]
            taken = batch[:, 3:4] == np.arange(self.spec.action_count)
            gradient = self.gradient(batch[:, :3], taken, batch[:, 4:])
            self.optimiser.step(gradient, self.settings["alpha"])
