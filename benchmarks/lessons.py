"""Checks each lesson's claim on many seeds, at about 12 s a seed, and times each lesson."""

import argparse
import time
from collections import defaultdict
from statistics import median

import numpy as np

from lightseeker.lab.lessons import cliff, gym, maze, neuron, tictactoe
from lightseeker.lab.text import aligned


def near_best(data, learned):
    return learned["greedy_return"] >= 0.95 * data["best_return"]


# The claim, the lesson, its options, the options for --smallest, and the test of its data.
CLAIMS = [
    (
        "neuron: within 0.01 of least squares",
        *(neuron, {}, {}),
        lambda data: np.allclose(data["weights"], data["least_squares"], 0, 0.01),
    ),
    (
        "cliff: values -12 to 0",
        *(cliff, {}, {"episodes": 5}),
        lambda data: np.round(data["path_values"], 6).tolist() == [*range(-12, 1)],
    ),
    (
        "maze: the optimist's policy is the best",
        *(maze, {"runs": 1}, {"steps": 100}),
        lambda data: data["learners"][maze.EXPLORERS.index("optimistic")]["share_of_best"] > 0.999,
    ),
    (
        "FrozenLake-v1: Q-learning within 5% of the best",
        *(gym, {"env_id": "FrozenLake-v1"}, {"steps": 10}),
        lambda data: near_best(data, data),
    ),
    (
        "Taxi-v4: SARSA within 5% of the best",
        *(gym, {"env_id": "Taxi-v4"}, {"steps": 10}),
        lambda data: near_best(data, data["sarsa"]),
    ),
    (
        "tictactoe: the final player never loses, and search alone does",
        *(tictactoe, {}, {"rounds": 0, "value_steps": 0, "simulations": 1}),
        lambda data: data["never_loses"] and data["stages"][-1]["lost_lines"] > 0,
    ),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200, metavar="N")
    parser.add_argument("--smallest", action="store_true", help="one seed, with little learning")
    args = parser.parse_args()
    count, held, seconds = 1 if args.smallest else args.seeds, defaultdict(int), defaultdict(list)
    for seed in range(1000, 1000 + count):
        for claim, lesson, options, smallest, holds in CLAIMS:
            chosen = lesson.Options(seed=seed, **options, **(smallest if args.smallest else {}))
            began = time.process_time()
            held[claim] += bool(holds(lesson.run(chosen).data))
            seconds[claim].append(time.process_time() - began)
    rows = [(one, f"{held[one]} of {count}", f"{median(seconds[one]):.2f}") for one in held]
    print(aligned([("claim", "seeds on which it holds", "CPU seconds"), *rows]))
