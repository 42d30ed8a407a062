"""`evaluate --robot` and Gymnasium drive through the same runner as `learn`."""

import gymnasium
import pytest

import lightseeker
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.interface import Battery
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.room import Room
from lightseeker.sim.world import World
from support.runs import learned


class Flat(SimRobot):
    def __init__(self):
        super().__init__(Chassis(World(Room(), 0)), Wiring())

    def battery(self):
        return Battery(5.0, 6.2, 5.5)


def in_gymnasium(run, robot):
    with gymnasium.make("lightseeker.sim.gym:LightSeeker-v0", robot=robot) as env:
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
    score = lightseeker.evaluate(learned(learner="random", steps=1), robot="sim:lamp", trials=1)
    assert score.hand_written_arrivals == 1
    assert score.hand_written_mean_seconds < 15 < score.mean_seconds <= 60
