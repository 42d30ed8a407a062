"""Drives set moves to test a robot, on any backend, and keeps no run."""

from collections.abc import Generator, Sequence

from ...agent.baselines import RandomDriver
from ...robot.controls import Controls
from ...robot.gate import TOP_SPEED
from ...robot.interface import Robot
from ...robot.loop import ControlLoop
from ...robot.watcher import Watcher
from ...tasks import Step, Task
from ..progress import Notices
from ..runs.record import Stretch

Wheels = tuple[float, float]


class Script(Task):
    wheels: Sequence[Wheels] = ()

    def outline(self, learner: object) -> Generator[tuple[str, Wheels], Step, str]:
        for wheels in self.wheels:
            yield "script", wheels
        return ""


class ScriptedDrive(Notices):
    def __init__(
        self, robot: Robot, stretch: Stretch, controls: Controls, watchers: Sequence[Watcher] = ()
    ) -> None:
        self.settings = stretch.settings
        # The degrees a second that a wheel share of 1 stands for.
        self.speed = self.settings.drive.wheel_speed
        # Those of the latest `drive`, also if that ended in an error.
        self.steps: list[Step] = []
        self.warnings: list[str] = []
        plain, self._controls = stretch.plain(), controls
        plain["settings"]["drive"]["wheel_speed"] = TOP_SPEED
        idle = RandomDriver(sensors=len(self.settings.wiring.sensors))
        idle.task = self._script = Script()
        self._loop = ControlLoop(robot, idle, plain, controls, [self, *watchers])

    def drive(self, script: Sequence[Wheels]) -> list[Step]:
        """The wheels do not pause between one call and the next. A lost step is made again."""
        share, self.steps = self.speed / TOP_SPEED, []
        self._script.wheels = [(share * left, share * right) for left, right in script]
        self._loop.start_over()
        to_go = len(script)
        while to_go:
            if self._controls.stopping:
                raise KeyboardInterrupt
            to_go -= self._loop.advance().phase != "fault"
        return self.steps

    def on_step(self, step: Step) -> None:
        self.steps.append(step)

    def on_warning(self, message: str) -> None:
        self.warnings.append(message)
