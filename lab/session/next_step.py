"""Suggests what to do after a run."""

from pathlib import Path

from ..learners import is_built_in, is_own_file
from ..runs.record import Stretch
from ..text import command_line


def next_step(stretch: Stretch, folder: Path, steps_done: int) -> str:
    robot, learner = stretch.settings.robot, stretch.settings.learner
    if robot.startswith("class ") or not (is_built_in(learner) or is_own_file(learner)):
        return "Next, in Python: lightseeker.evaluate(run)"
    on_robot = [] if robot.lower().startswith("sim") else ["--robot", robot]
    own = ["--learner", learner] if is_own_file(learner) else []
    if stretch.mode != "learn":
        return "Next: " + command_line("evaluate", folder, *on_robot, *own)
    if steps_done < stretch.last_step:
        return "Go on: " + command_line("learn", "--resume", folder, *on_robot, *own)
    return "Next: " + command_line("seek", folder, *on_robot, *own, "--watch")
