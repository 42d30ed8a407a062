"""The one path from an action to a reading: motor gate, wiring, calibration and timing."""

from .gate import OVERLAP, MotorGate
from .interface import GlitchError, RobotError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..agent.base import Reading
    from ..agent.spec import RobotSpec
    from .interface import Robot

STANDING = (0, 0)


class Driver:
    """`settings` holds the resolved `wiring`, `drive` and `calibration` as plain values."""

    def __init__(self, robot: "Robot", spec: "RobotSpec", settings: "dict[str, Any]") -> None:
        self.robot, self.spec, self.clock = robot, spec, robot.clock
        drive, calibration = settings["drive"], settings["calibration"] or {}
        self.step_seconds = drive["step_seconds"]  # type: float
        self.gate = MotorGate(
            robot, settings["wiring"]["motor_signs"], drive["wheel_speed"], self.step_seconds
        )
        # The latest reading, before calibration.
        self.raw = ()  # type: Reading
        # When it was taken, and for how long the wheels ran in the latest move.
        self.read_at = self._moving_since = float("-inf")
        self.moved_seconds = 0.0
        self._corrections = list(zip(calibration.get("offsets", ()), calibration.get("gains", ())))
        self._due = float("-inf")

    def read(self) -> "Reading":
        """The light now. Nothing moves."""
        reading = self._accept(self.robot.read())
        self._due = self.read_at
        return reading

    def step(self, action: int) -> "Reading":
        """Take one action for one step, and return the light at its end."""
        return self.move(self.spec.wheels[self.spec.checked_action(action)])

    def move(self, wheels: "Sequence[float]") -> "Reading":
        """The same for any two wheel shares from -1 to 1."""
        reading = self._accept(self.gate.step(wheels[0], wheels[1], self._seconds_to_wait()))
        seconds, longest = self.read_at - self._moving_since, self.step_seconds + OVERLAP
        self.moved_seconds = seconds if seconds < longest else longest  # faster than `min`
        return reading

    def rest(self, seconds: float) -> "Reading":
        """Stop, and return the light after this long."""
        return self._accept(self.gate.step(0, 0, seconds))

    def stop(self) -> None:
        self.gate.stop()

    def _seconds_to_wait(self) -> float:
        """Steps end at a steady rate, but a late move still gets time to change the readings."""
        now, seconds = self.clock.now(), self.step_seconds
        if now - self._due > OVERLAP:  # the wheels have stopped
            self._moving_since, self._due = now, now + seconds
        else:
            self._moving_since = self.read_at
            steady, soonest = self._due + seconds, now + seconds * 0.5
            self._due = steady if steady > soonest else soonest
        return self._due - now

    def _accept(self, raw: "Reading") -> "Reading":
        raw = tuple(raw)  # a backend may return an array, or reuse its list
        self._check(raw)
        self.raw, self.read_at = raw, self.clock.now()
        if not self._corrections:
            return raw
        return tuple(
            self._clipped((value - offset) / gain)
            for value, (offset, gain) in zip(raw, self._corrections)
        )

    def _check(self, raw: "Reading") -> None:
        if len(raw) != self.spec.sensor_count:
            raise RobotError(
                "The robot gave {} readings, but {} light sensors are set.".format(
                    len(raw), self.spec.sensor_count
                )
            )
        for value in raw:
            if not 0.0 <= value <= 100.0:
                raise GlitchError("The sensors gave {}, outside 0 to 100. Check them.".format(raw))

    def _clipped(self, value: "Any") -> "Any":
        return min(100.0, max(0.0, value))
