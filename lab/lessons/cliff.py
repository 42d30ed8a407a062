"""Lesson `cliff`: Q-learning finds the shortest path, and SARSA a safer one."""

from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import Any

import numpy as np
from pydantic import Field

from ..report.page import Section
from .algorithms.exploration import epsilon_greedy
from .algorithms.q_learning import q_learning
from .algorithms.sarsa import sarsa
from .algorithms.table import Episode, Method, Plan, Table, greedy_policy, new_table, train
from .base import LessonOptions, Outcome, counted
from .worlds.cliff import GRID, cliff_rules
from .worlds.grid import GOAL, GridWorld, intended_path

# With some settings the walker never reaches the goal, so learning needs limits.
MOST_STEPS = 3_000_000
LONGEST_EPISODE = 2000
BEST_REWARD = -12
TASK = (
    "A walker goes from the orange dot to the green goal, and one such walk is an episode. Its "
    "reward, the number that it tries to raise, is -1 for a step and 0 for the step into the goal. "
    "A step off the cliff (red) earns -100 and leads back to the start.\n"
    "An action's value is the reward that the walker expects from there on. The greedy path "
    "always takes the action of highest value."
)


class Options(LessonOptions):
    episodes: int = Field(default=500, ge=1, le=100_000, description="walks by each learner")
    alpha: float = Field(default=0.5, gt=0, le=1, description="step size in the first episode")
    epsilon: float = Field(default=0.1, ge=0, le=1, description="share of random actions")
    gamma: float = Field(default=1.0, ge=0, le=1, description="weight of future reward")


@dataclass(frozen=True)
class Walker:
    table: Table
    episodes: list[Episode]
    path: list[int]

    @property
    def arrives(self) -> bool:
        return GRID.cells[self.path[-1]] == GOAL

    @property
    def on_edge(self) -> bool:
        """The only shortest path runs along the cliff's edge."""
        return self.arrives and len(self.path) - 1 == GRID.width + 1

    @property
    def path_values(self) -> list[float]:
        """The path's last cell is the goal, or one that it has already visited."""
        return [max(self.table[state]) for state in self.path[:-1]]

    @property
    def late_reward(self) -> float:
        return fmean(episode.reward for episode in self.episodes[len(self.episodes) // 2 :])

    def data(self) -> dict[str, Any]:
        return {
            "path_values": self.path_values,
            "path": [GRID.place(state) for state in self.path],
            "arrives": self.arrives,
            "episodes": len(self.episodes),
            "steps": sum(episode.steps for episode in self.episodes),
            "late_reward": self.late_reward,
        }


def learn(method: Method, options: Options) -> Walker:
    rules, random = cliff_rules(), Random(options.seed)
    world = GridWorld(rules, random)
    table = new_table(world)
    plan = Plan(options.alpha, options.gamma, MOST_STEPS, options.episodes, LONGEST_EPISODE)
    choose = epsilon_greedy(options.epsilon, random)
    episodes = [episode for episode, _ in train(method, world, table, lambda _: choose, plan)]
    return Walker(table, episodes, intended_path(rules, greedy_policy(table)))


def run(options: Options) -> Outcome:
    walkers = {"Q-learning": learn(q_learning, options), "SARSA": learn(sarsa, options)}
    table = [["learner", "greedy path", "reward per episode in the second half"]]
    printed = []
    for name, walker in walkers.items():
        length = f"{len(walker.path) - 1} steps" if walker.arrives else "never arrives"
        table.append([name, length, f"{walker.late_reward:.1f}"])
        values = " ".join(f"{round(value, 1):zg}" for value in walker.path_values)
        printed.append(f"{name}\n{_drawing(walker)}\nValues along the path: {values}")
    data = walkers["Q-learning"].data() | {"sarsa": walkers["SARSA"].data()}
    return Outcome(
        "cliff",
        options,
        data,
        _result(walkers),
        TASK,
        [*printed, table],
        lambda: _sections(walkers, table, options.epsilon),
    )


def _result(walkers: dict[str, Walker]) -> str:
    first, second = map(_path_in_words, walkers.values())
    paths = f"Q-learning {first}, and SARSA {second}."
    if first == second:
        paths = f"Q-learning and SARSA each {first}."
    if not all(walker.arrives for walker in walkers.values()):
        return f"{paths} Try more --episodes, with --gamma near 1 and a small --epsilon."
    worse, better = sorted(walkers, key=lambda name: walkers[name].late_reward)
    low, high = (f"{walkers[name].late_reward:.0f}" for name in (worse, better))
    if low == high:
        return f"{paths} While learning, both earned about {low} an episode."
    return f"{paths} While learning, {better} earned more: {high} an episode against {low}."


def _path_in_words(walker: Walker) -> str:
    if not walker.arrives:
        return "learned no path to the goal"
    steps = counted(len(walker.path) - 1, "step")
    if walker.on_edge:
        return f"learned the shortest path, {steps} along the edge"
    return f"learned a longer path, of {steps}"


def _explanation(name: str, walker: Walker, epsilon: float) -> str:
    if not walker.arrives:
        return "The greedy path goes in circles, so these values do not yet lead to the goal."
    if name == "Q-learning":
        if walker.on_edge:
            return "Its values assume that no later step is random, so the edge looks safe."
        return "It would end on the edge, but has not yet tried that way often enough."
    if not epsilon:
        return "With no random steps, SARSA's target is Q-learning's, and the edge is no danger."
    if walker.on_edge:
        return "Its values count its own random steps, but too few went over the edge to move it."
    return "Its values count its own random steps, which make the edge dangerous."


def _drawing(walker: Walker) -> str:
    cells, policy = list(GRID.cells), greedy_policy(walker.table)
    for state in walker.path[:-1]:
        cells[state] = "^>v<"[policy[state]]
    rows = (cells[first : first + GRID.width] for first in range(0, len(cells), GRID.width))
    return "\n".join("  " + " ".join(row) for row in rows)


def _sections(walkers: dict[str, Walker], table: list[list[str]], epsilon: float) -> list[Section]:
    from .figures import draw_grid, new_maps, reward_curves  # matplotlib is slow to load

    def section(title: str, text: str, values: np.ndarray, path: list[int]) -> Section:
        figure, (axes,) = new_maps(GRID)
        draw_grid(axes, GRID, values, (-25, 0), path)
        return Section(title, text, figure)

    before = (
        "Each cell shows the value of its best action, and later an arrow for that action. At "
        "first all values are 0, so all actions look equally good."
    )
    sections = [section("Values before learning", before, np.zeros((len(GRID.cells), 4)), [])]
    for name, walker in walkers.items():
        text = _explanation(name, walker, epsilon)
        sections.append(section(f"After {name}", text, np.array(walker.table), walker.path))
    curves = reward_curves({name: walker.episodes for name, walker in walkers.items()}, BEST_REWARD)
    text = "What the walkers earned while they learned, falls included."
    return [*sections, Section("Reward per episode", text, curves, table)]
