"""Lesson `cliff`: Q-learning finds the shortest path, and SARSA a safer one."""

from functools import partial
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ..report.page import Section
from .algorithms.exploration import epsilon_greedy
from .algorithms.q_learning import q_learning
from .algorithms.sarsa import sarsa
from .algorithms.table import Episode, Method, Plan, Table, greedy_policy, new_table, train
from .base import TINY, LessonOptions, Outcome, option
from .figures import draw_grid, new_maps, reward_curves
from .worlds.cliff import GRID, cliff_rules
from .worlds.grid import GOAL, GridWorld, intended_path

# With some settings the walker never reaches the goal, so learning needs limits.
MOST_STEPS = 3_000_000
LONGEST_EPISODE = 2000
ALONG_THE_EDGE, BEST_REWARD = 13, -12  # the steps of the only shortest path, and its reward
TASK = (
    "A walker goes from the orange dot to the green goal, and one such walk is an episode. Its "
    "reward, the number that it tries to raise, is -1 for a step and 0 for the step into the goal. "
    "A step off the cliff (red) earns -100 and leads back to the start.\n"
    "An action's value is the reward that the walker expects from there on. The greedy path "
    "always takes the action of highest value."
)


class Options(LessonOptions):
    episodes: int = option(500, 1, 100_000, "walks by each learner")
    alpha: float = option(0.5, TINY, 1, "step size in the first episode")
    epsilon: float = option(0.1, 0, 1, "share of random actions")
    gamma: float = option(1.0, 0, 1, "weight of future reward")


class Walker(NamedTuple):
    table: Table
    episodes: list[Episode]
    path: list[int]  # its last cell is the goal, or one that it has already visited

    def data(self) -> dict[str, Any]:
        late = self.episodes[len(self.episodes) // 2 :]
        return {
            "path_values": [max(self.table[state]) for state in self.path[:-1]],
            "path": [GRID.place(state) for state in self.path],
            "arrives": self.length() is not None,
            "episodes": len(self.episodes),
            "steps": sum(episode.steps for episode in self.episodes),
            "late_reward": fmean(episode.reward for episode in late),
        }

    def length(self) -> int | None:
        return len(self.path) - 1 if GRID.cells[self.path[-1]] == GOAL else None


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
    data = {name: walker.data() for name, walker in walkers.items()}
    table = [["learner", "greedy path", "reward per episode in the second half"]]
    for name, walker in walkers.items():
        length = f"{walker.length()} steps" if walker.length() else "never arrives"
        table.append([name, length, f"{data[name]['late_reward']:.1f}"])
    first, second = map(_path_in_words, walkers.values())
    result = f"Q-learning {first}, and SARSA {second}. "
    if all(walker.length() for walker in walkers.values()):
        ours, theirs = (f"{one['late_reward']:.0f}" for one in data.values())
        result += f"While learning, Q-learning earned {ours} an episode, and SARSA {theirs}."
    else:
        result += "Try more --episodes, with --gamma near 1 and a small --epsilon."
    both = data["Q-learning"] | {"sarsa": data["SARSA"]}
    sections = partial(_sections, walkers, table, options.epsilon)
    return Outcome(options, both, result, TASK, sections)


def _path_in_words(walker: Walker) -> str:
    if walker.length() == ALONG_THE_EDGE:
        return f"learned the shortest path, {ALONG_THE_EDGE} steps along the edge"
    return f"learned a path of {walker.length()} steps" if walker.length() else "learned no path"


def _explanation(name: str, walker: Walker, epsilon: float) -> str:
    if not walker.length():
        return "The greedy path goes in circles, so these values do not yet lead to the goal."
    if name == "Q-learning":
        if walker.length() == ALONG_THE_EDGE:
            return "Its values assume that no later step is random, so the edge looks safe."
        return "It would end on the edge, but has not yet tried that way often enough."
    if not epsilon:
        return "With no random steps, SARSA's target is Q-learning's, and the edge is no danger."
    if walker.length() == ALONG_THE_EDGE:
        return "Its values count its own random steps, but too few went over the edge to move it."
    return "Its values count its own random steps, which make the edge dangerous."


def _sections(walkers: dict[str, Walker], table: list[list[str]], epsilon: float) -> list[Section]:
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
