"""The brick's end of the SSH link. It never blocks, so a frozen link cannot hold up the robot."""

import json
import os
from select import PIPE_BUF, select
from time import monotonic

from ..controls import Controls
from ..watcher import Watcher
from .protocol import LINK_LOST, SECONDS_TO_GIVE_UP, message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

SECONDS_FOR_LAST_MESSAGE = 2.0


class Channel(Controls, Watcher):
    def __init__(self) -> None:
        super().__init__()
        self.failure = ""
        self._heard = monotonic()
        self._received = b""
        self._unsent = b""

    def on_notice(self, text: str) -> None:
        self.tell("notice", text)

    def finish(self, outcome: "dict[str, Any]") -> None:
        self._unsent += message("end", outcome)
        while self._unsent and select([], [1], [], SECONDS_FOR_LAST_MESSAGE)[1]:
            self._write()

    def begin(self, content: object) -> None:
        """Silence counts from here on, since starting takes long."""
        self._heard = monotonic()
        self.exchange(SECONDS_TO_GIVE_UP)  # a pause that was asked for must come before any move
        self.tell("start", content)

    def tell(self, kind: str, content: object) -> None:
        self._unsent += message(kind, content)
        self.exchange()

    def exchange(self, seconds_to_wait: float = 0.0) -> None:
        readable, writable, _ = select([0], [1] if self._unsent else [], [], seconds_to_wait)
        if readable:
            self._read()
        elif monotonic() - self._heard > SECONDS_TO_GIVE_UP:
            self._lose()
        while writable:
            self._write()
            writable = select([], [1], [], 0)[1] if self._unsent else []

    def _read(self) -> None:
        try:
            received = os.read(0, 65536)
        except OSError:
            received = b""
        if not received:
            self._lose()
        self._heard = monotonic()
        *lines, self._received = (self._received + received).split(b"\n")
        for line in lines:
            if line.startswith(b"# "):
                command, detail = json.loads(line[2:].decode())
                self.stopping |= command == "stop"
                self.waiting.append((command, detail))

    def _write(self) -> None:
        try:
            # A pipe that is ready takes this much without blocking.
            self._unsent = self._unsent[os.write(1, self._unsent[:PIPE_BUF]) :]
        except OSError:
            self._unsent = b""
            self._lose()

    def _lose(self) -> None:
        if not self.stopping:
            self.failure = LINK_LOST
        self.stopping = True
