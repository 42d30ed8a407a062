"""Finds the command, runs it, and prints its result or its error."""

import gc
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module
from typing import TextIO

from ..agent.errors import LightseekerError
from ..lab.progress import say
from .output import INTERRUPTED, Output
from .parser import UsageError, build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    # Our matrices are so small that more threads only wait for each other.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # imports make many objects, and hardly any garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return _run(arguments)
    finally:
        for stream in (sys.stdout, sys.stderr):
            _flush(stream)


def _run(arguments: Sequence[str]) -> int:
    try:
        output = _execute(arguments)
    except (LightseekerError, OSError, UsageError) as error:
        output = _failure(str(error), 2 if isinstance(error, UsageError) else 1)
    except MemoryError:
        output = _failure("Out of memory. Close other programs, or use fewer or shorter runs.", 1)
    except KeyboardInterrupt:
        output = _failure("interrupted.", INTERRUPTED)
    text = json.dumps(output.data, default=str) if "--json" in arguments else output.text
    if text:
        with suppress(BrokenPipeError):
            print(text)
    return output.status


def _execute(arguments: Sequence[str]) -> Output:
    if arguments[0] == "--version":
        number = import_module("importlib.metadata").version("lightseeker")  # slow to load
        return Output({"version": number}, f"lightseeker {number}")
    args = build_parser().parse_args(arguments)
    command = import_module(f".{args.command}", __package__)
    if not gc.get_freeze_count():
        gc.freeze()  # saves taking the libraries apart at the end, but not a student's objects
    with redirect_stdout(sys.stderr):  # a student's print must not end up inside the JSON
        output: Output = command.run(args)
    return output


def _failure(message: str, status: int) -> Output:
    say(f"lightseeker: {message}")
    return Output({"error": message}, "", status)


def _flush(stream: TextIO) -> None:
    """A reader such as `head` may have closed the pipe, which Python would report as it exits."""
    try:
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
