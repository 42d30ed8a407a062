"""How soon the start page answers, how quickly a replay is written, and how large that is.

python benchmarks/live_timing.py [--smallest]
"""

import contextlib
import subprocess
import sys
import tempfile
import time
import urllib.request

from common import LIGHTSEEKER, command_seconds, print_table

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


def start_seconds():
    began = time.perf_counter()
    command = [*LIGHTSEEKER, "start", "--no-browser"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stderr.readline().split()[-1]
            urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address).read()
            return time.perf_counter() - began
        finally:
            process.terminate()


def start_row(repeats):
    peer = [sys.executable, "-c", "import numpy, pydantic, aiohttp.web"]
    pairs = [(start_seconds(), command_seconds(peer, 1)) for _ in range(repeats)]
    ours, theirs = map(min, zip(*pairs, strict=True))
    return [f"{ours:.2f} s", f"{theirs:.2f} s", f"{ours / theirs:.2f}"]


def main(smallest):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        header = ["until the page answers", "import numpy, pydantic, aiohttp.web", "ratio"]
        print_table("lightseeker start", [header, start_row(1 if smallest else 7)])
        rows = [replay_row(steps) for steps in ([50] if smallest else [600, 10_000, 100_000])]
    print_table("Replays", [["steps", "written in", "/ reading the log", "size"], *rows])


if __name__ == "__main__":
    main("--smallest" in sys.argv)
