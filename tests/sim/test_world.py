import math

import numpy as np
import pytest

from lightseeker.sim.chassis import Chassis
from lightseeker.sim.physics import BUMP_DISTANCE
from lightseeker.sim.room import RESPONSES, STANDARD_ROOMS, Room, random_room
from lightseeker.sim.world import Crowd, World

SPEED = 410
EXACT = {"noise": 0, "slip": 0, "lag": 0, "sensor_spread": 0, "motor_spread": 0}


def exact_world(x=-1.0, y=0.0, heading=0.0, **room):
    world = World(Room(**EXACT | room), seed=0)
    world.place(x, y, heading)
    return world


def drive(world, left, right, steps):
    for _ in range(steps):
        world.step(left * SPEED, right * SPEED, 0.1)


@pytest.mark.parametrize(
    ("name", "facing", "away", "noise"),
    [("lamp", 30, 5, 1), ("daylight", 50, 25, 1), ("dim", 10, 3, 0.6), ("rough", 30, 5, 2)],
)
def test_standard_rooms_read_as_designed(name, facing, away, noise):
    crowd = Crowd([STANDARD_ROOMS[name]] * 500, range(500))
    for heading, level in ((0, facing), (math.pi, away)):
        crowd.place(np.full(500, -1.0), np.zeros(500), np.full(500, heading))
        middle = crowd.read()[1]
        assert (middle == middle.round()).all()
        assert middle.mean() == pytest.approx(level, abs=0.4)
        assert middle.std() == pytest.approx(math.hypot(0.05 * level, noise, 0.29), rel=0.12)


@pytest.mark.parametrize("response", RESPONSES)
def test_every_response_gives_the_stated_reading_at_one_metre_and_more_nearer(response):
    far, at_one, near = (exact_world(x, response=response).read()[1] for x in (-1.4, -1, -0.5))
    assert far < at_one == 30 < near


def test_sensors_look_left_ahead_and_right_and_saturate():
    assert exact_world(heading=-math.pi / 4).read() == (30, 21, 5)
    assert exact_world(heading=math.pi / 4).read() == (5, 21, 30)
    assert exact_world(x=-0.2).read()[1] == 100


def test_a_window_brightens_one_direction():
    toward, away = (exact_world(heading=h, facing=5, window=2).read()[1] for h in (1.57, -1.57))
    assert (toward, away) == (7, 5)


def test_speeds_follow_from_wheels_and_track():
    world = exact_world()
    drive(world, 1, 1, 10)
    assert world.x == pytest.approx(-0.8, abs=0.001)
    drive(world, -1, 1, 1)
    assert math.degrees(world.heading) == pytest.approx(41 * 56 / 114, rel=0.001)


def test_motors_lag():
    world = exact_world(lag=0.08)
    world.step(SPEED, SPEED, 0.08)
    assert world.left_speed == pytest.approx(0.2 * (1 - 1 / math.e), rel=0.01)


def test_slip_is_the_same_however_time_is_sliced():
    def spread(slices):
        crowd = Crowd([Room(**EXACT | {"slip": 0.1})] * 1000, range(1000))
        before = crowd.heading
        for _ in range(slices):
            crowd.step(np.zeros(1000), np.full(1000, SPEED), 0.1 / slices)
        turned = crowd.heading - before
        return turned.std() / turned.mean()

    assert (spread(1), spread(10)) == pytest.approx((0.1, 0.1), rel=0.1)


@pytest.mark.parametrize("delay", [0.05, 0.25])
def test_late_readings_are_those_of_that_long_ago(delay):
    late, prompt = (exact_world(heading=-1.2, lag=0.15, facing=95, delay=d) for d in (delay, 0))
    drive(late, -1, 1, 4)
    prompt.step(-SPEED, SPEED, 0.4 - delay)
    assert late.read() == pytest.approx(prompt.read(), abs=1)


def test_walls_and_the_lamp_stop_the_robot():
    world = exact_world()
    drive(world, 1, 1, 100)
    assert world.lamp_distance() == pytest.approx(BUMP_DISTANCE, abs=0.021)
    drive(world, -1, -1, 200)
    assert world.x == pytest.approx(-1.4, abs=0.021)


def test_the_lamp_moves():
    world = exact_world(lamp_orbit=0.5, lamp_period=4)
    drive(world, 0, 0, 10)
    assert world.pose()[3:] == pytest.approx((0, 0.5))
    world.move_lamp(9, -1)
    drive(world, 0, 0, 1)
    assert world.pose()[3:] == (1.4, -1)


def test_starts_are_at_trial_distance_and_inside_the_walls():
    crowd = Crowd([Room(lamp_x=1.3, lamp_y=1.3)] * 5, range(5), copies=40)
    assert 0.8 <= crowd.lamp_distance().min() < crowd.lamp_distance().max() <= 1.2
    assert max(crowd.x.max(), crowd.y.max()) <= 1.4


def test_a_seed_gives_one_trajectory_alone_or_in_a_crowd():
    seeds = [5, 6, 7]
    rooms = list(map(random_room, seeds))
    crowd, worlds = Crowd(rooms, seeds), list(map(World, rooms, seeds))
    for step in range(300):
        left = SPEED * (-1) ** (step // 7)
        crowd.step(np.full(3, left), np.full(3, SPEED), 0.1)
        for world in worlds:
            world.step(left, SPEED, 0.1)
        assert np.transpose(crowd.read()).tolist() == [list(world.read()) for world in worlds]
    assert crowd.x.tolist() == pytest.approx([world.x for world in worlds])
    assert len({world.x for world in worlds}) == 3


def test_a_tachometer_counts_a_run_that_is_extended_and_not_the_gap_after_it():
    chassis = Chassis(exact_world())
    chassis.motor_degrees("B")
    for wait in (0.1, 0.1, 1.0, 0.1):
        chassis.run_motor("B", 100, 0.3)
        chassis.sleep(wait)
    assert chassis.motor_degrees("B") == pytest.approx(60, abs=0.01)


def test_a_timed_motor_stops_in_mid_sleep():
    chassis = Chassis(exact_world())
    for port in "BC":
        chassis.run_motor(port, SPEED, 0.25)
    chassis.sleep(2)
    assert chassis.pose()[0] == pytest.approx(-0.95, abs=0.001)
