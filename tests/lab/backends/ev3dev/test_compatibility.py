"""Which learners may go to the brick."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from lightseeker.agent.own.rehearsal import rehearse
from lightseeker.lab.backends.ev3dev.ssh import obstacle
from lightseeker.lab.learners import Code, find_learner
from lightseeker.robot.brick_files import brick_files

LEARNER = """import math, random
from lightseeker.agent import DefaultLearner
class Mine(DefaultLearner):
    def inputs(self, reading):
        named = {{"side": reading[0] - reading[2], "ahead": reading[1], "all": sum(reading), 1: 9}}
        return [value / 100 for value in {}]
"""
ON_THE_BRICK = """import json, sys
from lightseeker.agent.own.files import OwnFile
from lightseeker.agent.own.learner import load_learner
from lightseeker.agent.own.rehearsal import check_rehearsal
check_rehearsal(load_learner(OwnFile("mine.py")), 3, json.loads(sys.argv[1]))
"""


def test_what_cannot_go_to_the_brick():
    for name in ("default", "Textbook", "hand-written", "random"):
        assert obstacle(name, None) == ""
    assert obstacle("mine.py", Code("mine", "")) == ""
    assert "numpy" in obstacle("mlp", None)
    assert "not in a file" in obstacle("class Mine", Code("Mine", ""))


@pytest.mark.parametrize(
    ("values", "complaint"),
    [
        ("[named[name] + random.random() for name in sorted(named, key=str)]", ""),
        ("named.values()", "learns something else on the brick"),
        ("[math.hypot(*reading)]", "mine.py, line 6: TypeError"),
        ("random.choices(reading)", "mine.py, line 6: AttributeError"),
        ("[float(f'{reading[0]}')]", "mine.py, line 6: SyntaxError"),
    ],
)
def test_a_rehearsal_shows_what_python_3_5_does_otherwise(python35, values, complaint):
    for name, content in brick_files().items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    Path("mine.py").write_text(LEARNER.format(values))
    command = [python35, "-c", ON_THE_BRICK, json.dumps(rehearse(find_learner("mine.py"), 3))]
    order = os.environ | {"PYTHONHASHSEED": "1"}
    result = subprocess.run(command, capture_output=True, text=True, env=order)
    assert result.returncode == bool(complaint)
    assert complaint in result.stderr


def test_every_file_that_is_copied_loads_on_the_brick(brick):
    brick.learn(0)
    modules = [name.removesuffix(".py").replace("/", ".") for name in brick_files()]
    result = brick.shell(f"cd lightseeker && python3 -S -c 'import {', '.join(modules)}'")
    assert (result.returncode, result.stderr) == (0, "")
