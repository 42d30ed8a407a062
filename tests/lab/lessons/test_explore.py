from collections import Counter

import pytest
from joblib import parallel_config

from lightseeker.agent import DefaultLearner
from lightseeker.lab.lessons import explore
from lightseeker.lab.lessons.algorithms import explorers

VALUES = [0.0, 0.5, 0.0, 0.0, -1.0]


def run(**options):
    with parallel_config("sequential"):
        return explore.run(explore.Options(**options))


def test_what_the_docs_say_to_look_for():
    outcome = run(seeds=12, steps=180, room="lamp")
    ways = outcome.data["explorers"]
    early = {name: sum(share for _, share in way["curve"][:4]) for name, way in ways.items()}
    arrivals = {name: way["arrivals"] for name, way in ways.items()}
    assert early["optimistic"] < early["curiosity"]
    assert arrivals["epsilon-greedy"] < min(arrivals["curiosity"], arrivals["no exploration"])
    assert ways["no exploration"]["competent"] > 0.5


def test_a_robot_that_acts_at_random_still_learns():
    random = run(seeds=40, epsilon=1, room="lamp").data["explorers"]["epsilon-greedy"]
    assert random["arrivals"] < 0.5 < random["competent"]


def test_in_the_dark_the_page_says_that_nothing_was_learned(tmp_path):
    (tmp_path / "dark.toml").write_text("facing = 5.01\nbackground = 5")
    outcome = run(seeds=1, steps=12, room="dark.toml")
    assert outcome.result == "No way to explore made 90% of the robots competent."


def test_a_try_is_held_and_the_greedy_action_is_not():
    learner = explorers.EpsilonGreedy(epsilon=0.25, hold=4)
    counts = Counter(learner.choose(VALUES) for _ in range(20_000))
    # One choice in five is a try, and lasts four steps.
    assert counts[1] / 20_000 == pytest.approx(0.8 / (0.8 + 0.2 * 4), abs=0.02)


def test_the_optimist_differs_only_in_its_first_weights():
    for row, usual in zip(
        explorers.Optimistic(optimism=2).weights, DefaultLearner().weights, strict=True
    ):
        assert row == pytest.approx([weight + 2 for weight in usual])
