"""A student writes a task."""

from pathlib import Path
from textwrap import dedent, indent

import pytest

import lightseeker
from lightseeker.agent import LightseekerError
from lightseeker.lab.learners import code_of, find_learner, find_task, task_name
from lightseeker.tasks import Task, task_class
from support.checkout import ROOT

REWARD = "def reward(self, step): return step.next_reading[1]"


def task_file(body):
    """The body begins on line 3."""
    head = "from lightseeker.tasks import Task\nclass Mine(Task):\n"
    Path("mine.py").write_text(head + indent(dedent(body).strip("\n"), "    ") + "\n")
    return "mine.py"


def test_a_name_a_file_and_a_class():
    class Shade(Task):
        def reward(self, step):
            return -step.next_reading[1]

    lamp = task_class("lamp")
    assert find_task("LAMP") is find_task(lamp) is lamp
    assert [task_name(one) for one in (lamp, Shade, Path("a.py"))] == [
        "lamp",
        "class Shade",
        "a.py",
    ]
    assert code_of("lamp") is code_of(lamp) is None
    assert "-step.next_reading[1]" in code_of(Shade).text
    for choice, reward in (Shade, -7), (task_file(REWARD), 7):
        learner = find_learner("default", find_task(choice))()
        learner.learn((1, 2, 3), 0, (6, 7, 8))
        assert learner.last_update.reward == reward


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("def rewards(self, step): return 1", 2, r"needs reward\(self, step\)"),
        ("def reward(self, state, action): return 1", 3, r"def reward\(self, step\)"),
        ("def reward(self, reading, next_reading): return 1", 3, r"def reward\(self, step\)"),
        ("def reward(self, step): step.reading[1]", 3, "finite number, not None"),
        ("def reward(self, step):\n    return step.light", 4, "AttributeError"),
        (f"{REWARD}\ndef __init__(self):\n    self.score = 0", 5, "would hide"),
        (f"{REWARD}\nLEARNING = {{'gama': 0.5}}", 2, "Did you mean 'gamma'"),
        (f"{REWARD}\nSENSOR_MODE = 'colour'", 2, "reflect"),
        (f"{REWARD}\ndef inputs(self, reading): return 1", 4, "list of finite numbers"),
        (f"{REWARD}\ndef judge(self, step): return 1 / 0", 4, "ZeroDivisionError"),
        (f"{REWARD}\ndef judge(self, s): return True\ndef way_out(self, e): yield 1", 5, "a move"),
        (f"{REWARD}\ndef outline(self, learner):\n    yield None\n    1 / 0", 6, "ZeroDivision"),
    ],
)
def test_a_mistake_is_told_with_its_line(body, line, message):
    with pytest.raises(LightseekerError, match=message) as caught:
        lightseeker.learn(task=task_file(body), steps=5)
    assert str(caught.value).startswith(f"mine.py, line {line}: ")


@pytest.mark.parametrize("line", ["x = step.reading[1]", "left, middle, right = step.reading"])
def test_code_for_three_sensors_is_told_why_it_fails_on_one(line):
    with pytest.raises(LightseekerError, match=r"line 4: .* one number for each sensor"):
        lightseeker.learn(task=task_file(f"def reward(self, step):\n {line}"), one_sensor=True)


def test_a_task_that_is_given_as_a_learner_is_told_its_flag(cli):
    assert "a task with --task" in cli("learn", "--learner", task_file(REWARD)).err


def test_a_misspelt_part_gets_a_warning():
    task = find_task(task_file(f"{REWARD}\ndef scores(self, step): return 1"))
    (warning,) = find_learner("default", task)().code_warnings()
    assert warning.startswith("mine.py, line 4: nothing will call scores()")


def test_a_network_learner_refuses_a_task_whose_reward_it_would_ignore():
    with pytest.raises(LightseekerError, match="only to seek light"):
        find_learner("mlp", find_task(task_file(REWARD)))


@pytest.mark.parametrize(
    ("example", "good"), [("keep_your_distance.py", 30), ("hide_in_the_shade.py", 2)]
)
def test_an_example_learns_the_action_that_leads_to_its_light(example, good):
    learner = find_learner("default", find_task(ROOT / "examples" / example))()
    start = (15, 15, 15)
    for _ in range(200):
        action = learner.act(start)
        learner.learn(start, action, (good,) * 3 if action == 3 else start)
    assert learner.policy()(start) == 3
