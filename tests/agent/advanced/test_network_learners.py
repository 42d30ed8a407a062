import json
from pathlib import Path

import numpy as np
import pytest

from lightseeker.agent import make_learner
from lightseeker.agent.advanced import lookahead, senses
from lightseeker.agent.advanced.network import softmax
from lightseeker.agent.advanced.reinforce import policy_gradient
from lightseeker.agent.errors import BadInputError, DivergedError
from support.gradients import finite_differences

NAMES = ["mlp", "reinforce", "actor-critic", "lookahead"]
each_learner = pytest.mark.parametrize("name", NAMES)
DICE = np.random.default_rng(0)
READINGS, AFTERS = DICE.uniform(0, 100, (2, 6, 3))
ACTIONS = DICE.integers(5, size=6)
TAKEN = np.eye(5)[ACTIONS]


def scrambled(name, **settings):
    learner = make_learner(name, hidden=4, **settings)
    learner.parameters[...] = np.random.default_rng(1).normal(0, 0.5, len(learner.parameters))
    return learner


def feed(learner, steps):
    readings = np.random.default_rng(2).uniform(0, 100, (steps, 2, 3))
    for reading, after in readings:
        learner.learn(reading, learner.act(reading), after)
    return learner


def assert_gradient(gradient, loss, parameters):
    assert np.abs(gradient).max() > 0.001
    assert gradient == pytest.approx(finite_differences(loss, parameters), abs=1e-6)


def test_the_q_gradient_holds_its_target_fixed():
    learner = scrambled("mlp", gamma=0.7)
    next_values = learner.network.forward(senses.input_rows(AFTERS)).max(axis=1)
    targets = senses.reward(READINGS.T, AFTERS.T) + 0.7 * next_values

    def loss():
        values = learner.network.forward(senses.input_rows(READINGS))[range(6), ACTIONS]
        return np.mean((targets - values) ** 2) / 2

    assert_gradient(learner.gradient(READINGS, TAKEN, AFTERS), loss, learner.parameters)


def test_the_models_gradient():
    learner = scrambled("lookahead")
    units = lookahead.CHANGE_UNIT * senses.scale(READINGS.T)[:, None]

    def loss():
        foreseen = lookahead.imagine(learner.network, READINGS)[range(6), ACTIONS]
        return np.sum(((foreseen - AFTERS) / units) ** 2) / 12

    assert_gradient(learner.gradient(READINGS, TAKEN, AFTERS), loss, learner.parameters)


def test_the_policy_gradient():
    network, x = scrambled("reinforce").network, senses.input_rows(READINGS)
    advantages = np.linspace(-1, 2, 6)

    def loss():
        p = softmax(network.forward(x))
        entropy = -(p * np.log(p)).sum(axis=1)
        return np.mean(-advantages * np.log(p[range(6), ACTIONS]) - 0.3 * entropy)

    assert_gradient(policy_gradient(network, x, ACTIONS, advantages, 0.3), loss, network.parameters)


def test_the_critics_gradient(monkeypatch):
    learner, gradients = scrambled("actor-critic", gamma=0.7), []
    learner.critic_parameters[...] = np.linspace(-1, 1, len(learner.critic_parameters))
    monkeypatch.setattr(learner.critic_optimiser, "step", lambda slope, _: gradients.append(slope))

    def value(reading):
        return learner.critic.forward(senses.inputs(reading)).item()

    target = senses.reward(READINGS[0], AFTERS[0]) + 0.7 * value(AFTERS[0])
    learner.learn_move(READINGS[0], 1, AFTERS[0])
    assert_gradient(
        gradients[0], lambda: (target - value(READINGS[0])) ** 2 / 2, learner.critic_parameters
    )


def test_a_plan_is_the_best_of_all_sequences():
    model = scrambled("lookahead").network

    def worth(reading, actions):
        if not actions:
            return 0.0
        after = lookahead.imagine(model, reading[None])[0, actions[0]]
        return senses.reward(reading, after) + 0.6 * worth(after, actions[1:])

    worths = np.reshape([worth(READINGS[0], plan) for plan in np.ndindex(5, 5, 5)], (5, 25))
    assert lookahead.plan(model, READINGS[:1], 3, 0.6)[0] == pytest.approx(worths.max(axis=1))


def test_returns_are_discounted_and_do_not_cross_a_restart(monkeypatch):
    learner, seen = make_learner("reinforce", hold=1, episode=3, gamma=0.5), []
    monkeypatch.setattr(learner, "improve", lambda x, actions, returns: seen.extend(returns))
    half = (0, 0, 0), 0, (0, 10, 0)  # earns 0.5
    learner.learn(*half)
    learner.learn(*half)
    learner.restart()
    learner.learn(*half)
    assert seen == [0.75, 0.5, 0.5]


def test_a_move_is_one_action_held_without_a_gap():
    learner = make_learner("mlp")
    learner.learn((1, 1, 1), 0, (2, 2, 2))
    learner.learn((2, 2, 2), 3, (3, 3, 3))
    learner.restart()
    learner.learn((7, 7, 7), 3, (8, 8, 8))
    assert learner.moves == 0
    assert learner.act((8, 8, 8)) == 3
    learner.learn((8, 8, 8), 3, (9, 9, 9))
    assert learner.memory[: learner.moves].tolist() == [[7, 7, 7, 3, 9, 9, 9]]


@each_learner
@pytest.mark.parametrize("brightening", [1, 4])
def test_it_finds_the_one_action_that_brightens(name, brightening):
    learner = make_learner(name, hold=1)
    for _ in range(300):
        action = learner.act((30, 10, 5))
        learner.learn((30, 10, 5), action, (30, 30 if action == brightening else 5, 5))
    assert learner.policy()((30, 10, 5)) == brightening


@each_learner
def test_a_policy_is_frozen_and_survives_saving(name):
    learner = feed(make_learner(name), 30)
    policy, saved = learner.policy(), json.loads(json.dumps(learner.state()))
    assert feed(make_learner(name), 30).state() == saved != feed(learner, 30).state()
    restored = make_learner(name, seed=5)
    restored.restore(saved)
    restored.exploring = False
    assert restored.state() == saved
    for reading in READINGS:
        assert (policy(reading), False) == (restored.act(reading), restored.explored)
        assert policy.last_values == restored.last_values


@each_learner
def test_divergence_is_raised_with_finite_parameters(name):
    learner = make_learner(name, alpha=100)
    with pytest.raises(DivergedError, match="alpha = 100"):
        feed(learner, 3000)
    assert np.abs(learner.parameters).max() <= 100


@each_learner
def test_bad_input_changes_nothing(name):
    learner = feed(make_learner(name), 11)
    before = learner.state()
    for step in [((1, np.nan, 1), 0, (1, 1, 1)), ((1, 1, 1), 5, (1, 1, 1)), ((1, 1, 1), 0, (1,))]:
        with pytest.raises(BadInputError):
            learner.learn(*step)
    for change in ({"moves": -1}, {"moves": 0.5}, {"parameters": [0.0]}):
        with pytest.raises(BadInputError, match="The saved"):
            learner.restore(before | change)
    assert learner.state() == before


@pytest.mark.parametrize("name", ["actor-critic", "lookahead"])
def test_learn_resume_seek_and_evaluate_with_a_serial_brick(cli, name):
    def saved(*command):
        result = cli(*command, "--json")
        assert result.status == 0, result.err
        return json.loads(Path(result.data["run"], "weights.json").read_text())["state"]

    serial = "--robot", "virtual:serial"
    first = saved("learn", "--learner", name, "--steps", 40)
    more = saved("learn", "--resume", "--steps", 10, "--set", "drive.step_seconds=0.05", *serial)
    assert more["moves"] > first["moves"] > 0
    assert more["parameters"] != first["parameters"]
    assert saved("seek", "--steps", 2, *serial) == more
    assert cli("evaluate", "--trials", 1, "--json").data["trials"] == 1
