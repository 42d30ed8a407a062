"""Least squares over a chain of steps and a few numbers that all the steps share.

Each step's errors depend on its own row of the path and the one before, so the normal equations
are banded, and solving them takes time in proportion to the number of steps.
"""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_solve_banded, cholesky_banded

from ...sim.world import Floats

NUDGE = 1e-6
WIDTH = 3
# Keeps what no error depends on, such as the heading after a pause, where it is.
ANCHOR = 1e-2


def _products(left: Floats, right: Floats) -> Floats:
    """`left.T @ right` without BLAS, whose threads cost far more than they give at this size."""
    return np.asarray(np.einsum("ni,n...->i...", left, right))


class Slopes:
    """The errors near one point, as straight lines. `errors(shared, path)` has a row a step."""

    def __init__(
        self, errors: Callable[[Floats, Floats], Floats], shared: Floats, path: Floats
    ) -> None:
        self.here = errors(shared, path)
        nudged = [errors(shared + nudge, path) for nudge in np.eye(len(shared)) * NUDGE]
        self._shared = (np.stack(nudged, axis=-1) - self.here[..., None]) / NUDGE
        self._own, self._before = np.zeros((2, *self.here.shape, WIDTH))
        # Nudging every other step at once keeps the effects apart.
        for column, parity in np.ndindex(WIDTH, 2):
            moved = path.copy()
            moved[parity::2, column] += NUDGE
            slope = (errors(shared, moved) - self.here) / NUDGE
            self._own[parity::2, :, column] = slope[parity::2]
            self._before[1 - parity :: 2, :, column] = slope[1 - parity :: 2]

        own, before = self._own.mT, self._before.mT
        diagonal = own @ self._own
        diagonal[:-1] += before[1:] @ self._before[1:]
        blocks = np.zeros((len(path), 3 * WIDTH, WIDTH))
        blocks[:, :WIDTH], blocks[:-1, WIDTH : 2 * WIDTH] = diagonal, own[1:] @ self._before[1:]
        columns = np.arange(WIDTH)
        self._bands = np.array([blocks[:, columns + k, columns].ravel() for k in range(2 * WIDTH)])
        self._bands[0] += ANCHOR
        self._bands[0, WIDTH - 1] += 1e6  # headings count from the first one
        self._border = self._onto_path(self._shared)

    def _onto_path(self, errors: Floats) -> Floats:
        pull = self._own.mT @ errors
        pull[:-1] += self._before[1:].mT @ errors[1:]
        return np.asarray(pull.reshape(-1, errors.shape[-1]))

    def _factor(self, damping: float) -> tuple[Floats, bool]:
        bands = self._bands.copy()
        bands[0] *= 1 + damping
        return cholesky_banded(bands, lower=True), True

    def step(self, shared: Floats, damping: float) -> tuple[Floats, Floats, Floats]:
        """A Levenberg-Marquardt step for the shared numbers and the path, and their covariance.

        The shared numbers are also held toward 0, with a spread of 1.
        """
        slopes = self._shared.reshape(-1, len(shared))
        pull = self._onto_path(self.here[..., None])
        solved = cho_solve_banded(self._factor(damping), np.c_[self._border, pull])
        through, alone = solved[:, :-1], solved[:, -1]
        curvature = _products(slopes, slopes) + np.eye(len(shared))
        curvature *= 1 + damping * np.eye(len(shared))
        covariance = np.asarray(np.linalg.inv(curvature - _products(self._border, through)), float)
        slope = _products(slopes, self.here.ravel()) + shared - _products(self._border, alone)
        change = -covariance @ slope
        return change, -(alone + _products(through.T, change)).reshape(-1, WIDTH), covariance

    def absorbed(self) -> Floats:
        """For each error, roughly the share of its noise that the path soaks up."""
        signs = np.random.default_rng(0).choice([-1.0, 1.0], (*self.here.shape, 12))
        solved = cho_solve_banded(self._factor(0), self._onto_path(signs))
        moved = solved.reshape(len(signs), WIDTH, -1)
        echo = self._own @ moved
        echo[1:] += self._before[1:] @ moved[:-1]
        return np.asarray((signs * echo).mean(axis=2))
