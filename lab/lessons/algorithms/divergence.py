"""The smallest case in which linear Q-learning diverges, after Tsitsiklis and Van Roy.

There are two states and one action. A leads to B, and B to itself. Every reward is 0, so the true
values are 0. With one weight w and the inputs 1 and 2, Q(A) = w and Q(B) = 2 w: raising Q(A)
toward Q(B) raises Q(B) twice as much.
"""

from ....agent.linear import dot, update

A, B = 0, 1
ALPHA = 0.1
UPDATES = 200
Inputs = tuple[list[float], list[float]]  # of A and of B
SHARED_WEIGHT, TABLE = ([1.0], [2.0]), ([1.0, 0.0], [0.0, 1.0])


def cases(gamma: float) -> dict[str, list[float]]:
    """The case that can diverge, then the same with each of its three causes removed."""
    return {
        "one weight, updated evenly": values_of_b(SHARED_WEIGHT, gamma, evenly=True),
        "a table instead": values_of_b(TABLE, gamma, evenly=True),
        "updated as visited instead": values_of_b(SHARED_WEIGHT, gamma, evenly=False),
        "gamma 0 instead": values_of_b(SHARED_WEIGHT, 0.0, evenly=True),
    }


def values_of_b(inputs: Inputs, gamma: float, evenly: bool) -> list[float]:
    """Q(B) at the start and after each update.

    `evenly` updates A and B in turn, as a replay might. Otherwise the updates follow the states as
    they really come: A once, and B ever after.
    """
    weights = [[1.0, 2.0][: len(inputs[A])]]  # either way, Q(A) = 1 and Q(B) = 2
    history = [dot(weights[0], inputs[B])]
    for number in range(UPDATES):
        state = number % 2 if evenly else min(number, B)
        update(weights, inputs[state], 0, 0.0, inputs[B], ALPHA, gamma)
        history.append(dot(weights[0], inputs[B]))
    return history
