"""What a person can ask of a running loop. Any thread or signal handler may `send`."""

from collections import deque

from ..agent.errors import BadInputError, unknown
from ..agent.own.time_limit import WATCHDOG

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

COMMANDS = (
    "stop",
    "pause",
    "resume",
    "step",
    "forget",
    "undo forget",
    "explore",
    "exploit",
    "drive",
    "release",
    "set weight",
)
# Manual driving lasts only while "drive" keeps coming, so a lost sender cannot leave it on.
DRIVE_LEASE = 0.4


class Controls:
    """A mailbox. The loop takes commands out, or a remote connection passes them on."""

    def __init__(self) -> None:
        self.stopping = False
        self.waiting = deque(maxlen=64)  # type: deque[tuple[str, Any]]

    def send(self, command: str, detail: "Any" = None) -> None:
        """With "drive" comes an action, or None to stand and wait for one.

        With "set weight" come the numbers of the action and of the input, and the new value.
        """
        if command not in COMMANDS:
            raise BadInputError(unknown("command", command, COMMANDS))
        if command == "drive" and detail is not None and not (type(detail) is int and detail >= 0):
            raise BadInputError("An action is a whole number from 0 up, not {!r}.".format(detail))
        if command == "stop":
            self.stopping = True
            WATCHDOG.hurry()
        else:
            self.waiting.append((command, detail))

    def take(self) -> "Iterator[tuple[str, Any]]":
        while self.waiting:
            yield self.waiting.popleft()


class Pace:
    """Whether the robot may move now, and who steers it, after the commands so far."""

    def __init__(self) -> None:
        self.manual_action = None  # type: int | None
        self._manual_until = None  # type: float | None
        self.paused = False
        self._single_steps = 0

    @property
    def by_hand(self) -> bool:
        return self._manual_until is not None

    def obey(self, command: str, action: "int | None", now: float) -> None:
        if command in ("pause", "resume", "step"):
            self.paused = command != "resume"
            self._single_steps = self._single_steps + 1 if command == "step" else 0
        elif command == "drive":
            self.manual_action, self._manual_until = action, now + DRIVE_LEASE
        elif command == "release":
            self.manual_action = self._manual_until = None

    def is_held(self) -> bool:
        """False while the robot runs by itself."""
        return self.paused or self._manual_until is not None or self._single_steps > 0

    def ask_for_a_step(self) -> None:
        self._single_steps += 1

    def next_turn(self, now: float) -> str:
        """One of "go", "wait" and "single step"."""
        if self._manual_until is not None:
            if now <= self._manual_until:
                return "wait" if self.manual_action is None else "go"
            # The driver is gone: stand, rather than set off without being asked.
            self.manual_action = self._manual_until = None
            self.paused = True
        if self._single_steps:
            self._single_steps -= 1
            return "single step"
        return "wait" if self.paused else "go"
