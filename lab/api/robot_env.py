"""The Gymnasium environment for any robot and task: `gymnasium.make(..., robot="usb")`."""

from functools import partial
from typing import Any

import numpy as np

from ...agent import learner_class
from ...agent.errors import BadInputError
from ...agent.spec import STANDARD_ACTIONS, RobotSpec
from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ...sim.gym import Observation, Outcome, TripEnv
from ...tasks import Step
from ...tasks.lamp import Lamp
from ..progress import Notices
from ..session.arguments import RobotChoice
from .robot import ConnectedRobot, Proxy, connect


class RobotEnv(TripEnv):
    """An episode is a trip of the task's, and `reset` takes the task's way to the next start."""

    def __init__(
        self,
        robot: RobotChoice,
        reward: str | None = None,
        render_mode: str | None = None,
        actions: Any = STANDARD_ACTIONS,
        sensors: Any = None,
        **settings: Any,
    ) -> None:
        if isinstance(settings.get("room"), str):
            raise BadInputError(f"Name the room with the robot: robot='sim:{settings['room']}'")
        if isinstance(sensors, int):  # a count, as it is with no robot
            count = RobotSpec(sensors).sensor_count
            ports = {"sensors": Wiring.usual(count).sensors}
            settings |= {"one_sensor": True} if count == 1 else ports
        else:
            settings["sensors"] = sensors
        self._connect = partial(connect, robot, actions=actions, **settings)
        self._open(self._connect())
        try:
            usual = "change" if self._robot.task is Lamp else "task"
            super().__init__(self._robot.spec, reward or usual, render_mode)
            if render_mode and not self._scene:
                raise BadInputError("A physical robot cannot be drawn. Leave out render_mode.")
        except BadInputError:
            self.close()
            raise
        fps = round(1 / self._robot.settings.drive.step_seconds)
        self.metadata = self.metadata | {"render_fps": fps}

    def _open(self, robot: ConnectedRobot) -> None:
        self._robot, self._scene = robot, robot.connection.scene
        self._task = learner_class("random").for_task(robot.task)().task
        proxy = Proxy(robot.spec, self._task, lambda: lambda reading: self._action)
        self._loop = robot.runner(proxy, Controls(), [Notices()])
        self._action, self._under_way = 0, False
        self._started_at = robot.clock.now()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """In the simulator, a seed builds that seed's robot."""
        super().reset(seed=seed)
        if options:
            raise BadInputError("A robot cannot be placed, so reset takes no options.")
        if seed is not None and not self._robot.connection.real_time:
            self.close()
            self._open(self._connect(seed=seed))
        if self._under_way:
            self._loop.start_over("stuck")
        self._follow_the_task()
        self._under_way = False
        self._loop.break_off()
        self._seen = self._task.look(self._robot.read())
        return self.begin(self._seen, self._robot.stretch.room, self._pose())

    def step(self, action: np.int64) -> Outcome:
        self.check_started()
        self._action = self.robot_spec.checked_action(action)
        self._follow_the_task()
        step = self._advance()
        step.reading, step.next_reading = self._seen, self._task.look(step.next_reading)
        self._seen, earned = step.next_reading, self._task.reward(step)
        # A move of the task's within a trip, such as unwinding the cable, is part of this step.
        while self._loop.is_scripted and not step.event:
            step = self._advance()
        ended = step.event not in ("", "stuck")
        cut_short = not ended and bool(step.event or self._loop.between_trips)
        self._under_way = not (ended or cut_short)
        if not self._under_way:
            self._loop.break_off()
        return self.outcome(step.next_reading, self._pose(), ended, cut_short, earned)

    def seconds(self) -> float:
        return self._robot.clock.now() - self._started_at

    def close(self) -> None:
        self._robot.close()

    def _follow_the_task(self) -> None:
        while self._loop.is_scripted:
            self._advance()

    def _advance(self) -> Step:
        self._robot.require_open()
        step = self._loop.advance()
        if self._loop.glitch:
            raise self._loop.glitch
        return step

    def _pose(self) -> tuple[float, ...] | None:
        return self._scene.pose() if self._scene else None
