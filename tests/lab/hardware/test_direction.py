"""The question of which way the robot went."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import pytest

from lightseeker.lab import backends
from lightseeker.lab.backends.stock import StockConnection
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from support.runs import learned


class Person(Watcher):
    """Looks at the wheels of the brick that every address leads to."""

    def __init__(self):
        self.questions, self.turns = [], []

    def build(self, **wiring):
        self.brick = VirtualBrick(wiring=Wiring(**wiring))
        chassis, run_motor = self.brick.chassis, self.brick.chassis.run_motor

        def watch(port, speed, seconds):
            if speed:
                side = chassis.wiring.motors.index(port)
                self.turns.append((side, speed * chassis.wiring.motor_signs[side] > 0))
            run_motor(port, speed, seconds)

        chassis.run_motor = watch

    def ask(self, question, answers):
        self.questions.append(question)
        if len(answers) == 1:
            return answers[0]
        assert self.brick.wheel_speeds() == (0, 0)
        ahead = dict(self.turns)
        return [["Backward", "Left"], ["Right", "Forward"]][ahead[0]][ahead[1]]

    def signs_used(self, robot="serial:COM3", **settings):
        self.questions = []
        return learned(watcher=self, robot=robot, steps=1, **settings).settings.wiring.motor_signs


@pytest.fixture
def person(monkeypatch):
    person = Person()
    person.build()

    @contextmanager
    def connect(settings, room):
        connection = StockConnection(SerialRoute(person.brick.url), person.brick)
        yield connection
        connection.close()

    monkeypatch.setattr(backends, "connect", connect)
    return person


@pytest.mark.parametrize("motors", ["BC", "CB"])
@pytest.mark.parametrize("signs", list(product((1, -1), repeat=2)))
def test_the_answers_find_each_reversed_motor_and_hold_on_every_link(person, motors, signs):
    person.build(motors=tuple(motors), motor_signs=signs)
    by_port = signs if motors == "BC" else signs[::-1]
    assert person.signs_used() == by_port
    assert (person.signs_used("usb"), person.questions) == (by_port, [])
    assert (person.signs_used(motors=["C", "B"]), person.questions) == (by_port[::-1], [])


def test_a_sound_robot_drives_once_for_half_a_second(person):
    person.signs_used()
    assert person.questions == ["Put the robot on the floor.", "Which way did it go?"]
    assert len(person.turns) <= 2 * (5 + 1)


def test_other_ports_or_forgetting_bring_the_question_back(person, cli):
    person.signs_used()
    person.build(motors=("A", "D"), motor_signs=(-1, -1))
    assert person.signs_used() == (-1, -1)
    person.build(motor_signs=(-1, 1))
    assert person.signs_used() == (1, 1)
    cli("calibrate", "--forget", "--robot", "usb")
    assert person.signs_used() == (-1, 1)


def test_given_signs_are_neither_questioned_nor_overridden(person):
    person.build(motor_signs=(-1, -1))
    assert (person.signs_used(motor_signs=[1, 1]), person.questions) == ((1, 1), [])
    assert person.signs_used() == (-1, -1)
    assert person.signs_used(motor_signs=[1, 1]) == (1, 1)


def test_with_nobody_to_ask_nothing_extra_moves_and_nothing_is_remembered(person, cli):
    assert cli("learn", "--robot", "usb", "--steps", 0).status == 0
    assert "someone who answers" in cli("calibrate", "--ask", "--robot", "usb").err
    assert person.turns == []
    person.signs_used()
    assert person.questions


def test_stopping_at_the_question_leaves_no_run(person):
    controls = Controls()
    person.ask = lambda *_: controls.send("stop")
    with pytest.raises(KeyboardInterrupt):
        person.signs_used(controls=controls)
    assert (person.turns, list(Path().glob("runs/*/"))) == ([], [])


def test_the_simulator_asks_nothing():
    person = Person()
    assert (person.signs_used("sim"), person.questions) == ((1, 1), [])


@contextmanager
def at_a_terminal(*words):
    """Yields the process, and a function that waits for some text and then types."""
    pty = pytest.importorskip("pty")
    Path("built.toml").write_text("[wiring]\nmotor_signs = [1, -1]")
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "lightseeker.cli", *words, "--robot", "virtual:usb:built.toml"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)

    def reply(awaited, typed):
        while awaited not in screen.readline():
            pass
        os.write(ours, typed.encode())

    with open(ours) as screen, subprocess.Popen(command, **streams) as process:
        os.close(theirs)
        yield process, reply


def test_in_a_terminal(cli):
    with at_a_terminal("calibrate", "--ask") as (process, reply):
        reply("Press Enter", "\n")
        reply("went right", "sideways\n")
        reply("went right", " RIGHT \n")
        reply("went forward", "f\n")
        assert process.wait() == 0
    run = cli("learn", "--robot", "virtual:usb:built.toml", "--steps", 1, "--json").data["run"]
    (stretch,) = json.loads(Path(run, "settings.json").read_text())["stretches"]
    assert stretch["settings"]["wiring"]["motor_signs"] == [1, -1]


def test_one_ctrl_c_ends_the_question():
    with at_a_terminal("learn") as (process, reply):
        reply("Press Enter", "")
        process.send_signal(signal.SIGINT)
        assert process.wait(20) == 130


def test_a_virtual_brick_is_asked_once_for_every_task_and_room(cli):
    person = Person()
    person.ask = lambda question, answers: person.questions.append(question) or answers[0]
    person.signs_used("virtual:usb")
    assert person.questions
    for robot, task in [("virtual:usb", "line"), ("virtual:usb:lamp", "torch")]:
        person.signs_used(robot, task=task, seed=3)
        assert person.questions == []
    assert cli("calibrate", "--forget", "--robot", "virtual:usb", "--json").data["forgotten"]
    person.signs_used("virtual:usb", task="line")
    assert person.questions
