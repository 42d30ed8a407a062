"""In a run without a link, the brick's screen and buttons are all that its user has."""

import os
from select import select
from struct import Struct
from time import monotonic, sleep

from ..controls import Controls
from ..direction import QUESTION
from ..watcher import Watcher
from .protocol import message

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ...tasks import Step

SCREEN, LOG = 1, 2
STEPS_BETWEEN_LINES = 50
# The console's own font has letters of 4 by 6 pixels. This one gives 9 lines of 22 letters.
SET_FONT = "setfont Lat15-TerminusBold14 2>/dev/null"
# The menu covers the screen as soon as the program ends.
SECONDS_TO_READ_AN_ERROR = 10
BUTTONS = "/dev/input/by-path/platform-gpio_keys-event"
# Linux's input_event: seconds, microseconds, type, key code and value.
EVENT = Struct("llHHi")
KEY, PRESSED = 1, 1
ANSWERS = {103: "Forward", 108: "Backward", 105: "Left", 106: "Right", 28: "Again"}
SECONDS_TO_ANSWER = 20


class Screen(Controls, Watcher):
    """After `--detach`, the laptop waits for "start" or "end" to appear in the log."""

    failure = ""

    def __init__(self, countdown: int, from_menu: bool) -> None:
        super().__init__()
        self._countdown = countdown
        self._from_menu = from_menu
        self._arrivals = 0
        os.system(SET_FONT)

    def count_down(self, devices: "dict[str, str]") -> None:
        if not self._from_menu:
            _write(LOG, message("start", devices))
        self.on_notice("Back stops the robot.")
        for left in range(self._countdown, 0, -1):
            self.on_notice("Starting in {}".format(left))
            self._wait(1)

    def can_ask(self) -> bool:
        return not self.stopping and os.access(BUTTONS, os.R_OK)

    def ask_which_way(self) -> "str | None":
        """None if no button is pressed in time, since the robot may have been left alone."""
        deadline = monotonic() + SECONDS_TO_ANSWER
        with open(BUTTONS, "rb", buffering=0) as buttons:
            self.on_notice(QUESTION + "\nUp: forward\nDown: backward\nLeft, Right: it turned")
            self.on_notice("Middle: show again")
            while monotonic() < deadline and not self.stopping:
                if select([buttons], [], [], 0.1)[0]:
                    kind, key, value = EVENT.unpack(buttons.read(EVENT.size))[2:]
                    if (kind, value) == (KEY, PRESSED) and key in ANSWERS:
                        self._wait(1)  # for the hand to let go
                        return ANSWERS[key]
        return None

    def on_step(self, step: "Step") -> None:
        self._arrivals += step.event == "arrived"
        if step.number % STEPS_BETWEEN_LINES == 0:
            self.on_notice("step {}, arrived {}".format(step.number, self._arrivals))

    def on_notice(self, text: str) -> None:
        _write(SCREEN, text.encode("ascii", "replace") + b"\n")

    def finish(self, outcome: "dict[str, Any]") -> None:
        if not self._from_menu:
            _write(LOG, message("end", outcome))
        elif outcome:
            _write(LOG, outcome["error"].encode("utf-8", "replace") + b"\n")
            self.on_notice(outcome["error"])
            self._wait(SECONDS_TO_READ_AN_ERROR)

    def _wait(self, seconds: int) -> None:
        for _ in range(10 * seconds):
            if not self.stopping:
                sleep(0.1)


def _write(where: int, text: bytes) -> None:
    try:
        os.write(where, text)
    except OSError:  # a full card or a closed console must not end the run
        return
