"""Calls functions in a fresh Python process, which ends when the process that started it does."""

import os
import pickle
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar

import cloudpickle  # type: ignore[import-untyped]

from ...agent.errors import LightseekerError

T = TypeVar("T")
# The caller's folders come last (-P), so that a student's random.py does not hide Python's own.
START = ["-P", "-c", f"import sys; sys.path += sys.argv[1:]; import {__name__} as it; it.serve()"]
_answers: Any = None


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
    """The main thread only waits for requests, so it sees at once when the caller has gone."""
    global _answers
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    requests, _answers = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    # Nobody answers an input() here, and a print() must not get among the answers.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with suppress(EOFError):
        while True:
            threading.Thread(target=_work, args=[pickle.load(requests)], daemon=True).start()
    os._exit(0)


def _work(function: Callable[[], object]) -> None:
    try:
        answer(function())
    except LightseekerError as error:
        answer(LightseekerError(str(error)))
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def answer(result: object) -> None:
    """End the call that is under way. An exception is raised in the caller."""
    with suppress(OSError):
        _answers.write(cloudpickle.dumps(result))
        _answers.flush()
