import errno
import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from filelock import FileLock

from lightseeker.lab.evaluation.learned_map import map_of_run
from lightseeker.lab.runs.folder import open_run

STORED = Path(__file__).parent / "format-1"


def test_learn_leaves_a_whole_run_and_says_what_was_learned(cli):
    done = cli("learn", "--json")
    run = open_run(done.data["run"])
    assert done.data["steps"] == len(run.log["step"]) == 600
    assert done.data["weights"] == run.saved.weights
    assert done.data["map"][0] == "Light ahead: forward"
    assert done.data["map"] == map_of_run(run, run.learner()).in_words()
    assert "left" in done.data["map"][1].partition(":")[2]
    assert "right" in done.data["map"][2].partition(":")[2]
    assert "step 600/600" in done.err
    page = (run.folder / "report.html").read_text(encoding="utf-8")
    assert page.count("<svg") + page.count('src="data:image/') >= 4
    assert cli("evaluate", "--json").data["competent"]

    sought = cli("seek", 1, "--steps", 300, "--json").data
    assert (sought["weights"], sought["arrivals"] >= 3) == (run.saved.weights, True)
    assert open_run().folder == run.folder


def test_a_seed_gives_one_run(cli):
    for folder, seed in (("a", 7), ("b", 7), ("c", 8)):
        cli("learn", "--steps", 50, "--seed", seed, "--out", folder)
    first, again, other = (Path(folder, "steps.csv").read_bytes() for folder in "abc")
    assert first == again != other


@pytest.mark.parametrize("learner", ["default", "hand-written", "random"])
@pytest.mark.parametrize("steps", [0, 1])
def test_the_shortest_runs_are_whole_too(cli, learner, steps):
    assert cli("learn", "--steps", steps, "--learner", learner, "--json").data["steps"] == steps
    assert cli("learn", "--resume", "--steps", 2, "--json").data["steps"] == steps + 2


def test_a_run_never_overwrites_another(cli):
    assert cli("learn", "--steps", 1, "--out", "mine").status == 0
    before = Path("mine/weights.json").read_bytes()
    assert "not empty" in cli("learn", "--steps", 9, "--out", "mine").err
    assert Path("mine/weights.json").read_bytes() == before
    with FileLock("mine/.lock"):
        assert "Another command" in cli("learn", "--resume", "mine").err


@pytest.mark.skipif(os.name == "nt", reason="sends a Unix signal")
def test_ctrl_c_saves_and_the_run_can_be_resumed(cli):
    command = [sys.executable, "-m", "lightseeker.cli", "learn", "--steps", "40000", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if line.startswith(b"step"))
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    stopped = json.loads(out)
    assert (process.returncode, b"Traceback" in err) == (130, False)
    assert 0 < stopped["steps"] == len(open_run().log["step"]) < 40000
    assert cli("learn", "--resume", "--steps", 0, "--json").data["weights"] == stopped["weights"]


def test_resume_goes_on_where_the_run_was(cli):
    cli("learn", "--steps", 40, "--robot", "sim:dim", "--seed", 3, "--alpha", 0.4)
    assert cli("learn", "--resume", "--steps", 30, "--json").data["steps"] == 70
    run = open_run()
    assert run.log["step"].tolist() == list(range(1, 71))
    assert run.log["time"][-1] == pytest.approx(7)
    assert abs(run.log["x"][40] - run.log["x"][39]) < 0.03
    settings = run.settings
    assert (settings.robot, settings.seed, settings.learning["alpha"]) == ("sim:dim", 3, 0.4)
    assert run.room.facing == 10


def test_a_physical_run_is_never_resumed_in_the_simulator_by_accident(cli):
    cli("learn", "--steps", 1, "--out", "run")
    stored = json.loads(Path("run/settings.json").read_text())
    (stretch,) = stored["stretches"]
    stretch["room"], stretch["settings"]["robot"] = None, "serial:COM5"
    Path("run/settings.json").write_text(json.dumps(stored))
    assert "--robot serial:COM5" in cli("learn", "--resume", "run").err


def test_a_full_disk_keeps_the_last_good_weights(cli, monkeypatch):
    before = cli("learn", "--steps", 20, "--out", "run", "--json").data["weights"]

    def full(_):
        if Path("run/weights.json.part").exists():
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    failed = cli("learn", "--resume", "run", "--steps", 20)
    assert (failed.status, "No space left" in failed.err) == (1, True)
    assert open_run("run").saved.weights == before


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "", "cut short"),
        (lambda text: text[:200], "weights.previous.json"),
        (lambda text: re.sub(r"(?s)(weights.*?)-?\d\.\d+", r"\1NaN", text, count=1), "finite"),
        (lambda text: text.replace('"weights": [', '"weights": [[1, 2, 3],'), "another shape"),
        (lambda text: text.replace('"format": 1', '"format": 4'), "upgrade"),
    ],
)
def test_damaged_weights_are_refused_plainly(cli, damage, message):
    shutil.copytree(STORED, "run")
    weights = Path("run/weights.json")
    shutil.copy(weights, "run/weights.previous.json")
    weights.write_text(damage(weights.read_text()))
    failed = cli("seek", "run")
    assert (failed.status, message in failed.err) == (1, True)


def test_a_large_saved_table_opens_again(cli):
    shutil.copytree(STORED, "run")
    saved = json.loads(Path("run/weights.json").read_text())
    saved["state"]["table"] = [[1 / 3] * 5] * 50_000
    Path("run/weights.json").write_text(json.dumps(saved))
    assert len(open_run("run").saved.state["table"]) == 50_000


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["seek"], "lightseeker learn"),
        (["report", "."], "not a run"),
        (["learn", "--robot", "ev3"], "serial:PORT"),
        (["learn", "--steps", -1], "steps"),
        (["learn", "--steps", 10**9], "1000000"),
        (["learn", "--set", "drive.wheel_sped=3"], "Did you mean 'wheel_speed'"),
        (["learn", "--set", "wiring.sensors=1,1,2"], "port of its own"),
    ],
)
def test_mistakes_name_their_cause_and_leave_nothing_behind(cli, arguments, message):
    failed = cli(*arguments, "--json")
    assert (failed.status, message in failed.err, message in failed.data["error"]) == (
        1,
        True,
        True,
    )
    assert not list(Path().glob("runs/*/"))
