"""An EV3 with LEGO's own firmware as a backend. A whole step is one round trip."""

from collections.abc import Sequence
from contextlib import suppress
from math import isnan

from ..config.wiring import Wiring
from ..gate import LONGEST_MOVE, within_limits
from ..interface import Battery, GlitchError, Robot, RobotError, SetupError
from .codec import MOTOR_PORTS, Command
from .devices import NXT_LIGHT, SPEED_UNITS, device_name, wiring_problems
from .identity import STARTING_SECONDS, ask_types
from .link import REPLY_SECONDS, Link
from .status import Status, ask_status

# The firmware waits this long for a sensor that is starting or changing mode.
BUSY_SENSOR_SECONDS = 1.2
# The first values in a new mode may belong to the old one.
SETTLE_SECONDS = 0.1
BRAKING_MILLISECONDS = 150
# A move starts only when it arrives, yet must end in time if we die just after sending it.
LONGEST_SECONDS = LONGEST_MOVE - 0.03


def _halt(ports: Sequence[str]) -> Command:
    """Brake, then let go: the firmware's brake would hold the wheels until the battery ran out."""
    command = Command().stop_motors(ports, brake=True).wait(BRAKING_MILLISECONDS)
    return command.stop_motors(ports, brake=False)


def stop_all_motors(link: Link) -> None:
    """Whatever is or is not plugged in."""
    link.insist(_halt(MOTOR_PORTS))


class StockRobot(Robot):
    """The link stays open when the robot is closed, so that it can serve the next one."""

    def __init__(
        self, link: Link, wiring: Wiring | None = None, sensor_mode: str = "ambient"
    ) -> None:
        super().__init__(link.clock)
        self.link = link
        self.tethered = link.route.tethered
        self._wiring, self._sensor_mode = wiring or Wiring(), sensor_mode
        self._status_command = ask_status(self._wiring, sensor_mode)
        self._bumped = self._closed = False
        self._check_ports()
        link.insist(Command().reset_motors())
        self._status = self._first_status()
        self.logarithmic = NXT_LIGHT not in self._status.types.values()

    def _check_ports(self) -> None:
        types = ask_types(self.link, self._wiring.ports())
        if problems := list(wiring_problems(self._wiring, types)):
            advice = "Check the cable, or name the port in the [wiring] settings."
            raise SetupError([f"{problem} {advice}" for problem in problems])

    def _first_status(self) -> Status:
        """The first reading also puts the sensors into their mode, one after another."""
        give_up = self.clock.now() + STARTING_SECONDS
        busy_seconds = len(self._wiring.sensors) * BUSY_SENSOR_SECONDS
        while self.clock.now() < give_up:
            with suppress(GlitchError):
                return self._settled_status(busy_seconds)
            self.retries += 1
            busy_seconds = BUSY_SENSOR_SECONDS
            self.clock.sleep(SETTLE_SECONDS)
        return self._settled_status()

    def read(self) -> tuple[float, ...]:
        if not self.link.answering:  # find out quickly, before allowing for a busy sensor
            self.link.exchange(Command().battery_volts())
        return self._accept(self._settled_status())

    def drive(self, left: float, right: float, seconds: float) -> None:
        self.link.exchange(self._move(left, right, seconds))

    def drive_and_read(
        self, left: float, right: float, seconds: float, wait: float
    ) -> tuple[float, ...]:
        command = self._move(left, right, seconds).wait(round(max(0.0, wait) * 1000))
        return self._accept(self._checked(self._ask(command, REPLY_SECONDS)))

    def stop(self) -> None:
        self._send_stop(Command().stop_motors(self._wiring.motors, brake=True))

    def devices(self) -> dict[str, str]:
        return {str(port): device_name(number) for port, number in self._status.types.items()}

    def battery(self) -> Battery:
        """As it was at the latest reading, so this costs no round trip."""
        return self._status.battery()

    def bumped(self) -> bool:
        return self._bumped

    def wheel_degrees(self) -> Sequence[float]:
        return self._status.degrees

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._send_stop(_halt(self._wiring.motors))

    def _send_stop(self, stop: Command) -> None:
        """A stop is harmless to repeat, and one lost reply must not fail a finished run."""
        if not self.link.answering:  # send it, but do not hold up the end of the run
            self.link.exchange(stop, REPLY_SECONDS / 2)
            return
        try:
            self.link.exchange(stop)
        except GlitchError:
            self.retries += 1
            self.link.exchange(stop)

    def _move(self, left: float, right: float, seconds: float) -> Command:
        left, right, milliseconds = within_limits(left, right, min(seconds, LONGEST_SECONDS))
        command = Command()
        for port, speed in zip(self._wiring.motors, (left, right), strict=True):
            units = round(speed / SPEED_UNITS[self._status.types[port]])
            if units and milliseconds:
                command.run_motor(port, units, milliseconds)
            else:
                command.stop_motors(port, brake=True)
        return command

    def _settled_status(self, busy_seconds: float = BUSY_SENSOR_SECONDS) -> Status:
        status = self._ask(Command(), REPLY_SECONDS + busy_seconds)
        if status.just_changed_mode:
            self.clock.sleep(SETTLE_SECONDS)
            status = self._ask(Command(), REPLY_SECONDS)
        return self._checked(status)

    def _ask(self, command: Command, patience: float) -> Status:
        results = self.link.exchange(command.then(self._status_command), patience)
        return Status(results, self._wiring, self._sensor_mode)

    def _checked(self, status: Status) -> Status:
        problems = status.problems or [
            f"The sensor on port {port} has started again." for port in status.just_changed_mode
        ]
        if problems:
            raise GlitchError(" ".join([*problems, "Check the cable."]))
        return status

    def _accept(self, status: Status) -> tuple[float, ...]:
        self._bumped, self._status = status.bumped_since(self._status), status
        return status.lights
