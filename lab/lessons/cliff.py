"""Lesson `cliff`: Q-learning finds the shortest path, and SARSA a safer one."""

from functools import partial
from random import Random
from statistics import fmean
from typing import Any

import numpy as np

from ..report.page import Section
from .algorithms.exploration import epsilon_greedy
from .algorithms.q_learning import q_learning
from .algorithms.sarsa import sarsa
from .algorithms.table import Method, Plan, greedy_policy, new_table, train
from .algorithms.value_iteration import Rules
from .base import TINY, LessonOptions, Outcome, option
from .figures import draw_grid, new_maps, reward_curves
from .worlds.grid import CLIFF, GOAL, Grid, GridWorld, intended_path

GRID = Grid(cells="." * 36 + "SCCCCCCCCCCG", width=12)
# With some settings the walker never reaches the goal, so learning needs limits.
MOST_STEPS = 3_000_000
LONGEST_EPISODE = 2000
ALONG_THE_EDGE, BEST_REWARD = 13, -12  # the steps of the only shortest path, and its reward
TASK = (
    "A walker goes from the orange dot to the green goal, and one such walk is an episode. Its "
    "reward, the number that it tries to raise, is -1 for a step and 0 for the step into the goal. "
    "A step off the cliff (red) earns -100 and leads back to the start.\n"
    "An action's value is the reward that the walker expects from there on. The greedy path "
    "always takes the action of highest value. While it learns, though, a walker takes a share "
    "epsilon of its steps in a random direction, to explore, and so it sometimes falls."
)


class Options(LessonOptions):
    episodes: int = option(500, 1, 100_000, "walks by each learner")
    alpha: float = option(0.5, TINY, 1, "step size in the first episode")
    epsilon: float = option(0.1, 0, 1, "share of random actions")
    gamma: float = option(1.0, 0, 1, "weight of future reward")


def cliff_rules() -> Rules:
    def enter(cell: int) -> tuple[int, float, bool]:
        if GRID.cells[cell] == CLIFF:
            return GRID.start, -100.0, False
        return (cell, 0.0, True) if GRID.cells[cell] == GOAL else (cell, -1.0, False)

    return GRID.rules(enter)


class Walker:
    def __init__(self, method: Method, options: Options) -> None:
        rules, random = cliff_rules(), Random(options.seed)
        world, choose = GridWorld(rules, random), epsilon_greedy(options.epsilon, random)
        plan = Plan(options.alpha, options.gamma, MOST_STEPS, options.episodes, LONGEST_EPISODE)
        self.table = table = new_table(world)
        self.episodes = [one for one, _ in train(method, world, table, lambda _: choose, plan)]
        self.late_reward = fmean(one.reward for one in self.episodes[len(self.episodes) // 2 :])
        self.path = intended_path(rules, greedy_policy(table))
        self.length = len(self.path) - 1 if GRID.cells[self.path[-1]] == GOAL else None

    def data(self) -> dict[str, Any]:
        return {
            "path_values": [max(self.table[state]) for state in self.path[:-1]],
            "path": [GRID.place(state) for state in self.path],
            "arrives": self.length is not None,
            "late_reward": self.late_reward,
        }

    def path_in_words(self) -> str:
        if self.length == ALONG_THE_EDGE:
            return f"learned the shortest path, {ALONG_THE_EDGE} steps along the edge"
        return f"learned a path of {self.length} steps" if self.length else "learned no path"


def run(options: Options) -> Outcome:
    ours, theirs = Walker(q_learning, options), Walker(sarsa, options)
    result = f"Q-learning {ours.path_in_words()}, and SARSA {theirs.path_in_words()}. "
    result += (
        f"While learning, an episode earned {ours.late_reward:.0f} and {theirs.late_reward:.0f}."
        if ours.length and theirs.length
        else "Try more --episodes, with --gamma near 1 and a small --epsilon."
    )
    sections = partial(_sections, {"Q-learning": ours, "SARSA": theirs}, options.epsilon)
    return Outcome(options, ours.data() | {"sarsa": theirs.data()}, result, TASK, sections)


def _explanation(name: str, walker: Walker, epsilon: float) -> str:
    if not walker.length:
        return "The greedy path goes in circles, so these values do not yet lead to the goal."
    if name == "Q-learning":
        if walker.length == ALONG_THE_EDGE:
            return "Its values assume that no later step is random, so the edge looks safe."
        return "It would end on the edge, but has not yet tried that way often enough."
    if not epsilon:
        return "With no random steps, SARSA's target is Q-learning's, and the edge is no danger."
    if walker.length == ALONG_THE_EDGE:
        return "Its values count its own random steps, but too few went over the edge to move it."
    return "Its values count its own random steps, which make the edge dangerous."


def _sections(walkers: dict[str, Walker], epsilon: float) -> list[Section]:
    def section(title: str, text: str, values: np.ndarray, path: list[int]) -> Section:
        figure, (axes,) = new_maps(GRID)
        draw_grid(axes, GRID, values, (-25, 0), path)
        return Section(title, text, figure)

    before = (
        "Each cell shows the value of its best action, and later an arrow for that action. At "
        "first all values are 0, so all actions look equally good."
    )
    sections = [section("Values before learning", before, np.zeros((len(GRID.cells), 4)), [])]
    table = [["learner", "greedy path", "reward per episode in the second half"]]
    for name, walker in walkers.items():
        length = f"{walker.length} steps" if walker.length else "never arrives"
        table.append([name, length, f"{walker.late_reward:.1f}"])
        text = _explanation(name, walker, epsilon)
        sections.append(section(f"After {name}", text, np.array(walker.table), walker.path))
    curves = reward_curves({name: walker.episodes for name, walker in walkers.items()}, BEST_REWARD)
    text = "What the walkers earned while they learned, falls included."
    values = [["learner", "values along the greedy path"]]
    for name, walker in walkers.items():
        values.append([name, " ".join(f"{round(x, 1):zg}" for x in walker.data()["path_values"])])
    return [
        *sections,
        Section("Reward per episode", text, curves, table),
        Section("Values", table=values),
    ]
