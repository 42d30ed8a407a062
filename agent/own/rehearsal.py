"""Finds out whether a student's code does on the brick's Python 3.5 what it does on the laptop.

No list of the differences could be complete, so both learn from the same made-up steps.
"""

import io
import random
from contextlib import redirect_stdout
from math import isclose

from ..errors import BadInputError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..base import Learner

READINGS = ((5, 5, 5), (30, 12, 4), (41, 60, 9), (8, 75, 50), (2, 20, 64), (3, 4, 6), (90, 95, 85))


def rehearse(kind: "type[Learner]", sensors: int) -> "list[float]":
    """Its choices and weights. The file may keep things from this, so load it anew for a run."""
    chance, readings = random.getstate(), [reading[:sensors] for reading in 2 * READINGS]
    random.seed(0)
    with redirect_stdout(io.StringIO()):
        learner, actions = kind(0, sensors=sensors), []
        for reading, next_reading in zip(readings, readings[1:]):
            actions.append(learner.act(reading))
            learner.learn(reading, actions[-1], next_reading)
        actions += map(learner.policy(), readings)
    random.setstate(chance)
    return actions + [float(weight) for row in learner.weights for weight in row]


def check_rehearsal(kind: "type[Learner]", sensors: int, on_laptop: "list[float]") -> None:
    pairs = zip(rehearse(kind, sensors), on_laptop)
    if not all(isclose(here, there, rel_tol=1e-6, abs_tol=1e-9) for here, there in pairs):
        raise BadInputError(
            "It learns something else on the brick than on the laptop. The usual cause is a walk "
            "through a dict or a set, whose order Python 3.5 does not keep. Use a list."
        )
