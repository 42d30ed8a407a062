"""A run on the brick that reports to the laptop, and takes its commands."""

from time import monotonic

from ..run_folder import encoded
from .channel import Channel

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...tasks import Step
    from ..record import Columns

# Nobody can stop a robot whose link is silent, so it stands until it hears the laptop again.
SECONDS_TO_PAUSE = 1.5


class Link(Channel):
    def __init__(self, columns: "Columns") -> None:
        super().__init__()
        self._columns = columns
        # The card gets the same text, and making it is a quarter of a step's work.
        self.last_row = ""
        self.last_save = (None, b"")  # type: tuple[dict[str, Any] | None, bytes]
        self._paused = self._paused_by_silence = False

    def exchange(self, seconds_to_wait: float = 0.0) -> None:
        """The loop reports at least once a step, and each report comes through here."""
        super().exchange(seconds_to_wait)
        silent = monotonic() - self._heard > SECONDS_TO_PAUSE
        if silent and not (self._paused or self._paused_by_silence):
            self._paused_by_silence = True
            self.send("pause")
        elif self._paused_by_silence and not silent:
            self._paused_by_silence = False
            self.waiting.appendleft(("resume", None))  # before what the user has sent meanwhile
            self.on_notice("The link was silent for a while, so the robot stood and waited.")

    def on_start(self, devices: "dict[str, str]") -> None:
        self.begin(devices)

    def on_step(self, step: "Step") -> None:
        self.last_row = self._columns.row(step)
        # A row holds nothing that JSON must escape, and the encoder would take a millisecond.
        self._unsent += b'["step", "%s\\n"]\n' % self.last_row[:-1].encode()
        self.exchange()

    def on_idle(self) -> None:
        self.tell("idle", None)

    def on_save(self, saved: "dict[str, Any]") -> None:
        self.last_save = saved, encoded(saved)
        self._unsent += b'["save", %s]\n' % self.last_save[1]
        self.exchange()

    def on_warning(self, text: str) -> None:
        self.tell("warning", text)

    def on_state(self, state: "dict[str, bool]") -> None:
        self._paused = state["paused"]
        self.tell("state", state)

    def on_forget(self, saved: "dict[str, Any]") -> None:
        self.tell("forget", saved)
