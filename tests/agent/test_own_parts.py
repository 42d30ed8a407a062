"""A student replaces one part of a built-in learner."""

import linecache
import re
import subprocess
import threading
from pathlib import Path
from textwrap import dedent, indent

import pytest

from lightseeker.agent import DefaultLearner, LightseekerError
from lightseeker.agent.own.time_limit import WATCHDOG
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.learners import find_learner
from lightseeker.lab.sweep.training import Training
from lightseeker.robot.brick_files import brick_files
from lightseeker.sim.room import Room

LOOP = """
def reward(self, reading, next_reading):
    self.calls = getattr(self, "calls", 0) + 1
    while self.calls > 3:
        try: self.calls += 1
        except Exception: pass
    return 1
"""
# Drives forward or spins, by how often it has seen the middle sensor get brighter.
TABLE = """
{member}
def __init__(self, seed=0, **settings):
    super().__init__(seed, **settings)
    self.table, self.steps, self.last = {start}, 0, 0
def act(self, reading):
    return self.random.randrange(5) if self.steps < 1000 else 0
def learn(self, reading, action, next_reading):
    self.steps, self.last = self.steps + 1, reading[1]
    {home}[0] += 1
def policy(self):
    def choose(reading):
        grew, self.last = reading[1] > self.last, reading[1]
        return random.choice([0, 3]) if {home}[0] > 5 else int(grew)
    return choose
"""


def source(body, parent="DefaultLearner", after=""):
    """The body begins on line 3."""
    head = f"import random; from lightseeker.agent import {parent}\nclass Mine({parent}):\n"
    return head + indent(dedent(body).strip("\n") or "pass", "    ") + f"\n{after}\n"


def from_file(*parts, **named):
    Path("mine.py").write_text(source(*parts, **named))
    return find_learner("mine.py")


def from_cell(*parts, **named):
    names = {"__name__": "__main__"}
    text = source(*parts, **named)
    linecache.cache["<cell>"] = len(text), None, text.splitlines(True), "<cell>"  # as IPython does
    exec(compile(text, "<cell>", "exec"), names)
    return find_learner(names["Mine"])


def trained(kind, steps=60):
    learner = kind(0)
    Training(Cohort([Room()], [0]), [learner]).run(steps)
    learner.policy()((5, 20, 9))
    return learner


@pytest.mark.parametrize("parent", ["DefaultLearner", "TextbookLearner"])
@pytest.mark.parametrize(
    ("body", "shape"),
    [
        ("def reward(self, a, b): return -super().reward(a, b)", (5, 3)),
        ("def inputs(self, reading): return [*super().inputs(reading), 1]", (5, 4)),
        ("def inputs(self, reading): return (v / 50 for v in reading[:2])", (5, 2)),
        ("def choose(self, values): return __import__('numpy').argmin(values)", (5, 3)),
        ("ACTIONS = {'go': (1, 1), 'back': (-1, -1)}", (2, 3)),
    ],
)
def test_one_part_can_be_replaced(parent, body, shape):
    learner, plain = trained(from_file(body, parent)), trained(from_cell("", parent))
    assert (len(learner.weights), len(learner.input_names)) == shape
    assert learner.weights == trained(from_cell(body, parent)).weights != plain.weights
    assert learner.code_warnings() == []


def test_inputs_that_are_made_anew_lose_their_parents_names():
    assert from_file("def inputs(self, reading): return reading[:2]")().input_names == (
        "input 1",
        "input 2",
    )
    added = from_file("def inputs(self, reading): return [*super().inputs(reading), 1]")
    assert added().input_names[:3] == DefaultLearner().input_names


@pytest.mark.parametrize(("make", "place"), [(from_file, "mine.py"), (from_cell, "class Mine")])
@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("ACTIONS = [('fly', (1, 2))]", None, "wheel shares from -1 to 1"),
        ("ACTIONS = [0, 1, 2]", None, "wheel shares from -1 to 1"),
        ("def reward(self, state, action): return 1", 3, r"def reward\(self, reading, next_"),
        ("def reward(self, state, action, after): return 1", 3, "does not get these arguments"),
        ("def reward(self, s, a): return 1", 3, "does not get these arguments"),
        ("def reward(self, a, b): a[1] - b[1]", 3, "return a finite number, not None"),
        ("def reward(self, a): return 1", 3, "TypeError"),
        ("def reward(self, a, b):\n    return b[3]", 4, "IndexError"),
        ("def inputs(self, reading): return 3", 3, "return a list of finite numbers"),
        ("def inputs(self, reading): return [1] * int(reading[1])", 3, "of 30 finite numbers"),
        ("def choose(self, values): return max(values)", 3, "number from 0 to 4"),
    ],
)
def test_a_mistake_is_told_with_its_line(make, place, body, line, message):
    with pytest.raises(LightseekerError, match=message) as caught:
        trained(make(body))
    assert str(caught.value).startswith(f"{place}, line {line}: " if line else place)


@pytest.mark.parametrize(
    ("body", "after", "warning"),
    [
        ("def rewards(self, a, b): return 1", "", "line 3: nothing will call rewards()"),
        ("def Choose(self, values): return 1", "", "line 3: nothing will call Choose()"),
        ("def _init_(self): pass", "", "line 3: nothing will call _init_()"),
        ("actions = ()", "", "Did you mean `ACTIONS`"),
        ("", "def reward(self, a, b): return 1", "line 4: reward() is not a method of Mine"),
        ("def restart(self):\n    def reward(self, a, b): pass", "", "line 4: reward() is not a"),
    ],
)
def test_a_misspelt_or_misplaced_part_gets_a_warning(body, after, warning):
    (found,) = from_file(body, after=after)().code_warnings()
    assert warning in found


def test_a_helper_may_be_named_almost_like_a_part():
    body = "def learned(self): return 1\ndef reward(self, a, b): return self.learned()"
    assert trained(from_file(body), 3).code_warnings() == []


@pytest.mark.parametrize("make", [from_file, from_cell])
def test_only_methods_that_nothing_calls_get_a_warning(make):
    body = """
    def reward(self, a, b): return self.rewards(b) + outside(self) + getattr(self, "named")()
    def rewards(self, reading): return sum(self.__deep(value) for value in reading) * self.size
    def __deep(self, value): return value
    size = property(lambda self: 0.01)
    def named(self): return 0
    def for_outside(self): return 0
    def explore(self, values): return self.only_for_explore()
    def only_for_explore(self): return 0
    def __repr__(self): return "mine"
    """
    warnings = trained(make(body, after="def outside(it): return it.for_outside()")).code_warnings()
    assert [text.split("call ")[1].split("(")[0] for text in warnings] == ["explore"]
    assert ", line 9: " in warnings[0]


@pytest.mark.parametrize("make", [from_file, from_cell])
@pytest.mark.parametrize(
    ("member", "start", "home", "lost"),
    [
        ("SAVED = ('table',)", "[0]", "self.table", []),
        ("", "__import__('numpy').zeros(9)", "self.table", []),
        ("", "{0: 0, 1: print}", "self.table", ["self.table"]),
        ("shared = [0]", "0", "self.shared", ["shared"]),
        ("", "0", "GLOBAL", ["GLOBAL"]),
    ],
)
def test_what_is_learned_but_cannot_be_saved_is_named(make, member, start, home, lost):
    body = TABLE.format(member=member, start=start, home=home)
    learner = trained(make(body, "Learner", after="GLOBAL = [0]"), 10)
    assert [text.split(": ")[1].split()[0] for text in learner.code_warnings()] == lost


def test_an_endless_loop_ends_learn_with_its_line_and_the_run_saved(cli):
    from_file(LOOP + "TIME_LIMIT = 0.1")
    done = cli("learn", "--learner", "mine.py")
    assert done.status == 1
    assert any(f"mine.py, line {line}: the code was still" in done.err for line in (5, 6))
    assert len(Path("runs/001-learn/steps.csv").read_text().splitlines()) == 1 + 3


@pytest.mark.parametrize("body", [LOOP, "def choose(self, v): __import__('time').sleep(200)\n"])
def test_a_stop_does_not_wait_for_the_time_limit(body, monkeypatch):
    monkeypatch.setattr("lightseeker.agent.own.time_limit.SECONDS_TO_STOP", 0)
    kind = from_file(body + "TIME_LIMIT = 200")
    learner = kind(0)
    threading.Timer(0.3, WATCHDOG.hurry).start()
    with pytest.raises(LightseekerError, match="still running"):
        [learner.learn((5, 5, 5), learner.act((5, 5, 5)), (5, 5, 5)) for _ in range(9)]


def test_the_checks_on_the_bricks_python(python35):
    for name, content in brick_files().items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    Path("table.py").write_text(
        source(TABLE.format(member="", start="[0]", home="self.table"), "Learner")
    )
    from_file(LOOP + "TIME_LIMIT = 0.1")
    script = """
from lightseeker.agent.own.files import OwnFile
from lightseeker.agent.own.learner import load_learner
for name in "table.py", "mine.py":
    learner = load_learner(OwnFile(name))(0)
    for light in range(20):
        learner.learn((5, light, 9), learner.act((5, light, 9)), (5, light + 1, 9))
    print(learner.code_warnings(), learner.state()["table"])
"""
    result = subprocess.run([python35, "-c", script], capture_output=True, text=True, timeout=60)
    assert result.stdout == "[] [20]\n"
    assert "the code was still running here" in result.stderr.splitlines()[-1]


def test_helpers_in_other_classes_and_files_may_call_its_methods():
    Path("beside.py").write_text("def ask(learner): return learner.for_a_file()")
    body = """
    class Part:
        def ask(self, learner): return learner.for_a_part()
    part = Part()
    def __init__(self, seed=0): super().__init__(seed)
    def reward(self, a, b): return self.part.ask(self) + beside.ask(self)
    def for_a_part(self): return 0
    def for_a_file(self): return 0
    """
    assert trained(from_file(body, after="import beside"), 3).code_warnings() == []


def test_every_suggestion_in_the_manual_works():
    manual = (Path(__file__).parents[2] / "docs/learners.md").read_text(encoding="utf-8")
    parts = re.findall(r"(?m)^\| `(.*?)` \|.*\| `(.*)` \|$", manual.split("### The parts")[1])
    assert len(parts) == 8
    for part, code in parts:
        body = f"def {part}: return {code}" if "(" in part else f"{part} = {code}"
        learner = trained(from_file(f"from lightseeker.agent import Setting\n{body}"), 5)
        assert learner.code_warnings() == []
