import math
import shlex
from itertools import permutations, product

import numpy as np
import pytest

from lightseeker.lab.hardware.spin import first_repeat
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.gate import TOP_SPEED
from lightseeker.sim.chassis import Chassis
from lightseeker.tasks import TASKS, task_class


def cabled(sensors=(1, 2, 3), motors="BC", signs=(1, 1)):
    return f"[wiring]\nsensors={list(sensors)}\nmotors={list(motors)}\nmotor_signs={list(signs)}"


def test_offsets_and_gains_are_found_in_a_narrow_span_of_whole_numbers(cli, room):
    robot = room(
        "facing = 22",
        "background = 3",
        "sensor_spread = 0",
        "sensor_offsets = [2, 0, -2]",
        "sensor_gains = [0.85, 1, 1.15]",
    )
    found = cli("calibrate", "--robot", robot, "--json").data
    assert found["offsets"] == pytest.approx([2, 0, -2], abs=0.5)
    assert found["gains"] == pytest.approx([0.85, 1, 1.15], abs=0.04)
    run = open_run(cli("learn", "--robot", robot, "--steps", 5, "--json").data["run"])
    assert list(run.settings.calibration.gains) == found["gains"]


@pytest.mark.parametrize("name", ["lamp", "daylight", "dim", "rough", "random"])
def test_a_sound_robot_passes(cli, name):
    for seed in range(4):
        found = cli("calibrate", "--robot", f"sim:{name}", "--seed", seed, "--json").data
        assert found["problems"] == found["notes"] == []


def test_every_cabling_is_found_up_to_its_mirror_image(cli, room):
    cablings = product(permutations((1, 2, 3)), ("BC", "CB"), product((1, -1), repeat=2))
    for seed, (sensors, motors, signs) in enumerate(cablings):
        robot = room(cabled(sensors, motors, signs))
        result = cli("calibrate", "--robot", robot, "--seed", seed, "--json")
        if motors == "CB":
            sensors, signs = sensors[::-1], signs[::-1]
        wiring = result.data["wiring"]
        assert (wiring["sensors"], wiring["motor_signs"]) == (list(sensors), list(signs))
        assert result.status == ((sensors, signs) != ((1, 2, 3), (1, 1)))


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([cabled(motors="CB")], "Light cannot tell which"),
        ([cabled(sensors=(3, 2, 1))], "Light cannot tell which"),
        ([cabled(sensors=(2, 1, 3))], "on ports 2, 1 and 3"),
        ([cabled(signs=(-1, 1))], "motor on port B is reversed"),
        ([cabled(signs=(1, -1))], "motor on port C is reversed"),
        ([cabled(signs=(-1, -1))], "Both motors are reversed"),
        (["motor_gains = [1, 0]"], "motor on port C does not turn"),
        (["sensor_gains = [1, 0.05, 1]"], "sensor on port 2 sees far less"),
        (["sensor_angles = [0, 0, 0]"], "does not sweep clearly"),
        (["facing = 0", "background = 0", "noise = 0"], "Low contrast"),
        (["facing = 9", "background = 9", "noise = 0", "sensor_spread = 0"], "Low contrast"),
        (["facing = 6"], "Low contrast"),
        (["facing = 400"], "reads 100"),
    ],
)
def test_a_fault_is_named_and_nothing_is_saved(cli, room, tmp_path, lines, words):
    result = cli("calibrate", "--robot", room(*lines), "--json")
    (problem,) = result.data["problems"]
    assert words in problem
    assert result.status == 1
    assert not (tmp_path / "lightseeker-home").exists()


@pytest.mark.parametrize("signs", [(1, 1), (-1, 1), (-1, -1)])
def test_the_robot_stays_near_its_place_however_it_is_cabled(cli, room, monkeypatch, signs):
    places, sleep = [], Chassis.sleep
    monkeypatch.setattr(
        Chassis, "sleep", lambda chassis, t: places.append(chassis.pose()[:2]) or sleep(chassis, t)
    )
    cli("calibrate", "--robot", room(cabled(signs=signs)))
    assert 0.2 < max(math.dist(place, places[0]) for place in places) < 0.6


def test_the_offered_command_is_for_the_same_robot(cli):
    faulty = cli("calibrate", "--one-sensor", "--set", "room.wiring={sensors=2,motor_signs=[1,-1]}")
    offered = shlex.split(faulty.out.splitlines()[-1])
    assert (faulty.status, cli(*offered[offered.index("calibrate") :]).status) == (1, 0)


def test_the_offered_command_passes_and_its_wiring_is_remembered(cli, room):
    robot = room(cabled((2, 3, 1), signs=(1, -1)))
    offered = shlex.split(cli("calibrate", "--robot", robot).out.splitlines()[-1])
    assert cli(*offered[offered.index("calibrate") :]).status == 0
    wiring = open_run(
        cli("learn", "--robot", robot, "--steps", 1, "--json").data["run"]
    ).settings.wiring
    assert (wiring.sensors, wiring.motor_signs) == ((2, 3, 1), (1, -1))
    assert cli("calibrate", "--robot", robot).status == 0


@pytest.mark.parametrize("sensors", ["1,2,3", "1,3", "2"])
@pytest.mark.parametrize("name", ["curtained", "living-room", "classroom"])
def test_a_sound_robot_passes_in_lit_rooms(cli, name, sensors):
    robot = ("--robot", f"sim:{name}", "--set", f"wiring.sensors={sensors}")
    found = cli("calibrate", *robot, "--json").data
    assert found["problems"] == []
    assert len(found["gains"]) == len(sensors.split(","))
    assert len(found["light_all_round"]) == 36


@pytest.mark.parametrize("task", ["lamp", "line"])
@pytest.mark.parametrize(
    ("wheel", "track", "faster"), [(0.018, 0.19, 5.2), (0.056, 0.114, 1), (0.082, 0.11, 0.66)]
)
def test_the_turn_is_timed_and_sets_the_speed(cli, task, wheel, track, faster):
    body = ("--set", f"wheel_diameter={wheel}", "--set", f"track={track}")
    robot = ("--task", task, "--one-sensor", *body, "--json")
    found = cli("calibrate", *robot).data
    assert found["problems"] == []
    assert found["turn_ratio"] == pytest.approx(wheel / track, rel=0.1)
    drive = open_run(cli("learn", *robot, "--steps", 1).data["run"]).settings.drive
    assert drive.turn_ratio == found["turn_ratio"]
    speed = min(faster * task_class(task).WHEEL_SPEED, TOP_SPEED)
    assert drive.wheel_speed == pytest.approx(speed, rel=0.1)


def test_a_slow_robots_reversed_motor_is_still_found(cli, room):
    robot = room("wheel_diameter = 0.018", "track = 0.19", cabled([2], signs=(1, -1)))
    assert cli("calibrate", "--robot", robot, "--json").data["wiring"]["motor_signs"] == [1, -1]


def test_half_a_turn_between_two_windows_is_no_whole_one():
    headings = np.arange(500)[:, None] * 2 * np.pi / 200
    view = 20 + 5 * np.cos(2 * headings) + np.cos(headings)
    assert [first_repeat(view[:steps]) for steps in (260, 400, 500)] == [0, 0, 200]


@pytest.mark.parametrize("signs", [(-1, 1), (1, -1), (-1, -1)])
def test_one_sensor_is_enough_to_find_reversed_motors(cli, room, signs):
    found = cli("calibrate", "--robot", room(cabled([2], signs=signs)), "--json").data
    assert found["wiring"]["motor_signs"] == list(signs)


@pytest.mark.parametrize("seed", range(4))
def test_a_window_is_not_saved_as_sensor_error(cli, room, seed):
    robot = room("window = 8", "sensor_spread = 0")
    found = cli("calibrate", "--robot", robot, "--seed", seed, "--json").data
    assert found["offsets"] == pytest.approx([0, 0, 0], abs=1)
    assert found["gains"] == pytest.approx([1, 1, 1], abs=0.06)


@pytest.mark.parametrize("signs", [(1, 1), (-1, -1)])
@pytest.mark.parametrize("degrees", [130, -140, 180])
def test_a_window_that_outshines_the_lamp_is_named_with_its_direction(
    cli, room, monkeypatch, degrees, signs
):
    monkeypatch.setattr(Chassis, "stand_near_lamp", lambda own, _: own.world.place(-1, 0, 2))
    robot = room("window = 35", f"window_direction = {degrees}", cabled(signs=signs))
    found = cli("calibrate", "--robot", robot, "--json").data
    assert abs(math.remainder(found["second_light"]["degrees"] - degrees, 360)) <= 30
    assert "rivals the lamp" in found["notes"][0]
    assert bool(found["problems"]) == (signs != (1, 1))
    assert "second light" in cli("calibrate", "--robot", robot).out.split("There is")[0]


def test_a_window_is_not_taken_for_a_lamp_that_is_off(cli, room):
    found = cli("calibrate", "--robot", room("facing = 5", "window = 20"), "--json").data
    assert not found["lamp_found"]
    assert "No light grew" in found["notes"][0]


@pytest.mark.parametrize("is_on", [True, False])
def test_a_lamp_that_hardly_grows_is_found_by_switching_it_off(cli, room, monkeypatch, is_on):
    monkeypatch.setattr(Chassis, "stand_near_lamp", lambda own, _: own.world.place(-1, 0, 2))
    robot = room(f"facing = {10 if is_on else 5}", "falloff = 0", "window = 20", "noise = 0.3")
    found = cli("calibrate", "--robot", robot, "--json").data
    assert (found["lamp_found"], found["problems"]) == (is_on, [])
    assert "forward could not be told" in found["notes"][0]
    if is_on:  # the window is to the north, and the lamp to the east
        assert found["second_light"]["degrees"] == pytest.approx(90, abs=40)


def test_forgetting_deletes_the_file_of_the_task_that_is_named(cli):
    files = {task: cli("calibrate", "--task", task, "--json").data["file"] for task in TASKS}
    for task, file in files.items():
        forgot = cli("calibrate", "--forget", "--task", task, "--json").data
        assert (forgot["file"], forgot["forgotten"]) == (file, True)


def test_a_line_is_not_said_to_have_tested_the_motors(cli):
    assert "cannot show a reversed motor" in cli("calibrate", "--task", "line").out
