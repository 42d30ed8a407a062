"""`--robot sim`."""

from contextlib import nullcontext

from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ...robot.interface import LARGE_MOTOR, LIGHT_SENSOR, TOUCH_SENSOR, Brick, Robot
from ...sim.chassis import Chassis
from ...sim.robot import SimRobot
from ...sim.room import Room
from ...sim.world import World
from ..settings import Settings
from .connection import Connection


class SimConnection(Connection):
    real_time = False

    def __init__(self, settings: Settings, room: Room) -> None:
        self.scene = self._chassis = Chassis(World(room, settings.seed), settings.wiring)

    def open_robot(self, wiring: Wiring, sensor_mode: str = "ambient") -> Robot:
        return SimRobot(self._chassis, wiring, sensor_mode)

    def identify(self, controls: Controls) -> Brick | None:
        cabled = self._chassis.room.wiring
        if cabled is None:
            return None
        ports = dict.fromkeys(map(str, cabled.sensors), LIGHT_SENSOR)
        ports |= dict.fromkeys(cabled.motors, LARGE_MOTOR)
        return Brick("", "", ports | ({str(cabled.bumper): TOUCH_SENSOR} if cabled.bumper else {}))


def connect(settings: Settings, room: Room) -> nullcontext[Connection]:
    return nullcontext(SimConnection(settings, room))
