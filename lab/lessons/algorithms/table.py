"""A table of action values, and the loop that trains one episode by episode."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from ....agent.linear import best, widrow_hoff

Table = list[list[float]]  # table[state][action]
Choose = Callable[[list[float]], int]  # from one state's values to an action


class World(Protocol):
    """States and actions are numbered from 0."""

    states: int
    actions: int

    def reset(self) -> int:
        """Begin an episode, and return its first state."""

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        """The next state, the reward, whether the task has ended, and whether time ran out."""


class Episode(NamedTuple):
    reward: float
    steps: int


Method = Callable[[World, Table, Choose, float, float, int], Episode]


@dataclass(frozen=True)
class Plan:
    """Training stops after `steps` steps or `episodes` episodes, whichever comes first."""

    alpha: float
    gamma: float
    steps: int
    episodes: int | None = None
    longest_episode: int | None = None
    # The step size is alpha * (share of the training that is left) ** fade. Small steps at the
    # end average out the noise. With a fade of 0, the step size stays constant.
    fade: int = 1


def new_table(world: World, first_value: float = 0.0) -> Table:
    return [[first_value] * world.actions for _ in range(world.states)]


def update_value(values: list[float], action: int, target: float, alpha: float) -> None:
    """The robot's update rule. A table has one-hot inputs, so only one weight moves."""
    value = values[action]
    (values[action],) = widrow_hoff((value,), (1.0,), target - value, alpha)


def train(
    method: Method, world: World, table: Table, exploration: Callable[[float], Choose], plan: Plan
) -> Iterator[tuple[Episode, float]]:
    """Learn in place. Yield each episode with the progress after it, which goes from 0 to 1.

    `exploration(progress)` gives the way to choose actions in the next episode.
    """
    steps, episodes, progress = 0, 0, 0.0
    while progress < 1:
        most_steps = min(plan.longest_episode or plan.steps, plan.steps - steps)
        alpha = plan.alpha * (1 - progress) ** plan.fade
        episode = method(world, table, exploration(progress), alpha, plan.gamma, most_steps)
        steps, episodes = steps + episode.steps, episodes + 1
        progress = max(steps / plan.steps, episodes / (plan.episodes or plan.steps))
        yield episode, progress


def greedy_policy(table: Table) -> list[int]:
    return [best(values) for values in table]
