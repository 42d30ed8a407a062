"""What the start page offers to pick, and the earlier runs that it lists. No file is run here."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...agent import LEARNERS, LightseekerError
from ...tasks import TASKS
from ..backends.stock import usb_bricks
from ..learners import Code, code_of
from ..report.verdict import verdict_of
from ..report.words import learner_name
from ..runs.folder import open_run, recent_runs

ONE_SENSOR = "sim, one sensor"
SIMULATED = {"sim": "Simulated, three sensors", ONE_SENSOR: "Simulated, one sensor"}
CLASS = re.compile(r"^class +(\w+) *\(([^)]*)", re.MULTILINE)
LISTED_RUNS = 20


def offers() -> dict[str, dict[str, str]]:
    """For each part, the label of each choice."""
    return {
        "robot": SIMULATED | usb_bricks(),
        "task": {name: name for name in [*TASKS, *_files_with(TASKS, "Task")]},
        "learner": {
            name: name for name in [*LEARNERS, *_files_with(LEARNERS, "Learner", "LinearLearner")]
        },
    }


def _files_with(ours: dict[str, tuple[str, str]], *roots: str) -> list[str]:
    """The files in this folder that have a subclass of ours, also by way of files they import."""
    found, bases = [], {*roots, *(class_name for _, class_name in ours.values())}
    for path in sorted(Path().glob("*.py")):
        with suppress(LightseekerError):
            if (code := code_of(path)) and _ancestors(code) & bases:
                found.append(path.name)
    return found


def _ancestors(code: Code) -> set[str]:
    whole = "\n".join([code.text, *dict(code.beside).values()])
    parents = CLASS.findall(whole) + [pair[::-1] for pair in re.findall(r"(\w+) as (\w+)", whole)]
    names = re.findall(r"\w+", " ".join(bases for _, bases in CLASS.findall(code.text)))
    for name in names:  # the list grows as we go
        above = " ".join(bases for child, bases in parents if child == name)
        names += set(re.findall(r"\w+", above)).difference(names)
    return set(names)


def earlier_runs() -> list[dict[str, Any]]:
    rows = []
    for folder in recent_runs()[:LISTED_RUNS]:
        with suppress(LightseekerError):  # such as the folder of a sweep
            run = open_run(folder)
            about = f"{learner_name(run.stretch)}, {Path(run.settings.task).name}"
            rows.append(
                {
                    "run": str(folder),
                    "title": f"{folder.name}: {about}, {run.settings.robot}",
                    "verdict": verdict_of(run).sentence,
                    "learned": str(folder) if run.stretch.mode == "learn" else None,
                }
            )
    return rows
