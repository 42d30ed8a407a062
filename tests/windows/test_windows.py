"""The main commands on Windows Python. Each takes a few seconds to start."""

import json
import re
import signal
import time
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pytest

FOLDER = "Zoë's 実験"  # with letters inside and outside the code page
# Runs several commands in one process, and prints their exit statuses last.
COMMANDS = """
import json, sys
from lightseeker.cli.main import main
print(json.dumps([main(words) for words in json.loads(sys.argv[1])]))
"""
# As a virus scanner does. On Windows, a file cannot be replaced while it is open.
HOLD_OPEN = """
import os, time
while not os.path.exists("held/weights.json"):
    time.sleep(0.02)
with open("held/weights.json"):
    open("other", "w").close()
    try:
        os.replace("other", "held/weights.json")
    except PermissionError:
        print("held")
    time.sleep(2.5)
"""


def run_all(windows, *commands):
    *printed, statuses = windows.python("-c", COMMANDS, json.dumps(commands)).splitlines()
    assert json.loads(statuses) == [0] * len(commands)
    return printed


def saved(folder):
    return json.loads(Path(folder, "weights.json").read_text())


def test_the_simulator_learns_the_same_as_here_and_every_command_reads_the_run(windows, cli):
    Path("room.toml").write_bytes("\ufeff# Café\r\nfacing = 40\r\n".encode())  # as Notepad saves it
    learn = ["learn", "--robot", "sim:room.toml", "--steps", "200"]
    run_all(
        windows,
        [*learn, "--out", FOLDER],
        ["seek", FOLDER, "--steps", "20"],
        ["evaluate", FOLDER],
        ["report", FOLDER],
        ["replay", FOLDER, "--no-browser"],
        ["check"],
        ["calibrate"],
        ["ports"],
        ["template"],
        ["learn", "--learner", "my_learner.py", "--steps", "20"],
        ["learn", "--robot", "sim:lamp", "--steps", "150"],
        ["fit"],
        ["compare", FOLDER, "latest"],
    )
    assert cli(*learn, "--out", "here").status == 0
    np.testing.assert_allclose(saved(FOLDER)["weights"], saved("here")["weights"], atol=1e-6)
    assert "実験" in Path(FOLDER, "report.html").read_text("utf-8")
    assert cli("learn", "--resume", FOLDER, "--steps", 10).status == 0


def test_a_sweep_in_two_processes_gives_the_same_scores_as_here(windows, cli):
    sweep = ["sweep", "--room", "lamp", "--seeds", 4, "--steps", 100, "--out"]
    windows.lightseeker(*sweep, "there", "--jobs", 2)
    assert cli(*sweep, "here", "--jobs", 1).status == 0
    assert Path("there/sweep.csv").read_bytes() == Path("here/sweep.csv").read_bytes()


def test_lessons_run(windows):
    Path("maze.csv").write_bytes(b"S;;G\r\n")
    printed = run_all(
        windows,
        ["lesson", "cliff"],
        ["lesson", "maze", "maze.csv", "--steps", "100"],
        ["lesson", "gym", "FrozenLake-v1", "--steps", "100"],
    )
    assert any("13 steps" in line for line in printed)


@pytest.mark.parametrize("robot", ["virtual:serial", "virtual:usb"])
def test_a_virtual_stock_brick_learns(windows, robot):
    windows.lightseeker("learn", "--robot", robot, "--steps", 15, "--out", "run")
    assert saved("run")["steps"] == 15
    assert np.any(saved("run")["weights"])


def test_a_run_survives_a_program_that_holds_its_weights_open(windows):
    with windows.start("-c", HOLD_OPEN) as holder:
        try:
            windows.lightseeker(
                "learn", "--robot", "virtual:serial", "--steps", 35, "--out", "held"
            )
            assert holder.communicate(timeout=60)[0] == "held\n"
        finally:
            holder.kill()
    assert saved("held")["steps"] == 35


def test_the_live_page_is_served_and_ctrl_c_saves_the_run(windows):
    learn = ["learn", "--watch", "--no-browser", "--steps", 100_000, "--speed", 10, "--out", "run"]
    with windows.start("-m", "lightseeker.cli", *learn) as process:
        try:
            found = (re.search(r"http://127\.0\.0\.1:\S+", line) for line in process.stderr)
            with urlopen(next(filter(None, found))[0]) as page:
                assert b"<title>" in page.read()
            while process.poll() is None and not Path("run/weights.json").exists():
                time.sleep(0.1)
            process.send_signal(signal.SIGINT)
            out, err = process.communicate(timeout=60)
        finally:
            process.kill()
    assert process.returncode == 130, out + err
    assert 0 < saved("run")["steps"] < 100_000
    assert Path("run/report.html").exists()
