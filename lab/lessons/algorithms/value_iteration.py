"""Value iteration: the exact values, worked out from the rules of the world with no learning."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ....agent.linear import q_target

Floats = NDArray[np.float64]
MOST_SWEEPS = 100_000


class Move(NamedTuple):
    """One thing that an action can lead to."""

    probability: float
    state: int
    reward: float
    ended: bool


class Rules:
    """A Markov decision process: `moves[state][action]`, and the chance of starting in a state."""

    def __init__(self, moves: Sequence[Sequence[Sequence[Move]]], starts: Sequence[float]) -> None:
        self.moves = moves
        self.starts = np.asarray(starts, dtype=float)
        self.shape = len(moves), len(moves[0])
        choices = [choice for by_action in moves for choice in by_action]
        self._choice = np.repeat(np.arange(len(choices)), [len(choice) for choice in choices])
        columns = np.array([move for choice in choices for move in choice], dtype=float).T
        self._probability, state, self._reward, ended = columns.copy()
        self._state, self._goes_on = state.astype(int), 1 - ended

    def changed(self, change: Callable[[int, Move], Move]) -> "Rules":
        """`change` is given a state and one of its moves."""
        moves = [
            [[change(state, move) for move in choice] for choice in by_action]
            for state, by_action in enumerate(self.moves)
        ]
        return Rules(moves, self.starts.tolist())

    def look_ahead(self, values: Floats, gamma: float) -> Floats:
        """Q(s, a): the mean of Q-learning's target over all that can happen."""
        targets = q_target(self._reward, gamma, self._goes_on * values[self._state])
        sums = np.bincount(self._choice, self._probability * targets)
        return sums.astype(float, copy=False).reshape(self.shape)


def value_iteration(
    rules: Rules, gamma: float, sweeps: int = MOST_SWEEPS, policy: Sequence[int] | None = None
) -> Floats:
    """The value of each state under the best policy, or under `policy` if one is given.

    After n sweeps these are the exact values of an episode that is cut off after n steps.
    """
    values = np.zeros(rules.shape[0])
    followed = None if policy is None else (np.arange(len(values)), np.array(policy))
    for _ in range(sweeps):
        before, q = values, rules.look_ahead(values, gamma)
        values = q.max(axis=1) if followed is None else q[followed]
        # The test is relative, because states far from the reward have tiny values.
        if (np.abs(values - before) <= 1e-12 * np.abs(values)).all():
            break
    return values
