"""A run remembers its task, and opening it executes nothing."""

from pathlib import Path

import numpy as np
import pytest

import lightseeker
from lightseeker.agent import DefaultLearner
from lightseeker.lab.runs.folder import open_run
from lightseeker.robot.interface import Clock, Robot
from lightseeker.tasks import Task
from support.runs import learned

AWAY = """
from lightseeker.tasks import Setting, Task

class Away(Task):
    AIM = "keep its distance"
    WHEEL_SPEED = 200
    SETTINGS = {"wanted": Setting(30.0, 0, 100)}

    def reward(self, step):
        return -abs(step.next_reading[1] - self.settings["wanted"])
"""


class East(Task):
    def reward(self, step):
        assert step.pose is None
        return 0.0

    def score(self, step):
        return step.pose[0]


@pytest.fixture
def away():
    Path("away.py").write_text(AWAY)
    return "away.py"


def test_the_task_is_kept_as_code_words_and_scores(cli, away):
    done = cli("learn", "--task", away, "--steps", 20, "--set", "wanted=40")
    run = open_run()
    copy = run.folder / "code" / run.stretch.task_code
    assert copy.read_text() == AWAY
    for path in (copy, Path(away)):
        path.write_text("open('ran', 'w')")
    assert run.stretch.task_class().AIM == "keep its distance"
    np.testing.assert_allclose(run.scores, -abs(run.log["next_middle"] - 40))
    assert ("lamp" in done.out + done.err, "--task away.py" in done.out) == (False, True)
    assert [cli(name, "--json").status for name in ("report", "replay")] == [0, 0]
    for command in (["seek"], ["evaluate"], ["learn", "--resume"], ["learn", "--from", 1]):
        assert "name it with --task" in cli(*command).err
    assert not Path("ran").exists()


def test_a_task_that_was_edited_is_named(cli, away):
    learned(steps=2, task=away)
    Path(away).write_text(AWAY + "# edited")
    assert "differs" in cli("learn", "--resume", "--task", away, "--steps", 1).err


def test_the_tasks_speed_applies_unless_one_is_set(away):
    assert learned(steps=0, task=away).settings.drive.wheel_speed == 200
    run = learned(steps=0, task=away, wheel_speed=410)
    assert learned(None, run, "seek", steps=0).settings.drive.wheel_speed == 410


def test_only_the_score_sees_the_pose():
    sought = lightseeker.seek(lightseeker.learn(task=East, steps=5), steps=5)
    np.testing.assert_array_equal(sought.scores, sought.log["x"])


def test_the_score_is_the_tasks_even_if_the_learner_has_a_reward(away):
    class Content(DefaultLearner):
        def reward(self, reading, next_reading):
            return 1.0

    run = lightseeker.learn(learner=Content, task=away, steps=5)
    np.testing.assert_allclose(run.scores, -abs(run.log["next_middle"] - 30))


def test_a_score_that_needs_the_pose_does_not_stop_a_real_robot():
    class Still(Robot):
        drive = stop = devices = lambda self, *_: {}

        def read(self):
            return 10.0, 30.0, 10.0

    run = lightseeker.learn(Still(Clock()), task=East, steps=2)
    assert (run.saved.steps, "no score" in run.stretch.warnings[0]) == (2, True)


def test_another_task_is_learned_from_a_log_but_not_resumed(cli, away):
    run = learned(steps=10)
    assert "learns the task 'lamp'" in cli("learn", "--resume", "--task", away).err
    assert "other inputs" in cli("seek", "--task", away).err
    again = lightseeker.learn(from_log=run, task=away)
    np.testing.assert_allclose(again.scores, -abs(run.log["next_middle"] - 30))


@pytest.mark.parametrize("part", ["learner", "task"])
def test_a_settings_file_never_runs_code(cli, part):
    learned(steps=5)
    Path("theirs.py").write_text("open('ran', 'w')")
    Path("theirs.toml").write_text(f"{part} = 'theirs.py'")
    for command in (["learn"], ["learn", "--from", 1], ["seek"], ["learn", "--set", "alpha=0.1"]):
        assert f"name it with --{part}" in cli(*command, "--settings", "theirs.toml").err
    assert cli("stop", "--settings", "theirs.toml", "--set", "noise=1").status == 0
    assert not Path("ran").exists()
    cli("learn", "--settings", "theirs.toml", f"--{part}", "theirs.py")
    assert Path("ran").exists()
