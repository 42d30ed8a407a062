"""Lesson `maze`: three ways to explore and two to reward, scored against value iteration."""

from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field

from ...agent.errors import BadInputError
from . import maze_page
from .algorithms.exploration import epsilon_greedy, softmax
from .algorithms.q_learning import q_learning
from .algorithms.table import Choose, Plan, Table, greedy_policy, new_table, train
from .algorithms.value_iteration import Floats, Rules, value_iteration
from .base import LessonOptions, Outcome, counted
from .maze_file import load_maze
from .worlds.grid import GOAL, Grid, GridWorld, intended_path
from .worlds.maze import MAZES, shaped_rules, sparse_rules

EXPLORERS = ("epsilon-greedy", "softmax", "optimistic")
BLOCKS = 25  # points on a learning curve
# Without --steps and --runs, a larger maze gets more steps and fewer runs, within these.
FEWEST_STEPS, MOST_STEPS = 20_000, 600_000
MOST_RUNS, STEPS_IN_ALL_RUNS = 5, 150_000
SMALLEST_VALUE = 1e-300  # a little above the smallest float


class Options(LessonOptions):
    maze: str = Field(default="rooms", kw_only=False, description=f"{', '.join(MAZES)} or a file")
    slip: float = Field(default=0.0, ge=0, le=0.9, description="share of steps that go sideways")
    steps: int | None = Field(
        default=None,
        ge=100,
        le=5_000_000,
        description="steps in each run (default: by the maze's size)",
    )
    runs: int | None = Field(
        default=None, ge=1, le=100, description="runs of each learner (default: by the maze's size)"
    )
    alpha: float | None = Field(
        default=None,
        gt=0,
        le=1,
        description="step size (default: 1, or 0.5 and falling with --slip)",
    )
    gamma: float = Field(default=0.95, ge=0.7, le=0.999, description="weight of future reward")
    epsilon: float = Field(default=0.1, ge=0, le=1, description="share of random actions")
    temperature: float = Field(default=0.02, ge=1e-6, le=100, description="how random softmax is")
    optimism: float = Field(
        default=1.0, ge=0, le=100, description="the optimistic learner's first values"
    )


class CountingWorld(GridWorld):
    """Counts the arrivals at a goal in each block of a run of `steps` steps."""

    def __init__(self, grid: Grid, rules: Rules, random: Random, steps: int) -> None:
        super().__init__(rules, random)
        self._cells, self._steps, self._done = grid.cells, steps, 0
        self.first_arrival: int | None = None
        self.arrivals = [0] * BLOCKS

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        result = super().step(action)
        if self._cells[result[0]] == GOAL:
            self.first_arrival = self.first_arrival or self._done + 1
            self.arrivals[self._done * BLOCKS // self._steps] += 1
        self._done += 1
        return result


@dataclass(frozen=True)
class Learned:
    """All runs of one way to explore with one reward."""

    explorer: str
    reward: str
    table: Table  # of the first run
    path: list[int]
    shares: list[float]  # the true value of each run's greedy policy, over the best possible
    worlds: list[CountingWorld]

    @property
    def arrivals(self) -> Floats:
        """In each block, as a mean over the runs."""
        return np.asarray(np.mean([world.arrivals for world in self.worlds], axis=0))

    def data(self) -> dict[str, Any]:
        firsts = [world.first_arrival for world in self.worlds if world.first_arrival]
        return {
            "explorer": self.explorer,
            "reward": self.reward,
            "first_arrival": fmean(firsts) if len(firsts) == len(self.worlds) else None,
            "arrivals": float(self.arrivals.sum()),
            "share_of_best": fmean(self.shares),
        }


def run(options: Options) -> Outcome:
    grid = load_maze(options.maze)
    sparse = sparse_rules(grid, options.slip)
    best = sparse.look_ahead(value_iteration(sparse, options.gamma), options.gamma)
    best_value = float(best[grid.start].max())
    if best_value < SMALLEST_VALUE:
        raise BadInputError(
            f"The goal is {grid.shortest:,} steps away. With --gamma {options.gamma:g} and --slip "
            f"{options.slip:g}, its reward shrinks on the way back to the start until it is too "
            "small for a computer's numbers. Raise --gamma, or lower --slip."
        )
    best_path = intended_path(sparse, greedy_policy(best.tolist()))

    alpha = options.alpha or (0.5 if options.slip else 1.0)
    steps = options.steps or _enough_steps(grid, options.slip)
    plan = Plan(alpha, options.gamma, steps, fade=1 if options.slip else 0)
    runs = options.runs or min(MOST_RUNS, max(1, STEPS_IN_ALL_RUNS // plan.steps))
    learners = []
    for reward, rules in ("sparse", sparse), ("shaped", shaped_rules(grid, sparse, plan.gamma)):
        for explorer in EXPLORERS:
            random = Random(options.seed)
            worlds = [CountingWorld(grid, rules, random, steps) for _ in range(runs)]
            tables = [_learn(world, explorer, options, plan, random) for world in worlds]
            policies = list(map(greedy_policy, tables))
            # All learners are scored on the sparse reward, which is the real task.
            shares = [
                value_iteration(sparse, plan.gamma, policy=one)[grid.start] / best_value
                for one in policies
            ]
            path = intended_path(sparse, policies[0])
            learners.append(Learned(explorer, reward, tables[0], path, shares, worlds))

    about = (
        f"The shortest way through this {grid.height} by {grid.width} maze takes "
        f"{counted(grid.shortest or 0, 'step')}. Each of six Q-learners had {counted(runs, 'run')} "
        f"of {steps:,} steps."
    )
    results = [learner.data() for learner in learners]
    data = {"best_value": best_value, "shortest": grid.shortest, "steps": steps, "runs": runs}
    return Outcome(
        "maze",
        options,
        data | {"learners": results},
        maze_page.result(results),
        f"{about}\n{maze_page.TERMS}",
        [f"{about}\nValue iteration gives the start {best_value:.4g}.", maze_page.table(results)],
        lambda: maze_page.sections(grid, best, best_path, learners, steps),
    )


def _enough_steps(grid: Grid, slip: float) -> int:
    """The goal's value spreads back about one cell each time that all actions are tried."""
    needed = 8 * len(grid.distances) * max(grid.distances.values()) * (5 if slip else 1)
    return min(MOST_STEPS, max(FEWEST_STEPS, round(needed, -3)))


def _learn(world: GridWorld, explorer: str, options: Options, plan: Plan, random: Random) -> Table:
    ways: dict[str, tuple[Choose, float]] = {
        "epsilon-greedy": (epsilon_greedy(options.epsilon, random), 0.0),
        "softmax": (softmax(options.temperature, random), 0.0),
        "optimistic": (epsilon_greedy(0.0, random), options.optimism),
    }
    choose, first_value = ways[explorer]
    table = new_table(world, first_value)
    for _ in train(q_learning, world, table, lambda _: choose, plan):
        pass
    return table
