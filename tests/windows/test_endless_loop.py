"""Windows has no signal of the usual kind, so the time limit takes another way there."""

from pathlib import Path

LOOPS = """
from lightseeker.agent import DefaultLearner
class Mine(DefaultLearner):
    TIME_LIMIT = 0.1
    def choose(self, values):
        while True: pass
"""
SCRIPT = """
from lightseeker.lab.learners import find_learner
try:
    find_learner("mine.py")().act((1, 2, 3))
except Exception as error:
    print(error)
"""


def test_an_endless_loop_is_ended_with_its_line(windows):
    Path("mine.py").write_text(LOOPS)
    assert windows.python("-c", SCRIPT).startswith("mine.py, line 6: the code was still running")
