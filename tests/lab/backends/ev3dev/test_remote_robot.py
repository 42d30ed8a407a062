"""Single steps from this computer: `connect`, and learners that cannot run on the brick."""

import signal
import time
from contextlib import closing, nullcontext
from pathlib import Path
from socketserver import StreamRequestHandler, TCPServer
from threading import Thread
from unittest.mock import patch

import pytest

import lightseeker
from lightseeker.agent import DefaultLearner
from lightseeker.lab.backends.ev3dev import program, remote_robot
from lightseeker.lab.backends.ev3dev.virtual import VirtualConnection
from lightseeker.lab.session.arguments import make_request
from lightseeker.lab.session.carrying_out import carry_out
from lightseeker.robot.interface import GlitchError, RobotError
from lightseeker.sim.room import Room
from support.contract import RobotContract
from support.ev3dev import IMPATIENT, Bench, LastingBrick
from support.recorder import Recorder

SUBCLASS = "from lightseeker.agent import DefaultLearner\nclass Mine(DefaultLearner):\n    pass\n"


# The program on the brick asks the test for the time, and has it do its waiting.
BORROWED_CLOCK = """import socket
from lightseeker.robot.interface import Clock
line = socket.create_connection({}).makefile("rw")
def wait(clock, seconds=0):
    print(seconds, file=line, flush=True)
    return float(line.readline())
Clock.now = Clock.sleep = wait
"""


class TestContract(RobotContract):
    """On the brick's own clock, so that a busy computer cannot let a move run out."""

    @pytest.fixture(scope="class")
    @staticmethod
    def bench():
        class Timekeeper(StreamRequestHandler):
            def handle(self):
                for seconds in self.rfile:
                    brick.chassis.sleep(float(seconds))
                    self.wfile.write(b"%r\n" % brick.chassis.now())

        def open_robot(wiring):
            robot = connection.open_robot(wiring)
            robot.clock = brick.chassis
            return robot

        with (
            TCPServer(("127.0.0.1", 0), Timekeeper) as server,
            LastingBrick(Room(), real_time=False) as brick,
            closing(VirtualConnection(brick)) as connection,
        ):
            Thread(target=server.serve_forever, daemon=True).start()
            brick.run_on_import(BORROWED_CLOCK.format(server.server_address))
            bench = Bench(brick)
            bench.open = open_robot
            yield bench
            server.shutdown()


def test_connect_takes_steps_and_outlasts_a_pause(brick):
    brick.run_on_import(IMPATIENT)
    brick.hardware.set_usb_cable(True)
    with lightseeker.connect(brick.address) as robot:
        running = brick.system.program()
        assert len(robot.read()) == len(robot.step(3)) == 3
        time.sleep(2.5)
        assert brick.hardware.driven_until() < brick.chassis.now() - 2
        robot.step(4)
        assert (brick.system.program(), brick.moves(), robot.robot.tethered) == (running, 2, True)
    assert brick.system.program() is None
    with pytest.raises(RobotError, match="closed"):
        robot.step(0)


def test_a_laptop_that_stood_still_starts_the_program_again(brick, monkeypatch):
    brick.run_on_import(IMPATIENT)
    monkeypatch.setattr(program, "HEARTBEAT_SECONDS", 1000)
    with lightseeker.connect(brick.address) as robot:
        brick.wait_until_idle()
        assert len(robot.step(0)) == 3
    assert brick.moves() == 1


def test_an_interrupted_step_and_a_pulled_cable_spoil_only_themselves(brick):
    with lightseeker.connect(brick.address) as robot:
        ctrl_c = patch.object(program.Program, "receive", side_effect=KeyboardInterrupt)
        with ctrl_c, pytest.raises(KeyboardInterrupt):
            robot.robot.drive_and_read(100, 100, 0.3, 0.6)
        assert robot.robot.battery().volts == 7.9
        brick.hardware.unplug("1")
        with pytest.raises(GlitchError, match="Port 1"):
            robot.read()
        brick.hardware.plug("1")
        assert len(robot.read()) == 3


@pytest.mark.parametrize(
    ("method", "number", "message"),
    [
        ("signal_program", signal.SIGKILL, "Back button"),
        ("signal_program", signal.SIGTERM, "was stopped"),
        ("signal_link", signal.SIGKILL, "dropped or froze"),
        ("signal_link", signal.SIGSTOP, "dropped or froze"),
    ],
)
def test_however_it_ends_the_wheels_stop_and_stay_still(
    brick, monkeypatch, method, number, message
):
    brick.run_on_import(IMPATIENT)
    monkeypatch.setattr(remote_robot, "SECONDS_TO_GIVE_UP", 2)
    with lightseeker.connect(brick.address) as robot:
        robot.step(0)
        getattr(brick.system, method)(number)
        struck = brick.chassis.now()
        brick.wait_until_idle()
        for _ in range(2):
            with pytest.raises(RobotError, match=message):
                robot.step(0)
    assert brick.hardware.driven_until() - struck < 0.5


WALKS_A_DICT = """    def inputs(self, reading):
        return list({name: reading[0] / (9 + n) for n, name in enumerate("abcdefgh")}.values())
"""
NEWER_CALL = """    def inputs(self, reading):
        import math
        return [math.hypot(*reading) / 100, 1]
"""


class FromANotebook(DefaultLearner):
    pass


@pytest.mark.parametrize(
    ("learner", "more", "reason"),
    [
        ("mlp", "", "needs numpy"),
        (FromANotebook, "", ""),
        ("mine.py", "import numpy", "line 4"),
        ("mine.py", "Row = list[float]", "does not work on the brick"),
        ("mine.py", WALKS_A_DICT, "something else on the brick"),
        ("mine.py", NEWER_CALL, "hypot"),
    ],
)
def test_what_cannot_run_on_the_brick_runs_here(brick, on, learner, more, reason):
    Path("mine.py").write_text(SUBCLASS + more)
    heard = Recorder()
    asked = make_request("learn", None, {"steps": 4}, None, brick.address, learner)
    run = carry_out(asked, attachments=[lambda *_: nullcontext(heard)])
    assert "runs on this computer" in heard.notices[-1]
    assert (run.saved.steps, brick.moves(), brick.system.logins()) == (4, 4, 1)
    if isinstance(learner, str):
        error = on("learn", "--detach", "--learner", learner).data["error"]
        assert reason in error
        assert "Leave out --detach" in error
        assert brick.moves() == 4
