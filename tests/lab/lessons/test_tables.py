from collections import Counter
from math import e
from random import Random

import numpy as np
import pytest

from lightseeker.agent import linear
from lightseeker.lab.lessons import cliff
from lightseeker.lab.lessons.algorithms.exploration import epsilon_greedy, softmax
from lightseeker.lab.lessons.algorithms.q_learning import q_learning
from lightseeker.lab.lessons.algorithms.sarsa import sarsa
from lightseeker.lab.lessons.algorithms.table import Plan, new_table, train
from lightseeker.lab.lessons.algorithms.value_iteration import Move, Rules, value_iteration
from lightseeker.lab.lessons.cliff import GRID, cliff_rules
from lightseeker.lab.lessons.worlds.grid import GridWorld


class OneStep:
    states = actions = 2

    def __init__(self, ended, timed_out):
        self.result = 1, 2.0, ended, timed_out

    def reset(self):
        return 0

    def step(self, action):
        return self.result


@pytest.mark.parametrize(
    ("method", "ended", "target"),
    [
        (q_learning, False, 2 + 0.9 * 10),
        (sarsa, False, 2 + 0.9 * 4),
        (q_learning, True, 2),
        (sarsa, True, 2),
    ],
)
def test_one_update_worked_on_paper(method, ended, target):
    table = [[1.0, 0.0], [4.0, 10.0]]
    episode = method(OneStep(ended, not ended), table, lambda values: 0, 0.5, 0.9, 100)
    assert episode == (2.0, 1)
    assert table == [[pytest.approx(1 + 0.5 * (target - 1)), 0.0], [4.0, 10.0]]


def test_a_table_is_the_robots_linear_learner_with_one_hot_inputs():
    one_hot = np.eye(48).tolist()
    weights = [[0.0] * 48 for _ in range(4)]

    class AlsoTeachesTheRobot(GridWorld):
        def reset(self):
            self.here = super().reset()
            return self.here

        def step(self, action):
            state, reward, ended, _ = result = super().step(action)
            next_x = None if ended else one_hot[state]
            linear.update(weights, one_hot[self.here], action, reward, next_x, 0.5, 0.9)
            self.here = state
            return result

    random = Random(0)
    world = AlsoTeachesTheRobot(cliff_rules(), random)
    table = new_table(world)
    for _ in range(30):
        q_learning(world, table, epsilon_greedy(0.1, random), 0.5, 0.9, 1000)
    assert np.count_nonzero(table) > 100
    assert np.transpose(weights).tolist() == table


def shares(choose, values):
    counts = Counter(choose(values) for _ in range(10_000))
    return [counts[action] / 10_000 for action in range(len(values))]


def test_epsilon_greedy_splits_ties_and_explores_evenly():
    chosen = shares(epsilon_greedy(0.2, Random(0)), [1.0, 0.0, 1.0, -5.0])
    assert chosen == pytest.approx([0.45, 0.05, 0.45, 0.05], abs=0.015)


def test_softmax_weighs_differences_however_large_the_values():
    chosen = shares(softmax(0.5, Random(0)), [1000.5, 1000.0, -1000.0])
    assert chosen == pytest.approx([e / (e + 1), 1 / (e + 1), 0], abs=0.015)


def test_training_keeps_to_its_plan():
    def lengths(plan):
        world = GridWorld(cliff_rules(), Random(0))
        episodes = train(sarsa, world, new_table(world), lambda _: lambda values: 0, plan)
        return [episode.steps for episode, _ in episodes]

    assert lengths(Plan(0.5, 1, steps=25, longest_episode=10)) == [10, 10, 5]
    assert lengths(Plan(0.5, 1, steps=25, episodes=2, longest_episode=10)) == [10, 10]


def test_value_iteration_worked_on_paper():
    # Stop for 3, or gamble: half the time 2 and play on, else nothing. v = (2 + 0.9 v) / 2.
    stop, gamble = [Move(1, 0, 3, True)], [Move(0.5, 0, 2, False), Move(0.5, 0, 0, True)]
    rules = Rules([[stop, gamble]], [1])
    assert value_iteration(rules, 0.9) == pytest.approx([3])
    assert value_iteration(rules, 0.9, policy=[1]) == pytest.approx([1 / 0.55])
    assert value_iteration(rules, 1.0, sweeps=2, policy=[1]) == pytest.approx([1.5])


def test_the_cliffs_rules():
    up, right, down, left = range(4)
    moves = cliff_rules().moves
    assert (GRID.height, GRID.width, GRID.place(GRID.start)) == (4, 12, (3, 0))
    assert moves[36][up] == [(1, 24, -1, False)]
    assert moves[36][left] == [(1, 36, -1, False)]
    assert moves[36][right] == moves[30][down] == [(1, 36, -100, False)]
    assert moves[35][down] == [(1, 47, 0, True)]


@pytest.mark.parametrize("seed", range(2))
def test_q_learning_takes_the_edge_and_sarsa_earns_more_by_avoiding_it(seed):
    data = cliff.run(cliff.Options(seed=seed)).data
    assert data["path_values"] == pytest.approx(list(range(-12, 1)), abs=1e-6)
    assert data["sarsa"]["arrives"]
    assert len(data["sarsa"]["path_values"]) > 13
    assert data["sarsa"]["late_reward"] > data["late_reward"]


def test_the_cliff_command_prints_the_values(cli):
    assert "-12 -11 -10 -9 -8 -7 -6 -5 -4 -3 -2 -1 0\n" in cli("lesson", "cliff").out


def test_a_path_that_goes_in_circles_is_said_to(cli):
    assert "never arrives" in cli("lesson", "cliff", "--episodes", 2).out
