"""Fixtures for the virtual ev3dev brick. They need Linux, so only its own tests import them."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from signal import SIG_DFL, SIGINT, signal

import ev3dev2
import pytest

from lightseeker.agent import LightseekerError
from lightseeker.lab.backends.ev3dev import ssh
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.ev3dev.backend import Ev3devRobot
from lightseeker.sim.room import Room
from lightseeker.sim.virtual_ev3dev.brick import VirtualBrick
from lightseeker.sim.virtual_ev3dev.image import check_computer
from support.recorder import Recorder
from support.runs import learned


@pytest.fixture(autouse=True, scope="session")
def system_programs(python35):
    try:
        check_computer()
    except LightseekerError as lack:
        pytest.skip(str(lack))


class Bench:
    """The backend runs in this process, on a brick whose time passes only when it sleeps."""

    def __init__(self, brick):
        self.hardware, self.chassis = brick.hardware, brick.chassis
        self.sysfs = brick.path("/sys/class")

    def open(self, wiring=None, sensor_mode="ambient"):
        return Ev3devRobot((wiring or Wiring()).model_dump(), sensor_mode, self.chassis)

    def wheel_speeds(self):
        return self.chassis.motor_speed("B"), self.chassis.motor_speed("C")

    def folder(self, address):
        addresses = self.sysfs.glob("*/*/address")
        return next(path.parent for path in addresses if path.read_text().strip().endswith(address))


@pytest.fixture(scope="session")
def still_brick():
    with VirtualBrick(Room(), real_time=False) as brick:
        yield brick


@pytest.fixture
def bench(still_brick, monkeypatch):
    still_brick.hardware.rebuild()
    monkeypatch.setattr(ev3dev2.Device, "DEVICE_ROOT_PATH", str(still_brick.path("/sys/class")))
    return Bench(still_brick)


@pytest.fixture
def fake_ssh(tmp_path, monkeypatch):
    """Puts a shell script in the place of the program ssh."""
    folder = tmp_path / "programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")

    def install(script):
        (folder / "ssh").write_text(f"#!/bin/sh\n{script}\n")
        (folder / "ssh").chmod(0o755)

    return install


# For `run_on_import`, so that a test of a lost link does not take long.
IMPATIENT = "import lightseeker.robot.ev3dev.channel as channel; channel.SECONDS_TO_GIVE_UP = 2"
REAL_SSH = shutil.which("ssh")


class LastingBrick(VirtualBrick):
    """A brick that outlives each command, which reaches it as it would a real one."""

    def learn(self, steps, after_step=None, controls=None, resume=None, **changes):
        self.heard = Recorder(after_step)
        earlier = resume and open_run(resume)
        changes |= {"robot": self.address, "steps": steps}
        return learned(earlier=earlier, watcher=self.heard, controls=controls, **changes)

    def failure(self, steps, at_step=None, then=None, **changes):
        """The message of a run that must fail, having done `then` at a step."""
        with pytest.raises(LightseekerError) as caught:
            self.learn(steps, lambda step: step.number == at_step and then(), **changes)
        return str(caught.value)

    def start(self, *words, **options):
        command = [sys.executable, "-m", "lightseeker.cli", *words, "--robot", self.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "stdin": subprocess.DEVNULL}
        # A test run that was started in the background ignores Ctrl-C, and would pass that on.
        pipes["preexec_fn"] = lambda: signal(SIGINT, SIG_DFL)
        return subprocess.Popen(command, text=True, start_new_session=True, **pipes | options)

    def shell(self, script):
        command = ["ssh", "robot@127.0.0.1", script]
        return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)

    def from_menu(self, script):
        """As the brick's file browser starts a program, but with no countdown."""
        self.run_on_import("import lightseeker.robot.ev3dev.menu as menu; menu.COUNTDOWN = 0")
        return self.shell(f"brickrun --directory ~/lightseeker -- ~/lightseeker/{script}")

    def file(self, name):
        return self.path(self.image.card) / "lightseeker" / name

    def newest(self, name):
        return max(self.file("runs").iterdir()) / name

    def saved_steps(self):
        return json.loads(self.newest("weights.json").read_text())["steps"]

    def screen(self):
        return Path(self.image.folder / "screen").read_text()

    def commands(self, port="B"):
        writes = self.hardware.writes()
        return [
            write.text for write in writes if (write.port, write.attribute) == (port, "command")
        ]

    def moves(self):
        """A move is a command to the left motor and then the right, of which one at least runs."""
        writes = self.hardware.writes()
        commands = [write for write in writes if write.text in ("run-timed", "stop")]
        return sum(
            left.port < right.port and "run-timed" in (left.text, right.text)
            for left, right in pairwise(commands)
        )

    def run_on_import(self, source):
        """Run this code whenever a program imports ev3dev2: to slow, fool or measure it."""
        library = self.image.folder / "lib" / "ev3dev2"
        (library / "version.py").write_text(f"{source}\n__version__ = 'modified'\n")
        for cached in library.glob("__pycache__/version.*"):
            cached.unlink()

    def set_password(self, hashed):
        for name, old, new in (
            ("passwd", "robot:*", f"robot:{hashed}"),
            ("sshd_config", "PasswordAuthentication no", "PasswordAuthentication yes"),
        ):
            path = self.image.folder / name
            path.write_text(path.read_text().replace(old, new))

    def wait_for(self, condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)

    def wait_until_idle(self):
        """Until brickrun, which resets the motors after the program, has ended too."""

        def is_busy():
            for command in self.path("/proc").glob("[0-9]*/cmdline"):
                with suppress(OSError):
                    if b"brickrun" in command.read_bytes():
                        return True
            return self.system.program()

        self.wait_for(lambda: not is_busy())


@pytest.fixture
def detached(brick, cli, monkeypatch):
    """Learns on the brick with no link, to the end."""
    monkeypatch.setattr(ssh, "COUNTDOWN", 0)

    def learn(*words):
        result = cli("learn", "--detach", "--robot", brick.address, *words)
        assert result.status == 0, result.err
        brick.wait_until_idle()

    return learn


@pytest.fixture
def brick(fake_ssh):
    with LastingBrick(Room()) as brick:
        fake_ssh(f'exec {shlex.join([REAL_SSH, *brick.ssh_options])} "$@"')
        yield brick
