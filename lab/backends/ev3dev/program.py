"""The laptop's end of the link to our program on the brick: see robot/ev3dev/protocol.py."""

import json
import re
import time
from collections import deque
from collections.abc import Sequence
from threading import Event, Thread
from typing import Any

from ....robot.controls import Controls
from ....robot.ev3dev.layout import FOLDER, OWN, PYTHON
from ....robot.ev3dev.protocol import LINK_LOST
from ....robot.interface import RobotError, SetupError
from .shell import LinkLostError, Shell

HEARTBEAT_SECONDS = 0.2
KINDS = ("start", "step", "idle", "save", "notice", "warning", "state", "forget", "reply", "end")
# Messages name a student's file without the folder that it has on the brick.
OWN_FOLDER = re.compile(rf"\b{OWN}/[0-9a-f]{{12}}/")
DEATHS = {
    "ended by stop button": (
        "The brick's Back button ended the program, or it was killed. Go on with --resume."
    ),
    "service is busy": "Another program is running on the brick. End it with its Back button.",
}


class SilenceError(RobotError):
    """The program has ended because it heard nothing from us, though the link works again."""


class Program:
    """Starts it, and passes the controls on. A brick can take half a minute to start."""

    def __init__(self, shell: Shell, how: str, controls: Controls) -> None:
        self._shell, self._controls = shell, controls
        self._outcome: dict[str, Any] | None = None
        self._said: deque[str] = deque(maxlen=5)
        self._done = Event()
        # From its own thread, so that a slow watcher or a pause does not look like a dead link.
        self._thread = Thread(target=self._pass_on_controls, daemon=True)
        shell.start(f"echo go && cd {FOLDER} && brickrun -r -- {PYTHON} {how} 2>&1")
        # What is sent before the shell has read its command may never reach the program.
        while not shell.next_line():
            pass
        self._thread.start()

    def send(self, command: str, detail: object = None) -> None:
        self._shell.send(f"# {json.dumps([command, detail])}\n")

    def receive(self) -> tuple[str, Any] | None:
        """A message, of no kind if none came soon. At the program's end: None, or its error."""
        try:
            line = self._shell.next_line()
        except LinkLostError:
            if self._outcome is None:
                raise
            line = None
        if line is None:
            self.close()
            raise_unless_fine(self._outcome, self._said)
            return None
        kind, content = parsed(line)
        if kind == "end":
            self._outcome = content
            return "", None
        if line and not kind:
            self._said.append(line)
        return kind, content

    def close(self) -> None:
        self._done.set()
        self._thread.join(1)

    def _pass_on_controls(self) -> None:
        due, stopped = 0.0, False
        while not self._done.wait(0.02) and self._shell.is_open():
            for command, action in self._controls.take():
                self.send(command, action)
            if self._controls.stopping and not stopped:
                self.send("stop")
                stopped = True
            if time.monotonic() >= due:
                self._shell.send("\n")
                due = time.monotonic() + HEARTBEAT_SECONDS


def parsed(line: str) -> tuple[str, Any]:
    """No kind for other output, and for a line that was cut short."""
    try:
        kind, content = json.loads(OWN_FOLDER.sub("", line))
    except (ValueError, TypeError):
        return "", None
    return (kind, content) if kind in KINDS else ("", None)


def raise_unless_fine(outcome: dict[str, Any] | None, said: Sequence[str]) -> None:
    """`outcome` is the program's last message, and `said` is brickrun's and Python's output."""
    if outcome is None:  # brickrun reports success for a killed program, so only its words tell
        text = "\n".join(said)
        causes = [cause for words, cause in DEATHS.items() if words in text]
        unknown = f"The program on the brick ended without warning. Restart the brick.\n{text}"
        raise RobotError([*causes, unknown][0])
    if outcome.get("problems"):
        raise SetupError(outcome["problems"])
    if outcome:
        raise (SilenceError if outcome["error"] == LINK_LOST else RobotError)(outcome["error"])
