"""`robot=` with an instance of the user's own subclass of `Robot`."""

from ...robot.config.wiring import Wiring
from ...robot.interface import Robot
from .connection import Connection


class OwnRobotConnection(Connection):
    def __init__(self, robot: Robot) -> None:
        self._robot = robot

    def open_robot(self, wiring: Wiring, sensor_mode: str = "ambient") -> Robot:
        return self._robot

    def sensor_ports(self) -> tuple[int, ...]:
        """It has no ports, so its sensors are numbered."""
        return tuple(range(1, len(self._robot.read()) + 1))
