import sys

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces

from lightseeker.lab.lessons import gym, gym_scores
from lightseeker.lab.lessons.worlds.gym_world import open_world


class Echo(gymnasium.Env):
    """Pays 1 for an action that equals the observation."""

    def __init__(self, space):
        self.observation_space = self.action_space = space

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        if seed is not None:
            self.observation_space.seed(seed)
        self.shown = self.observation_space.sample()
        return self.shown, {}

    def step(self, action):
        assert action in self.action_space
        same = np.array_equal(*(spaces.flatten(self.action_space, x) for x in (action, self.shown)))
        return self.observation_space.sample(), float(same), True, False, {}


@pytest.fixture
def register():
    def add(space):
        gymnasium.register("Echo-v0", lambda: Echo(space))
        return "Echo-v0"

    yield add
    del gymnasium.registry["Echo-v0"]


def learn(env_id, **options):
    return gym.run(gym.Options(env_id=env_id, **options)).data


def test_gymnasiums_cliff_charges_for_the_last_step(cli):
    data = cli("lesson", "gym", "CliffWalking-v1", "--json").data
    assert data["greedy_return"] == data["best_return"] == -13


def test_the_slippery_lake_comes_within_5_percent_of_value_iteration():
    data = learn("FrozenLake-v1")
    assert data["best_return"] == pytest.approx(0.7442, abs=1e-4)
    assert 0.95 * data["best_return"] < data["greedy_return"] <= data["best_return"]

    env, arrivals = gymnasium.make("FrozenLake-v1"), 0
    for episode in range(500):
        state, over = env.reset(seed=episode)[0], False
        while not over:
            state, reward, ended, timed_out, _ = env.step(data["policy"][state])
            arrivals, over = arrivals + reward, ended or timed_out
    assert arrivals / 500 == pytest.approx(data["greedy_return"], abs=0.06)


@pytest.mark.parametrize(
    ("option", "cells"),
    [
        ("desc=['SFF','FHG']", 6),
        ('desc=["SFF", "FHG"]', 6),
        ("desc = ('SFF', 'FHG',)", 6),
        ("map_name=4x4", 16),
        ("map_name='4x4'", 16),
    ],
)
@pytest.mark.parametrize("spelling", ["False", "no"])
def test_options_reach_the_environment(spelling, option, cells):
    data = learn("FrozenLake-v1", env_option=[f"is_slippery={spelling}", option], steps=3000)
    assert data["greedy_return"] == data["best_return"] == 1
    assert len(data["policy"]) == cells


def test_sarsa_learns_the_taxi():
    outcome = gym.run(gym.Options(env_id="Taxi-v4"))
    assert outcome.data["sarsa"]["greedy_return"] > 0.95 * outcome.data["best_return"] > 7
    assert outcome.result.startswith("Both learners came within 5% of the best")


def test_a_learner_that_falls_short_is_said_to_and_why():
    outcome = gym.run(gym.Options(env_id="CliffWalking-v1", steps=100))
    assert outcome.result.startswith("Neither learner came within 5%")
    assert "SARSA runs out of time in 100% of its episodes" in outcome.task


def test_the_share_that_runs_out_of_time_is_exact():
    with open_world("FrozenLake-v1", 0, {"desc": ["SG"]}) as world:
        # Stepping right, a third of the steps arrive, and the others slip against an edge.
        scores = gym_scores.score(world, world.published_rules(), {"right": [[2, 2]]}, 3)
    assert scores.unfinished["right"] == pytest.approx((2 / 3) ** 3)


def test_a_time_limit_ends_a_policy_that_never_arrives():
    data = learn("CliffWalking-v1", steps=1, time_limit=7)
    assert data["best_return"] == -7
    assert data["greedy_return"] <= -7


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(3, start=-1),
        spaces.Box(-1, 0, (2, 1), np.int8),
        spaces.Dict(agent=spaces.Box(0, 1, (2,), int), key=spaces.Box(0, 1, (), bool)),
        spaces.MultiDiscrete([2, 2], start=[5, -3]),
        spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(1)]),
        spaces.Dict([("b", spaces.Discrete(2, start=1)), ("a", spaces.Discrete(2))]),
    ],
)
def test_any_discrete_space_is_learned(register, space, monkeypatch):
    monkeypatch.setattr(gym_scores, "MOST_TRIAL_EPISODES", 100)
    data = learn(register(space), episodes=800)
    assert (data["greedy_return"], data["sarsa"]["greedy_return"], data["exact"]) == (1, 1, False)


def test_published_rules_that_a_wrapper_overrides_are_not_trusted(monkeypatch):
    make = gymnasium.make

    def doubled(name, **_):
        return gymnasium.wrappers.TransformReward(make(name), lambda reward: 2 * reward)

    monkeypatch.setattr(gymnasium, "make", doubled)
    monkeypatch.setattr(gym_scores, "TRIAL_STEPS", 100)
    data = learn("CliffWalking-v1", steps=15_000)
    assert (data["greedy_return"], data["best_return"]) == (-26, None)


def test_the_seed_fixes_the_environments_chance():
    def walk(seed):
        with open_world("Blackjack-v1", seed, {}) as world:
            return [(world.reset(), world.step(turn % 2)) for turn in range(20)]

    assert walk(1) == walk(1) != walk(2)
    assert len(set(walk(1))) > 10


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["CartPole-v1"], "observations are not discrete"),
        (["FrozenLak-v1"], "Did you mean"),
        (["not a name!"], "cannot make"),
        (["FrozenLake-v1", "--env-option", "icy=1"], "icy"),
        (["FrozenLake-v1", "--env-option", "map_name=5x5"], "5x5"),
        (["FrozenLake-v1", "--env-option", "reward_schedule=[1,NaN,0]"], "reward of nan"),
        (["FrozenLake-v1", "--env-option", "icy"], "NAME=VALUE"),
        (["FrozenLake-v1", "--env-option", "desc=[SF,FG]"], "double quotes"),
        (["FrozenLake-v1", "--env-option", "desc=['SF','G']"], "cannot make"),
        (["corridor.py"], "FILE:ID"),
        (["missing:Corridor-v0"], "No module named 'missing'"),
        (["Pendulum-v1"], "dtype=int"),
    ],
)
def test_an_unusable_environment_gets_a_clear_error(cli, words, cause):
    result = cli("lesson", "gym", *words)
    assert result.status == 1
    assert cause in result.err


@pytest.mark.parametrize(
    "space", [spaces.MultiBinary(100), spaces.Box(-np.inf, np.inf, (999,), int)]
)
def test_a_table_past_the_limit_is_refused(cli, register, space):
    assert "limit is 1,000,000" in cli("lesson", "gym", register(space)).err


def test_without_gymnasium_the_extra_is_named(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "gymnasium", None)
    assert "uv tool install" in cli("lesson", "gym", "FrozenLake-v1").err
