import copy
import pickle
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from PIL import ImageColor

from lightseeker.agent import make_learner
from lightseeker.agent.errors import BadInputError
from lightseeker.agent.spec import RobotSpec
from lightseeker.lab.evaluation.batch_robots import Cohort, RobotBatch
from lightseeker.lab.rooms import load_room
from lightseeker.sim.room import Room
from lightseeker.sim.scenery import COLOURS
from lightseeker.sim.world import TRAINING

hand_written = make_learner("hand-written").policy()
ROBOT = ImageColor.getrgb(COLOURS["body"])
ID = "lightseeker.sim.gym:LightSeeker-v0"


@pytest.mark.parametrize("room", ["lamp", "Rough", "classroom", Room(width=4, lamp_orbit=0.3)])
def test_check_env_has_no_warning(room):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        check_env(gymnasium.make(ID, room=room, render_mode="rgb_array").unwrapped)
    assert [str(warning.message) for warning in caught] == []


@pytest.mark.parametrize("room", ["curtained", "rough", "random"])
def test_a_seed_is_the_same_robot_as_in_a_sweep(room):
    env, robots = (
        gymnasium.make(ID, room=room),
        RobotBatch(Cohort([load_room(room, 7)], [7]), RobotSpec(), TRAINING),
    )
    reading, _ = env.reset(seed=7)
    first, total = reading[1], 0.0
    for _ in range(30):
        assert reading.tolist() == np.ravel(robots.readings).tolist()
        action = hand_written(reading)
        reading, reward, arrived, out_of_time, _ = env.step(action)
        assert (arrived, out_of_time) == (robots.step(np.array([action]))[0], False)
        total += reward
    assert total == reading[1] - first


def test_reward_on_arrival_and_the_time_limit():
    env = gymnasium.make(ID, reward="arrival")
    reading, _ = env.reset(seed=0)
    rewards, arrived = [], False
    while not arrived:
        reading, reward, arrived, _, _ = env.step(hand_written(reading))
        rewards.append(reward)
    assert (sum(rewards), rewards[-1]) == (1, 1)
    env.reset()
    assert [env.step(3)[1:4] for _ in range(200)] == [(0, False, False)] * 199 + [(0, False, True)]


def test_the_picture_shows_the_robot_where_it_is():
    env = gymnasium.make(ID, render_mode="rgb_array")
    x, y, *_ = env.reset(seed=1)[1]["pose"]
    rows, columns = np.nonzero((env.render()[30:] == ROBOT).all(axis=2))
    assert columns.mean() == pytest.approx(200 + x * 400 / 3, abs=5)
    assert rows.mean() + 30 == pytest.approx(200 - y * 400 / 3, abs=5)


@pytest.mark.parametrize("twin", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_mid_episode_has_the_same_future(twin):
    env = gymnasium.make(ID, room="curtained", render_mode="rgb_array")
    env.reset(seed=3), env.step(0), env.render()
    other = twin(env)
    for _ in range(150):
        assert env.step(1)[0].tolist() == other.step(1)[0].tolist()
    assert env.reset()[1] == other.reset()[1]


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vectors_of_environments_are_the_single_ones(mode):
    envs = gymnasium.make_vec("LightSeeker-v0", 2, mode, room="curtained")
    envs.reset(seed=5)
    readings = envs.step(np.array([0, 3]))[0]
    envs.close()
    single = gymnasium.make(ID, room="curtained")
    single.reset(seed=6)
    assert single.step(3)[0].tolist() == readings[1].tolist()


def test_the_spaces_follow_the_robot_and_frames_can_be_collected():
    actions = {"ahead": (1, 1), "reverse": (-1, -1)}
    env = gymnasium.make(ID, sensors=1, actions=actions, render_mode="rgb_array_list")
    assert (env.observation_space.shape, env.action_space.n) == ((1,), 2)
    env.reset(seed=0, options={"pose": (1, 0, 0)})
    assert env.step(1)[4]["pose"][0] < 1
    assert len(env.render()) == 2
    assert gymnasium.make(env.spec).observation_space == env.observation_space


def test_bad_input():
    with pytest.raises(BadInputError, match="Did you mean 'lamp'"):
        gymnasium.make(ID, room="lmap")
    with pytest.raises(BadInputError, match="Did you mean 'arrival'"):
        gymnasium.make(ID, reward="arrive")
    for options, words in [
        ({"sensor": 1}, "Did you mean 'sensors'"),
        ({"noise": 2}, "needs robot="),
        ({"sensors": [1, 3]}, "how many"),
        ({"room": Room(), "task": "line"}, "room's name"),
    ]:
        with pytest.raises(BadInputError, match=words):
            gymnasium.make(ID, **options)
    env = gymnasium.make(ID).unwrapped
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    for pose in ("north", (0, 0), (9, 0, 0), None):
        with pytest.raises(BadInputError, match="A pose is"):
            env.reset(options={"pose": pose})
    env.reset(seed=0)
    for action in (-1, 5, 0.5):
        with pytest.raises(BadInputError, match="0 to 4"):
            env.step(action)


def test_without_gymnasium_the_extra_is_named():
    script = "import sys; sys.modules['gymnasium'] = None; import lightseeker.sim.gym"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "the extra `gym`" in result.stderr
