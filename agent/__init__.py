"""Learners: readings in, actions out. All but advanced/ also runs on the brick."""

from importlib import import_module

from ..tasks import Setting
from .base import Learner
from .default import DefaultLearner
from .errors import BadInputError, LightseekerError, unknown
from .spec import STANDARD_SENSORS
from .textbook import TextbookLearner

__all__ = [
    "LEARNERS",
    "DefaultLearner",
    "Learner",
    "LightseekerError",
    "Setting",
    "TextbookLearner",
    "learner_class",
    "make_learner",
]

# Imported on demand: the brick starts slowly and has no numpy.
LEARNERS = {
    "default": ("default", "DefaultLearner"),
    "textbook": ("textbook", "TextbookLearner"),
    "sarsa": ("sarsa", "SarsaLearner"),
    "sarsa-lambda": ("sarsa", "SarsaLambdaLearner"),
    "hand-written": ("baselines", "HandWritten"),
    "random": ("baselines", "RandomDriver"),
    "random-weights": ("default", "RandomWeights"),
    "mlp": ("advanced.mlp", "MlpLearner"),
    "reinforce": ("advanced.reinforce", "ReinforceLearner"),
    "actor-critic": ("advanced.actor_critic", "ActorCriticLearner"),
    "lookahead": ("advanced.lookahead", "LookaheadLearner"),
}


def learner_class(name: str) -> "type[Learner]":
    if name not in LEARNERS:
        raise BadInputError(unknown("learner", name, LEARNERS))
    module, class_name = LEARNERS[name]
    found = getattr(import_module("." + module, __name__), class_name)  # type: type[Learner]
    return found


def make_learner(
    name: str = "default", seed: int = 0, sensors: int = STANDARD_SENSORS, **settings: float
) -> Learner:
    """Return an untrained learner. Settings left out take the learner's defaults."""
    return learner_class(name)(seed, sensors=sensors, **settings)
