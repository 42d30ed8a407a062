"""Runs that go well."""

import errno
import json
import re
import shutil
import statistics
import time
from contextlib import closing
from pathlib import Path

import pytest

from lightseeker.lab.backends.ev3dev import identity, ssh
from lightseeker.lab.backends.ev3dev.address import Address
from lightseeker.lab.backends.ev3dev.program import Program
from lightseeker.lab.backends.ev3dev.shell import Shell
from lightseeker.lab.hardware.saved_robots import save_calibration
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.record import Stretch
from lightseeker.robot import brick_files
from lightseeker.robot.config.drive import Calibration
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.sim.virtual_ev3dev.hardware import Fault
from support.recorder import Recorder
from support.runs import learned

OWN_LEARNER = """
import sys
from lightseeker.agent import Learner

class Counter(Learner):
    SAVED = ("count",)

    def __init__(self, seed):
        super().__init__(seed)
        self.count = 0

    def learn(self, reading, action, next_reading):
        self.count += 1
        print("é →", sys.version.split()[0], "numpy" in sys.modules)

    def policy(self):
        return lambda reading: 3
"""

OWN_PARTS = """
from lightseeker.agent import DefaultLearner

class Mine(DefaultLearner):
    ACTIONS = {name: (n / 8, -n / 8) for n, name in enumerate("hgfedcba", 1)}

    def inputs(self, reading):
        return [*super().inputs(reading), 1.0]

    def reward(self, reading, next_reading):
        return -7

    def choose(self, values):
        print(list(self.ACTIONS), self.ACTIONS["a"], self.spec.wheels[0])
        return 0
"""


def test_a_run_is_the_same_here_and_on_the_brick(brick):
    run = brick.learn(25)
    assert brick.newest("steps.csv").read_text() == (run.folder / "steps.csv").read_text()
    assert json.loads(brick.newest("weights.json").read_text()) == run.saved.plain()
    assert run.saved.steps == 25
    times = run.log["time"]
    assert statistics.median(times[1:] - times[:-1]) == pytest.approx(0.1, abs=0.01)
    assert json.loads(brick.newest("settings.json").read_text()) == run.record.plain()
    assert brick.moves() == 25
    assert brick.system.logins() == 1


def test_only_what_changed_is_copied_and_line_endings_do_not_count(brick, tmp_path, monkeypatch):
    def copied():
        brick.learn(1)
        return brick.heard.notices[0].partition("Starting")[0].split()[1:2]

    checkout = tmp_path / "from windows"
    for name, source in brick_files.brick_files().items():
        (checkout / name).parent.mkdir(parents=True, exist_ok=True)
        (checkout / name).write_bytes(source.replace(b"\n", b"\r\n"))
    monkeypatch.setattr(brick_files, "__file__", str(checkout / "lightseeker/robot/brick_files.py"))
    assert int(*copied()) > 20
    assert b"\r" not in brick.file("lightseeker/robot/loop.py").read_bytes()
    assert copied() == []

    # As long as before, so that only its date can tell Python that the byte code is stale.
    motors = checkout / "lightseeker/robot/ev3dev/motors.py"
    motors.write_bytes(motors.read_bytes().replace(b'"brake"', b'"coast"'))
    brick.file("lightseeker/robot/gate.py").write_text("")
    assert copied() == ["2"]
    assert any(write.text == "coast" for write in brick.hardware.writes())


def test_weights_go_from_the_simulator_to_the_brick_and_back(cli, brick):
    first = learned(steps=100)
    sought = cli("seek", "--robot", brick.address, "--steps", 5, "--json").data
    assert json.loads(brick.newest("weights.json").read_text())["weights"] == first.saved.weights
    assert set(open_run(sought["run"]).log["phase"]) == {"seek"}

    resumed = brick.learn(10, resume=first.folder)
    assert list(resumed.log["step"]) == list(range(1, 111))
    assert resumed.saved.weights != first.saved.weights
    shutil.copy(brick.newest("weights.json"), first.folder)
    assert cli("evaluate", first.folder).status == 0


def test_controls_reach_the_brick_and_a_pause_is_not_a_dead_link(brick, monkeypatch):
    def late(program, pass_on=Program._pass_on_controls):
        time.sleep(1)  # longer than this brick takes to start
        pass_on(program)

    class Pupil(Recorder):
        idled = 0

        def on_idle(self):
            self.idled += 1
            if self.idled == 90:
                self.moves_while_paused = brick.moves()
                controls.send("drive", 2)

    controls = Controls()
    pupil = Pupil(lambda step: controls.send("stop"))
    controls.send("pause")
    monkeypatch.setattr(Program, "_pass_on_controls", late)
    learned(robot=brick.address, controls=controls, watcher=pupil)
    assert pupil.moves_while_paused == 0
    assert (pupil.steps[0].phase, pupil.steps[0].action) == ("manual", 2)
    assert pupil.saves[-1]["steps"] == len(pupil.steps) < 20


def test_a_check_leaves_no_run_on_the_card(brick, on):
    assert on("check").data["volts"] == 7.9
    assert not brick.file("runs").exists()
    assert brick.moves() == 0


def test_a_brick_tells_what_is_plugged_in_without_python(brick):
    (brick.image.folder / "bin" / "python3").unlink()
    for port, driver in (("1", "lego-nxt-touch"), ("3", "lego-ev3-us"), ("D", "lego-ev3-m-motor")):
        brick.hardware.plug(port, driver)
    brick.hardware.set_serial_number("0016535F74D2")
    with closing(Shell(Address.parse(brick.address))) as shell:
        found = identity.identify(shell)
        brick.hardware.unload_drivers()
        assert identity.identify(shell).ports == {}
    assert (found.name, found.serial_number) == ("ev3dev", "0016535f74d2")
    assert found.ports == {
        **{"1": "touch sensor", "2": "light sensor", "3": "lego-ev3-us"},
        **{"B": "large motor", "C": "large motor", "D": "medium motor"},
    }


def test_one_kit_is_found_wherever_it_is_plugged_in(brick):
    wiring = Wiring(sensors=3, motors=("A", "D"), bumper=1)
    brick.hardware.rebuild(wiring)
    brick.hardware.plug("4", "lego-ev3-gyro")
    run = brick.learn(5)
    assert run.settings.wiring.model_dump() == wiring.model_dump()
    assert set(run.log["phase"]) == {"learn"}
    assert "left" not in run.log


def test_another_brick_with_the_same_name_and_key_does_not_move(brick):
    brick.learn(0)
    brick.hardware.set_serial_number("001653000002")
    assert "another brick" in brick.failure(5)
    assert brick.moves() == 0


def test_only_a_linked_run_on_the_usb_cable_is_tethered(cli, brick, monkeypatch):
    monkeypatch.setattr(ssh, "COUNTDOWN", 0)
    brick.run_on_import(
        "from lightseeker.robot.interface import Robot\n"
        "Robot.__exit__ = lambda robot, *_: print(robot.tethered, file=open('tethered', 'a'))"
    )
    brick.learn(0)
    brick.hardware.set_usb_cable(True)
    brick.hardware.inject(Fault("", "carrier", errno.EINVAL, times=1))  # usb0 is switched off
    brick.learn(0)
    cli("learn", "--detach", "--steps", 0, "--robot", brick.address)
    brick.wait_until_idle()
    assert brick.file("tethered").read_text().split() == ["False", "True", "False"]


def test_a_subclass_runs_on_the_brick_with_its_actions_in_order(brick, on, detached):
    Path("mine.py").write_text(OWN_PARTS)
    detached("--learner", "mine.py", "--steps", 3)
    run = open_run(*on("fetch").data["runs"])
    assert f"{list('hgfedcba')} (1.0, -1.0) (0.125, -0.125)" in brick.screen()
    assert (len(run.weights), len(run.weights[0]), brick.saved_steps()) == (8, 4, 3)
    assert list(run.log["reward"]) == [-7] * 3


def test_a_students_learner_runs_on_python_3_5_in_the_c_locale(brick, on, detached):
    name = "Zoë's $(touch x) `learner`.py"
    Path(name).write_text(OWN_LEARNER, encoding="utf-8-sig", newline="\r\n")
    detached("--learner", name, "--steps", 3)
    run = open_run(*on("fetch").data["runs"])
    assert (run.saved.learner, run.saved.state["count"]) == (name, 3)
    assert "? ? 3.5.3 False" in brick.screen()
    assert not list(brick.path(brick.image.card).rglob("x"))

    # The laptop's Python has this method, and the rehearsal is over before step 15.
    Path("new.py").write_text(OWN_LEARNER.replace("+= 1", "+= self.count < 14 or (1).bit_count()"))
    detached("--learner", "new.py")
    failure = open_run(*on("fetch").data["runs"]).stretch.failure
    assert re.search(r"new.py, line .*bit_count", failure, re.DOTALL)
    assert brick.commands()[-2] == "stop"


def test_a_slow_start_a_slow_card_a_wild_clock_and_a_stalled_sensor(brick):
    brick.run_on_import(
        "import itertools, os, time\n"
        "time.sleep(2)\n"
        "dates = itertools.cycle([1.46e9, 1.8e9, 1.0e9])\n"
        "time.time = lambda: next(dates)\n"
        "os.fsync = lambda file: time.sleep(0.7)\n"
    )
    brick.hardware.inject(Fault("2", "value0", stall=0.3, every=5, times=1))
    times = brick.learn(30).log["time"]
    gaps = times[1:] - times[:-1]
    assert "can take half a minute" in brick.heard.notices[0]
    assert gaps[2] >= 0.3
    assert 0 < gaps.min() <= gaps.max() < 2 * 0.7  # a save writes two files
    assert brick.saved_steps() == 30


def test_the_brick_loads_nothing_heavy(brick):
    brick.run_on_import(
        "import atexit, sys\n"
        "atexit.register(lambda: open('modules', 'w').write(' '.join(sys.modules)))"
    )
    brick.learn(1)
    modules = set(brick.file("modules").read_text().split())
    assert "lightseeker.agent.default" in modules
    heavy = {"numpy", "typing", "logging", "enum", "ev3dev2.motor", "site"}
    assert not modules & heavy


def test_a_calibration_belongs_to_a_brick_and_not_to_its_name(brick, cli):
    uneven = Calibration(offsets=(1, 2, 3))
    save_calibration(
        Stretch(settings={"robot": brick.address}, serial_number="00160000000A"), uneven
    )
    assert brick.learn(2).settings.calibration is None
    brick.hardware.set_serial_number("00160000000A")
    shutil.rmtree("lightseeker-home/addresses")
    assert brick.learn(2).settings.calibration == uneven
    assert cli("calibrate", "--forget", "--robot", brick.address, "--json").data["forgotten"]
