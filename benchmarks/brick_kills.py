"""Ends 50 runs on the virtual ev3dev brick at random moments, then fetches each.

Each run is the real command. The time is from the ending until no motor is driven, by the virtual
drivers' own record. Lost is how far the saved run is behind the moves that the robot made.
"""

import argparse
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import chdir, closing
from pathlib import Path
from random import Random

from brick_setup import brick_with_python35, on_card

from lightseeker.lab.backends.ev3dev.address import Address
from lightseeker.lab.backends.ev3dev.fetch import fetch
from lightseeker.lab.backends.ev3dev.ssh import SshConnection
from lightseeker.lab.runs.folder import open_run

ENDINGS = {
    "Ctrl-C": lambda brick, laptop: os.killpg(laptop.pid, signal.SIGINT),
    "SIGKILL, laptop": lambda brick, laptop: laptop.kill(),
    "SIGTERM, brick": lambda brick, laptop: brick.system.signal_program(signal.SIGTERM),
    "SIGHUP, brick": lambda brick, laptop: brick.system.signal_program(signal.SIGHUP),
    "Back button": lambda brick, laptop: brick.system.press_back(),
    "SIGKILL, with brickrun": lambda brick, laptop: brick.system.kill_program_and_brickrun(),
    "sensor cable": lambda brick, laptop: brick.hardware.unplug("2"),
    "motor cable": lambda brick, laptop: brick.hardware.unplug("C"),
    "link cut": lambda brick, laptop: brick.system.signal_link(signal.SIGKILL),
    "link frozen": lambda brick, laptop: brick.system.signal_link(signal.SIGSTOP),
}


def end_a_run(brick, ending, delay):
    """Seconds until the wheels stood, until the brick had saved and ended, and of learning lost."""
    brick.hardware.rebuild()
    command = [sys.executable, "-m", "lightseeker.cli", "learn", "--robot", brick.address]
    quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
    with subprocess.Popen(command, start_new_session=True, **quiet) as laptop:
        brick.wait_for(brick.moves)
        time.sleep(delay)
        struck = brick.chassis.now()
        ENDINGS[ending](brick, laptop)
        brick.wait_for(lambda: not brick.system.program())
        ended = brick.chassis.now() - struck
        # A frozen link takes the laptop a while to notice.
        brick.system.signal_link(signal.SIGKILL)
    with closing(SshConnection(Address.parse(brick.address))) as connection:
        fetch(connection.shell())
    saved = 0
    if brick.moves() > 1:  # the first save comes after the first step
        run = open_run()
        run.learner()  # the weights load
        saved = run.saved.steps
    lost = max(0, brick.moves() - saved) / 10
    shutil.rmtree("runs")
    shutil.rmtree(on_card(brick, "lightseeker/runs"))
    return brick.hardware.driven_until() - struck, ended, lost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=50)
    parser.add_argument("--smallest", action="store_const", dest="kills", const=1)
    kills, dice, results = parser.parse_args().kills, Random(0), defaultdict(list)
    with brick_with_python35() as brick, tempfile.TemporaryDirectory() as folder, chdir(folder):
        ssh = shlex.join([shutil.which("ssh"), *brick.ssh_options])
        Path("ssh").write_text(f'#!/bin/sh\nexec {ssh} "$@"\n')
        Path("ssh").chmod(0o755)
        os.environ["LIGHTSEEKER_HOME"] = folder
        os.environ["PATH"] = folder + os.pathsep + os.environ["PATH"]
        for kill in range(kills):
            ending = list(ENDINGS)[kill % len(ENDINGS)]
            results[ending].append(end_a_run(brick, ending, dice.uniform(0, 2.5)))
    print(f"{'the worst, in seconds':24}{'runs':>5}{'wheels':>8}{'ended':>7}{'lost':>6}")
    for ending, rows in results.items():
        wheels, ended, lost = map(max, zip(*rows, strict=True))
        print(f"{ending:24}{len(rows):5}{wheels:8.2f}{ended:7.2f}{lost:6.1f}")
    print("Targets: wheels 0.5 and lost 5. When the link freezes: wheels 2.")
    print("After a cable is pulled the robot stands for 15 s, in case it is put back.")


if __name__ == "__main__":
    main()
