"""Asks a question of the person at the terminal, if there is one."""

import os
import signal
import sys
import threading
from collections.abc import Sequence

from ..interrupts import SIGNALS
from ..progress import say


def someone_is_there() -> bool:
    """False in a pipe, a notebook or a background job, where a question would wait for ever."""
    streams = (sys.stdin, sys.__stdout__, sys.stderr)
    return (
        all(stream and stream.isatty() for stream in streams)
        and threading.current_thread() is threading.main_thread()
        and (sys.platform == "win32" or _is_in_the_foreground())
    )


def _is_in_the_foreground() -> bool:
    try:
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    except OSError:  # not our controlling terminal, so no job control can stop us from reading it
        return True


def ask(question: str, answers: Sequence[str]) -> str | None:
    """The start of an answer will do. None once the input has ended."""
    choices = ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
    hint = choices if len(answers) > 1 else f"Press Enter to {answers[0].lower()}."
    while True:
        if not (line := _next_line(f"{question} {hint}")):
            return None
        typed = line.strip().lower()
        fitting = [answer for answer in answers if answer.lower().startswith(typed)]
        if len(fitting) == 1:
            return fitting[0]


def _next_line(prompt: str) -> str:
    """Nothing is moving, so a signal need not wait for a good moment to end the command."""
    numbers = [getattr(signal, name) for name in SIGNALS if hasattr(signal, name)]
    before = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        say(prompt)
        return sys.stdin.readline()
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
