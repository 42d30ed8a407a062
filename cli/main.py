"""Finds the command, runs it, and prints its result or its error."""

import argparse
import gc
import io
import json
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from importlib import import_module
from typing import NoReturn, TextIO

from ..agent.errors import LightseekerError
from ..lab.progress import say
from .output import INTERRUPTED, Output

# Each is a module of this folder with `add_arguments(parser)` and `run(args) -> Output`.
# Only the one that is asked for is loaded, so that --help is quick.
COMMANDS = {
    "start": "open a page from which a whole lesson runs",
    "learn": "learn a task, such as driving to the lamp",
    "seek": "drive with the frozen weights of a run",
    "evaluate": "score a run's weights, in a simulated room or on a robot",
    "compare": "compare runs in one table and one page",
    "sweep": "measure how reliably learners learn, over many seeds",
    "report": "write a run's report again",
    "replay": "play a recorded run in the live page",
    "check": "test ports, sensors, battery, lamp and timing; moves nothing",
    "calibrate": "spin in place to even out the sensors and test the wiring",
    "stop": "stop the motors",
    "fetch": "bring home the runs that are on an ev3dev brick",
    "ports": "list the bricks that this computer can see",
    "fit": "estimate a room file from a robot's log",
    "template": "write a learner or a task of your own to edit",
    "lesson": "run a lesson of the course",
}


class UsageError(Exception):
    """A mistake in the options."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.print_usage(sys.stderr)
        raise UsageError(message)


def build_parser(chosen: str | None) -> argparse.ArgumentParser:
    parser = Parser(
        prog="lightseeker",
        description="A LEGO EV3 robot that learns while you watch.",
        epilog="Start with: lightseeker start",
        allow_abbrev=False,
    )
    if chosen == "--version":
        from importlib.metadata import version  # slow to load

        parser.add_argument(
            chosen, action="version", version=f"lightseeker {version('lightseeker')}"
        )
    else:
        parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=purpose, allow_abbrev=False)
        if name == chosen:
            module = import_module(f".{name}", __package__)
            module.add_arguments(command)
            command.add_argument("--json", action="store_true", help="print one JSON object")
            command.set_defaults(execute=module.run)
    return parser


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
        args = build_parser(arguments[0]).parse_args(arguments)
        # A print in a student's learner must not end up inside the JSON.
        with redirect_stdout(sys.stderr):
            output: Output = args.execute(args)
    except (LightseekerError, OSError, UsageError) as error:
        output = _failure(str(error), 2 if isinstance(error, UsageError) else 1)
    except KeyboardInterrupt:
        output = _failure("interrupted.", INTERRUPTED)
    text = json.dumps(output.data, default=str) if "--json" in arguments else output.text
    if text:
        with suppress(BrokenPipeError):
            print(text)
    return output.status


def keep_what_is_loaded() -> None:
    """Saves taking the libraries apart at the end. A student's learner must not be loaded yet."""
    if not gc.get_freeze_count():
        gc.freeze()


def _failure(message: str, status: int) -> Output:
    say(f"lightseeker: {message}")
    return Output({"error": message}, "", status)


def _flush(stream: TextIO) -> None:
    """A reader such as `head` may have closed the pipe, which Python would report as it exits."""
    try:
        stream.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
