"""Times the tabular cliff against a plain loop on Gymnasium's, and each lesson as a command,
with its usual input and a tenfold one.

With --seeds N it instead checks each lesson's claim on N seeds, at about 12 s a seed.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import gymnasium
import numpy as np

from lightseeker.lab.lessons import cliff, gym, maze, neuron, tictactoe
from lightseeker.lab.lessons.algorithms.q_learning import q_learning
from lightseeker.lab.text import aligned

COMMANDS = [
    "cliff --help",
    "neuron",
    "neuron --points 300",
    "cliff",
    "cliff --episodes 5000",
    "maze",
    "maze --steps 200000 --runs 5",
    "maze largest.txt",
    "maze longest.txt --gamma 0.999 --slip 0.5 --steps 10000",
    "gym FrozenLake-v1",
    "gym FrozenLake-v1 --steps 1500000",
    "gym Taxi-v4",
    "explore --seeds 10",
    "explore",
    "delayed",
    "delayed --seeds 160",
    "tictactoe",
    "tictactoe --rounds 5000",
]
MAZE_ROWS = {
    "largest.txt": ["." * 51, "..#" * 17, "." * 51] * 17,
    "longest.txt": (["." * 51, "#" * 50 + ".", "." * 51, "." + "#" * 50] * 13)[:51],
}


def plain_loop(seed):
    """Q-learning as tutorials write it, with the cliff lesson's settings. Returns its steps."""
    env, dice = gymnasium.make("CliffWalking-v1"), random.Random(seed)
    table, steps = np.zeros((48, 4)), 0
    for _ in range(500):
        state, ended = env.reset()[0], False
        while not ended:
            action = dice.randrange(4) if dice.random() < 0.1 else int(table[state].argmax())
            next_state, reward, ended, _, _ = env.step(action)
            table[state, action] += 0.5 * (reward + table[next_state].max() - table[state, action])
            state, steps = next_state, steps + 1
    return steps


def our_cliff(seed):
    return sum(one.steps for one in cliff.Walker(q_learning, cliff.Options(seed=seed)).episodes)


def cliff_speed(repeats=10):
    seconds, steps = {plain_loop: 0.0, our_cliff: 0.0}, {plain_loop: 0, our_cliff: 0}
    for seed in range(repeats):
        for learn in seconds:
            began = time.process_time()
            steps[learn] += learn(seed)
            seconds[learn] += time.process_time() - began
    plain = steps[plain_loop] / seconds[plain_loop]
    yield "500 episodes of Q-learning", "CPU seconds", "steps/s", "times the plain loop"
    for name, learn in ("plain loop on Gymnasium", plain_loop), ("lesson cliff", our_cliff):
        rate = steps[learn] / seconds[learn]
        yield name, f"{seconds[learn] / repeats:.3f}", f"{rate:,.0f}", f"{rate / plain:.1f}"


def command_times():
    def timed(*words):
        began, before = time.perf_counter(), os.times()
        subprocess.run([sys.executable, *words], cwd=folder, check=True, capture_output=True)
        return time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])

    with tempfile.TemporaryDirectory() as folder:
        for name, rows in MAZE_ROWS.items():
            Path(folder, name).write_text("S" + "\n".join(rows)[1:-1] + "G")
        peer = min(timed("-c", "import matplotlib.figure")[1] for _ in range(3))
        yield (
            "lightseeker lesson",
            "seconds",
            "CPU seconds",
            "times the CPU of importing matplotlib",
        )
        for command in COMMANDS:
            wall, cpu = timed("-m", "lightseeker.cli", "lesson", *command.split())
            yield command, f"{wall:.2f}", f"{cpu:.2f}", f"{cpu / peer:.1f}"


def claims(seed):
    def data(lesson, **options):
        return lesson.run(lesson.Options(seed=seed, **options)).data

    line, lake = data(neuron), data(gym, env_id="FrozenLake-v1")
    taxi = data(gym, env_id="Taxi-v4")
    optimist = data(maze, runs=1)["learners"][maze.EXPLORERS.index("optimistic")]
    *_, final, alone = data(tictactoe)["stages"]
    return {
        "neuron: within 0.01 of least squares": np.allclose(
            line["weights"], line["least_squares"], 0, 0.01
        ),
        "cliff: values -12 to 0": np.round(data(cliff)["path_values"], 6).tolist()
        == [*range(-12, 1)],
        "maze: the optimist's policy is the best": optimist["share_of_best"] > 1 - 1e-9,
        "CliffWalking-v1: -13": data(gym, env_id="CliffWalking-v1")["greedy_return"] == -13,
        "FrozenLake-v1: within 5% of the best": lake["greedy_return"] >= 0.95 * lake["best_return"],
        "Taxi-v4: SARSA within 5% of the best": taxi["sarsa"]["greedy_return"]
        >= 0.95 * taxi["best_return"],
        "tictactoe: the final player never loses": final["lost_lines"] == 0,
        "tictactoe: search alone loses": alone["lost_lines"] > 0,
    }


def claims_table(seeds):
    results = [claims(seed) for seed in range(1000, 1000 + seeds)]
    yield "claim", "seeds on which it holds"
    for claim in results[0]:
        yield claim, f"{sum(result[claim] for result in results)} of {seeds}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, metavar="N")
    seeds = parser.parse_args().seeds
    for table in [claims_table(seeds)] if seeds else [cliff_speed(), command_times()]:
        print(aligned(list(table)), end="\n\n", flush=True)
