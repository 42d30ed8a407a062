"""Hardware in the loop: whole runs and commands, against the virtual brick."""

import json
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest
import serial

from lightseeker.lab.backends import BLUETOOTH_STEP_SECONDS
from lightseeker.lab.hardware import terminal
from lightseeker.robot.interface import RobotError
from lightseeker.robot.stock.link import open_link
from lightseeker.robot.stock.robot import StockRobot
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.sim.room import Room
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.devices import Device
from lightseeker.sim.virtual_stock.serving import on_pty, on_socket, on_wifi

NINETY_SECONDS = int(88 / BLUETOOTH_STEP_SECONDS)  # slow round trips stretch a few steps


def on_port(port, clock=None):
    return StockRobot(open_link(SerialRoute(port), clock))


def test_every_choice_is_learned_from_and_the_steps_keep_their_beat(brick, learn):
    run = learn(on_port(brick.url, brick), NINETY_SECONDS)
    assert run.steps[-1].time < 90
    assert not brick.firmware.rejections
    assert {bool(step.update) for step in run.steps if step.phase == "learn"} == {True}
    assert "fault" not in {step.phase for step in run.steps}


def test_a_whole_run_is_the_same_over_a_pty(brick, learn, lockstep_pty):
    direct, twin = learn(on_port(brick.url, brick), NINETY_SECONDS), VirtualBrick()
    over_pty = learn(on_port(lockstep_pty(twin), twin), NINETY_SECONDS)
    assert over_pty.saves[-1] == direct.saves[-1]


@pytest.mark.parametrize("kind", ["usb", "bluetooth", "wifi", "serial"])
def test_a_step_is_one_round_trip_and_the_mode_is_set_once(brick, robot, learn):
    counts = []
    learn(robot, 200, dict.fromkeys((1, 200), lambda: counts.append(brick.firmware.commands)))
    assert counts[1] - counts[0] == 199
    assert [brick.hardware.sensors[port].mode_changes for port in (1, 2, 3)] == [1, 1, 1]


def test_wheels_never_pause_between_steps_nor_outlive_the_laptop(brick, robot, learn):
    run_motor, durations = brick.chassis.run_motor, []

    def watched(port, speed, seconds):
        if speed:
            durations.append(seconds)
        run_motor(port, speed, seconds)

    brick.chassis.run_motor = watched
    run = learn(robot, 200)
    slowest_way_there = 0.122 / 2
    assert max(durations) + slowest_way_there < 0.5
    gaps = [later.time - step.time for step, later in zip(run.steps, run.steps[1:], strict=False)]
    assert max(gaps) < min(durations)


def test_learn_fails_saves_resumes_and_seeks(brick, on_brick):
    def pull_sensor_at_last(reply, dice):
        if brick.now() > 5:
            brick.unplug(3)
        return [(0, reply)]

    brick.link.spoil(pull_sensor_at_last, None)
    failed = on_brick("learn", "--steps", 100, "--out", "run")
    assert failed.status == 1
    assert "Port 3" in failed.err
    assert "saved in run" in failed.err
    assert 20 < json.loads(Path("run/weights.json").read_text())["steps"] < 100

    brick.link.spoil("drop", 0)
    brick.plug(3, Device.COLOUR)
    resumed = on_brick("learn", "--resume", "run", "--json").data
    assert resumed["steps"] == 100
    sought = on_brick("seek", "run", "--steps", 20, "--json").data
    assert (sought["steps"], sought["weights"]) == (20, resumed["weights"])
    assert brick.wheel_speeds() == (0, 0)


def test_check_moves_nothing_and_lists_every_problem(brick, on_brick, monkeypatch):
    monkeypatch.setattr(terminal, "ask", lambda *_: brick.chassis.switch_lamp(False) or "Go on")
    brick.chassis.world.place(1.0, 0.0, 2.4)  # the left sensor points at the lamp
    result = on_brick("check", "--json")
    assert (result.status, result.data["problems"]) == (0, [])
    assert result.data["volts"] == pytest.approx(7.9)
    assert brick.chassis.pose()[:2] == (1.0, 0.0)
    brick.unplug(1)
    brick.unplug("C")
    result = on_brick("check", "--json")
    assert (result.status, len(result.data["problems"])) == (1, 2)


@pytest.mark.parametrize("lamp_is_on", [True, False])
def test_with_nobody_to_switch_the_lamp_check_calls_it_untested(cli, by_clock_of, lamp_is_on):
    brick = VirtualBrick(Room(window=25, window_direction=180))
    brick.chassis.world.place(1.0, 0.0, 2.4)  # the left sensor points at the lamp and the window
    brick.chassis.switch_lamp(lamp_is_on)
    by_clock_of(brick)
    result = cli("check", "--robot", f"serial:{brick.url}", "--json")
    assert (result.status, result.data["problems"], result.data["dark_readings"]) == (0, [], None)
    said = cli("check", "--robot", f"serial:{brick.url}").out
    assert all(words in said for words in ("NOT tested", "terminal", "calibrate"))


def test_calibrate_keeps_one_link_throughout(brick, on_brick, monkeypatch):
    opens = Mock(wraps=serial.serial_for_url)
    monkeypatch.setattr(serial, "serial_for_url", opens)
    result = on_brick("calibrate")
    assert result.status == 0, result.out + result.err
    assert (opens.call_count, brick.wheel_speeds()) == (1, (0, 0))
    assert on_brick("check", "--json").data["calibrated"]


def test_stop_needs_no_sensors_and_stops_every_motor(brick, on_brick):
    for port in (1, 2, 3):
        brick.unplug(port)
    brick.plug("A", Device.MEDIUM_MOTOR)
    for motor in brick.hardware.motors.values():
        motor.run(50, 1e6, brake=False)
    brick.link.spoil("drop")
    assert on_brick("stop").status == 0
    assert [brick.chassis.motor_speed(port) for port in "ABCD"] == [0] * 4


def test_stop_does_not_claim_what_it_cannot_confirm(brick, on_brick):
    brick.link.stall()
    assert on_brick("stop").status == 1


@pytest.mark.parametrize(("link", "step_seconds"), [("serial", 0.15), ("usb", 0.1)])
def test_the_virtual_robot_runs_in_real_time_in_its_room(cli, link, step_seconds):
    began = time.monotonic()
    result = cli("learn", "--robot", f"virtual:{link}:daylight", "--steps", 6, "--json")
    assert time.monotonic() - began > 6 * step_seconds
    stored = Path(result.data["run"], "settings.json").read_text()
    assert f'"step_seconds": {step_seconds},' in stored
    header, *rows = Path(result.data["run"], "steps.csv").read_text().splitlines()
    last = dict(zip(header.split(","), rows[-1].split(","), strict=True))
    assert 18 < float(last["next_middle"]) < 70
    assert last["x"]


@pytest.mark.parametrize("serve", [on_pty, on_socket])
def test_in_real_time_until_the_brick_is_switched_off(learn, serve):
    brick = VirtualBrick(real_time=True)
    with serve(brick) as port:
        open_link(SerialRoute(port)).close()
        robot = on_port(port)
        assert any(step.update for step in learn(robot, 4).steps)
        with closing(robot.link), pytest.raises(RobotError, match="was lost"), robot:
            learn(robot, 100, {2: brick.switch_off})


@pytest.mark.parametrize(("link", "serve"), [("serial", on_pty), ("wifi", on_wifi)])
def test_wheels_stop_when_the_laptops_program_is_killed(link, serve):
    brick = VirtualBrick(real_time=True)
    with serve(brick) as port:
        command = [sys.executable, "-m", "lightseeker.cli", "learn", "--robot", f"{link}:{port}"]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as laptop:
            while brick.firmware.commands < 16 and laptop.poll() is None:
                time.sleep(0.01)
            laptop.kill()
        assert laptop.returncode == -signal.SIGKILL
    # The brick has now taken its last command, however busy this computer is.
    time.sleep(0.5)
    assert brick.wheel_speeds() == (0, 0)
    assert brick.hardware.motors["B"].degrees() or brick.hardware.motors["C"].degrees()
