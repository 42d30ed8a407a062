import math

import numpy as np
import pytest

from lightseeker.lab.rooms import load_room
from lightseeker.sim.room import Room
from lightseeker.sim.scenery import layers, placed
from lightseeker.sim.world import Crowd, World

EXACT = {"noise": 0, "slip": 0, "lag": 0, "sensor_spread": 0, "motor_spread": 0}
LAMP_KEYS = {"lumens", "lamp", *(f"lamp_{key}" for key in ("height", "beam", "tilt", "ripple"))}


def world_in(**keys):
    return World(Room(**EXACT | {"lumens": 806, "sensitivity": 0.01} | keys), 0)


def lux(world, x, y=0.0):
    """On the middle sensor, which faces the middle of the room."""
    reading = world.light_at(x, y, np.arctan2(-y, -x))[1]
    return np.expm1(reading / 11.3) * 5.55 / world.room.sensitivity


def held(seed=0, **keys):
    return World(load_room("curtained", seed, EXACT | keys, {"hand": True}), seed)


def where_is_the_hand(world):
    bearing = math.atan2(world.lamp_y - world.y, world.lamp_x - world.x) - world.heading
    return world.lamp_distance(), abs(math.degrees(math.remainder(bearing, math.tau)))


def stand(world, seconds):
    for _ in range(round(10 * seconds)):
        world.step(0, 0, 0.1)


def test_a_raised_lamp_is_brightest_before_the_robot_gets_there():
    distances = np.linspace(0.05, 1, 96)
    light = lux(world_in(lamp_height=0.1, field_of_view=45), -distances)
    assert distances[light.argmax()] == pytest.approx(0.21)


def test_a_beam_gathers_its_lumens_and_has_half_its_light_at_its_edge():
    world = world_in(lumens=52.4, lamp_beam=80, lamp_aim=90)
    angles = np.radians([90, 130, 270])
    assert lux(world, np.cos(angles), np.sin(angles)) == pytest.approx([30, 15, 0], abs=0.05)
    assert lux(world_in(lumens=52.4, lamp_beam=80, lamp_tilt=40), -1) == pytest.approx(15, abs=0.05)


def test_a_beam_lights_only_the_walls_that_it_points_at():
    world = world_in(lamp_beam=80, wall_reflectance=0.5)
    west, east = (world.light_at(x, 0, aim)[1] for x, aim in ((-0.5, math.pi), (0.5, 0)))
    assert west > 3 * east


def test_robots_start_in_the_beam_and_a_moved_lamp_faces_the_room():
    crowd = Crowd([Room(lamp_beam=80, lamp_aim=0)], [0], copies=200)
    assert 35 < np.degrees(abs(np.arctan2(crowd.y, crowd.x))).max() <= 40
    world = world_in(lumens=52.4, lamp_beam=80)
    world.move_lamp(0, -1)
    assert np.expm1(world.light_at(0, 0, -math.pi / 2)[1] / 11.3) * 555 == pytest.approx(
        30, abs=0.1
    )


def test_each_reading_catches_the_ripple_at_another_phase():
    crowd = Crowd([Room(**EXACT, lumens=806, sensitivity=10, lamp_ripple=0.4)], [0], copies=500)
    crowd.place(np.full(500, -1.0), np.zeros(500), np.zeros(500))
    left, middle, _ = crowd.read()
    assert np.ptp(middle) == pytest.approx(11.3 * math.log(1.4 / 0.6), abs=1)
    assert abs(np.corrcoef(left, middle)[0, 1]) < 0.2


def test_a_lamp_can_be_switched_off_and_on():
    world = world_in(wall_reflectance=0.5)
    before = lux(world, -1)
    world.switch_lamp(False)
    assert lux(world, -1) == 0
    world.switch_lamp(True)
    assert lux(world, -1) == before


def test_lit_rooms_draw_their_lamp_and_body_and_leave_the_other_draws_alone():
    rooms = [load_room("curtained", seed) for seed in range(60)]
    assert {room.lamp for room in rooms} == {"bulb", "desk", "phone"}
    spans = {"lamp_height": (0, 0.15), "wheel_diameter": (0.043, 0.082), "track": (0.11, 0.15)}
    for key, (low, high) in spans.items():
        values = [getattr(room, key) for room in rooms]
        assert (
            low <= min(values) < (3 * low + high) / 4 < (low + 3 * high) / 4 < max(values) <= high
        )
    plain = load_room("curtained", 7, {"lamp": "bare", "body": "standard"})
    kit = LAMP_KEYS | {"body", *spans}
    assert plain.model_dump(exclude=kit) == rooms[7].model_dump(exclude=kit)
    assert plain.model_dump(include=kit) == Room(lumens=806).model_dump(include=kit)
    assert load_room("dim", 0, {"lamp": "bare", "body": "standard"}) == load_room("dim")
    assert 0.25 <= load_room("classroom", 0, {"lamp": "Table"}).lamp_height <= 0.7


@pytest.mark.parametrize("seed", range(3))
def test_the_hand_waits_to_one_side_and_comes_nearer_if_it_is_ignored(seed):
    world = held(seed)
    assert (world.room.candela, world.room.lamp_height) == pytest.approx((30, 0.1), abs=0.05)
    stand(world, 4.9)
    distance, bearing = where_is_the_hand(world)
    assert distance == pytest.approx(0.6)
    assert 50 <= bearing <= 90
    stand(world, 3)
    assert world.lamp_distance() == pytest.approx(0.48)
    assert world.hand.catches == 0


def test_a_catch_counts_once_and_the_hand_moves_on_at_its_own_speed():
    world = held()
    stand(world, 0.1)
    world.x, world.y = world.lamp_x - 0.29, world.lamp_y
    stand(world, 0.1)
    assert world.hand.catches == 0
    world.x += 0.02
    stand(world, 0.1)
    before = world.pose()[3:]
    stand(world, 0.1)
    assert math.dist(before, world.pose()[3:]) == pytest.approx(0.08, abs=0.01)
    stand(world, 2)
    assert (world.hand.catches, world.lamp_distance()) == (1, pytest.approx(0.6))


def test_the_hand_stays_in_the_room_when_the_robot_is_in_a_corner():
    world = held(width=3, depth=3, windows=[])
    world.place(1.4, 1.4, math.pi / 4)
    assert max(world.pose()[3:]) < 1.4
    assert world.lamp_distance() == pytest.approx(0.6)


def test_a_person_can_take_the_torch_and_give_it_back():
    world = held()
    world.move_lamp(1, 1)
    stand(world, 8)
    assert world.pose()[3:] == (1, 1)
    world.let_go()
    stand(world, 9)
    assert world.lamp_distance() == pytest.approx(0.48)


def test_a_hand_leads_a_robot_the_same_way_alone_as_in_a_crowd():
    worlds = [held(seed, slip=0.1) for seed in range(3)]
    crowd = Crowd([world.room for world in worlds], range(3))
    for _ in range(200):
        left, middle, right = readings = crowd.read()
        assert np.transpose(readings).tolist() == [list(world.read()) for world in worlds]
        wheels = (
            np.where(left > middle, -400, 400),
            np.where(right > np.maximum(left, middle), -400, 400),
        )
        crowd.step(*wheels, 0.1)
        for world, *own in zip(worlds, *(wheel.tolist() for wheel in wheels), strict=True):
            world.step(*own, 0.1)
    assert crowd.hand.catches.tolist() == [world.hand.catches for world in worlds]
    assert crowd.hand.catches.any()


def test_pictures_show_the_hand_aiming_at_the_robot_and_how_bright_the_room_is():
    room = held().room
    scene = placed(room, layers(room, 3), (0, 1, 0, 0, 0))
    assert np.mean(scene["glow"][0].points, axis=0) == pytest.approx((0, 0.4), abs=0.15)
    assert "hand" in {shape.label for shape in scene["lamp"]}
    dim, bright = (layers(load_room(name), 3)["floor"][1] for name in ("curtained", "classroom"))
    assert dim.opacity < 0.2 < 0.9 < bright.opacity
