import copy
import json
import math
import pickle
import zlib
from pathlib import Path

import numpy as np
import pytest

from lightseeker.agent.errors import BadInputError
from lightseeker.lab.rooms import load_room
from lightseeker.sim.named_rooms import ROOM_NAMES
from lightseeker.sim.room import Room
from lightseeker.sim.room_light import contrast
from lightseeker.sim.scenery import describe_room, walker_at
from lightseeker.sim.surroundings import focus_of, measured
from lightseeker.sim.world import TRIALS, Crowd, World

EXACT = {"noise": 0, "slip": 0, "lag": 0, "sensor_spread": 0, "motor_spread": 0}
SOFA = {"x": -0.7, "y": 0, "width": 0.2, "depth": 0.6}
WALKER = {"start": (-0.5, -1), "end": (-0.5, 1), "speed": 1, "wait": 2}


def world_in(**keys):
    return World(Room(**EXACT | {"lumens": 806, "sensitivity": 0.01} | keys), 0)


def lux(world, x, y, degrees):
    """What falls on the middle sensor, worked back through the EV3's curve."""
    reading = world.light_at(x, y, np.radians(degrees))[1]
    return np.expm1(reading / 11.3) * 5.55 / world.room.sensitivity


# Recorded with version 0.1.0.
@pytest.mark.parametrize(
    ("name", "checksum", "x", "y"),
    [
        ("lamp", 2549289190, -0.943650622, 0.644340054),
        ("daylight", 1940090703, -0.943650622, 0.644340054),
        ("dim", 2301088917, -0.943650622, 0.644340054),
        ("rough", 779751625, -1.10295965, 0.690085671),
        ("random", 1713326712, -1.145925949, 0.742773622),
    ],
)
def test_released_rooms_give_the_released_readings_and_paths(name, checksum, x, y):
    world = World(load_room(name, 7), 7)
    crowd = Crowd([load_room(name, seed) for seed in (1, 2)], (1, 2), TRIALS, 3)
    alone, together = [], []
    for step in range(300):
        left = 410 * (-1) ** (step // 23 * (step % 3 == 0))
        world.step(left, 410, 0.1)
        crowd.step(np.full(6, left), np.full(6, 410), 0.1)
        alone += world.read()
        together += np.ravel(crowd.read()).tolist()
    assert zlib.crc32(bytes(map(int, alone + together))) == checksum
    assert (world.x, world.y) == pytest.approx((x, y), abs=1e-8)


def test_a_bulb_falls_off_with_the_square_of_the_distance_from_the_sensors():
    assert lux(world_in(), np.array([-1, -0.5]), 0, 0) == pytest.approx([64.1, 256.6], rel=0.001)
    assert lux(world_in(sensor_ahead=0.08), -1.08, 0, 0) == pytest.approx(64.1, rel=0.001)


def test_light_adds_up_before_the_curve():
    day = {"floor_lux": 100, "surroundings": "lab", "windows": [{}]}
    both, lamp, daylight = (
        lux(world_in(**keys), -1, 0.2, np.arange(0, 360, 15))
        for keys in (day, {}, day | {"lumens": 0})
    )
    assert both == pytest.approx(lamp + daylight)


def test_the_ev3_curve_also_serves_rooms_that_are_given_as_readings():
    world = World(Room(**EXACT, response="ev3"), 0)
    distances = np.array([2, 1, 0.5, 0.3, 0.15])
    assert world.light_at(-distances, 0, 0)[1] == pytest.approx([17, 30, 45, 56, 72], abs=0.6)
    assert world.light_at(-1, 0, math.pi)[1] == pytest.approx(5)


@pytest.mark.parametrize("response", ["linear", "sqrt", "log", "saturating"])
def test_other_curves_meet_the_ev3s_at_30(response):
    world = world_in(response=response, sensitivity=5.55 * math.expm1(30 / 11.3) / 64.14)
    assert world.light_at(-1, 0, 0)[1] == pytest.approx(30, abs=0.01)


def test_measured_surroundings_are_turned_and_mirrored():
    assert measured("apartment", 45)[[0, 23]] == pytest.approx([0.163, 0.94])
    assert 0.94 < measured("apartment", 52)[23] < 1.26
    keys = {"lumens": 0, "floor_lux": 100, "surroundings": "apartment", "field_of_view": 45}
    assert lux(world_in(**keys), 1, 1, 230) == pytest.approx(94, rel=0.01)
    moved = world_in(**keys, surroundings_turn=100, surroundings_mirrored=True)
    assert lux(moved, 0, -1, 100 - 230) == pytest.approx(94, rel=0.01)


@pytest.mark.parametrize(("sill", "field_of_view"), [(0, 40), (0, 100), (0.9, 60)])
@pytest.mark.parametrize(("x", "y", "degrees"), [(0, 0, 0), (-1.2, 0.9, -20), (0.8, -0.3, 35)])
def test_a_window_gives_what_a_sum_over_its_area_gives(sill, field_of_view, x, y, degrees):
    window = {"wall": "east", "at": 0.4, "width": 1.5, "sill": sill, "top": 2.1, "share": 1}
    room = {"width": 4, "depth": 4, "lumens": 0, "floor_lux": 100, "field_of_view": field_of_view}
    parts = (np.arange(200) + 0.5) / 200
    along, up = np.meshgrid(-0.35 + 1.5 * parts, sill + (2.1 - sill) * parts)

    def collected(x, y, aim, power):
        way = np.stack([np.full_like(up, 2 - x), along - y, up], axis=-1)
        length = np.linalg.norm(way, axis=-1)
        return ((way @ aim / length).clip(0) ** power * way[..., 0] / length**3).sum()

    aim = math.cos(math.radians(degrees)), math.sin(math.radians(degrees)), 0
    expected = 100 * collected(x, y, aim, focus_of(field_of_view)) / collected(0, 0, (0, 0, 1), 1)
    world = world_in(**room, windows=[window])
    one_count = math.expm1(1 / 11.3)
    assert lux(world, x, y, degrees) == pytest.approx(expected, rel=one_count)


def test_a_glass_door_grows_slowly_and_stops_once_it_fills_the_view():
    door = {"wall": "east", "width": 2, "sill": 0}
    world = world_in(lumens=0, floor_lux=100, windows=[door], field_of_view=50)
    far, middle, near, nearest = lux(world, np.array([-1.4, 0, 1, 1.4]), 0, 0)
    assert 1.2 * far < middle < 2 * far
    assert middle < near == pytest.approx(nearest, rel=0.02)


def test_the_lamp_lights_the_walls_and_takes_that_light_along():
    assert lux(world_in(), 1, 0, 0) == 0
    world = world_in(wall_reflectance=0.5)
    before = lux(world, 1, 0, 0)
    assert 5 < before < 25
    world.move_lamp(-1.4, 0)
    assert lux(world, 1, 0, 0) < 0.8 * before


def test_furniture_shades_the_lamp_the_windows_and_the_surroundings():
    world = world_in(furniture=[SOFA])
    assert lux(world, -1.2, 0, 0) == 0 < lux(world, -1.2, 0.7, -30)
    for day in ({"windows": [{"wall": "east", "sill": 0, "share": 1}]}, {}):
        bare, furnished = (
            lux(world_in(lumens=0, floor_lux=100, furniture=boxes, **day), -1, 0, 0)
            for boxes in ([], [SOFA])
        )
        assert furnished < 0.6 * bare


@pytest.mark.parametrize(
    ("keys", "heading", "stop", "lamp"),
    [({"furniture": [SOFA]}, 0, -0.9, False), ({}, 0, -0.15, True), ({}, math.pi, -1.4, False)],
)
def test_the_world_says_what_stopped_the_robot(keys, heading, stop, lamp):
    world = world_in(**keys)
    world.place(-1.2, 0, heading)
    world.step(410, 410, 0.1)
    assert not world.blocked
    for _ in range(70):
        world.step(410, 410, 0.1)
    assert (world.blocked, world.touching_lamp) == (True, lamp)
    assert world.x == pytest.approx(stop, abs=0.021)
    world.step(-410, -410, 0.1)
    assert (world.blocked, world.touching_lamp) == (False, False)


def test_starts_keep_the_start_distance_and_stay_out_of_furniture():
    crowd = Crowd([Room(furniture=[SOFA], start_distance=0.7)], [0], copies=300)
    assert crowd.lamp_distance() == pytest.approx(0.7)
    assert not ((crowd.x < 0) & (abs(crowd.y) < 0.35)).any()


def test_a_walker_hides_the_lamp_in_passing():
    world = world_in(walker=WALKER, floor_lux=30)
    places = [walker_at(world.room, time)[1] for time in (1, 3, 5, 7.5, 9)]
    assert places == pytest.approx([-1, 0, 1, -0.5, -1])
    before = lux(world, -1, 0, 0)
    world.step(0, 0, 3)
    assert lux(world, -1, 0, 0) < 20 < 80 < before


def mixed_rooms():
    busy = {"furniture": [SOFA], "walker": WALKER}
    return [
        load_room("classroom", 1, busy | {"delay": 0.15, "lamp_orbit": 0.2}),
        load_room("random", 2, busy | {"lumens": 300, "facing": 30, "background": 5, "window": 0}),
        load_room("curtained", 3, busy),
    ]


def test_a_crowd_refuses_rooms_of_different_kinds():
    for other in ({"lumens": 806}, {"hand": True}, {"walker": WALKER}, {"furniture": [SOFA]}):
        with pytest.raises(BadInputError, match="different kinds"):
            Crowd([Room(), Room(**other)], range(2))


def test_a_robot_reads_the_same_alone_as_in_a_crowd_of_other_rooms():
    rooms = mixed_rooms()
    crowd, worlds = Crowd(rooms, range(3)), list(map(World, rooms, range(3)))
    for step in range(200):
        left = 410 * (-1) ** (step % 40 < 7)
        crowd.step(np.full(3, left), np.full(3, 410), 0.1)
        for world in worlds:
            world.step(left, 410, 0.1)
        assert crowd.blocked.tolist() == [world.blocked for world in worlds]
        if step % 70 == 69:
            crowd.place_anew(np.array([True, False, False]))
            worlds[0].place_anew()
        assert np.transpose(crowd.read()).tolist() == [list(world.read()) for world in worlds]


def test_dropping_robots_changes_no_path():
    whole, thinned = (Crowd(mixed_rooms(), range(3), TRIALS, 4) for _ in range(2))
    dice = np.random.default_rng(0)
    for step in range(100):
        left, right = dice.uniform(-100, 410, (2, 12))
        if step % 9 == 8:
            thinned.keep(np.arange(thinned.size) != dice.integers(thinned.size))
        whole.step(left, right, 0.1)
        thinned.step(left[thinned.robots], right[thinned.robots], 0.1)
        assert np.array_equal(np.array(whole.read())[:, thinned.robots], thinned.read())
    assert thinned.x.tolist() == whole.x[thinned.robots].tolist()
    assert thinned.size == 1


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))])
def test_a_copy_of_a_world_has_the_same_future(duplicate):
    def future(world):
        readings = []
        for _ in range(150):
            world.step(300, 410, 0.1)
            readings.append(np.ravel(world.read()).tolist())
        return readings

    for world in (World(mixed_rooms()[0], 1), Crowd(mixed_rooms(), range(3))):
        future(world)
        assert future(duplicate(world)) == future(world)


@pytest.mark.parametrize(
    ("keys", "place"),
    [({"furniture": [SOFA]}, (-0.7, 0)), ({"width": 1.2, "depth": 1.2}, (0, 0))],
)
def test_the_lamp_cannot_be_moved_to_where_a_room_could_not_have_it(keys, place):
    world = world_in(lamp_x=0.5, lamp_y=0.5, **keys)
    world.move_lamp(*place)
    assert world.pose()[3:] == (0.5, 0.5)


def test_real_rooms_draw_what_the_docs_say():
    rooms = [load_room("curtained", seed) for seed in range(100)]
    for key, low, high in (("field_of_view", 40, 100), ("sensitivity", 0.3, 1.2), ("width", 3, 5)):
        values = [getattr(room, key) for room in rooms]
        margin = 0.1 * (high - low)
        assert low <= min(values) < low + margin < high - margin < max(values) <= high
    assert all(2 <= contrast(room) <= 15 and room.is_real and room.windows for room in rooms)
    assert len({room.surroundings for room in rooms if isinstance(room.surroundings, str)}) == 4
    levels = [load_room(name, 5) for name in ("curtained", "living-room", "classroom")]
    assert [(room.floor_lux, room.trial_seconds) for room in levels] == [
        (30, 20),
        (100, 60),
        (300, 60),
    ]


@pytest.mark.parametrize("name", ROOM_NAMES)
def test_every_room_survives_json(name):
    for seed in range(4):
        room = load_room(name, seed, {"furniture": [SOFA], "walker": WALKER})
        assert Room.model_validate(json.loads(room.model_dump_json())) == room
        assert json.dumps(describe_room(room), allow_nan=False)


def test_a_file_can_start_from_a_named_room(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text('Like = "Curtained"\nlumens = 200\nfloor-lux = 5')
    for seed in (1, 2):
        bulb = load_room("curtained", seed, {"lamp": "bulb"})
        expected = bulb.model_copy(update={"lumens": 200, "floor_lux": 0})
        assert load_room(str(path), seed, {"Floor Lux": 0}) == expected


@pytest.mark.parametrize(
    ("name", "changes", "message"),
    [
        ("lamp", {"floor_lux": 30}, "Add .lumens"),
        ("lamp", {"like": "curtains"}, "curtained"),
        ("curtained", {"facing": 70}, "Set .lumens"),
        ("curtained", {"width": "wide"}, "width"),
        ("curtained", {"surroundings": "attic"}, "apartment"),
        ("curtained", {"surroundings": [-1]}, "list of numbers"),
        ("curtained", {"windows": [{"at": 3}]}, "outside the room"),
        ("curtained", {"windows": [{"share": 0.6}] * 2}, "more than 1"),
        ("curtained", {"furniture": [{"x": 0, "y": 0}]}, "lamp is inside"),
        ("curtained", {"start_distance": 9}, "too small"),
    ],
)
def test_a_bad_room_is_explained(name, changes, message):
    with pytest.raises(BadInputError, match=message):
        load_room(name, 0, changes)


def test_the_example_file_in_the_manual_is_a_room(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "simulator.md").read_text(encoding="utf-8")
    (tmp_path / "hall.toml").write_text(manual.split("```toml")[1].split("```")[0])
    room = load_room(str(tmp_path / "hall.toml"), 3)
    assert (room.floor_lux, len(room.windows), len(room.furniture)) == (100, 1, 1)
    assert room.walker


def test_one_window_or_one_piece_of_furniture_needs_no_list():
    assert Room(lumens=1, windows={}, furniture=SOFA) == Room(
        lumens=1, windows=[{}], furniture=[SOFA]
    )


def test_robots_in_one_room_share_its_table_of_light():
    room = load_room("curtained")
    assert len(Crowd([room] * 5, range(5)).body.room_light) == len(World(room, 0).body.room_light)


# Recorded with version 0.2.0.
@pytest.mark.parametrize(
    ("name", "checksum"), [("curtained", 317716184), ("classroom", 3713290640)]
)
def test_a_bare_bulb_and_the_standard_body_give_the_released_readings(name, checksum):
    world, readings = World(load_room(name, 7, {"lamp": "bare", "body": "standard"}), 7), []
    for step in range(300):
        world.step(410 * (-1) ** (step // 23 * (step % 3 == 0)), 410, 0.1)
        readings += world.read()
    assert zlib.crc32(bytes(map(int, readings))) == checksum
