"""`--robot virtual:ev3dev` as a user meets it."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.step_log import stack
from lightseeker.robot.record import POSE_COLUMNS
from lightseeker.sim.virtual_ev3dev import brick as virtual
from lightseeker.sim.virtual_ev3dev import image
from lightseeker.sim.world import World
from support.recorder import Recorder
from support.runs import learned


def processes_with(variable):
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with suppress(OSError):
            found += [environment] if variable.encode() in environment.read_bytes() else []
    return found


@pytest.mark.parametrize("killed", [False, True])
def test_nothing_is_left_behind(tmp_path, killed):
    scratch = tmp_path / "scratch é folder"
    scratch.mkdir()
    command = "-m lightseeker.cli learn --robot virtual:ev3dev:dim --steps"
    process = subprocess.Popen(
        [sys.executable, *command.split(), "900" if killed else "5"],
        env=os.environ | {"TMPDIR": str(scratch)},
        stdout=subprocess.DEVNULL,
    )
    if killed:
        while not Path("runs/001-learn/weights.json").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.kill()
    assert process.wait() == (-9 if killed else 0)
    while processes_with(str(scratch)):
        time.sleep(0.05)
    assert not list(scratch.iterdir())
    assert str(tmp_path) not in Path("/proc/mounts").read_text()
    run = open_run()
    assert run.room.facing == 10
    assert np.isfinite(stack(run.log, POSE_COLUMNS)).all()


def test_the_world_is_the_seeds_own_and_stays_as_it_was_left():
    poses = []

    def watcher(connection):
        def change(step):
            if step.number == 8:
                connection.scene.move_lamp(0.5, -0.5)
                connection.scene.swap_motor_cables()

        poses.append(connection.scene.pose())
        return Recorder(change)

    first = learned(robot="virtual:ev3dev", seed=7, steps=12, watcher=watcher)
    assert poses[0] == World(first.stretch.room, 7).pose()
    assert [change.event for change in first.changes] == ["lamp moved", "swapped"]
    left_at = stack(first.log, POSE_COLUMNS)[-1]
    resumed = learned(earlier=first, steps=2, watcher=watcher)
    assert resumed.settings.robot == "virtual:ev3dev"
    assert poses[1] == pytest.approx(left_at)
    assert (resumed.room.wiring.motors, resumed.settings.wiring.motors) == (("C", "B"), ("B", "C"))


def test_without_python_3_5_it_says_which_it_has(cli, monkeypatch):
    monkeypatch.setattr(virtual, "brick_python", lambda: None)
    result = cli("learn", "--robot", "virtual:ev3dev", "--steps", 2, "--json")
    assert result.data["steps"] == 2
    assert f"runs on Python {sys.version.split()[0]}" in result.err


def test_what_the_computer_lacks_is_named(cli, monkeypatch):
    monkeypatch.setattr(image, "_which", lambda name: name not in ("sshd", "fusermount3"))
    monkeypatch.setattr(image, "find_spec", lambda name: None)
    error = cli("learn", "--robot", "virtual:ev3dev").err
    assert "sudo apt install fuse3 openssh-server" in error
    assert 'uv tool install ".[fit,gym,virtual]"' in error


def test_forbidden_namespaces_are_explained(cli, monkeypatch):
    refusing = ["sh", "-c", "echo unshare: Operation not permitted >&2"]
    monkeypatch.setattr(virtual, "NAMESPACES", refusing)
    error = cli("learn", "--robot", "virtual:ev3dev").err
    assert "Operation not permitted" in error
    assert "user namespaces" in error


def test_it_cannot_be_left_running(cli):
    assert "switched off" in cli("learn", "--robot", "virtual:ev3dev", "--detach").err
