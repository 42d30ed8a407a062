import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
SAYS = {
    "gym_q_table.py": "Arrived after",
    "python_api.py": "Arrived in 20 of 20",
    "virtual_brick.py": "With a lost reply: no reply",
}
LEARNER = "my_learner.py"
# tests/agent tries these.
TASKS = {"keep_your_distance.py", "hide_in_the_shade.py"}


def test_every_example_is_tested():
    assert {path.name for path in EXAMPLES.glob("*.py")} - TASKS == {*SAYS, LEARNER}


@pytest.mark.parametrize("name", SAYS)
def test_an_example_runs(name):
    result = subprocess.run([sys.executable, EXAMPLES / name], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert SAYS[name] in result.stdout


def test_the_example_learner_learns(cli):
    weights = cli("learn", "--learner", EXAMPLES / LEARNER, "--steps", 100, "--json").data[
        "weights"
    ]
    assert max(abs(weight) for row in weights for weight in row) > 0.01
