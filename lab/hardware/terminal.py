"""Asks a question of the person at the terminal, if there is one."""

import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

from ...robot.controls import Controls
from ..interrupts import stopped_by_signals
from ..progress import say


class _Impatient(Controls):
    """Nothing is moving, so a signal need not wait for a good moment to end the command."""

    def send(self, command: str, detail: object = None) -> None:
        raise KeyboardInterrupt


def ask(question: str, answers: Sequence[str]) -> str | None:
    """The start of an answer will do. None if nobody is there, or once the input has ended."""
    choices = ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
    hint = choices if len(answers) > 1 else f"Press Enter to {answers[0].lower()}."
    while _someone_is_there():
        with stopped_by_signals(_Impatient()):
            say(f"{question} {hint}")
            line = sys.stdin.readline()
        if not line:
            break
        fitting = [answer for answer in answers if answer.lower().startswith(line.strip().lower())]
        if len(fitting) == 1:
            return fitting[0]
    return None


def _someone_is_there() -> bool:
    """False in a pipe, a notebook or a background job, where a question would wait for ever."""
    streams = (sys.stdin, sys.__stdout__, sys.stderr)
    at_terminal = all(stream and stream.isatty() for stream in streams)
    if sys.platform != "win32" and at_terminal:
        with suppress(OSError):  # not our controlling terminal, so no job control applies
            at_terminal = os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return at_terminal and threading.current_thread() is threading.main_thread()
