"""What all commands share: options that mean the same everywhere, and errors without tracebacks."""

import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from lightseeker.agent import LEARNERS
from lightseeker.cli.parser import LEARNING_FLAGS, assignment
from lightseeker.lab.learners import learners_with
from lightseeker.lab.runs.folder import open_run
from support.runs import learned


def test_version(cli):
    assert cli("--version").out == f"lightseeker {version('lightseeker')}\n"


def test_the_template_is_written_once_and_learns_as_the_default_does(cli):
    assert cli("template").status == 0
    assert learned(steps=50, learner="my_learner.py").weights == learned(steps=50).weights
    Path("my_learner.py").write_text("mine")
    assert (cli("template").status, Path("my_learner.py").read_text()) == (1, "mine")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1", 1),
        ("1,2", [1, 2]),
        ("[1, -1]", [1, -1]),
        ("B,C", ["B", "C"]),
        ("log", "log"),
        ("{}", {}),
    ],
)
def test_values_of_set(text, value):
    assert assignment(f"name={text}") == ("name", value)


def test_short_names_mean_the_learner_first_and_then_the_other_tables(cli):
    sets = ("room.delay=0.05", "Wheel-Speed=300", "noise=2", "sensors=2")
    cli("learn", "--steps", 1, "--robot", "sim:lamp", *(f"--set={one}" for one in sets))
    run = open_run()
    assert (run.room.delay, run.room.noise, run.settings.drive.wheel_speed) == (0.05, 2, 300)
    assert run.columns.reading == ("middle",)
    assert learned(steps=1, learner="textbook", delay=0.07).room.delay == 0.07


def test_each_learning_flag_says_whom_it_is_for():
    assert LEARNING_FLAGS["epsilon"].endswith(", ".join(learners_with("epsilon")))
    learning = [name for name in LEARNERS if name not in ("hand-written", "random")]
    assert learners_with("alpha") == learners_with("gamma") == learning


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("learn --epsilon 0.1", "It is for --learner textbook"),
        ("learn --steps 5 --set steps=6", "set twice"),
        ("learn --alpha 0.1 --set alpha=0.2", "set twice"),
        ("learn --set nosie=3", "Did you mean 'noise'"),
        ("learn --set noise=1,3", "noise"),
        ("learn --set learning=3", "learning"),
        ("learn --set learner=3 --set alpha=1", "learner"),
        ("learn --set calibration.gains=1,1", "for 2 sensors"),
        ("learn --robot serial:nowhere --set noise=3", "only for a simulated robot"),
        ("learn --from 1 --robot sim:dim", "Leave out: robot"),
        ("learn --from 1 --set wheel_speed=200", "Leave out: drive"),
        ("learn --detach --out x", "leave out --out"),
        ("learn --resume 1 --set noise=-1", "noise"),
        ("learn --settings ~nobody/x.toml", "Cannot read"),
        ("learn --robot sim:~nobody/x.toml", "Cannot read"),
        ("learn --robot sim:~no-such-user/x.toml", "Cannot read"),
        ("lesson maze ~no-such-user/x.txt", "Cannot read"),
        ("learn --steps many", "invalid int"),
        ("seek --set epsilon=0.1", "It is for --learner textbook"),
        ("evaluate --set steps=3", "no use for steps"),
        ("evaluate --trials 0", "from 1 to"),
        ("evaluate --room dim --robot sim", "--robot sim:dim"),
        ("check --set alpha=0.3", "no use for: learning"),
        ("template notes.txt", "ends in .py"),
    ],
)
def test_an_argument_is_used_or_refused(cli, words, message):
    learned(steps=2)
    failed = cli(*words.split(), "--json")
    assert failed.status in (1, 2)
    assert message in failed.data["error"]
    assert [folder.name for folder in Path("runs").glob("*/")] == ["001-learn"]


@pytest.mark.parametrize("words", ["--help", "lesson", "evaluate --trials 1", "seek nowhere"])
def test_a_closed_pipe_gives_no_traceback(words):
    learned(steps=2)
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "lightseeker.cli", *words.split()]
    done = subprocess.run(command, stdout=writing, stderr=subprocess.PIPE, text=True)
    os.close(writing)
    assert ("Broken" in done.stderr, done.returncode) == (False, int("nowhere" in words))
