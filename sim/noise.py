"""Each seed's stream of standard normal numbers, drawn in blocks for speed."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

# One for each wheel's slip and each sensor's noise.
DRAWS_A_STEP = 5
STEPS_A_BLOCK = 128


class Noise:
    def __init__(self, seed: int, stream: int) -> None:
        self._generator = np.random.default_rng([seed, stream])
        self._waiting: list[list[float]] = []

    def draw(self) -> list[float]:
        if not self._waiting:
            block = self._generator.standard_normal((STEPS_A_BLOCK, DRAWS_A_STEP))
            self._waiting = block[::-1].tolist()
        return self._waiting.pop()


class CrowdNoise:
    """A seed's stream serves all its copies in turn, whether or not some have been dropped."""

    def __init__(self, seeds: Sequence[int], stream: int, copies: int) -> None:
        self._generators = [np.random.default_rng([seed, stream]) for seed in seeds]
        # Short blocks waste little on robots that are about to be dropped.
        steps = max(STEPS_A_BLOCK // copies, 10)
        self._block = np.empty((steps, DRAWS_A_STEP, len(seeds), copies))
        self._step = 0
        self._robots: NDArray[np.intp] | None = None

    def serve_only(self, robots: NDArray[np.intp]) -> None:
        self._robots = robots

    def draw(self) -> list[NDArray[np.float64]]:
        if self._step == 0:
            self._fill()
        draws = self._block[self._step].reshape(DRAWS_A_STEP, -1)
        self._step = (self._step + 1) % len(self._block)
        return list(draws if self._robots is None else draws.take(self._robots, axis=1))

    def _fill(self) -> None:
        steps, _, seeds, copies = self._block.shape
        wanted = range(seeds) if self._robots is None else set((self._robots // copies).tolist())
        for seed in wanted:
            self._block[:, :, seed] = self._generators[seed].standard_normal(
                (steps, DRAWS_A_STEP, copies)
            )
