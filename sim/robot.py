"""The simulator as a backend."""

from operator import itemgetter

from ..robot.config.wiring import Wiring
from ..robot.gate import LONGEST_MOVE
from ..robot.interface import TOUCH_SENSOR, Robot
from .chassis import Chassis
from .room import Room

# A "log" sensor over fewer counts than this is much flatter than the EV3's.
LEAST_LOG_SPAN = 15


def _is_like_the_ev3s(room: Room) -> bool:
    steep = room.facing - room.background >= LEAST_LOG_SPAN
    return room.response == "ev3" or (room.response == "log" and steep)


class SimRobot(Robot):
    def __init__(self, chassis: Chassis, wiring: Wiring, sensor_mode: str = "ambient") -> None:
        super().__init__(chassis)
        self._chassis = chassis
        self._wiring, self._mode = wiring, sensor_mode
        self.logarithmic = _is_like_the_ev3s(chassis.room)
        chassis.wiring.require_ports_of(wiring)
        self._motors, self._has_bumper = wiring.motors, wiring.bumper is not None
        first, *others = (chassis.places[port] for port in wiring.sensors)
        self._own = itemgetter(first, *others) if others else itemgetter(slice(first, first + 1))

    def read(self) -> tuple[float, ...]:
        reading: tuple[float, ...] = self._own(self._chassis.sees(self._mode))
        return reading

    def bumped(self) -> bool:
        return self._has_bumper and self._chassis.bumper_pressed()

    def wheel_degrees(self) -> tuple[float, float]:
        left, right = self._motors
        return self._chassis.motor_degrees(left), self._chassis.motor_degrees(right)

    def drive(self, left: float, right: float, seconds: float) -> None:
        left_port, right_port = self._motors
        seconds = seconds if seconds < LONGEST_MOVE else LONGEST_MOVE
        self._chassis.run_motor(left_port, left, seconds)
        self._chassis.run_motor(right_port, right, seconds)

    def drive_and_read(
        self, left: float, right: float, seconds: float, wait: float
    ) -> tuple[float, ...]:
        """A simulated command takes no time."""
        self.drive(left, right, seconds)
        self._chassis.sleep(wait)
        return self.read()

    def stop(self) -> None:
        self.drive(0.0, 0.0, 0.0)

    def stand_by(self, seconds: float) -> None:
        """The world waits too, so a seed gives the same run however long a pause lasts."""

    def devices(self) -> dict[str, str]:
        sensors = {str(port): "simulated light sensor" for port in self._wiring.sensors}
        bumper = {str(self._wiring.bumper): TOUCH_SENSOR} if self._wiring.bumper else {}
        return sensors | bumper | dict.fromkeys(self._wiring.motors, "simulated motor")
