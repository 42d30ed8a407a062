"""Frozen policies for many robots: as arrays where the learner allows it, or else one by one."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import Any

import numpy as np

from ...agent import Learner, linear
from ...agent.baselines import SPIN_LEFT, HandWritten
from ...agent.default import DefaultLearner
from ...agent.linear_learner import LinearLearner
from ...agent.own.code import our_parent, own_classes, replaced
from ...agent.spec import RobotSpec
from ...sim.body import select
from ...sim.world import Floats
from ...tasks.lamp import Lamp
from ...tasks.lamp.plain import PlainLamp
from .batch_robots import Actions, Mask, Readings

# What a subclass can replace, and still have its parent's frozen policy.
LEARNING_PARTS = {"reward", "choose", "update", "first_weights", "act", "learn", "step_size"}
LEARNING_PARTS |= {"ACTIONS", "INPUT_NAMES", "SETTINGS", "SAVED", "INPUT_HELP", "REWARD_HELP"}


def frozen_policies(learners: Sequence[Learner], copies: int) -> "Policies":
    """`copies` in a row of each learner's policy."""
    first = learners[0]
    if all(type(learner) is HandWritten for learner in learners) and first.spec == RobotSpec():
        return _SteerByThree(first.spec, [])
    if all(map(_works_on_arrays, set(map(type, learners)))):
        weights = np.stack([learner.weights for learner in learners], axis=-1)
        return LinearPolicies(first, weights, copies)
    return Policies(first.spec, [one.policy() for one in learners for _ in range(copies)])


def twin_of(learner: Learner, **instead: Any) -> Learner:
    """A copy of what it has learned, so that trials leave its training as it is."""
    twin = learner.untrained()
    twin.restore(learner.state() | instead)
    return twin


def needs_only_weights(learner: Learner) -> bool:
    """Whether the frozen policy follows from the weights, which the log holds for every step."""
    linear_only = isinstance(learner, LinearLearner) and "policy" not in replaced(type(learner))
    return linear_only and set(learner.SAVED) <= set(DefaultLearner.SAVED)


def _works_on_arrays(kind: type[Learner]) -> bool:
    """True if a subclass changes only how it learns, so that its policy is its parent's."""
    parent = our_parent(kind)
    ours = (
        issubclass(parent, LinearLearner)
        and issubclass(kind.TASK, Lamp)
        and not own_classes(kind.TASK)
    )
    # A student's file may also have put its own inputs into our class.
    untouched = ours and parent.inputs.__module__ == LinearLearner.__module__
    return untouched and replaced(kind) <= LEARNING_PARTS


def each_reading(readings: Readings) -> list[tuple[float, ...]]:
    return list(zip(*(sensor.tolist() for sensor in readings), strict=True))


def checked_actions(spec: RobotSpec, actions: Sequence[Any]) -> Actions:
    for action in set(actions):
        spec.checked_action(action)
    return np.array(actions, dtype=np.intp)


class Policies:
    """Any functions from a reading to an action, one for each robot."""

    def __init__(self, spec: RobotSpec, policies: Sequence[Callable[[Any], int]]) -> None:
        self.spec, self._policies = spec, policies

    def __call__(self, readings: Readings, under_way: Mask) -> Actions:
        seen = each_reading([sensor[under_way] for sensor in readings])
        pairs = zip(compress(self._policies, under_way.tolist()), seen, strict=True)
        actions = np.zeros(len(under_way), dtype=np.intp)
        actions[under_way] = checked_actions(self.spec, [choose(one) for choose, one in pairs])
        return actions

    def keep(self, which: Mask) -> None:
        self._policies = list(compress(self._policies, which.tolist()))


class LinearPolicies(Policies):
    """Greedy policies of learners like `model`. The last axis of the weights is the seed."""

    def __init__(self, model: Any, weights: Floats, copies: int) -> None:
        self.spec = model.spec
        self._weights = np.repeat(weights, copies, axis=-1)
        self._eye = model.TASK.new_eye(np.maximum, np.minimum, np.where)
        self._inputs: Any = PlainLamp().inputs if model.TASK is PlainLamp else self._eye

    def __call__(self, readings: Readings, under_way: Mask) -> Actions:
        values = linear.action_values(list(self._weights), self._inputs(readings))
        return np.asarray(np.argmax(values, axis=0))

    def keep(self, which: Mask) -> None:
        robots = np.flatnonzero(which)
        self._weights = self._weights.take(robots, axis=-1)
        memory = vars(self._eye)
        memory.update({name: select(value, robots) for name, value in memory.items()})


class _SteerByThree(Policies):
    """`baselines.steer_by_three` for arrays."""

    def __call__(self, readings: Readings, under_way: Mask) -> Actions:
        left, middle, right = readings
        return np.asarray(((left > middle) | (right > middle)) * (SPIN_LEFT + (right > left)))
