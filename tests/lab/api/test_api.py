"""`import lightseeker`, as a user's program or notebook calls it."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from statistics import median

import gymnasium
import numpy as np
import pandas as pd
import pytest
from nbclient import NotebookClient
from nbformat import read
from traitlets.config import Config

import lightseeker
from lightseeker.agent import DefaultLearner, make_learner
from lightseeker.lab.api.trips import range_of_mean
from lightseeker.lab.rooms import load_room
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.interface import Robot
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.world import World
from support.runs import learned

NOTEBOOK = Path(__file__).parents[3] / "examples" / "first_robot.ipynb"
GYM = "lightseeker.sim.gym:LightSeeker-v0"


class OwnRobot(Robot):
    """Has only the four methods that a user must write."""

    def __init__(self, sensors=(1, 2, 3)):
        self.chassis = Chassis(World(load_room("curtained", 1, {"floor_lux": 0}), 1), Wiring())
        self.sensors, self.longest_move = sensors, 0
        super().__init__(self.chassis)

    def read(self):
        return np.array([self.chassis.lights()[port] for port in self.sensors])

    def drive(self, left, right, seconds):
        self.longest_move = max(self.longest_move, seconds)
        self.chassis.run_motor("B", left, seconds), self.chassis.run_motor("C", right, seconds)

    def stop(self):
        self.drive(0, 0, 0)

    def devices(self):
        return {}


class Shy(DefaultLearner):
    def reward(self, reading, next_reading):
        return -super().reward(reading, next_reading)


def test_importing_loads_nothing():
    script = "import sys, lightseeker; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert [name for name in modules if name.startswith(("lightseeker.", "numpy", "matpl"))] == []
    assert all(callable(getattr(lightseeker, name)) for name in lightseeker.__all__)


def test_the_api_and_the_command_make_the_same_run(cli):
    run = lightseeker.learn(steps=50, seed=3, out="mine", alpha=0.3, settings={"noise": 2})
    cli("learn", "--steps", 50, "--seed", 3, "--set", "alpha=0.3", "--set", "room.noise=2")
    assert Path("runs/001-learn/steps.csv").read_bytes() == Path("mine/steps.csv").read_bytes()
    assert (run.folder, lightseeker.load("mine").weights) == (Path("mine"), run.weights)
    table = pd.DataFrame(run.log)
    assert (len(table), table.time.iloc[-1], table.phase.iloc[0]) == (50, 5.0, "learn")


def test_a_class_learns_is_kept_as_text_and_is_never_run_unasked():
    run = lightseeker.learn(learner=Shy, steps=300)
    assert lightseeker.evaluate(run).arrivals == 0
    assert "return -super().reward" in next((run.folder / "code").iterdir()).read_text()
    with pytest.raises(lightseeker.LightseekerError, match="never runs code"):
        lightseeker.seek(run.folder)
    assert lightseeker.seek(lightseeker.load(run.folder, Shy), steps=1).weights == run.weights


@pytest.mark.parametrize("sensors", [(2,), (1, 2, 3)])
def test_a_robot_of_ones_own_learns_and_is_scored(sensors):
    robot = OwnRobot(sensors)
    run = lightseeker.learn(robot, steps=900)
    assert (run.arrivals >= 3, run.room, len(run.columns.reading)) == (True, None, len(sensors))
    assert (0 < robot.longest_move <= 0.45, robot.chassis.motor_speed("B")) == (True, 0)
    simulated, real = lightseeker.evaluate(run), lightseeker.evaluate(run, robot=robot, trials=4)
    assert (simulated.simulated, "simulated, in curtained" in repr(simulated)) == (True, True)
    assert (real.simulated, real.arrivals, len(real.hand_written_seconds)) == (False, 4, 4)
    assert real.low < real.mean_seconds < real.high


def test_the_confidence_range_is_students():
    assert range_of_mean([4, 5, 6, 9]) == pytest.approx((2.56, 9.44), abs=0.01)


def test_a_slow_robot_is_given_more_time():
    run = learned(steps=1500, robot="sim:lamp", wheel_speed=100)
    assert lightseeker.evaluate(run).competent


@pytest.mark.skipif(os.name == "nt", reason="sends a Unix signal")
def test_an_interrupt_stops_the_robot_and_saves():
    class Interrupting(OwnRobot):
        def read(self):
            if 2.05 < self.clock.now() < 2.15:
                signal.raise_signal(signal.SIGINT)
            return super().read()

    robot = Interrupting()
    with pytest.raises(KeyboardInterrupt, match="saved in runs") as caught:
        lightseeker.learn(robot)
    assert caught.value.run.saved.steps == lightseeker.load().saved.steps == 21
    assert robot.chassis.motor_speed("B") == robot.chassis.motor_speed("C") == 0


def test_connect_applies_wiring_calibration_and_the_time_limit():
    own = OwnRobot()
    settings = {"motor_signs": [1, -1], "offsets": [-10, 0, 0], "wheel_speed": 300}
    with lightseeker.connect(own, **settings) as robot:
        assert np.subtract(robot.read(), own.read()).tolist() == [10, 0, 0]
        robot.step(0)
        assert (own.chassis.motor_speed("B"), own.chassis.motor_speed("C")) == (300, -300)
        with pytest.raises(lightseeker.LightseekerError, match="0 to 4"):
            robot.step(5)
    assert (own.clock.now(), own.chassis.motor_speed("B")) == (pytest.approx(0.1), 0)


def test_gymnasium_on_a_robot_ends_on_arrival_and_resets_by_backing_off():
    own, policy = OwnRobot(), make_learner("hand-written").policy()
    with gymnasium.make(GYM, robot=own, reward="arrival") as env:
        distances = []
        for _ in range(3):
            (reading, info), arrived = env.reset(), False
            distances.append(own.chassis.world.lamp_distance())
            while not arrived:
                reading, reward, arrived, cut_short, _ = env.step(policy(reading))
                assert (reward, cut_short, info) == (arrived, False, {})
            assert 0.15 < own.chassis.world.lamp_distance() < 0.45
            assert own.chassis.motor_speed("B") == 0
    assert median(distances) > 0.6


def test_gymnasium_on_a_virtual_brick_follows_its_sensors():
    with gymnasium.make(GYM, robot="virtual:serial", sensors=1, render_mode="rgb_array") as env:
        assert env.reset(seed=0)[0].shape == env.observation_space.shape == (1,)
        assert len(env.step(3)[4]["pose"]) == 5
        assert env.render().shape == (400, 400, 3)


def test_the_notebook_runs_and_shows_its_results():
    notebook = read(NOTEBOOK, as_version=4)
    # Another test could take a TCP port between the client's choosing it and the kernel's start.
    config = Config(KernelManager={"transport": "tcp" if os.name == "nt" else "ipc"})
    NotebookClient(
        notebook, config=config, extra_arguments=["--HistoryManager.enabled=False"]
    ).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [
        output.data["text/html"] for output in outputs if "text/html" in output.get("data", {})
    ]
    assert len(pages) == 5
    assert "return -super().reward" in pages[3]
    assert any("step 600/600" in output.get("text", "") for output in outputs)
