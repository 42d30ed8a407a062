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
    robot.shown(ahead(40, 40))
    return robot


def lead_on(robot, creeping_steps):
    """The torch moves on, and is caught again. Returns the phases of the steps near it."""
    robot.shown(DARK + DARK, SPIN)
    return robot.shown(ahead(*[40] * (1 + creeping_steps)))


def test_it_creeps_up_to_a_bright_light_and_waits_there_until_that_moves():
    robot = caught_up()
    assert robot.events() == ["arrived"]
    assert robot.steps[-1].phase == "creep"
    wobbling = ahead(40, 40, 38, 33, 38, 40) * 60
    assert set(robot.shown(wobbling)[80:]) == {"wait"}
    assert robot.shown([(30, 15, 2)] * 3)[-1] == "learn"
    assert not robot.warnings
    assert all(min(step.wheels) >= 0 for step in robot.steps[5:])


def test_it_stands_while_the_light_is_fainter_and_creeps_on_when_that_is_back():
    phases = caught_up().shown(ahead(*[36] * 30, 40, 40))
    assert phases[1:] == ["wait"] * 30 + ["creep"]


def test_it_stops_sooner_where_the_light_grows_fast():
    steady = caught_up().shown(ahead(*[40] * 60)).count("creep")
    growing = caught_up().shown(ahead(*range(40, 60, 2), *[58] * 50)).count("creep")
    assert 0 < growing < steady / 2


def test_it_learns_to_stop_about_where_the_person_moves_on():
    robot = caught_up()
    for _ in range(20):
        lead_on(robot, 5)
    assert 5 < lead_on(robot, 60).count("creep") < 12 < lead_on(caught_up(), 60).count("creep")


def test_a_person_who_always_waits_does_not_draw_it_ever_nearer():
    robot = caught_up()
    crept = [lead_on(robot, 60).count("creep") for _ in range(50)]
    assert crept[-1] == crept[-10] < 45


def test_a_light_that_is_still_far_weaker_than_before_is_not_caught():
    robot = caught_up()
    robot.shown(DARK)
    assert set(robot.shown(ahead(*range(20, 30)))) == {"learn"}


@pytest.mark.parametrize(("wheels", "events"), [(FORWARD, ["arrived"]), ((0, 1), [])])
def test_in_a_bright_room_the_light_must_grow_on_a_straight_way(wheels, events):
    robot = Drawn()
    robot.shown([(light,) for light in range(30, 44)], wheels)
    assert robot.events() == events


def test_spinning_past_a_torch_is_no_catch():
    robot = Drawn()
    robot.shown([(light,) for light in range(2, 50, 3)], SPIN)
    assert not robot.events()


def test_it_does_not_wait_at_a_light_that_may_be_a_window():
    assert set(Drawn().shown(ahead(*[42] * 40))) == {"learn"}


def test_a_wait_at_a_window_ends_when_a_torch_comes():
    robot = caught_up()
    robot.shown(ahead(*[40] * 60))
    assert "learn" in robot.shown([(45, 40, 30)] * 6, SPIN)


def test_with_the_torch_off_it_says_so_and_stands_until_it_is_back():
    robot = Drawn()
    assert robot.shown(DARK * 100, SPIN)[205:] == ["wait"] * 295
    assert robot.events() == ["lost"]
    assert "no torch" in robot.warnings[0]
    assert robot.shown([(2, 2, 9)] * 6)[-1] == "learn"


def test_the_bumper_stops_it():
    robot = Drawn()
    robot.shown(DARK[:1], bumped=True)
    assert robot.shown(DARK) == ["wait"] * 5


def test_the_bumper_ends_a_creep():
    robot = caught_up()
    robot.shown(ahead(40), bumped=True)
    assert robot.shown(ahead(40, 40)) == ["wait"] * 2


def test_a_cable_is_unwound():
    assert "turn away" in Drawn(tethered=True).shown(DARK * 10, SPIN)


def test_a_steady_light_becomes_the_rooms_and_a_brighter_one_still_shows():
    eye = TorchEye()
    eye((10, 10, 10))
    darks = [eye((10, 30, 10))[2] > 0.01 for _ in range(15)]
    assert (darks[0], darks[-1]) == (False, True)
    assert eye((10, 38, 10))[1] > 0.9


def test_one_sensor_takes_a_light_far_below_the_brightest_for_dark():
    eye = TorchEye()
    assert [eye((light,))[2] > 0.01 for light in (5, 45, 20)] == [True, False, True]


def test_a_window_beside_the_torch_hardly_pulls():
    eye = TorchEye()
    eye((10, 10, 10))
    assert 0 < eye((25, 40, 10))[0] < 0.2


@pytest.mark.parametrize("sensors", [1, 2, 3])
def test_the_eye_sees_the_same_on_arrays(sensors):
    readings = np.random.default_rng(0).integers(0, 4, (80, 3, 2)) + np.array([[5], [30], [9]])
    one, many = TorchEye(), TorchEye(np.maximum, np.minimum, np.where)
    for reading in readings[:, :sensors].astype(float):
        assert np.array(many(list(reading)))[:, 0] == pytest.approx(one(reading[:, 0].tolist()))
