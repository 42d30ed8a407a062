"""What a later command takes over from a run, and what it leaves behind."""

from pathlib import Path

import pytest

import lightseeker
from lightseeker.lab.hardware.connecting import simulated
from lightseeker.lab.hardware.saved_robots import save_calibration
from lightseeker.lab.rooms import load_room
from lightseeker.robot.config.drive import Calibration
from support.runs import learned, request

UNEVEN = Calibration(offsets=(0, 0, 0), gains=(1.5, 1, 0.6))
BUILT = "sensor_gains = [1.5, 1, 0.6]\n[wiring]\nmotor_signs = [1, -1]"


def after(run, **settings):
    return simulated(request("seek", run, **settings))


@pytest.fixture(params=["calibrated", "set by the user"])
def corrected(request):
    """A run of a robot with a reversed motor and uneven sensors, both corrected."""
    Path("built.toml").write_text(BUILT)
    given = {"robot": "sim:built.toml", "motor_signs": [1, -1]}
    if request.param == "calibrated":
        save_calibration(after(None, **given), UNEVEN)
        return learned(robot="sim:built.toml", steps=1)
    return learned(steps=1, calibration=UNEVEN.model_dump(), **given)


def test_a_named_room_is_fresh():
    run = learned(steps=1, floor_lux=0)
    for name in ("classroom", "curtained", "dim"):
        assert after(run, robot=f"sim:{name}").room == load_room(name)
    stayed = after(learned(None, run, "seek", steps=1), noise=3)
    assert (stayed.room.floor_lux, stayed.given["room"]) == (0, {"floor_lux": 0, "noise": 3})


@pytest.mark.parametrize("robot", ["sim", "sim:built.toml"])
def test_a_body_and_its_corrections_travel_together(corrected, robot):
    stretch = after(corrected, robot=robot, seed=5)
    assert stretch.settings.wiring.motor_signs == stretch.room.wiring.motor_signs == (1, -1)
    assert stretch.settings.calibration == UNEVEN


def test_corrections_stay_behind_with_their_body(corrected):
    Path("sound.toml").write_text("[wiring]\nmotor_signs = [1, 1]")
    for robot in ("sim:sound.toml", "sim:classroom"):
        settings = after(corrected, robot=robot).settings
        assert (settings.wiring.motor_signs, settings.calibration) == ((1, 1), None)


def test_a_run_in_hand_is_the_run_in_its_folder():
    first = lightseeker.learn(steps=10)
    other = lightseeker.load(first.folder)
    resumed = lightseeker.learn(resume=first, steps=30)
    assert (first.weights, len(first.log["step"])) == (resumed.weights, 40)
    assert lightseeker.seek(other, steps=0).weights == resumed.weights


@pytest.mark.parametrize(("cabled", "port"), [(None, 2), ([4], 4), ([1, 2, 3], 2)])
def test_one_sensor_is_asked_for_plainly_and_found_in_any_port(cli, cabled, port):
    Path("kit.toml").write_text(f"[wiring]\nsensors = {cabled}" if cabled else "")
    said = cli("learn", "--one-sensor", "--robot", "sim:kit.toml", "--steps", 1).err
    assert "with one sensor" in said
    assert lightseeker.seek(steps=1).settings.wiring.sensors == (port,)


def test_one_sensor_and_three_ports_contradict_each_other(cli):
    assert "does not go with" in cli("learn", "--one-sensor", "--set", "sensors=1,2,3").err


@pytest.mark.parametrize(
    ("given", "speed"),
    [
        ({"turn_ratio": 0.45}, 410),
        ({"turn_ratio": 0.245}, 820),
        ({"turn_ratio": 0.1}, 900),
        ({"turn_ratio": 0.245, "wheel_speed": 300}, 300),
    ],
)
def test_a_slow_body_is_driven_faster_unless_the_speed_is_set(given, speed):
    assert after(learned(steps=0, **given)).settings.drive.wheel_speed == speed


def test_a_body_that_is_slow_at_top_speed_gets_longer_steps():
    assert after(None, turn_ratio=0.1).settings.drive.step_seconds == 0.18
    assert after(None, turn_ratio=0.1, step_seconds=0.1).settings.drive.step_seconds == 0.1
