"""A batch of robots and learners computes what each would alone."""

import numpy as np
import pytest

from lightseeker.agent import DefaultLearner, TextbookLearner, make_learner
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.evaluation.policies import LinearPolicies, Policies, frozen_policies
from lightseeker.lab.evaluation.trials import Arrivals
from lightseeker.lab.rooms import load_room
from lightseeker.lab.settings import Settings
from lightseeker.lab.sweep.training import Training
from lightseeker.robot.driver import Driver
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.world import World

SEEDS = [0, 1, 4_000_000_000]
MISWIRED = {
    "room.wiring": {"sensors": [3, 2, 1], "motors": ["C", "B"], "motor_signs": [1, -1]},
    "wiring.motor_signs": [-1, 1],
    "calibration": {"offsets": [2, 0, -1], "gains": [1.1, 1, 0.9]},
    "drive": {"wheel_speed": 600, "step_seconds": 0.25},
}


class Reversing(DefaultLearner):
    ACTIONS = (*DefaultLearner.ACTIONS, ("reverse", (-0.5, -0.5)), ("wait", (0, 0)))


def train_alone(learner, room, settings, steps, trial_steps):
    """One robot, placed anew when a trial would end."""
    world = World(room, learner.seed)
    robot = SimRobot(Chassis(world, settings.wiring), settings.wiring)
    driver = Driver(robot, learner.spec, settings.model_dump())
    reading, age = driver.read(), 0
    learner.restart()
    for _ in range(steps):
        action = learner.act(reading)
        before, reading, age = reading, driver.step(action), age + 1
        learner.learn(before, action, reading)
        if world.lamp_distance() <= 0.25 or age == trial_steps:
            world.place_anew()
            learner.restart()
            reading, age = driver.read(), 0
    return learner


def one_by_one(learners, copies):
    return Policies(learners[0].spec, [one.policy() for one in learners for _ in range(copies)])


@pytest.mark.parametrize(
    ("kind", "room", "changes"),
    [
        (TextbookLearner, "rough", {}),
        (TextbookLearner, "lamp", {"learning.gamma": 0.5, "wiring.sensors": [1, 3]}),
        (DefaultLearner, "curtained", {}),
        (DefaultLearner, "curtained", {"wiring.sensors": 2}),
        (DefaultLearner, "rough", MISWIRED),
        (Reversing, "lamp", {}),
    ],
)
def test_sweeps_and_single_runs_compute_the_same_thing(kind, room, changes):
    settings = Settings().changed(changes)
    rooms = [load_room(room, seed, settings.room) for seed in SEEDS]
    cohort = Cohort(rooms, SEEDS, settings.drive, settings.wiring, settings.calibration)
    together, alone = (
        [kind(seed, sensors=len(settings.wiring.sensors), **settings.learning) for seed in SEEDS]
        for _ in range(2)
    )
    Training(cohort, together).run(550)
    for learner, own in zip(alone, rooms, strict=True):
        train_alone(learner, own, settings, 550, cohort.trial_steps())
    weights = [learner.weights for learner in together]
    np.testing.assert_allclose(weights, [learner.weights for learner in alone], atol=1e-9)
    arrays = frozen_policies(together, 12)
    assert isinstance(arrays, LinearPolicies)
    batched, single = (
        Arrivals(kind.TASK, cohort, 12).figures_of(each, cohort)
        for each in (arrays, one_by_one(alone, 12))
    )
    assert batched["mean_steps"].tolist() == single["mean_steps"].tolist()


def test_the_hand_written_controller_on_arrays_is_the_same():
    readings = list(np.indices((3, 3, 3), dtype=float).reshape(3, -1))
    learner, everyone = make_learner("hand-written"), np.ones(27, dtype=bool)
    arrays, plain = frozen_policies([learner], 27), one_by_one([learner], 27)
    assert arrays(readings, everyone).tolist() == plain(readings, everyone).tolist()


class OwnInputs(DefaultLearner):
    def inputs(self, reading):
        return [0, 0, 0] if reading[1] == 99.5 else super().inputs(reading)


class OwnPolicy(DefaultLearner):
    def policy(self):
        return lambda reading: 3


@pytest.mark.parametrize("kind", [OwnInputs, OwnPolicy])
def test_a_subclass_with_its_own_policy_is_never_scored_as_its_parent(kind):
    assert isinstance(frozen_policies([kind(), DefaultLearner()], 2), Policies)
    assert isinstance(frozen_policies([DefaultLearner(), kind()], 2), Policies)


def test_nor_is_one_whose_parent_was_changed(monkeypatch):
    monkeypatch.setattr(DefaultLearner, "inputs", lambda self, reading: list(reading))
    assert isinstance(frozen_policies([Reversing()], 2), Policies)
