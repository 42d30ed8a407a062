"""An ev3dev robot that this computer drives step by step: see robot/ev3dev/server.py."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from math import inf
from typing import Any

from ....robot.controls import Controls
from ....robot.ev3dev.device_types import SECONDS_TO_REPLUG
from ....robot.ev3dev.protocol import SECONDS_TO_GIVE_UP
from ....robot.interface import Battery, Clock, GlitchError, Robot, RobotError
from .identity import usb_cable_is_in
from .program import Program, SilenceError
from .shell import LinkLostError, Shell

STOPPED = "The program on the brick was stopped, as by `lightseeker stop`. Connect again."


class RemoteRobot(Robot):
    """The program's files and its order must be on the card already."""

    glitch_patience = SECONDS_TO_REPLUG

    def __init__(self, shell: Shell) -> None:
        super().__init__(Clock())
        self._shell, self.tethered = shell, usb_cable_is_in(shell)
        self._numbers = count()
        self._latest: dict[str, Any] = {"bumped": False, "degrees": None}
        self._ended: RobotError | None = None
        self._start()

    def _start(self) -> None:
        self._program = Program(self._shell, "serve", Controls())
        self._devices, self.logarithmic = self._wait_for(lambda kind, _: kind == "start", inf)

    def read(self) -> tuple[float, ...]:
        return tuple(self._call("read"))

    def drive(self, left: float, right: float, seconds: float) -> None:
        self._call("drive", left, right, seconds)

    def drive_and_read(
        self, left: float, right: float, seconds: float, wait: float
    ) -> tuple[float, ...]:
        return tuple(self._call("drive_and_read", left, right, seconds, wait, wait=wait))

    def stop(self) -> None:
        if not self._ended:  # otherwise the last move's time is up, or soon will be
            self._call("stop")

    def devices(self) -> dict[str, str]:
        return dict(self._devices)

    def battery(self) -> Battery | None:
        facts = self._call("battery")
        return Battery(**facts) if facts else None

    def bumped(self) -> bool:
        return bool(self._latest["bumped"])

    def wheel_degrees(self) -> Sequence[float] | None:
        return tuple(self._latest["degrees"] or ()) or None

    def close(self) -> None:
        """The program stops the motors as it ends, and leaves the brick free for the next."""
        if not self._ended:
            self._program.send("stop")
            with suppress(RobotError):  # which is how its end shows
                self._wait_for(lambda *_: False, SECONDS_TO_GIVE_UP)
            self._ended = RobotError("This robot has been closed. Connect again.")

    def _call(self, method: str, *arguments: float, wait: float = 0.0) -> Any:
        if self._ended:
            raise self._ended
        # A call that was interrupted leaves its reply behind, so replies are told by number.
        number = next(self._numbers)
        self._program.send("call", [number, method, list(map(float, arguments))])
        try:
            reply: dict[str, Any] = self._wait_for(
                lambda kind, content: kind == "reply" and content["number"] == number,
                SECONDS_TO_GIVE_UP + max(0.0, wait),
            )
        except SilenceError:  # this whole process stood still, as it does in a debugger
            self._ended = None
            self._start()
            return self._call(method, *arguments, wait=wait)
        if "error" in reply:
            raise (GlitchError if reply["glitch"] else RobotError)(reply["error"])
        self._latest |= reply
        self.retries = reply.get("retries", self.retries)
        return reply["result"]

    def _wait_for(self, is_wanted: Callable[[str, Any], bool], seconds: float) -> Any:
        deadline = time.monotonic() + seconds
        try:
            for kind, content in iter(self._program.receive, None):
                if is_wanted(kind, content):
                    return content
                if not kind and time.monotonic() > deadline:
                    raise LinkLostError(self._shell.address)
            raise RobotError(STOPPED)
        except RobotError as error:
            self._ended = error
            self._program.close()
            raise
