"""What a student's learner keeps comes back as it was."""

import json
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from enum import IntEnum
from pathlib import Path

import numpy as np
import pytest

import lightseeker
from lightseeker.agent import DefaultLearner, Learner, LightseekerError
from lightseeker.agent.saving import as_data, from_data
from lightseeker.lab.learners import code_of, find_learner

READING = (5, 20, 9)


def through_json(state):
    return json.loads(json.dumps(state, sort_keys=True, allow_nan=False))


def table_learner(first, learned, saved=("q",)):
    class Table(Learner):
        SAVED = saved

        def __init__(self, seed=0, **settings):
            super().__init__(seed, **settings)
            self.q = first()

        def learn(self, reading, action, next_reading):
            self.q = learned(self.q)

        def policy(self):
            return lambda reading: 0

    return find_learner(Table)


def with_entry(table):
    table[0, "dark"][3] += 0.5
    return table


@pytest.mark.parametrize("saved", [("q",), ()])
@pytest.mark.parametrize(
    ("first", "learned"),
    [
        (dict, lambda _: {((0, 1), 3): 0.25, "edge": [1, 2.0], 7: None, True: (1.5,)}),
        (lambda: defaultdict(lambda: defaultdict(float)), with_entry),
        (lambda: defaultdict(lambda: np.zeros(5)), with_entry),
        (Counter, lambda table: table + Counter("abb")),
        (OrderedDict, lambda _: OrderedDict(b=1, a=2)),
        (lambda: np.full((3, 5), 0), lambda table: table + 0.25),
        (lambda: np.full((3, 5), 0), lambda table: table + 0.0),
        (lambda: np.zeros(2), lambda _: np.ones((0, 3), np.float32)),
        (lambda: None, lambda _: np.array([True, False])),
        (lambda: [[0] * 2] * 2, lambda _: [[1, 2], [3, 4]]),
        (lambda: [0], lambda table: [*table, (1, 2)]),
        (set, lambda _: {(1, 2)}),
        (lambda: deque(maxlen=2), lambda _: deque([1, 2], 2)),
    ],
)
def test_a_table_comes_back_exactly(first, learned, saved):
    kind = table_learner(first, learned, saved)
    learner, restored = kind(0), kind(0)
    learner.learn(READING, 0, READING)
    restored.restore(through_json(learner.state()))
    assert type(restored.q) is type(learner.q)
    assert restored.state() == learner.state()
    assert getattr(restored.q, "dtype", None) == getattr(learner.q, "dtype", None)
    if not isinstance(learner.q, defaultdict):
        assert repr(restored.q) == repr(learner.q)


def test_a_restored_defaultdict_still_makes_new_entries():
    kind = table_learner(lambda: defaultdict(lambda: defaultdict(float)), with_entry)
    learner, restored = kind(0), kind(0)
    learner.learn(READING, 0, READING)
    restored.restore(through_json(learner.state()))
    assert restored.q[0, "dark"] == {3: 0.5}
    assert restored.q[0, "dark"][1] == restored.q["new"][1] == 0


def test_an_array_that_format_2_stored_as_a_list_is_not_truncated():
    learner = table_learner(lambda: np.full((1, 2), 0), None)(0)
    learner.restore({"q": [[0.25, 1.5]], "weights": []})
    assert learner.q.tolist() == [[0.25, 1.5]]


@pytest.mark.parametrize(
    "data", [{"eval": "1"}, {"array": [["a"], "object", [1]]}, {"dict": [[[], 1]]}, {}]
)
def test_only_data_is_loaded(data):
    with pytest.raises(LightseekerError, match="edited"):
        from_data(data)


def test_keys_of_other_types_still_find_their_values():
    state, side = namedtuple("State", "level lit"), IntEnum("Side", "LEFT RIGHT")
    table = {state(np.int64(1), np.bool_(True)): np.float32(0.5), side.LEFT: 1, np.str_("a"): 2}
    assert from_data(through_json(as_data(table))) == table


def test_a_table_that_blows_up_is_put_back():
    learner = table_learner(lambda: {0: 1e100}, lambda table: {0: table[0] * 1e150})(0)
    learner.learn(READING, 0, READING)
    learner.state()
    learner.learn(READING, 0, READING)
    with pytest.raises(ArithmeticError, match=r"self\.q"):
        learner.state()
    assert learner.q == {0: pytest.approx(1e250)}


@pytest.mark.parametrize("name", ["state", "spec", "policy", "restore", "task", "settings", "seed"])
def test_a_whole_learner_may_use_our_names(name):
    class Mine(Learner):
        ACTIONS = [0, 1, 2, 3, 4]

        def __init__(self, seed=0, **settings):
            super().__init__(seed, **settings)
            self.count = 0
            setattr(self, name, "start")

        def learn(self, reading, action, next_reading):
            self.count += 1
            setattr(self, name, "later")

        def policy(self):
            return lambda reading: self.ACTIONS[self.count % 5]

    run = lightseeker.learn(learner=Mine, steps=7)
    assert lightseeker.learn(resume=run, steps=2).learner().policy()(READING) == 4


def test_a_part_may_have_a_helper_named_state():
    class Mine(DefaultLearner):
        def state(self, reading):
            return int(reading[1] > 10)

        def inputs(self, reading):
            return [self.state(reading), 1]

    learner = lightseeker.learn(learner=Mine, steps=5).learner()
    assert isinstance(learner, Mine)
    assert learner.policy()(READING) in range(5)


def write_project(reward):
    Path("tools").mkdir(exist_ok=True)
    Path("tools/__init__.py").write_text("from .values import REWARD\n")
    Path("tools/values.py").write_text(f"REWARD = {reward}\n")
    Path("lib.py").write_text("from tools import REWARD\n")
    Path("mine.py").write_text(
        "import lib\nfrom lightseeker.agent import DefaultLearner\n"
        "class Mine(DefaultLearner):\n    def reward(self, a, b): return lib.REWARD\n"
    )


def test_an_imported_file_is_read_anew_and_kept_with_the_run(monkeypatch):
    monkeypatch.syspath_prepend(".")  # as in a notebook
    runs = []
    for reward in (1, 2):
        write_project(reward)
        runs.append(lightseeker.learn(learner="mine.py", steps=3))
        assert set(runs[-1].log["reward"]) == {reward}
    copy = runs[0].folder / "code" / runs[0].stretch.code
    assert (copy.parent / "tools/values.py").read_text() == "REWARD = 1\n"
    assert find_learner(copy)().reward(READING, READING) == 1
    assert code_of(copy).digest != code_of("mine.py").digest


def test_a_table_in_a_global_variable_does_not_reach_the_next_run():
    Path("mine.py").write_text(
        "from lightseeker.agent import DefaultLearner\nSEEN = []\nclass Mine(DefaultLearner):\n"
        "    def reward(self, a, b): return SEEN.append(1) or len(SEEN)\n"
    )
    first, second = (lightseeker.learn(learner="mine.py", steps=3) for _ in range(2))
    assert list(first.log["reward"]) == list(second.log["reward"]) == [1, 2, 3]
