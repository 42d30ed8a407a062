"""Other updates than Q-learning, on steps that can be redone on paper."""

import pytest

from lightseeker.agent import DefaultLearner, TextbookLearner
from lightseeker.lab.learners import find_learner, find_task
from lightseeker.tasks import Task

DARK, LIT = (0, 0, 0), (0, 1, 0)


class TwoStates(Task):
    LEARNING = {"centring": 0}

    def inputs(self, reading):
        return [1 - reading[1], reading[1]]

    def reward(self, step):
        return step.next_reading[1]


def made(choice, **settings):
    learner = find_learner(choice, find_task(TwoStates))(**settings)
    getattr(learner, "own", learner).step_size = lambda x, action: 0.5
    learner.weights = [[0.0, 0.0] for _ in range(5)]
    return learner


def test_sarsa_takes_the_value_of_the_action_that_came_next():
    learner = made("sarsa", gamma=0.5)
    learner.weights[1][1], learner.weights[2][1] = 2.0, 10.0
    learner.learn(DARK, 0, LIT)
    learner.learn(LIT, 1, DARK)
    assert (learner.last_update.target, learner.last_update.age) == (1 + 0.5 * 2, 1)
    assert learner.weights[:3] == [[1.0, 0.0], [0.0, 2.0], [0.0, 10.0]]


@pytest.mark.parametrize(("restart", "share"), [(False, 0.25), (True, 0.0)])
def test_a_trace_carries_a_reward_back_within_one_trip(restart, share):
    learner = made("sarsa-lambda", gamma=0.5, trace=0.5)
    learner.learn(DARK, 3, DARK)
    if restart:
        learner.restart()
    learner.learn(DARK, 0, LIT)
    learner.learn(LIT, 1, LIT)
    assert learner.weights[0][0] > 0
    assert learner.weights[3][0] == pytest.approx(share * learner.weights[0][0])


@pytest.mark.parametrize("name", ["default", "textbook"])
def test_centring_subtracts_the_recent_reward_and_logs_the_true_one(name):
    learner, updates = made(name, gamma=0, centring=0.5), []
    for reading, following in (DARK, DARK), (DARK, LIT), (LIT, LIT):
        learner.learn(reading, 0, following)
        updates.append((learner.last_update.reward, learner.last_update.target))
    assert updates == [(0, 0), (1, 1), (1, 0.5)]


@pytest.mark.parametrize("parent", [DefaultLearner, TextbookLearner])
def test_a_students_update_is_given_the_step_and_is_recorded(parent):
    class Mine(parent):
        def update(self, x, action, reward, next_x):
            self.weights[action] = [x[0] + reward, 7 * next_x[1]]

    learner = made(Mine)
    learner.learn(DARK, 2, LIT)
    assert learner.weights[2] == [2, 7]
    assert learner.last_update == ((1, 0), [0, 0, 1, 0, 0], 1, 2, 0, 0, 0)


def test_an_update_that_blows_up_is_undone():
    class Mine(DefaultLearner):
        def update(self, x, action, reward, next_x):
            self.weights[action][0] = 3.0 if reward else float("nan")

    learner = made(Mine)
    learner.learn(DARK, 2, LIT)
    with pytest.raises(ArithmeticError, match=r"test_updates\.py, line \d+: self\.weights"):
        learner.learn(LIT, 2, DARK)
    assert learner.weights[2][0] == 3
