"""The speed of the commands and the Python API, beside peers in the same run.

The peer, ir-sim, is in the `bench` extra, and is left out without it.
"""

import argparse
import contextlib
import io
import json
import os
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import gymnasium
import numpy as np
from common import LIGHTSEEKER, command_seconds, print_table

import lightseeker
from lightseeker.tasks import TASKS

BARE_ROBOT = {
    "world": {"height": 10, "width": 10, "step_time": 0.1},
    "robot": [{"kinematics": {"name": "diff"}, "state": [5, 5, 0], "goal": [9, 9, 0]}],
}


def rate(work, count):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        work(count)
        times.append(time.perf_counter() - start)
    return count / min(times)


def ir_sim_rate(steps):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        import irsim

        world = Path(folder, "world.yaml")
        world.write_text(json.dumps(BARE_ROBOT))
        simulator = irsim.make(str(world), display=False, disable_all_plot=True, log_level="ERROR")
        circle = np.array([[0.2], [0.5]])
        return rate(lambda count: [simulator.step(circle) for _ in range(count)], steps)


def steps_through_connect(steps):
    with lightseeker.connect("sim") as robot:
        for step in range(steps):
            robot.step(step // 5 % 5)


def steps_through_gymnasium(steps):
    env = gymnasium.make("lightseeker.sim.gym:LightSeeker-v0", room="curtained")
    env.reset(seed=0)
    for step in range(steps):
        if any(env.step(step // 5 % 5)[2:4]):
            env.reset()


def cost(command, folder):
    """The processor's seconds, which other programs disturb less than the clock's, and the MB."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=folder, **quiet).pid, 0)
    assert status == 0, command
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def costs(program, steps, task="lamp"):
    """Of each command, on one run of this length."""
    of_task = f"--task {task}" * (task != "lamp")
    commands = {
        "learn": f"--steps {steps} --seed 77 --robot sim:living-room {of_task}",
        "report": "1",
        "replay": "1 --json",
        "evaluate": f"1 {'--trials 1' * (steps < 100)}",
        "seek": f"1 --steps {steps}",
        "learn --from": "1",
        "compare": "1 2",
        "learn --resume": "1 --steps 10",
    }
    with tempfile.TemporaryDirectory() as folder:
        return {
            name: cost([*program, *name.split(), *words.split()], folder)
            for name, words in commands.items()
        }


def against_peers(steps):
    bare = ir_sim_rate(steps // 10)
    rows = [["what", "ours", "peer", "ratio"]]
    for name, work in (("connect", steps_through_connect), ("Gymnasium", steps_through_gymnasium)):
        ours = rate(work, steps)
        rows.append([name, f"{ours:,.0f} steps/s", f"ir-sim: {bare:,.0f}", f"{ours / bare:.1f}"])
    peer = command_seconds([sys.executable, "-c", "import numpy"])
    ours = command_seconds([*LIGHTSEEKER, "--help"])
    rows.append(["`--help`", f"{ours:.3f} s", f"import numpy: {peer:.3f} s", f"{ours / peer:.1f}"])
    print_table("Against peers", rows)


def by_size(sizes, tasks, other):
    for steps in sizes:
        columns = {task: costs(LIGHTSEEKER, steps, task) for task in tasks}
        if other:
            columns["lamp, other release"] = costs([other], steps)
        rows = [["command", *columns]]
        for name in columns["lamp"]:
            cells = ("{:.1f} s, {:.0f} MB".format(*column[name]) for column in columns.values())
            rows.append([f"`{name}`", *cells])
        print_table(f"Whole commands, {steps:,} steps", rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--smallest", action="store_true")
    parser.add_argument("--steps", type=int, nargs="+", default=[600, 6000, 100_000])
    parser.add_argument("--against", metavar="PROGRAM", help="another release's lightseeker")
    args = parser.parse_args()
    if args.smallest:
        by_size([10], ["lamp"], args.against)
    else:
        by_size(args.steps, list(TASKS), args.against)
    if find_spec("irsim"):
        against_peers(10 if args.smallest else 30_000)
