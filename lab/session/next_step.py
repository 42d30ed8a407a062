"""Suggests what to do after a run."""

from pathlib import Path

from ..learners import is_own_file
from ..runs.record import Stretch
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
        words = ["--robot", settings.robot, "--task", settings.task]
        words += ["--seed", str(settings.seed)] * bool(stretch.room and settings.seed)
        return "Next: " + command_line("check", *words, *["--one-sensor"] * settings.one_sensor)
    words = [] if settings.robot.lower().startswith("sim") else ["--robot", settings.robot]
    for flag, name in named.items():
        words += [flag, name] * is_own_file(name)
    if stretch.mode != "learn":
        return "Next: " + command_line("evaluate", folder, *words)
    if steps_done < stretch.last_step:
        return "Go on: " + command_line("learn", "--resume", folder, *words, *["--watch"] * watch)
    return "Next: " + command_line("seek", folder, *words, "--watch")
