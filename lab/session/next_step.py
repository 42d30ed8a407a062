"""Suggests what to do after a run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from ..learners import is_own_file
from ..runs.record import Stretch
from ..settings import Settings
from ..text import command_line


def next_step(
    stretch: Stretch, folder: Path, steps_done: int, watch: bool = False, in_vain: bool = False
) -> str:
    """With `watch`, the command opens the live page again. `in_vain`: it never reached its goal."""
    settings = stretch.settings
    named = {"--robot": settings.robot, "--learner": settings.learner, "--task": settings.task}
    if any(name.startswith("class ") and not is_own_file(name) for name in named.values()):
        return "Next, in Python: lightseeker.evaluate(run)"
    if in_vain:
        return "Next: " + command_line("check", *same_robot(stretch))
    words = [] if settings.robot.lower().startswith("sim") else ["--robot", settings.robot]
    for flag, name in named.items():
        words += [flag, name] * is_own_file(name)
    if stretch.mode != "learn":
        return "Next: " + command_line("evaluate", folder, *words)
    if steps_done < stretch.last_step:
        return "Go on: " + command_line("learn", "--resume", folder, *words, *["--watch"] * watch)
    return "Next: " + command_line("seek", folder, *words, "--watch")


def same_robot(stretch: Stretch) -> Iterator[object]:
    """The options for a command that takes nothing over from a run."""
    settings, usual = stretch.settings, Settings()
    for name in ("robot", "task", "seed"):
        if getattr(settings, name) != getattr(usual, name):
            yield from (f"--{name}", getattr(settings, name))
    yield from ["--one-sensor"] * settings.one_sensor
    for table in ("wiring", "room"):
        for name, value in stretch.given.get(table, {}).items():
            yield from ("--set", f"{table}.{name}={_as_toml(value)}")


def _as_toml(value: object) -> str:
    return re.sub(r'"(\w+)":', r"\1=", json.dumps(value, separators=(",", ":")))
