"""What a backend must provide: light readings and a time-limited wheel drive."""

import time
from abc import ABC, abstractmethod

from ..agent.errors import LightseekerError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Self

    from ..agent.base import Reading

# The volts at which we warn and stop. LEGO's firmware clears its own warnings at these levels,
# and shuts down well below them.
AA_CELLS = (6.2, 5.5)
RECHARGEABLE_PACK = (7.1, 6.5)


class Battery:
    def __init__(self, volts: float, warn_below: float, stop_below: float) -> None:
        self.volts, self.warn_below, self.stop_below = volts, warn_below, stop_below


LIGHT_SENSOR, TOUCH_SENSOR = "light sensor", "touch sensor"
LARGE_MOTOR, MEDIUM_MOTOR = "large motor", "medium motor"


class Brick:
    """Which brick this is, and what is plugged in.

    `ports` is like {"3": LIGHT_SENSOR, "B": LARGE_MOTOR}. Other devices go by their own names.
    """

    def __init__(self, name: str, serial_number: str, ports: "dict[str, str]") -> None:
        self.name, self.serial_number, self.ports = name, serial_number, ports


class RobotError(LightseekerError):
    """The robot cannot go on."""


class GlitchError(RobotError):
    """This step is lost, but the next may work. The loop gives up if glitches keep coming."""


class SetupError(RobotError):
    """Everything that is wrong with the robot before it moves, each problem with its fix."""

    def __init__(self, problems: "Sequence[str]") -> None:
        super().__init__("\n".join(problems))
        self.problems = list(problems)


class Clock:
    """Real time that never jumps. The simulator passes its own clock instead."""

    def now(self) -> float:
        return time.monotonic()

    def sleep(self, seconds: float) -> None:
        time.sleep(seconds)


class Robot(ABC):
    """A backend is built from a wiring (which port is which) and checks it before any motion.

    Speeds are in degrees of the motor shaft per second. Signs are the gate's job.
    """

    # Failed accesses that a second try made good, since the robot was opened.
    retries = 0
    # True if a cable leads to the laptop, which the robot must not wind up.
    tethered = False
    # The seconds for which glitches may go on before the run ends.
    glitch_patience = 5.0
    # False if the light sensors are not EV3 colour sensors, whose logarithmic curve is known.
    logarithmic = True

    def __init__(self, clock: Clock) -> None:
        self.clock = clock

    @abstractmethod
    def read(self) -> "Reading":
        """The light on each sensor in the task's mode, from left to right and from 0 to 100."""

    @abstractmethod
    def drive(self, left: float, right: float, seconds: float) -> None:
        """Start both motors and return. The robot itself stops them after `seconds`."""

    @abstractmethod
    def stop(self) -> None:
        """Stop both motors now, trying the second even if the first fails."""

    @abstractmethod
    def devices(self) -> "dict[str, str]":
        """What is on each port in use, such as {"1": "EV3 colour sensor", "B": "large motor"}."""

    def drive_and_read(self, left: float, right: float, seconds: float, wait: float) -> "Reading":
        """Drive, then read `wait` seconds later. Over a slow link this is one exchange."""
        due = self.clock.now() + wait
        self.drive(left, right, seconds)
        wait = due - self.clock.now()
        self.clock.sleep(wait if wait > 0.0 else 0.0)
        return self.read()

    def stand_by(self, seconds: float) -> None:
        """Wait for the user, with the wheels at rest."""
        self.clock.sleep(seconds)

    def battery(self) -> "Battery | None":
        return None

    def bumped(self) -> bool:
        """Whether the bumper, if there is one, was pressed during the latest step."""
        return False

    def wheel_degrees(self) -> "Sequence[float] | None":
        """The left and right motor's tachometer at the latest reading, if it can be read."""
        return None

    def close(self) -> None:
        """Stop and let go of the hardware. Closing twice is harmless."""
        self.stop()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        try:
            self.close()
        except RobotError:
            if error is None:  # otherwise the first error is the one to show
                raise
