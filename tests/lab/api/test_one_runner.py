"""`evaluate --robot` and Gymnasium drive through the same runner as `learn`."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import lightseeker
from lightseeker import LightseekerError
from lightseeker.agent import Learner
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.interface import Battery
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.room import Room
from lightseeker.sim.world import World
from support.runs import learned

GYM = "lightseeker.sim.gym:LightSeeker-v0"


class Flat(SimRobot):
    def __init__(self):
        super().__init__(Chassis(World(Room(), 0)), Wiring())

    def battery(self):
        return Battery(5.0, 6.2, 5.5)


def in_gymnasium(run, robot):
    with gymnasium.make(GYM, robot=robot) as env:
        env.reset()
        for _ in range(100):
            env.step(3)


@pytest.mark.parametrize("drive", [lightseeker.seek, lightseeker.evaluate, in_gymnasium])
def test_a_flat_battery_stops_every_way_of_driving(drive):
    robot = Flat()
    with pytest.raises(lightseeker.LightseekerError, match=r"battery is down to 5\.0 V"):
        drive(learned(steps=5), robot=robot)
    assert robot.clock.now() < 2


def test_a_trip_that_never_arrives_counts_a_minute_and_the_other_driver_goes_on():
    class Spinner(Learner):
        def learn(self, reading, action, next_reading):
            pass

        def policy(self):
            return lambda reading: 3

    score = lightseeker.evaluate(lightseeker.learn("sim:lamp", Spinner, 1), robot="sim", trials=1)
    assert (score.arrivals, score.mean_seconds, score.hand_written_arrivals) == (0, 60, 1)


def test_a_task_without_trips_is_scored_in_turns():
    run = learned(task="line", learner="hand-written", steps=1)
    score = lightseeker.evaluate(run, robot="sim", trials=2)
    assert 0.5 < score.mean_score <= 1
    assert score.hand_written_mean_score == pytest.approx(score.mean_score, abs=0.2)
    assert "lamp" not in repr(score)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_in_gymnasium_sensors_is_a_count_with_or_without_a_robot(count):
    for options in ({}, {"robot": "sim"}):
        with gymnasium.make(GYM, sensors=count, **options) as env:
            assert env.reset()[0].shape == (count,)


def test_in_gymnasium_a_task_gives_the_reward_and_the_end():
    with gymnasium.make(GYM, task="line") as env:
        check_env(env.unwrapped, skip_render_check=True)
        reading, _ = env.reset(seed=3)
        assert min(reading) < 0.8 * max(reading)
        outcomes = [env.step(0)]
        while not outcomes[-1][2]:
            outcomes.append(env.step(0))
        assert outcomes[-1][1] < 0 < max(outcome[1] for outcome in outcomes)
        reading, _ = env.reset()
        assert min(reading) < 0.8 * max(reading)


@pytest.mark.parametrize("use", [("step", 0), ("read",), ("rest", 0.1), ("move", (1, 1))])
def test_a_closed_robot_says_so(use):
    with lightseeker.connect("sim") as robot, pytest.raises(LightseekerError, match="two wheel"):
        robot.move(5)
    with pytest.raises(LightseekerError, match="has been closed"):
        getattr(robot, use[0])(*use[1:])


def test_a_closed_environment_drives_no_further():
    env = gymnasium.make("lightseeker.sim.gym:LightSeeker-v0", robot="sim")
    env.reset()
    env.close()
    with pytest.raises(LightseekerError, match="has been closed"):
        env.step(0)


def test_numbers_from_numpy_are_settings_like_any_other():
    room = {"room": {"lumens": np.int64(300), "motor_gains": np.array([1, 0.5])}}
    run = lightseeker.learn(steps=1, settings=room, floor_lux=np.float32(8))
    assert (run.room.lumens, run.room.motor_gains, run.room.floor_lux) == (300, (1, 0.5), 8)
    with pytest.raises(LightseekerError, match="lumens"):
        lightseeker.learn(lumens=object())
    with pytest.raises(LightseekerError, match="named by its path"):
        lightseeker.evaluate(run, room=run.room)


def test_one_turn_each_claims_no_ranges():
    score = lightseeker.evaluate(lightseeker.learn(task="line", steps=1), robot="sim", trials=1)
    assert score.verdict == "One turn each does not show which is better."
