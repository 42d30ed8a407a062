"""`connect`: a robot to drive step by step from your own program."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Any, Self

from ...agent import Learner
from ...agent.errors import BadInputError
from ...agent.spec import STANDARD_ACTIONS, RobotSpec
from ...robot.controls import Controls
from ...robot.driver import Driver
from ...robot.interface import RobotError
from ...robot.loop import ControlLoop
from ...robot.watcher import Watcher
from ...tasks import Task
from ..hardware.connecting import connected
from ..learners import TaskChoice
from ..runs.plan import Request
from ..session.arguments import RobotChoice, SettingsChoice, make_request


class Proxy(Learner):
    """Lets any policy drive a task. `new_policy` is asked for one at the start of each trip."""

    def __init__(self, spec: RobotSpec, task: Task, new_policy: Callable[[], Any]) -> None:
        super().__init__(sensors=spec.sensor_count)
        self.spec, self.task, self.new_policy = spec, task, new_policy

    def learn(self, reading: Sequence[float], action: int, next_reading: Sequence[float]) -> None:
        """It only drives."""

    def policy(self) -> Any:
        return self.new_policy()


class ConnectedRobot(Driver):
    """`read()` and `step(action)` return the calibrated light. Use it in a `with` block."""

    def __init__(self, request: Request, actions: Any = STANDARD_ACTIONS) -> None:
        self.task = request.task_class()
        with ExitStack() as stack:
            self.connection, self.stretch = stack.enter_context(connected(request, Controls()))
            self.settings = self.stretch.settings
            spec = RobotSpec(len(self.settings.wiring.sensors), actions)
            wiring, mode = self.settings.wiring, self.task.SENSOR_MODE
            robot = stack.enter_context(self.connection.open_robot(wiring, mode))
            super().__init__(robot, spec, self.settings.model_dump())
            self._open, self._closed = stack.pop_all(), False

    def runner(self, proxy: Proxy, controls: Controls, watchers: Sequence[Watcher]) -> ControlLoop:
        """The control loop on this robot, with no end and no run kept."""
        stretch = self.stretch.plain()
        stretch.update(mode="seek", actions=self.spec.actions)
        stretch["settings"]["steps"] = sys.maxsize
        return ControlLoop(self.robot, proxy, stretch, controls, watchers)

    def move(self, wheels: Sequence[float]) -> Sequence[float]:
        try:
            left, right = map(float, wheels)
        except (TypeError, ValueError):
            raise BadInputError(
                f"Give two wheel shares, as in move((0.5, -0.5)), not {wheels!r:.80}."
            ) from None
        self.require_open()
        return super().move((left, right))

    def read(self) -> Sequence[float]:
        self.require_open()
        return super().read()

    def rest(self, seconds: float) -> Sequence[float]:
        self.require_open()
        return super().rest(seconds)

    def close(self) -> None:
        """Stop the motors and disconnect."""
        self.__exit__(None, None, None)

    def require_open(self) -> None:
        if self._closed:
            raise RobotError("This robot has been closed. Connect again.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._closed = True
        self._open.__exit__(*error)


def connect(
    robot: RobotChoice | None = None,
    seed: int | None = None,
    *,
    actions: Any = STANDARD_ACTIONS,
    settings: SettingsChoice = None,
    task: TaskChoice | None = None,
    **changes: Any,
) -> ConnectedRobot:
    """Open any robot, with its wiring found and its calibration applied. No run is kept."""
    request = make_request("script", settings, changes | {"seed": seed}, robot=robot, task=task)
    return ConnectedRobot(request, actions)
