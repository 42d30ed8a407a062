"""Ends a call into a student's code that does not return. Signals reach the main thread only."""

import _thread
import os
import sys
import threading
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable, Sequence
    from typing import Any
else:
    import _signal as signal  # the same functions, without the cost of loading enum

# Time is counted in these ticks, so a laptop that was asleep has used none of it.
TICK_SECONDS = 0.25
# What a call is still allowed once the user has asked to stop.
SECONDS_TO_STOP = 1.0
SIGNAL = getattr(signal, "SIGUSR2", signal.SIGABRT)  # Windows has few signals
DEBUGGERS = ("bdb", "_pydevd")


class Overdue(BaseException):
    """Not an `Exception`, so that the student's own `except Exception` lets it pass."""


class Watchdog:
    def __init__(self) -> None:
        self._process = 0
        # Holds the seconds that are left. Each call has a new list, so no tick hits the next one.
        self._call = []  # type: list[float]

    def call(self, seconds: float, work: "Callable[..., Any]", arguments: "Sequence[Any]") -> "Any":
        """Raises `Overdue` from inside the function if it runs for longer than this."""
        if self._call or _thread.get_ident() != threading.main_thread().ident:
            return work(*arguments)
        if self._process != os.getpid():  # a forked process needs a thread of its own
            self._process = os.getpid()
            signal.signal(SIGNAL, self._interrupt)
            threading.Thread(target=self._watch, name="time limit", daemon=True).start()
        try:
            self._call = [seconds]
            return work(*arguments)
        finally:
            self._call = []

    def hurry(self) -> None:
        """The user wants to stop, so do not wait long for a call that is under way."""
        call = self._call
        if call:
            call[0] = min(call[0], SECONDS_TO_STOP)

    def _watch(self) -> None:
        while True:
            time.sleep(TICK_SECONDS)
            call = self._call
            if call and call[0] > 0:
                call[0] -= TICK_SECONDS
            elif call and sys.platform == "win32":
                _thread.interrupt_main(SIGNAL)
            elif call:  # this also ends a sleep() or an input()
                signal.pthread_kill(threading.main_thread().ident or 0, SIGNAL)

    def _interrupt(self, _number: int, frame: "Any") -> None:
        while frame and not str(frame.f_globals.get("__name__")).startswith(DEBUGGERS):
            frame = frame.f_back
        if frame and self._call:  # someone is stepping through the code
            self._call[0] = float("inf")
        elif self._call and self._call[0] <= 0:
            raise Overdue


WATCHDOG = Watchdog()
