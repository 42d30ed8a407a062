"""Where a plan runs: in this process, or on a brick that reports back."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ...agent.errors import BadInputError
from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ...robot.interface import Brick, Robot
from ...robot.loop import ControlLoop
from ...robot.watcher import Watcher
from ...sim.room import Room
from ..runs.plan import Plan
from ..runs.run import Run
from ..runs.step_log import stack

PLACE = ("time", "x", "y", "heading")


class Scene(Protocol):
    """The simulator behind a robot, for pictures and demonstrations. No learner sees it.

    Use it from a watcher's methods only, so that it is never touched in mid-step.
    """

    room: Room

    def pose(self) -> tuple[float, float, float, float, float]:
        """x, y, heading, lamp x, lamp y."""

    def move_lamp(self, x: float, y: float) -> None: ...

    def let_go(self) -> None: ...

    def go_on_from(self, time: float, pose: Sequence[float] | None) -> None: ...

    def swap_motor_cables(self) -> None: ...

    # These do what `check` and `calibrate` ask the user to.
    def stand_near_lamp(self, bearing: float | None) -> None: ...

    def stand_across_line(self, beyond: float) -> None: ...

    def switch_lamp(self, on: bool) -> None: ...


class Connection(ABC):
    scene: Scene | None = None
    # False when the robot's clock runs as fast as the computer can go.
    real_time = True

    @abstractmethod
    def open_robot(self, wiring: Wiring, sensor_mode: str = "ambient") -> Robot:
        """The robot, to drive from this process. It may be opened again after it is closed."""

    def identify(self, controls: Controls) -> Brick | None:
        """Which brick this is and what is plugged in. None if the settings alone say that."""
        return None

    def run(self, plan: Plan, controls: Controls, watchers: Sequence[Watcher]) -> None:
        """Run the control loop to its end. The learner's result comes through `on_save`."""
        with self.open_robot(plan.stretch.settings.wiring, plan.learner.TASK.SENSOR_MODE) as robot:
            ControlLoop(robot, plan.learner, plan.stretch.plain(), controls, watchers).run()

    def stop(self) -> None:
        """Stop every motor. A brick does this even if the robot is otherwise not fit to run."""

    def catch_up(self, run: Run) -> Run:
        """Before resuming: the run, brought up to date with any copy that the robot kept.

        A simulated robot stands where the run left it, and the world's time goes on.
        """
        if self.scene and len(rows := stack(run.read_log(PLACE), PLACE)):
            time, *pose = rows[-1].tolist()
            is_known = run.room == self.scene.room and np.isfinite(pose).all()
            self.scene.go_on_from(time, pose if is_known else None)
        return run

    def detach(self, plan: Plan) -> str:
        """Leave the plan running on the robot, and return what to tell the user."""
        raise BadInputError("--detach needs a brick with ev3dev: --robot ssh://robot@ev3dev.local")


class OwnRobotConnection(Connection):
    """For `robot=` with an instance of the user's own subclass of `Robot`."""

    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def open_robot(self, wiring: Wiring, sensor_mode: str = "ambient") -> Robot:
        return self._robot
