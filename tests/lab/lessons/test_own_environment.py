"""A student's environment, in a file in the current folder."""

import random
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest

CORRIDOR = """\
import random
import sys
import gymnasium
import numpy as np
from gymnasium import spaces

class Corridor(gymnasium.Env):
    def __init__(self):
        self.observation_space = spaces.Discrete(4)
        self.action_space = spaces.Discrete(2)

    def reset(self, seed=None, options=None):
        self.at = 0
        return self.at, {}

    def step(self, action):
        self.at = max(0, self.at + 2 * action - 1)
        reward = -1.0
        return self.at, reward, self.at == 3, False, {}

gymnasium.register("Corridor-v0", entry_point=Corridor)
"""


@pytest.fixture
def lesson(cli):
    """Saves the corridor with some lines changed, and runs the lesson on it."""

    def run(*changes, name="corridor:Corridor-v0", path="corridor.py", seed=0):
        source = CORRIDOR
        for old, new in changes:
            assert old in source
            source = source.replace(old, new, 1)
        Path(path).parent.mkdir(exist_ok=True)
        Path(path).write_text(source)
        try:
            return cli("lesson", "gym", name, "--steps", 500, "--seed", seed, "--json")
        finally:
            for registered in "Corridor-v0", "mine/Corridor-v0":
                gymnasium.registry.pop(registered, None)
            for module in "corridor", "envs", "envs.corridor":
                sys.modules.pop(module, None)

    return run


@pytest.fixture(autouse=True)
def _short_trials_and_no_pictures(monkeypatch):
    monkeypatch.setattr("lightseeker.lab.lessons.gym_scores.MOST_TRIAL_EPISODES", 5)
    monkeypatch.setattr("lightseeker.lab.lessons.gym._sections", lambda *_: [])


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("corridor:Corridor-v0", "corridor.py"),
        ("corridor.py:Corridor-v0", "corridor.py"),
        ("envs.corridor:Corridor-v0", "envs/corridor.py"),
        ("my envs/corridor.py:Corridor-v0", "my envs/corridor.py"),
    ],
)
def test_it_is_found_and_learned(lesson, name, path):
    search_path = list(sys.path)
    assert lesson(name=name, path=path).data["greedy_return"] == -3
    assert sys.path == search_path


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("import sys", "import sus", "corridor.py, line 2: ModuleNotFoundError"),
        ("def step(self, action):", "def step(self, action)", "corridor.py, line 16: SyntaxError"),
        ('gymnasium.register("Corridor-v0"', 'dict(id="Corridor-v0"', "gymnasium.register("),
        ('register("Corridor', 'register("mine/Corridor', "corridor registers mine/Corridor-v0"),
        ("(gymnasium.Env)", "", "must inherit from"),
        ("Discrete(4)", "Discrete(0)", "corridor.py, line 9"),
        ("self.action_space", "self.actions", "must set self.action_space"),
        ("spaces.Discrete(4)", "4", "must set self.observation_space"),
        (", seed=None, options=None", "", "reset(self, seed=None, options=None)"),
        ("return self.at, {}", "return self.at", "reset() gave 0. Gymnasium needs"),
        ("return self.at, {}", "pass", "reset() gave None"),
        ("def step", "def move", "failed in step(): NotImplementedError"),
        ("reward = -1.0", "reward = 1 / (self.at - 2)", "line 18: ZeroDivisionError"),
        ("reward = -1.0", "sys.exit()", "line 18: SystemExit"),
        ("reward = -1.0", "return self.step(action)", "RecursionError"),
        ("False, {}", "{}", "terminated, truncated"),
        ("-1.0", "None", "one number as the reward"),
        ("-1.0", "'-1'", "one number as the reward"),
        ("-1.0", "np.ones(2)", "one number as the reward"),
        ("-1.0", "1e308", "a reward of 1e+308"),
        ("self.at == 3", "np.ones(2) == 3", "True or False"),
        ("self.at == 3", "self.at == 9", "observation 4, which is not in"),
        ("return self.at, reward", "return {self.at}, reward", "which is not in"),
        ("\ngymnasium.register", "    def close(self): 1 / 0\ngymnasium.register", "in close()"),
    ],
)
def test_a_mistake_gets_a_plain_message(lesson, old, new, cause):
    result = lesson((old, new))
    assert result.status == 1
    assert cause in result.data["error"]


@pytest.mark.parametrize(
    "rules", ["P = 1", "P = [[[(1, 9, 0, False)]] * 2] * 4", "P = [[[(0.5, 0, 0, True)]] * 2] * 4"]
)
def test_rules_that_make_no_sense_are_not_used(lesson, rules):
    start = "    def __init__"
    data = lesson((start, f"    {rules}; initial_state_distrib = [1, 0, 0, 0]\n{start}")).data
    assert (data["greedy_return"], data["exact"]) == (-3, False)


@pytest.mark.parametrize(
    ("at_first", "at_reset", "draw"),
    [
        ("", "", "random.random()"),
        ("", "", "np.random.rand()"),
        ("", "random.seed(seed)", "random.random()"),
        ("", "np.random.seed(seed)", "np.random.rand()"),
        ("", "", "self.np_random.random()"),
        ("", "", "self.observation_space.sample()"),
        ("self.own = np.random.default_rng()", "", "self.own.random()"),
        ("self.own = random.Random()", "", "self.own.random()"),
        ("self.layout = self.np_random.random()", "", "self.layout"),
    ],
)
def test_the_seed_fixes_its_chance_wherever_that_comes_from(lesson, at_first, at_reset, draw):
    changes = [
        ("Discrete(2)", f"Discrete(2); {at_first}"),
        ("self.at = 0", f"self.at = 0; {at_reset}"),
        ("-1.0", f"-1 - {draw}"),
    ]
    before = random.getstate(), np.random.get_state()[1].tolist(), random.seed
    first, again, other = (lesson(*changes, seed=seed).data["greedy_return"] for seed in (1, 1, 2))
    assert first == again != other
    assert (random.getstate(), np.random.get_state()[1].tolist(), random.seed) == before
