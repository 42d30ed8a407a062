import numpy as np
import pytest

from lightseeker.robot.config.drive import Drive
from lightseeker.tasks import Step
from lightseeker.tasks.task import CHOOSE, Setup
from lightseeker.tasks.torch import Torch, TorchEye

FORWARD, SPIN = (1, 1), (-1, 1)
DARK = [(2, 2, 2)] * 5


class Drawn:
    """Shows the task made-up readings, with a learner that always makes the same move."""

    def __init__(self, tethered=False):
        self.task, self.warnings, self.steps = Torch(), [], []
        drive = Drive(wheel_speed=Torch.WHEEL_SPEED).model_dump()
        self.task.begin(Setup(drive, 0, tethered, lambda: None, self.warnings.append))
        self._outline = self.task.outline(self.task)
        self._move = next(self._outline)

    def shown(self, readings, wheels=FORWARD, bumped=False):
        """The phases of these steps."""
        for reading in readings:
            phase, move = ("learn", wheels) if self._move is CHOOSE else self._move
            step = Step(len(self.steps), len(self.steps) / 10, phase, move)
            step.next_reading = step.raw = reading
            step.seconds, step.bumped = 0.1, bumped
            self.task.follow(step)
            self._move = self._outline.send(step)
            self.steps.append(step)
        return [step.phase for step in self.steps[-len(readings) :]]

    def events(self):
        return [step.event for step in self.steps if step.event]


def ahead(*lights):
    return [(light - 10, light, light - 10) for light in lights]


def caught_up():
    robot = Drawn()
    robot.shown(DARK, SPIN)
    robot.shown(ahead(30, 30, 30, 30), SPIN)
    robot.shown(ahead(*range(30, 46)))
    return robot


def test_it_creeps_up_to_a_growing_light_and_waits_there_until_that_moves():
    robot = caught_up()
    assert robot.events() == ["arrived"]
    assert robot.steps[-1].phase == "creep"
    wobbling = ahead(45, 45, 43, 40, 43, 45) * 30
    assert set(robot.shown(wobbling)[20:]) == {"wait"}
    assert robot.shown([(45, 35, 20)] * 5)[-1] == "learn"
    assert not robot.warnings
    assert all(min(step.wheels) >= 0 for step in robot.steps[9:])


def test_it_stops_at_once_when_it_gets_under_the_light():
    assert caught_up().shown(ahead(42, 39, 39, 39))[-1] == "wait"


def test_a_light_that_is_still_far_weaker_than_before_is_not_caught():
    robot = caught_up()
    robot.shown([(30, 15, 2)] * 8 + ahead(*[22] * 8))
    assert set(robot.shown(ahead(*range(22, 36)))) == {"learn"}


@pytest.mark.parametrize("wheels", [SPIN, (0, 1)])
def test_turning_toward_a_light_is_no_catch(wheels):
    robot = Drawn()
    robot.shown([(light,) for light in range(2, 50, 3)], wheels)
    assert not robot.events()


def test_it_does_not_wait_at_a_light_that_may_be_a_window():
    robot = Drawn()
    phases = robot.shown(ahead(*range(30, 42), *[42] * 40))
    assert "wait" not in phases


def test_with_the_torch_off_it_says_so_and_stands_until_it_is_back():
    robot = Drawn()
    assert robot.shown(DARK * 100, SPIN)[205:] == ["wait"] * 295
    assert robot.events() == ["lost"]
    assert "no torch" in robot.warnings[0]
    assert robot.shown([(2, 2, 7)] * 5)[-1] == "learn"


def test_the_bumper_stops_it():
    robot = Drawn()
    robot.shown(DARK[:1], bumped=True)
    assert robot.shown(DARK) == ["wait"] * 5


def test_a_cable_is_unwound():
    assert "turn away" in Drawn(tethered=True).shown(DARK * 10, SPIN)


def test_a_steady_light_becomes_the_rooms_and_a_brighter_one_still_shows():
    eye = TorchEye()
    eye((10, 10, 10))
    darks = [eye((10, 30, 10))[2] > 0.01 for _ in range(25)]
    assert (darks[0], darks[-1]) == (False, True)
    assert eye((10, 38, 10))[1] > 0.9


def test_a_window_beside_the_torch_hardly_pulls():
    eye = TorchEye()
    eye((10, 10, 10))
    assert 0 < eye((25, 40, 10))[0] < 0.2


def test_the_eye_sees_the_same_on_arrays():
    readings = np.random.default_rng(0).integers(0, 4, (80, 3, 2)) + np.array([[5], [30], [9]])
    one, many = TorchEye(), TorchEye(np.maximum, np.minimum, np.where)
    for reading in readings.astype(float):
        assert np.array(many(list(reading)))[:, 0] == pytest.approx(one(reading[:, 0].tolist()))
