"""Full disks, failed starts and oversized files cost nothing and block nothing."""

import errno
import json
import os
import shlex
from itertools import count
from pathlib import Path

import numpy as np
import pytest

import lightseeker
from lightseeker.agent.errors import BadInputError
from lightseeker.lab import files
from lightseeker.lab.runs import step_log
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.run_folder import StorageError, write_atomically
from support.runs import learned

FRAGILE = """
from lightseeker.agent import DefaultLearner

class Fragile(DefaultLearner):
    def step_size(self, x, action):
        return 1 / {}
"""


@pytest.mark.parametrize("source", [["--resume", "a"], ["--from", "a"], []])
@pytest.mark.parametrize("writes", [0, 1])
def test_a_full_disk_leaves_no_half_made_run(cli, monkeypatch, source, writes):
    learned(Path("a"), steps=5)
    command, calls = ["learn", *source, "--steps", 5, "--out", "b"], count()

    def full(_):
        if next(calls) >= writes:
            raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        said = cli(*command).err
    assert ("Free some space" in said, "is saved" in said) == (True, False)
    assert (Path("b").exists(), open_run().folder) == (False, Path("a"))
    assert learned(Path("b"), steps=1).saved.steps == 1


def test_a_missing_folder_is_made_and_a_blocked_one_is_not_called_full():
    write_atomically("new/folder/page.html", b"page")
    assert Path("new/folder/page.html").read_bytes() == b"page"
    with pytest.raises(StorageError, match="Choose another folder"):
        write_atomically("new/folder/page.html/other.html", b"")


def test_learning_from_a_log_can_be_resumed_after_a_failure(cli):
    learned(earlier=learned(Path("a"), steps=20), steps=20)
    Path("mine.py").write_text(FRAGILE.format(0))
    assert "line 6" in cli("learn", "--from", "a", "--learner", "mine.py", "--out", "b").err
    (stretch,) = open_run("b").record.stretches
    assert "division" in stretch.failure
    Path("mine.py").write_text(FRAGILE.format(9))
    assert learned(earlier=open_run("b"), learner="mine.py").saved.steps == 20


def test_stretches_that_were_never_reached_do_not_block_a_resume():
    run = learned(steps=5)
    stored = run.record.plain()
    stored["stretches"].append(stored["stretches"][0] | {"first_step": 100})
    (run.folder / "settings.json").write_text(json.dumps(stored))
    resumed = learned(earlier=open_run(run), steps=1)
    assert [stretch.first_step for stretch in resumed.record.stretches] == [0, 5]


def test_what_would_fill_the_memory_is_refused(monkeypatch):
    run = learned(steps=30)
    log = run.folder / "steps.csv"
    with monkeypatch.context() as patch:
        patch.setattr(step_log, "MOST_STEPS", 20)
        with pytest.raises(BadInputError, match="more rows"):
            run.read_log()
    whole = log.read_text()
    log.write_text(whole + "\0" * 100_000)
    assert len(run.read_log()["step"]) == 30
    log.write_text(whole + "," * 100_000)
    with pytest.raises(BadInputError, match="line 32 is far too long"):
        run.read_log()
    (run.folder / "weights.json").write_text("[" + "[]," * (files.MOST_VALUES // 2) + "[]]")
    with pytest.raises(BadInputError, match="limit of 7,000,000 values"):
        open_run(run)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"out": 5}, "path, not 5"),
        ({"settings": 5}, "path, not 5"),
        ({"settings": {1: 2}}, "Unknown setting '1'"),
        ({"resume": 2.5}, "A run is"),
        ({"alpha": np.nan}, "finite"),
        ({"room": "classroom"}, "sim:classroom"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(arguments, message):
    with pytest.raises(lightseeker.LightseekerError, match=message):
        lightseeker.learn(**arguments)


def test_a_run_in_the_dark_says_so_first_and_suggests_a_check(cli):
    given = ["--set", "lumens=0", "--set", "sensors=1,3", "--set", "room.wiring.motors=B,C"]
    lines = cli("learn", *given, "--steps", 300).out.splitlines()
    _, _, *command = shlex.split(lines[-1])
    assert ("never" in lines[0], command[0]) == (True, "check")
    assert "lamp" in " ".join(cli(*command, "--json").data["problems"])


def test_a_misspelt_word_in_a_log_is_not_taken_for_another_event():
    run = learned(steps=2)
    log = run.folder / "steps.csv"
    log.write_text(log.read_text().replace(",learn,,", ",learn,arrived.,"))
    with pytest.raises(BadInputError, match="Did you mean 'arrived'"):
        run.read_log()
