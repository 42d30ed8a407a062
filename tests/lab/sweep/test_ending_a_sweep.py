import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from lightseeker.agent import TextbookLearner
from lightseeker.lab.sweep.api import sweep

BUSY = """
from lightseeker.agent import TextbookLearner
class Busy(TextbookLearner):
    TIME_LIMIT = 200
    def choose(self, values):
        open("busy", "w").close()
        while True: pass
"""


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_no_process_outlives_a_sweep(end):
    Path("busy.py").write_text(BUSY)
    command = [sys.executable, "-m", "lightseeker.cli", "sweep", "--learner", "busy.py"]
    with subprocess.Popen([*command, "--jobs=2", "--trials=0"], stderr=subprocess.PIPE) as process:
        while not Path("busy").exists() and process.poll() is None:
            time.sleep(0.05)
        children = psutil.Process(process.pid).children(recursive=True)
        getattr(process, end)()
        try:
            # Every child holds this pipe, so it closes only when the last one has gone.
            _, errors = process.communicate(timeout=60)
        except subprocess.TimeoutExpired:
            for child in filter(psutil.Process.is_running, children):
                child.kill()
            raise
    assert len(children) >= 2
    if end == "terminate" and sys.platform != "win32":
        assert errors.decode().splitlines()[1:] == ["lightseeker: interrupted."]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_an_interrupt_saves_the_cases_that_are_done():
    caller = os.getpid()

    class Interrupting(TextbookLearner):
        def choose(self, values):
            os.kill(caller, signal.SIGINT)
            time.sleep(2)

    with pytest.raises(KeyboardInterrupt):
        sweep(["textbook", Interrupting], seeds=2, steps=3, trials=0, jobs=1, out="out")
    assert Path("out/sweep.csv").read_text().splitlines()[1].startswith("textbook,")
