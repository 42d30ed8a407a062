"""However a run ends, the wheels stop and the learning survives."""

import json
import os
import random
import signal
import time

import pytest

from lightseeker.lab.backends.ev3dev import shell
from lightseeker.lab.runs.folder import open_run
from support.ev3dev import IMPATIENT

LONG = 900


def without_resets(commands):
    return [command for command in commands if command != "reset"]


def assert_resumes_without_a_gap(brick):
    brick.wait_until_idle()
    on_brick = brick.saved_steps()
    run = brick.learn(2, resume="latest")
    assert run.saved.steps >= on_brick + 2
    assert list(run.log["step"]) == list(range(1, run.saved.steps + 1))


def test_signals_on_the_brick_end_in_a_stop_and_a_save(brick):
    dice = random.Random(1)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):

        def send(step, number=number):
            if step.number == 3:
                time.sleep(dice.uniform(0, 0.1))
                brick.system.signal_program(number)

        run = brick.learn(LONG, send)
        assert 3 <= run.saved.steps == brick.saved_steps() == len(run.log["step"]) < 50
        assert [without_resets(brick.commands(port))[-1] for port in "BC"] == ["stop", "stop"]


@pytest.mark.parametrize("kill", ["press_back", "kill_program_and_brickrun"])
def test_a_kill_on_the_brick(brick, kill):
    killed = []

    def then():
        time.sleep(random.Random(kill).uniform(0, 0.1))
        getattr(brick.system, kill)()
        killed.append(brick.chassis.now())

    message = brick.failure(LONG, 14, then)
    assert ("Back button" if kill == "press_back" else "ended without warning") in message
    assert brick.hardware.driven_until() - killed[0] < 0.5
    run = open_run()
    assert len(run.log["step"]) - run.saved.steps <= 11
    assert brick.learn(2, resume="latest").saved.steps == len(run.log["step"]) + 2


def test_ctrl_c_brings_every_step_home(brick):
    process = brick.start("learn", "--json")
    brick.wait_for(lambda: brick.moves() >= 5)
    os.killpg(process.pid, signal.SIGINT)  # as a terminal does, to ssh as well
    out, errors = process.communicate()
    assert process.returncode == 130, errors
    assert json.loads(out)["steps"] == brick.saved_steps() == brick.moves()
    assert without_resets(brick.commands())[-1] == "stop"


def test_a_killed_laptop(brick):
    with brick.start("learn") as process:
        brick.wait_for(lambda: brick.moves() >= 25)
        process.kill()
    moves = brick.moves()
    brick.wait_until_idle()
    assert brick.moves() - moves <= 5
    assert brick.saved_steps() == brick.moves()
    assert_resumes_without_a_gap(brick)


def test_a_cut_link(brick):
    message = brick.failure(LONG, 5, lambda: brick.system.signal_link(signal.SIGKILL))
    assert "dropped or froze" in message
    assert_resumes_without_a_gap(brick)
    assert brick.moves() == open_run().saved.steps


def test_a_link_that_stalls_for_five_seconds_only_pauses_the_run(brick):
    moves = []

    def stall(step):
        if step.number == 5:
            brick.system.signal_link(signal.SIGSTOP)
            moves.append(brick.moves())
            time.sleep(5)
            moves.append(brick.moves())
            brick.system.signal_link(signal.SIGCONT)

    run = brick.learn(40, stall)
    assert moves[1] - moves[0] < 20
    assert list(run.log["step"]) == list(range(1, 41))
    assert list(run.log["event"]).count("paused") == 1


def test_a_frozen_link(brick, monkeypatch):
    moves = []

    def freeze():
        brick.system.signal_link(signal.SIGSTOP)
        moves.append(brick.moves())

    monkeypatch.setattr(shell, "SILENT_SECONDS", 2)
    brick.run_on_import(IMPATIENT)
    assert "--resume" in brick.failure(LONG, 5, freeze)
    brick.wait_until_idle()
    assert brick.moves() - moves[0] < 20
    assert open_run().saved.steps < brick.saved_steps() == brick.moves()
    assert_resumes_without_a_gap(brick)


@pytest.mark.parametrize(
    ("fault", "cause"), [("fill_card", "No space left"), ("make_card_read_only", "Read-only")]
)
def test_a_failing_card(cli, brick, fault, cause):
    message = brick.failure(LONG, 15, getattr(brick.system, fault))
    assert "brick's card" in message
    assert cause in message
    assert open_run().saved.steps == brick.moves() < 100
    assert 0 < brick.saved_steps() < brick.moves()

    moves = brick.moves()
    assert cause in brick.failure(5, learner="textbook", seed=1)
    assert brick.moves() == moves
    assert cli("stop", "--robot", brick.address).status == 0


def test_a_flat_battery(brick):
    assert "down to 5.0 V" in brick.failure(LONG, 2, lambda: brick.hardware.set_battery(5.0))
    brick.hardware.set_battery(8.0)
    assert_resumes_without_a_gap(brick)


def test_stop_needs_no_sensors_and_stops_anyones_motors(cli, brick):
    for port in "123":
        brick.hardware.unplug(port)
    brick.hardware.plug("A")
    brick.shell(
        "for motor in /sys/class/tacho-motor/*; do"
        " echo 200 >$motor/speed_sp; echo run-forever >$motor/command; done"
    )
    assert brick.chassis.motor_speed("A") == 200
    assert cli("stop", "--robot", brick.address).status == 0
    assert [brick.chassis.motor_speed(port) for port in "ABC"] == [0, 0, 0]
    assert not brick.file("").exists()
