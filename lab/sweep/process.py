"""Calls functions in a fresh Python process, which ends when the process that started it does."""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, NoReturn, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from ...agent.errors import LightseekerError

T = TypeVar("T")
# The caller's folders come last (-P), so that a student's random.py does not hide Python's own.
PATH = "import sys; sys.path += sys.argv[1:]"
# Imports and learners make millions of small objects, and hardly any cycles.
COLLECT_SELDOM = "import gc; gc.set_threshold(100_000)"
START = ["-P", "-c", f"{PATH}; {COLLECT_SELDOM}; import {__name__} as it; it.serve()"]


class Process:
    def __init__(self) -> None:
        self._child: Any = subprocess.Popen(
            [sys.executable, *START, *map(str, sys.path)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"OPENBLAS_NUM_THREADS": "1", **os.environ},
        )

    def call(self, function: Callable[[], T]) -> T:
        try:
            cloudpickle.dump(function, self._child.stdin)
            self._child.stdin.flush()
            answer: T = pickle.load(self._child.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise LightseekerError(
                "Its process ended with no result: the code crashed, or memory ran out."
            ) from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    def close(self) -> None:
        self._child.kill()
        with suppress(OSError), self._child:
            pass  # leaving the block closes the pipes and waits


def serve() -> NoReturn:
    """The work is done in the main thread, where the time limit on students' code can end it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # Nobody answers an input() here, and a print() would appear for each step of each seed.
    nothing = os.open(os.devnull, os.O_RDWR)
    os.dup2(nothing, 0)
    os.dup2(nothing, 1)
    waiting: SimpleQueue[Callable[[], object]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(requests))
        finally:
            os._exit(0)  # the caller has gone

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            answer = waiting.get()()
        except LightseekerError as error:
            answer = error
        cloudpickle.dump(answer, answers)
        answers.flush()
