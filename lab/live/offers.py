"""What the start page offers to pick, and the earlier runs that it lists. No file is run here."""

import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...agent import LEARNERS, LightseekerError
from ...tasks import TASKS
from ..backends.stock import usb_bricks
from ..files import read_text
from ..report.verdict import verdict_of
from ..report.words import learner_name
from ..runs.folder import open_run, recent_runs

ONE_SENSOR = "sim, one sensor"
SIMULATED = {"sim": "Simulated, three sensors", ONE_SENSOR: "Simulated, one sensor"}
TASK_BASES = "|".join(["Task", *(class_name for _, class_name in TASKS.values())])
LISTED_RUNS = 20


def offers() -> dict[str, dict[str, str]]:
    """For each part, the label of each choice."""
    return {
        "robot": SIMULATED | usb_bricks(),
        "task": {name: name for name in [*TASKS, *_files_with(TASK_BASES)]},
        "learner": {name: name for name in [*LEARNERS, *_files_with("Learner")]},
    }


def _files_with(bases: str) -> list[str]:
    """The files in this folder that have a subclass of one of these."""
    found = []
    for path in sorted(Path().glob("*.py")):
        with suppress(LightseekerError):
            if re.search(rf"^class +\w+ *\([^)]*({bases})\b", read_text(path), re.MULTILINE):
                found.append(path.name)
    return found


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
