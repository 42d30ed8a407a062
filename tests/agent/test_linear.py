import math
from itertools import pairwise

import pytest

from lightseeker.agent import LEARNERS, make_learner, textbook
from lightseeker.agent.errors import BadInputError, DivergedError, unknown
from lightseeker.agent.linear import update


def test_one_update_that_can_be_redone_on_paper():
    weights = [[0.5, 0.0, -1.0], [1.0, 1.0, 1.0]]
    done = update(weights, (1.0, 2.0, 0.5), 0, reward=1.0, next_x=None, alpha=0.1, gamma=0.9)
    assert (done.prediction, done.target, list(done.credit)) == (0.0, 1.0, [1.0, 0.0])
    assert weights == [pytest.approx([0.6, 0.2, -0.95]), [1.0, 1.0, 1.0]]


def test_gamma_adds_the_best_next_value():
    weights = [[0.0, 0.0], [3.0, 1.0]]
    done = update(weights, (1.0, 0.0), 0, reward=1.0, next_x=(1.0, 1.0), alpha=0.5, gamma=0.5)
    assert done.target == 1 + 0.5 * 4
    assert weights[0] == [1.5, 0.0]


@pytest.mark.parametrize(("after", "reward"), [(31, 1), (30, 0), (2, -1)])
def test_textbook_learner_is_as_defined(after, reward):
    learner = make_learner("textbook", seed=3, alpha=0.5)
    before = [list(row) for row in learner.weights]
    assert 0 < max(abs(weight) for row in before for weight in row) <= 0.01
    learner.learn((10, 30, 50), 2, (99, after, 0))
    x = (0.1, 0.3, 0.5)
    error = reward - sum(w * value for w, value in zip(before[2], x, strict=True))
    before[2] = pytest.approx([w + 0.5 * error * v for w, v in zip(before[2], x, strict=True)])
    assert learner.weights == before


def test_epsilon_greedy_spreads_its_share_evenly():
    actions = [textbook.epsilon_greedy(2, (i + 0.5) / 1000, 0.5, 5) for i in range(1000)]
    assert [actions.count(action) for action in range(5)] == [100, 100, 600, 100, 100]


def test_divergence_is_reported_and_the_weights_stay_finite():
    learner = make_learner("textbook", alpha=100)

    def learn_on():
        for _ in range(500):
            learner.learn((100, 90, 100), 0, (100, 100, 100))

    with pytest.raises(DivergedError, match="alpha = 100"):
        learn_on()
    assert all(math.isfinite(weight) for row in learner.weights for weight in row)


@pytest.mark.parametrize("name", ["default", "textbook"])
@pytest.mark.parametrize("bad", [math.nan, math.inf])
@pytest.mark.parametrize("side", range(3))
def test_a_reading_that_is_no_number_never_reaches_the_weights(name, bad, side):
    learner = make_learner(name)
    before = learner.state()
    broken = [bad if place == side else 20.0 for place in range(3)]
    for step in ((broken, 0, (5, 5, 5)), ((5, 5, 5), 0, broken)):
        with pytest.raises(BadInputError, match="reading"):
            learner.learn(*step)
    assert learner.state() == before
    learner.learn((5, 30, 5), 1, (5, 20, 15))
    assert learner.state() != before


@pytest.mark.parametrize("name", ["default", "textbook"])
@pytest.mark.parametrize("action", [-1, 5, 1.5])
def test_an_action_out_of_range_is_refused(name, action):
    with pytest.raises(BadInputError, match="0 to 4"):
        make_learner(name).learn((1, 2, 3), action, (1, 2, 3))


@pytest.mark.parametrize("name", LEARNERS)
def test_a_policy_is_frozen(name):
    learner, untouched = make_learner(name, seed=1), make_learner(name, seed=1)
    readings = [(10.0 + i % 7, 30.0 - i % 11, 8.0 + i % 13) for i in range(60)]
    policy, expected = learner.policy(), list(map(untouched.policy(), readings))
    for reading, following in pairwise(readings):
        learner.learn(reading, learner.act(reading), following)
    assert list(map(policy, readings)) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: make_learner("textbok"), "Did you mean 'textbook'"),
        (lambda: make_learner("textbook", alpah=1), "Did you mean 'alpha'"),
        (lambda: make_learner("textbook", epsilon=2), "from 0.0 to 1.0"),
        (lambda: make_learner("textbook", alpha=math.nan), "alpha must be"),
    ],
)
def test_bad_names_and_settings(call, message):
    with pytest.raises(BadInputError, match=message):
        call()


def test_an_unknown_name_gets_a_short_hint():
    names = ["seed", "wheel_speed", *(f"other{number}" for number in range(60))]
    assert unknown("setting", "speed", names).endswith("Did you mean 'wheel_speed'?")
    assert unknown("setting", "xyz", names).count(",") == 2


def test_a_frozen_policy_has_inputs_that_use_what_was_learned():
    class Shifted(textbook.TextbookLearner):
        SAVED, level = ("weights", "level"), 0.0

        def inputs(self, reading):
            return [reading[1] - self.level]

    learner = Shifted()
    learner.weights, learner.level = [[1.0], [-1.0], [0.0], [0.0], [0.0]], 50.0
    assert learner.policy()((0, 30, 0)) == 1
