"""How quickly a replay is written, and how large it is. The peer is reading the run's whole log.

python benchmarks/live_timing.py [--smallest]
"""

import contextlib
import sys
import tempfile
import time

from common import print_table

import lightseeker
from lightseeker.lab.live.replay import write_replay


def cpu_seconds(work):
    began = time.process_time()
    work()
    return time.process_time() - began


def replay_row(steps):
    folder = lightseeker.learn(steps=steps).folder
    path = folder / "replay.html"
    reading = cpu_seconds(lambda: lightseeker.load(folder).log)
    writing = cpu_seconds(lambda: write_replay(lightseeker.load(folder), path))
    megabytes = path.stat().st_size / 1e6
    return [f"{steps:,}", f"{writing:.2f} s", f"{writing / reading:.1f}", f"{megabytes:.2f} MB"]


def main(smallest):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rows = [replay_row(steps) for steps in ([50] if smallest else [600, 10_000, 100_000])]
    print_table("Replays", [["steps", "written in", "/ reading the log", "size"], *rows])


if __name__ == "__main__":
    main("--smallest" in sys.argv)
