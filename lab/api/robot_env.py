"""The Gymnasium environment on any robot: `gymnasium.make(..., robot="usb")`."""

from typing import Any

import numpy as np

from ...agent.errors import BadInputError
from ...agent.spec import STANDARD_ACTIONS
from ...robot.controls import Controls
from ...sim.gym import Observation, Outcome, TripEnv
from ...tasks import Step
from ..progress import Notices
from ..session.arguments import RobotChoice
from .robot import Proxy, connect


class RobotEnv(TripEnv):
    """An episode ends when the light says that the robot has arrived or is stuck.

    Nobody can set a real robot down, so `reset` backs off and turns away.
    """

    def __init__(
        self,
        robot: RobotChoice,
        reward: str = "change",
        render_mode: str | None = None,
        actions: Any = STANDARD_ACTIONS,
        **settings: Any,
    ) -> None:
        if isinstance(settings.get("room"), str):
            raise BadInputError(f"Name the room with the robot: robot='sim:{settings['room']}'")
        self._robot = connect(robot, actions=actions, **settings)
        self._scene = self._robot.connection.scene
        try:
            super().__init__(self._robot.spec, reward, render_mode)
            if render_mode and not self._scene:
                raise BadInputError("A physical robot cannot be drawn. Leave out render_mode.")
        except BadInputError:
            self.close()
            raise
        fps = round(1 / self._robot.settings.drive.step_seconds)
        self.metadata = self.metadata | {"render_fps": fps}
        task = self._robot.stretch.task_class()()
        proxy = Proxy(self._robot.spec, task, lambda: self._choose)
        self._loop = self._robot.runner(proxy, Controls(), [Notices()])
        self._action, self._under_way = 0, False
        self._started_at = self._robot.clock.now()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        if options:
            raise BadInputError("A robot cannot be placed, so reset takes no options.")
        if self._under_way:
            self._loop.start_over("stuck")
        self._follow_the_task()
        self._under_way = False
        self._loop.break_off()
        return self.begin(self._robot.read(), self._robot.stretch.room, self._pose())

    def step(self, action: np.int64) -> Outcome:
        self.check_started()
        self._action = self.robot_spec.checked_action(action)
        self._follow_the_task()
        step = self._advance()
        # A move of the task's within a trip, such as unwinding the cable, is part of this step.
        while self._loop.is_scripted and not step.event:
            step = self._advance()
        cut_short = step.event != "arrived" and bool(step.event or self._loop.between_trips)
        self._under_way = not (step.event or cut_short)
        if not self._under_way:
            self._loop.break_off()
        return self.outcome(step.next_reading, self._pose(), step.event == "arrived", cut_short)

    def _choose(self, reading: Any) -> int:
        return self._action

    def _follow_the_task(self) -> None:
        while self._loop.is_scripted:
            self._advance()

    def _advance(self) -> Step:
        step = self._loop.advance()
        if self._loop.glitch:
            raise self._loop.glitch
        return step

    def seconds(self) -> float:
        return self._robot.clock.now() - self._started_at

    def close(self) -> None:
        self._robot.close()

    def _pose(self) -> tuple[float, ...] | None:
        return self._scene.pose() if self._scene else None
