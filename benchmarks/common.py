"""What the benchmarks of the core share."""

import argparse
import subprocess
import sys
import tempfile
import time

from lightseeker.lab.evaluation import evaluate_many
from lightseeker.lab.sweep import Sweep, run_sweep

ROOMS = ["lamp", "daylight", "dim", "rough"]
LIGHTSEEKER = [sys.executable, "-m", "lightseeker.cli"]


def seeds_asked_for(description, usual=200):
    """None of the usual seeds was used for tuning."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--seeds", type=int, default=usual)
    parser.add_argument("--smallest", action="store_true")
    args = parser.parse_args()
    return range(20_000, 20_000 + (1 if args.smallest else args.seeds))


def print_table(title, rows):
    print(f"\n{title}\n")
    header, *body = rows
    for row in (header, ["---"] * len(header), *body):
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def percent(share):
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def shares(**sweep):
    """The share of competent seeds for each case and checkpoint, in the sweep's order."""
    return [result.competent for result in run_sweep(Sweep(**{"score_at": [], **sweep}))]


def competent_share(learners, cohort, room):
    """A random room counts only if the hand-written controller can do it."""
    scores = evaluate_many(learners, cohort)
    counted = [s.competent for s in scores if room != "random" or s.hand_written_arrivals >= 18]
    return sum(counted) / len(counted)


def command_seconds(command, repeats=3, folder=None):
    """The best wall time of a whole command."""
    times = []
    with tempfile.TemporaryDirectory() as scratch:
        for _ in range(repeats):
            start = time.perf_counter()
            subprocess.run(
                list(map(str, command)), cwd=folder or scratch, check=True, capture_output=True
            )
            times.append(time.perf_counter() - start)
    return min(times)
