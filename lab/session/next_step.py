"""Suggests what to do after a run."""

from pathlib import Path

from ..learners import is_own_file
from ..runs.record import Stretch
from ..text import command_line


def next_step(stretch: Stretch, folder: Path, steps_done: int, watch: bool = False) -> str:
    """With `watch`, the command opens the live page again."""
    settings = stretch.settings
    named = {"--robot": settings.robot, "--learner": settings.learner, "--task": settings.task}
    if any(name.startswith("class ") and not is_own_file(name) for name in named.values()):
        return "Next, in Python: lightseeker.evaluate(run)"
    words = [] if settings.robot.lower().startswith("sim") else ["--robot", settings.robot]
    for flag, name in named.items():
        words += [flag, name] * is_own_file(name)
    if stretch.mode != "learn":
        return "Next: " + command_line("evaluate", folder, *words)
    if steps_done < stretch.last_step:
        return "Go on: " + command_line("learn", "--resume", folder, *words, *["--watch"] * watch)
    return "Next: " + command_line("seek", folder, *words, "--watch")
