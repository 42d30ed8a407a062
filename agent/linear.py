"""Linear Q-learning with the Widrow-Hoff rule (Sutton and Barto, 2nd edition, section 9.4)."""

from math import isfinite
from operator import mul

from .base import Update
from .errors import DivergedError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any

    from .base import Reading

    # Floats, or arrays that hold one number for each of many robots.
    Vector = Sequence[Any]


def dot(weights: "Vector", x: "Vector") -> "Any":
    return sum(map(mul, weights, x))


def widrow_hoff(weights: "Vector", x: "Vector", error: "Any", alpha: float) -> "list[Any]":
    """Move each weight in proportion to its input and to the error of the prediction."""
    step = alpha * error
    return [weight + step * value for weight, value in zip(weights, x)]


def q_target(reward: "Any", gamma: float, next_value: "Any") -> "Any":
    return reward + gamma * next_value


def update(
    weights: "list[list[float]]",
    x: "Vector",
    action: int,
    reward: float,
    next_x: "Vector | None",
    alpha: float,
    gamma: float,
    age: int = 0,
) -> Update:
    """One step of Q-learning, in place. `next_x` is None when the episode has ended.

    `age` is only for display: how many steps ago the action was taken.
    """
    target = reward
    if gamma and next_x is not None:
        target = q_target(reward, gamma, max(action_values(weights, next_x)))
    prediction = dot(weights[action], x)
    weights[action] = finite(widrow_hoff(weights[action], x, target - prediction, alpha), alpha)
    return Update(x, one_hot(action, len(weights)), reward, target, prediction, alpha, age)


def one_hot(action: int, count: int) -> "list[float]":
    """All of an update's credit for one of so many actions."""
    credit = [0.0] * count
    credit[action] = 1.0
    return credit


def action_values(weights: "Sequence[Vector]", x: "Vector") -> "list[Any]":
    return [sum(map(mul, row, x)) for row in weights]


def best(values: "Sequence[float]") -> int:
    return values.index(max(values))


def finite(weights: "list[float]", alpha: float) -> "list[float]":
    """Pass new weights through, unless they have blown up."""
    if not isfinite(dot(weights, weights)):
        raise diverged(alpha)
    return weights


def diverged(alpha: float) -> DivergedError:
    return DivergedError(
        "The weights grew without bound with alpha = {:g}. Try a smaller alpha.".format(alpha)
    )


class GreedyPolicy:
    """A frozen copy of the weights that always takes the action of highest value."""

    # The learner that works out `features` for this policy alone, if there is one.
    twin = None  # type: Any

    def __init__(self, weights: "Sequence[Vector]", features: "Callable[[Reading], Vector]"):
        self.weights = [list(row) for row in weights]
        self.features = features
        self.last_values = []  # type: list[float]

    def __call__(self, reading: "Reading") -> int:
        self.last_values = action_values(self.weights, self.features(reading))
        return best(self.last_values)
