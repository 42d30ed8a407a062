"""Drives set moves to test a robot, on any backend, and keeps no run."""

from collections.abc import Callable, Sequence

from ...agent.baselines import RandomDriver
from ...robot.controls import Controls
from ...robot.watcher import Watcher
from ...tasks import Step
from ..backends.connection import Connection
from ..runs.plan import new_plan
from ..runs.record import Stretch

Wheels = tuple[float, float]
Say = Callable[[str], None]


class ScriptedDrive(Watcher):
    """Holds what the latest `drive` saw, also if that ended in an error."""

    def __init__(
        self, stretch: Stretch, connection: Connection, controls: Controls, say: Say
    ) -> None:
        self.connection = connection
        self.devices: dict[str, str] = {}
        self.steps: list[Step] = []
        self.warnings: list[str] = []
        self.say = say
        self._stretch = stretch
        self._controls = controls

    def stand_near_lamp(self, bearing: float | None = None) -> None:
        """In a simulator, do what the user is asked to do on the floor."""
        if self.connection.scene:
            self.connection.scene.stand_near_lamp(bearing)

    def steps_in(self, seconds: float) -> int:
        return round(seconds / self._stretch.settings.drive.step_seconds)

    def lasting(self, seconds: float, wheels: Wheels) -> list[Wheels]:
        return [wheels] * self.steps_in(seconds)

    def drive(self, script: Sequence[Wheels]) -> list[Step]:
        self.steps = []
        settings = self._stretch.settings.model_copy(update={"steps": len(script), "learning": {}})
        stretch = self._stretch.model_copy(update={"settings": settings, "script": list(script)})
        idle = RandomDriver(sensors=len(settings.wiring.sensors))  # a script never asks it
        self.connection.run(new_plan(stretch, idle, "random"), self._controls, [self])
        if self._controls.stopping:
            raise KeyboardInterrupt
        return self.steps

    def on_start(self, devices: dict[str, str]) -> None:
        self.devices = devices

    def on_step(self, step: Step) -> None:
        self.steps.append(step)

    def on_notice(self, message: str) -> None:
        self.say(message)

    def on_warning(self, message: str) -> None:
        self.warnings.append(message)
