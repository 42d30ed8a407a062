"""Calibrations stay with their robot, and an address stays with its brick."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

from lightseeker.lab import backends
from lightseeker.lab.backends.sim import SimConnection
from lightseeker.lab.hardware.connecting import connected, first_stretch
from lightseeker.lab.hardware.saved_robots import calibration_path, save_calibration
from lightseeker.robot.config.drive import Calibration
from lightseeker.robot.controls import Controls
from lightseeker.robot.interface import LARGE_MOTOR, LIGHT_SENSOR, Brick, RobotError
from lightseeker.sim.room import Room
from support.runs import learned, request

HERE = Path(__file__).parent
UNEVEN = Calibration(offsets=(3, 0, -2), gains=(1.25, 1, 0.8))
PORTS = dict.fromkeys("123", LIGHT_SENSOR) | dict.fromkeys("BC", LARGE_MOTOR)


def resolved(**settings):
    with connected(request(**settings), Controls()) as (_, stretch):
        return stretch


@pytest.fixture
def brick(monkeypatch):
    """Every address leads to this brick, which drives in the simulator."""
    found = Brick("RED", "001600000007", dict(PORTS))

    @contextmanager
    def connect(settings, room):
        connection = SimConnection(settings, room or Room())
        if room is None:
            connection.scene, connection.identify = None, lambda _: found
        yield connection

    monkeypatch.setattr(backends, "connect", connect)
    return found


def test_a_simulated_robots_calibration_stays_with_its_seed_and_room():
    save_calibration(resolved(), UNEVEN)
    assert resolved(robot="SIM:curtained").settings.calibration == UNEVEN
    for other in ({"seed": 1}, {"robot": "sim:dim"}, {"floor_lux": 31}):
        assert resolved(**other).settings.calibration is None


def test_own_settings_win_and_errors_follow_their_ports():
    save_calibration(resolved(), UNEVEN)
    assert resolved(calibration={}).settings.calibration == Calibration()
    assert resolved(sensors=[3, 1, 2]).settings.calibration.offsets == (-2, 3, 0)
    assert resolved(sensors=[1, 2, 4]).settings.calibration is None


def test_a_file_from_notepad_reads_the_same():
    path = save_calibration(resolved(), UNEVEN)
    path.write_text(path.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert resolved().settings.calibration == UNEVEN


@pytest.mark.parametrize("text", ['{"format": 99}', '{"format": 1, "calib', '{"format": 1}'])
def test_a_damaged_file_is_refused_but_does_not_block_stop_or_forget(cli, text):
    path = save_calibration(resolved(), UNEVEN)
    path.write_text(text)
    refused = cli("learn")
    assert (refused.status, "--forget" in refused.err) == (1, True)
    assert cli("stop").status == cli("calibrate", "--forget").status == 0
    assert not path.exists()


def test_a_brick_has_one_calibration_on_every_link(brick):
    save_calibration(resolved(robot="serial:COM3"), UNEVEN)
    assert resolved(robot="ssh://127.0.0.1").settings.calibration == UNEVEN
    brick.serial_number = "001600000008"
    assert resolved(robot="serial:COM4").settings.calibration is None


def test_no_address_leads_out_of_the_folder():
    others = ["ssh://localhost", "ssh://localhost:2222", "serial:COM3", "serial:../COM3"]
    paths = {calibration_path(first_stretch(request(robot=robot))) for robot in others}
    assert (len(paths), len({path.parent for path in paths})) == (len(others), 1)


@pytest.mark.parametrize(
    "settings",
    [{"robot": "sim:dim", "seed": 3}, {"robot": "sim:w.toml"}, {"robot": "usb"}],
)
@pytest.mark.parametrize("release", ["format-1", "format-2"])
def test_calibrations_of_a_release_are_found(brick, settings, release):
    shutil.copytree(HERE / release, "lightseeker-home")
    Path("w.toml").write_text("noise = 0.00001\n[wiring]\nsensors = [2, 1, 3]\n")
    assert resolved(**settings).settings.calibration == UNEVEN


def test_a_calibration_kept_by_port_moves_to_the_bricks_serial_number(brick):
    shutil.copytree(HERE / "format-1", "lightseeker-home")
    brick.serial_number = "001653aabbcc"
    for robot in ("serial:COM5", "serial:COM9"):
        settings = resolved(robot=robot).settings
        assert (settings.calibration, settings.wiring.sensors) == (UNEVEN, (3, 2, 1))


def test_another_brick_at_the_same_address_is_refused_until_checked(brick, cli):
    assert "Brick: RED, serial number 001600000007" in cli("check", "--robot", "serial:COM3").err
    brick.name, brick.serial_number = "BLUE", "001600000008"
    for _ in range(2):
        with pytest.raises(RobotError, match=r"another brick: BLUE.*was RED.*Nothing has moved"):
            learned(robot="serial:COM3", steps=1)
    assert not list(Path().glob("runs/*/"))
    cli("check", "--robot", "serial:COM3")
    assert learned(robot="serial:COM3", steps=1).stretch.brick_name == "BLUE"


def test_a_run_does_not_go_on_with_a_sensor_less(brick):
    run = learned(robot="serial:COM3", steps=1)
    del brick.ports["1"], brick.ports["3"]
    with pytest.raises(RobotError, match="had 3 light sensors before"):
        learned(earlier=run, robot="serial:COM3")


def test_a_correction_and_an_address_that_a_release_saved_still_apply(brick):
    shutil.copytree(HERE / "format-2", "lightseeker-home")
    assert resolved(robot="usb").settings.wiring.motor_signs == (1, -1)
    with pytest.raises(RobotError, match="Last time it was ev3dev"):
        resolved(robot="ssh://127.0.0.1")


def test_a_calibration_on_the_line_keeps_the_one_of_ambient_light_apart(brick):
    save_calibration(resolved(robot="usb"), UNEVEN, 0.5)
    save_calibration(resolved(robot="usb", task="line"), None, 0.25)
    lamp, line = (resolved(robot="usb", task=task).settings for task in ("lamp", "line"))
    assert (lamp.calibration, line.calibration) == (UNEVEN, None)
    assert lamp.drive.turn_ratio == line.drive.turn_ratio == 0.25


def test_calibrating_one_sensor_leaves_a_run_of_three_usable(cli):
    cli("learn", "--steps", 1)
    assert cli("calibrate", "--one-sensor").status == 0
    assert "with three sensors" in cli("seek", "--steps", 1).err
