"""The default learner's rules, on made-up readings. How well it learns is in benchmarks/."""

import json
import math
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lightseeker.agent import DefaultLearner, make_learner
from lightseeker.agent.credit import assign_credit
from lightseeker.agent.exploration import gain_experience, most_promising

readings = st.tuples(*[st.floats(0, 100)] * 3)
AHEAD, ON_THE_LEFT, ON_THE_RIGHT, DARK = (15, 40, 15), (40, 15, 5), (5, 15, 40), (5, 5, 5)
FORWARD, LEFT, RIGHT, SPIN_LEFT, SPIN_RIGHT = range(5)


def test_knows_nothing_at_first():
    first_choices = [make_learner(seed=seed).policy()(AHEAD) for seed in range(500)]
    assert all(50 < first_choices.count(action) < 150 for action in range(5))


@pytest.mark.parametrize(
    ("actions", "credit"),
    [
        ([3, 3, 3, 3, 0], (3, 2, 1)),
        ([0, 0, 3, 3, 3], (3, 2, 0.25)),
        ([0, 1, 2, 3, 4], (2, 2, 0.0625)),
        ([4], (4, 0, 0.0625)),
    ],
)
def test_credit_goes_to_an_earlier_action_and_is_surer_the_more_agree(actions, credit):
    assert assign_credit(actions, delay=2) == credit


def test_the_reward_is_measured_over_several_steps():
    def last_reward(span):
        learner, lights = make_learner(span=span), [ON_THE_LEFT, AHEAD, AHEAD, AHEAD]
        for before, after in pairwise(lights):
            learner.learn(before, SPIN_LEFT, after)
        return learner.last_update.reward

    assert last_reward(span=3) > 0.3 > abs(last_reward(span=1))


def test_no_credit_crosses_a_restart():
    learner = make_learner()
    for _ in range(5):
        learner.learn(AHEAD, SPIN_RIGHT, AHEAD)
    learner.restart()
    learner.learn(AHEAD, LEFT, ON_THE_RIGHT)
    assert (learner.last_update.credit, learner.last_update.age) == ([0, 1, 0, 0, 0], 0)


def test_curiosity_prefers_the_action_that_is_new_with_these_inputs():
    values, experience = [0.1, 0.0], [[99, 0], [0, 99]]
    assert most_promising(values, (1, 0), experience, curiosity=1) == 1
    assert most_promising(values, (0, 1), experience, curiosity=1) == 0
    assert most_promising(values, (1, 0), experience, curiosity=0) == 0


def test_experience_grows_with_the_squared_inputs_and_fades():
    experience = [[4.0, 4.0], [4.0, 4.0]]
    gain_experience(experience, 1, (2, 0), trust=0.5, fade=0.25)
    assert experience == [[3, 3], [5, 3]]


def test_a_try_is_held():
    learner = make_learner(hold=4)
    tried = learner.act(AHEAD)
    learner.weights[tried] = [0, -9, 0]
    assert [learner.act(AHEAD) == tried for _ in range(4)] == [True, True, True, False]


def test_without_exploration_it_acts_greedily():
    learner = make_learner()
    learner.exploring = False
    learner.weights[2] = [0, 0.01, 0]
    assert (learner.act(AHEAD), learner.explored) == (2, False)


def test_the_reported_update_is_the_whole_change():
    learner = make_learner()
    learner.weights[LEFT] = [0.1, 0.2, 0.3]
    before = [list(row) for row in learner.weights]
    learner.learn(ON_THE_LEFT, LEFT, AHEAD)
    x, credit, _, target, prediction, alpha, _ = learner.last_update
    for old, new, share in zip(before, learner.weights, credit, strict=True):
        expected = [
            w + alpha * (target - prediction) * share * v for w, v in zip(old, x, strict=True)
        ]
        assert new == pytest.approx(expected)
    assert not math.isclose(target, prediction)


@given(st.lists(st.tuples(readings, st.integers(0, 4), readings), max_size=40))
def test_any_readings_leave_the_weights_finite(steps):
    learner = make_learner()
    for step in steps * 5:
        assert learner.act(step[0]) in range(5)
        learner.learn(*step)
    assert all(abs(weight) < 100 for row in learner.weights for weight in row)


def of_the_first_release():
    saved = json.loads((Path(__file__).parents[1] / "lab/runs/format-1/weights.json").read_text())
    learner = make_learner()
    learner.restore(saved["state"] | {"weights": saved["weights"]})
    return learner


@pytest.mark.parametrize(
    ("reading", "right"),
    [
        (AHEAD, {FORWARD}),
        (ON_THE_LEFT, {LEFT, SPIN_LEFT}),
        (ON_THE_RIGHT, {RIGHT, SPIN_RIGHT}),
        (DARK, {SPIN_LEFT, SPIN_RIGHT}),
    ],
)
def test_weights_of_the_first_release_keep_their_meaning(reading, right):
    assert of_the_first_release().policy()(reading) in right


def test_acting_without_learning_still_gives_up_on_unchanging_light():
    learner = of_the_first_release()
    learner.exploring = False
    policy = learner.policy()
    actions = [learner.act(AHEAD) for _ in range(60)]
    assert actions == [policy(AHEAD) for _ in range(60)]
    assert actions[0] == FORWARD < max(actions)


def test_after_a_bright_lamp_it_passes_over_a_weak_light_but_a_new_policy_does_not():
    learner = make_learner()
    learner.act((10, 70, 10))
    learner.restart()
    _, ahead, _ = learner.inputs((10, 25, 10))
    assert ahead < 0
    learner.weights[2] = [0, 1, 0]
    assert learner.policy()((10, 25, 10)) == 2


def test_one_sensor_starts_each_trip_afresh():
    learner = make_learner(sensors=1)
    for light in (5, 70, 70, 70):
        learner.act((light,))
    learner.restart()
    for light in (5, 35, 35, 35):
        learner.act((light,))
    assert learner.inputs((35,))[1] > 0.5


def step_sizes(learner, steps):
    for _ in range(steps):
        learner.learn(AHEAD, FORWARD, AHEAD)
        yield learner.last_update.alpha


def test_the_step_size_falls_with_experience():
    sizes = list(step_sizes(make_learner(), 20))
    assert sizes[-1] < sizes[5] / 2


def test_an_update_never_corrects_more_than_the_whole_error():
    class Raw(DefaultLearner):
        def inputs(self, reading):
            return reading

    assert max(step_sizes(Raw(settle=1e9), 9)) == pytest.approx(1 / (15**2 + 40**2 + 15**2))


def test_it_keeps_its_interest_while_it_tries_something_out():
    learner = make_learner(hold=100)
    for _ in range(60):
        learner.act(AHEAD)
        assert learner.inputs(AHEAD)[1] > 0.9


def reward_after(first, second, steps=1, **settings):
    learner = make_learner(span=1, **settings)
    learner.exploring = False
    for before, after in pairwise([first] * (steps + 1) + [second]):
        learner.learn(before, FORWARD, after)
    return learner.last_update.reward


def test_more_light_in_all_earns_a_reward_and_swinging_costs_one():
    assert reward_after(AHEAD, (15, 50, 15)) > reward_after(AHEAD, (15, 50, 15), brighter=0) + 0.2
    assert reward_after(AHEAD, (25, 40, 15)) < -0.1 < reward_after(AHEAD, (25, 40, 15), steadier=0)


def test_light_that_is_of_no_interest_earns_nothing():
    assert reward_after(AHEAD, (15, 43, 15), steps=35) == 0 < reward_after(AHEAD, (15, 43, 15))
