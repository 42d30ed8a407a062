"""Lesson `maze`: three ways to explore and two to reward, scored against value iteration."""

from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field

from ...agent.errors import BadInputError
from ..report.page import Section, new_chart, to_one_scale
from ..text import counted
from .algorithms.exploration import epsilon_greedy, softmax
from .algorithms.q_learning import q_learning
from .algorithms.table import Plan, Table, greedy_policy, new_table, train
from .algorithms.value_iteration import Floats, Rules, value_iteration
from .base import TINY, LessonOptions, Outcome, listed, option
from .figures import draw_curves, draw_grid, new_maps
from .maze_file import load_maze
from .worlds.grid import GOAL, Grid, GridWorld, intended_path
from .worlds.maze import MAZES, shaped_rules, sparse_rules

EXPLORERS = ("epsilon-greedy", "softmax", "optimistic")
BLOCKS = 25  # points on a learning curve
# Without --steps and --runs, a larger maze gets more steps and fewer runs, within these.
FEWEST_STEPS, MOST_STEPS = 20_000, 600_000
MOST_RUNS, STEPS_IN_ALL_RUNS = 5, 150_000
SMALLEST_VALUE = 1e-300  # a little above the smallest float
NEAR_BEST = 0.95  # as a share of the best policy's value
TERMS = (
    "Reward is the number that a learner tries to raise. Sparse reward is 1 for the step into the "
    "goal, and 0 for all others. Shaped reward adds a hint: a little more for a step toward the "
    "goal as if there were no walls, and a little less for a step away.\n"
    "Epsilon-greedy takes a random action now and then. Softmax takes better actions more often. "
    "Optimistic starts by expecting much of every action, and so tries them all. Afterwards each "
    "is scored on its greedy policy, which always takes the action that it believes best."
)
ANSWER = (
    "Value iteration is told the maze's rules, which the learners must find out by walking. A "
    "cell's value is the reward to be expected from it, which counts less the later it comes. "
    "Bluer cells have higher values. The walk starts at the orange dot. Goals are green, walls "
    "grey and holes red."
)
BELIEFS = (
    "The values from its first run, and its greedy path. With shaped reward a value is the hint's "
    "error, so cells lose their blue where the hint promises too much."
)


class Options(LessonOptions):
    maze: str = Field(default="rooms", kw_only=False, description=f"{', '.join(MAZES)} or a file")
    slip: float = option(0.0, 0, 0.9, "share of steps that go sideways")
    steps: int | None = option(None, 100, 5_000_000, "steps in a run (default: by the maze's size)")
    runs: int | None = option(None, 1, 100, "runs of each learner (default: by the maze's size)")
    alpha: float | None = option(None, TINY, 1, "step size (default: 1, or from 0.5 with --slip)")
    gamma: float = option(0.95, 0.7, 0.999, "weight of future reward")
    epsilon: float = option(0.1, 0, 1, "share of random actions")
    temperature: float = option(0.02, 1e-6, 100, "how random softmax is")
    optimism: float = option(1.0, 0, 100, "the optimistic learner's first values")


class Run(NamedTuple):
    table: Table
    arrivals: list[int]  # the steps that reached a goal


# All runs of each way to explore with each reward.
Runs = dict[tuple[str, str], list[Run]]


def run(options: Options) -> Outcome:
    grid, gamma = load_maze(options.maze), options.gamma
    sparse = sparse_rules(grid, options.slip)
    best = sparse.look_ahead(value_iteration(sparse, gamma), gamma)
    best_value = float(best[grid.start].max())
    if best_value < SMALLEST_VALUE:
        raise BadInputError(
            f"The goal is {grid.shortest:,} steps away, so its reward shrinks on the way back to "
            "the start until it is too small for a computer's numbers. Raise --gamma, or lower "
            "--slip."
        )
    alpha = options.alpha or (0.5 if options.slip else 1.0)
    steps = options.steps or _enough_steps(grid, options.slip)
    plan = Plan(alpha, gamma, steps, fade=1 if options.slip else 0)
    count = options.runs or min(MOST_RUNS, max(1, STEPS_IN_ALL_RUNS // steps))
    runs: Runs = {}
    results: list[dict[str, Any]] = []
    rows = [["exploration", "reward", "first arrival", "arrivals", "greedy policy's value"]]
    for reward, rules in ("sparse", sparse), ("shaped", shaped_rules(grid, sparse, gamma)):
        for explorer in EXPLORERS:
            random = Random(options.seed)
            own = [_learn(grid, rules, explorer, options, plan, random) for _ in range(count)]
            runs[explorer, reward] = own
            # All learners are scored on the sparse reward, which is the real task.
            values = [value_iteration(sparse, gamma, policy=greedy_policy(x.table)) for x in own]
            share = fmean(value[grid.start] for value in values) / best_value
            always = all(one.arrivals for one in own)
            first = fmean(one.arrivals[0] for one in own) if always else None
            arrivals = fmean(len(one.arrivals) for one in own)
            figures = {"first_arrival": first, "arrivals": arrivals, "share_of_best": share}
            results.append({"explorer": explorer, "reward": reward, **figures})
            when = f"step {first:.0f}" if first else "not in every run" if arrivals else "never"
            rows.append([explorer, reward, when, f"{arrivals:.0f}", f"{share:.1%} of the best"])
    task = (
        f"The shortest way through this {grid.height} by {grid.width} maze takes "
        f"{counted(grid.shortest or 0, 'step')}. Six Q-learners each had {counted(count, 'run')} "
        f"of {steps:,} steps. Value iteration gives the start {best_value:.4g}.\n{TERMS}"
    )
    data = {"best_value": best_value, "shortest": grid.shortest, "steps": steps, "runs": count}

    def sections() -> list[Section]:
        return [_learning(runs, steps, rows), *_maps(grid, sparse, best, runs)]

    return Outcome(options, data | {"learners": results}, _result(results), task, sections)


def _enough_steps(grid: Grid, slip: float) -> int:
    """The goal's value spreads back about one cell each time that all actions are tried."""
    needed = 8 * len(grid.distances) * max(grid.distances.values()) * (5 if slip else 1)
    return min(MOST_STEPS, max(FEWEST_STEPS, round(needed, -3)))


def _learn(grid: Grid, rules: Rules, way: str, options: Options, plan: Plan, random: Random) -> Run:
    choose, first_value = {
        "epsilon-greedy": (epsilon_greedy(options.epsilon, random), 0.0),
        "softmax": (softmax(options.temperature, random), 0.0),
        "optimistic": (epsilon_greedy(0.0, random), options.optimism),
    }[way]
    world, steps = GridWorld(rules, random), 0
    learned = Run(new_table(world, first_value), [])
    for episode, _ in train(q_learning, world, learned.table, lambda _: choose, plan):
        steps += episode.steps
        if grid.cells[world.state] == GOAL:
            learned.arrivals.append(steps)
    return learned


def _result(results: list[dict[str, Any]]) -> str:
    most = max(learner["arrivals"] for learner in results)
    if not most:
        return "No learner ever reached the goal. Try more --steps."
    good = sum(learner["share_of_best"] >= NEAR_BEST for learner in results)
    name = "the {explorer} one with {reward} reward"
    leaders = [name.format(**learner) for learner in results if learner["arrivals"] == most]
    return (
        f"{good} of the {len(results)} learners came within {1 - NEAR_BEST:.0%} of the best "
        f"policy. While learning, {listed(leaders)} reached the goal most often."
    )


def _learning(runs: Runs, steps: int, rows: list[list[str]]) -> Section:
    ends, rates = np.linspace(0, steps, BLOCKS + 1), {}
    for learner, own in runs.items():
        counts, _ = np.histogram([step for one in own for step in one.arrivals], ends)
        rates[learner] = counts / len(own) * 1000 * BLOCKS / steps
    charts = []
    for reward in "sparse", "shaped":
        axes = new_chart("steps of learning", "arrivals per 1,000 steps", f"{reward} reward")
        draw_curves(axes, {way: (ends[1:], rates[way, reward]) for way in EXPLORERS})
        charts.append(axes)
    text = "Means over the runs, random actions included."
    return Section("Learning", text, to_one_scale(charts), rows)


def _maps(grid: Grid, rules: Rules, best: Floats, runs: Runs) -> list[Section]:
    def draw(axes: Any, table: Table, scale: tuple[float, float]) -> None:
        draw_grid(axes, grid, np.array(table), scale, intended_path(rules, greedy_policy(table)))

    answer, (axes,) = new_maps(grid)
    draw(axes, best.tolist(), (0, 1))
    maps = []
    for way in EXPLORERS:
        figure, (sparse, shaped) = new_maps(grid, [f"{way}, sparse", f"{way}, shaped"])
        draw(sparse, runs[way, "sparse"][0].table, (0, 1))
        draw(shaped, runs[way, "shaped"][0].table, (-0.5, 0))
        maps.append(figure)
    return [
        Section("The answer, by value iteration", ANSWER, answer),
        Section("What each learner believes", BELIEFS, maps),
    ]
