from lightseeker.agent import learner_class
from lightseeker.lab.settings import Settings
from lightseeker.robot.controls import Controls
from lightseeker.robot.interface import GlitchError
from lightseeker.robot.loop import ControlLoop
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.room import Room
from lightseeker.sim.world import World
from lightseeker.tasks.lamp import Lamp
from support.recorder import Recorder
from support.runs import stretch


class Bench:
    """A loop on a simulated robot. `at` maps a step's number to what happens after it."""

    def __init__(self, room=None, mode="learn", at=None, task=Lamp, **settings):
        self.settings = Settings().changed(settings)
        seed, wiring = self.settings.seed, self.settings.wiring
        self.chassis = Chassis(World(room or Room(), seed), wiring)
        self.robot = SimRobot(self.chassis, wiring)
        kind = learner_class(self.settings.learner).for_task(task)
        self.learner = kind(seed, sensors=len(wiring.sensors), **self.settings.learning)
        self.controls = Controls()
        self.mode, self.at = mode, at or {}
        self.seen = Recorder(self._after_step)
        self.distances, self.headings, self.touches = [], [], 0

    def _after_step(self, step):
        world = self.chassis.world
        self.distances.append(world.lamp_distance())
        self.headings.append(world.heading)
        self.touches += world.touching_lamp
        self.at.get(step.number, lambda bench: None)(self)

    def run(self):
        asked = stretch(self.mode, **self.settings.given())
        ControlLoop(self.robot, self.learner, asked, self.controls, [self.seen]).run()
        return self.seen.steps

    def distances_at(self, event):
        return [self.distances[step.number - 1] for step in self.seen.steps if step.event == event]

    def standing(self):
        return self.chassis.motor_speed("B") == self.chassis.motor_speed("C") == 0

    def fail_reads(self, times, reading=None):
        real, left = self.robot.read, [times]

        def read():
            left[0] -= 1
            if left[0] < 0:
                return real()
            if reading:
                return reading
            raise GlitchError("Port 2 gave nothing.")

        self.robot.read = read
