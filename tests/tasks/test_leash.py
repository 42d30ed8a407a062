import pytest

from lightseeker.tasks.lamp import LEASH
from lightseeker.tasks.odometry import Odometer
from lightseeker.tasks.way_out import WayOut


@pytest.mark.parametrize("tethered", [True, False])
def test_a_robot_on_a_cable_drives_back_toward_its_start(tethered):
    odometer = Odometer(410, 0.1, 0.49)
    moves = WayOut(odometer, 30, tethered, seed=0)
    moves.leash = LEASH
    for wheels in [(-1, 1)] * 3 + [(1, 1)] * round(1.1 * LEASH / odometer.stride):
        odometer.add(wheels, 0.1)
    assert moves.is_wound_up() == tethered
    for wheels in moves.turning(unwinding=True):
        odometer.add(wheels, 0.1)
    assert (abs(odometer.place) < 0.6 * LEASH) == tethered
    assert not moves.is_wound_up()
