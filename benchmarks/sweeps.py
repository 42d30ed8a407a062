"""The time of sweeps, each as a ratio to the default sweep in the same run.

`--before COMMAND` also times the default sweep of another installed `lightseeker`. On a busy
machine, trust the CPU times.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from lightseeker.lab.text import aligned
from lightseeker.tasks import TASKS

OWN_LEARNER = "from lightseeker.agent import DefaultLearner\nclass Mine(DefaultLearner):\n    "
FILES = {
    "reward.py": OWN_LEARNER + "def reward(self, a, b): return super().reward(a, b)",
    "inputs.py": OWN_LEARNER + "def inputs(self, reading): return [*super().inputs(reading), 0.1]",
    "task.py": "from lightseeker.tasks import Task\nclass Mine(Task):\n    "
    "def reward(self, step): return step.next_reading[1] / 100",
}
SWEEPS = [
    "",
    *(f"--task {name}" for name in TASKS if name != "lamp"),
    "--task task.py",
    "--learner reward.py",
    "--learner inputs.py",
    "--room classroom",
    "--seeds 2000",
]


def timed(command, folder):
    """Seconds on the wall clock, and of CPU."""
    began, used = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began, sum(os.times()[2:4]) - used


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--before", metavar="COMMAND")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--smallest", action="store_true", help="one seed that takes one step")
    args = parser.parse_args()
    ours = [sys.executable, "-P", "-m", "lightseeker.cli", "sweep"]
    least = ["--seeds=1", "--steps=1", "--trials=0"] * args.smallest
    commands = {f"sweep {flags}": [*ours, *flags.split(), *least] for flags in SWEEPS}
    if args.before:
        commands["sweep, before"] = [args.before, "sweep", *least]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        rounds = range(1 if args.smallest else args.repeats)
        times = np.median([[timed(one, folder) for one in commands.values()] for _ in rounds], 0)
    rows = [
        (name, *(f"{number:.2f}" for number in (*own, own[1] / times[0, 1])))
        for name, own in zip(commands, times, strict=True)
    ]
    print(aligned([("command", "seconds", "CPU seconds", "CPU, times the default's"), *rows]))
