"""Holds the simulator to the wall clock, and changes its room between steps."""

import time
from collections import deque
from collections.abc import Callable, Sequence

from ...robot.controls import Controls
from ...robot.loop import IDLE_SECONDS
from ..backends.connection import Connection, Scene

# After a stall, the simulator makes up no more than this, so that it never seems to jump.
LONGEST_CATCH_UP = 0.05


class Pacer:
    def __init__(self, connection: Connection, controls: Controls) -> None:
        self._scene, self._controls = connection.scene, controls
        self._paced = not connection.real_time
        self._due = 0.0
        self.changes: deque[Callable[[Scene], None]] = deque()  # any thread may add one
        self.pose: Sequence[float] | None = self._scene.pose() if self._scene else None

    def pass_time(self, seconds: float) -> None:
        """Call this from the loop's thread."""
        self._change_room()
        self._due = max(self._due, time.monotonic() - LONGEST_CATCH_UP) + seconds * self._paced
        while (left := self._due - time.monotonic()) > 0 and not self._controls.stopping:
            time.sleep(min(left, IDLE_SECONDS))
            self._change_room()

    def _change_room(self) -> None:
        if self._scene:
            while self.changes:
                self.changes.popleft()(self._scene)
            self.pose = self._scene.pose()
