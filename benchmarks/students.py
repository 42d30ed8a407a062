"""Does what students write learn? Plain Q-learning updates, and the two example tasks."""

from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from common import percent, print_table, seeds_asked_for

import lightseeker
from lightseeker.agent import DefaultLearner

EXAMPLES = Path(__file__).parents[1] / "examples"


def q_learner(alpha=None, gamma=None):
    """With constants, as most students write it, or else with the task's usual settings."""

    class Q(DefaultLearner):
        def value(self, x, action):
            return sum(w * v for w, v in zip(self.weights[action], x, strict=True))

        def update(self, x, action, reward, next_x):
            best = max(self.value(next_x, other) for other in range(5))
            error = reward + (gamma or self.settings["gamma"]) * best - self.value(x, action)
            for i in range(len(x)):
                self.weights[action][i] += (alpha or self.settings["alpha"]) * error * x[i]

    return Q


def last_results(learners, seeds, **keys):
    with TemporaryDirectory() as out:
        keys |= {"seeds": len(seeds), "first_seed": seeds[0], "score_at": [], "jobs": 1, "out": out}
        return lightseeker.sweep(learners, **keys).results


def main():
    seeds = seeds_asked_for(__doc__)
    learners = {
        "alpha and gamma from the settings": q_learner(),
        "alpha 0.1, gamma from the settings": q_learner(0.1),
        "alpha 0.1, gamma 0.9": q_learner(0.1, 0.9),
        "alpha 0.5, gamma 0.9": q_learner(0.5, 0.9),
        "sarsa-lambda": "sarsa-lambda",
        "random-weights": "random-weights",
    }
    lamp = last_results(learners, seeds)
    line = last_results(learners, seeds, task="line", one_sensor=True)
    rows = [
        [one.learner, percent(one.competent), percent(other.competent)]
        for one, other in zip(lamp, line, strict=True)
    ]
    print_table("Competent after 30 s", [["update", "lamp", "line, one sensor"], *rows])

    rows = [["task", "sensors", "seeds that beat random actions", "median score", "random"]]
    for name, sensors in product(("keep_your_distance.py", "hide_in_the_shade.py"), (3, 1)):
        keys = {"task": EXAMPLES / name, "steps": 600, "one_sensor": sensors == 1}
        (one,) = last_results("default", seeds, **keys)
        scores = f"{one.score:.1f}", f"{one.reference_score:.1f}"
        rows.append([name, sensors, percent(one.competent), *scores])
    print_table("Frozen weights after 60 s", rows)


if __name__ == "__main__":
    main()
