"""Lesson `gym`: the cliff's two learners on any discrete Gymnasium environment."""

import ast
import json
import warnings
from configparser import ConfigParser
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from random import Random
from typing import Any, NamedTuple

from pydantic import Field

from ...agent.errors import BadInputError, LightseekerError
from ..report.page import Section, new_chart
from ..text import counted
from .algorithms.exploration import epsilon_greedy
from .algorithms.q_learning import q_learning
from .algorithms.sarsa import sarsa
from .algorithms.table import Choose, Episode, Method, Plan, World, greedy_policy, new_table, train
from .base import TINY, LessonOptions, Outcome, option
from .figures import REFERENCE_LINE, draw_curves, reward_curves
from .gym_scores import Policy, Scores, score

# An environment would take any of these as true if it stayed text.
WORDS = {"none": None, **ConfigParser.BOOLEAN_STATES}
TIME_LIMIT = 200
# Where chance is large, it takes many small updates to tell two nearly equal actions apart.
Q_LEARNING_FADE = 3
USUAL_STEPS, MOST_STEPS = 150_000, 5_000_000
USUAL_EPISODES = 15_000  # where episodes are very short, starting them takes most of the time
CURVE_POINTS = 10
NEAR_BEST = 0.05  # as a share of the best return


class Options(LessonOptions):
    env_id: str = Field(kw_only=False, description="as in FrozenLake-v1, or your own as FILE:ID")
    env_option: list[str] = Field(
        default=[], title="NAME=VALUE", description="for the environment, as in is_slippery=false"
    )
    steps: int | None = option(
        None,
        1,
        MOST_STEPS,
        f"steps per learner (default: {USUAL_STEPS}, or {USUAL_EPISODES} episodes)",
    )
    episodes: int | None = option(None, 1, 1_000_000, "instead of --steps")
    alpha: float = option(0.5, TINY, 1, "step size in the first episode")
    epsilon: float = option(0.3, 0, 1, "share of random actions at first")
    gamma: float = option(0.99, 0, 1, "weight of future reward")
    time_limit: int | None = option(
        None, 1, 10_000, f"steps in an episode (default: the environment's, or {TIME_LIMIT})"
    )


class Learned(NamedTuple):
    episodes: list[Episode]
    policies: dict[int, Policy]  # the greedy policy after so many episodes


def run(options: Options) -> Outcome:
    if find_spec("gymnasium") is None:
        raise LightseekerError(
            "This lesson needs Gymnasium. In your copy of Lightseeker, run: uv tool install "
            '--python 3.11 ".[fit,gym]"'
        )
    from .worlds.gym_world import open_world

    arguments = dict(map(_argument, options.env_option))
    if options.time_limit:
        arguments["max_episode_steps"] = options.time_limit
    steps, episodes = options.steps, options.episodes
    if steps is None and episodes is None:
        steps, episodes = USUAL_STEPS, USUAL_EPISODES
    with open_world(options.env_id, options.seed, arguments) as world:
        limit = world.time_limit or TIME_LIMIT
        plan = Plan(options.alpha, options.gamma, steps or MOST_STEPS, episodes, limit)
        random = Random(options.seed)
        runs = {"Q-learning": _learn(q_learning, world, plan, options, random)}
        runs["SARSA"] = _learn(sarsa, world, plan, options, random)
        policies = {name: list(learned.policies.values()) for name, learned in runs.items()}
        purpose = world.purpose()
        scores = score(world, world.published_rules(), policies, limit)

    rows = [["learner", "episodes", "greedy return"]]
    rows += [
        [name, f"{len(runs[name].episodes):,}", f"{scores.curves[name][-1]:.4g}"] for name in runs
    ]
    about = f"{purpose}{options.env_id} has {counted(world.states, 'state')} and "
    about += f"{counted(world.actions, 'action')}. An episode is one try at its task, of at most "
    about += f"{counted(limit, 'step')}. Each step earns a reward, and their sum is the return. "
    if scores.best is None:
        about += "Its rules are not known, so returns are means over trial episodes."
    else:
        about += "Its rules are known, so the mean returns are exact."
        for name, share in scores.unfinished.items():
            about += f" {name} runs out of time in {share:.0%} of its episodes."
        rows.append(["best possible", "", f"{scores.best:.4g}"])
    first, second = (
        {"greedy_return": scores.curves[name][-1], "policy": policies[name][-1]} for name in runs
    )
    data = first | {"sarsa": second, "best_return": scores.best, "exact": scores.best is not None}
    sections = partial(_sections, runs, scores, rows)
    return Outcome(options, data, _result(scores), about, sections)


def _argument(text: str) -> tuple[str, Any]:
    """The value may be written as in Python or as in JSON. Anything else stays text."""
    name, equals, value = (part.strip() for part in text.partition("="))
    if not (name and equals):
        raise BadInputError(
            f"--env-option takes NAME=VALUE, as in is_slippery=false, not {text!r}."
        )
    if value.isalpha() and value.lower() in WORDS:
        return name, WORDS[value.lower()]
    for parse in ast.literal_eval, json.loads:
        unreadable = suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError)
        with unreadable, warnings.catch_warnings(action="ignore"):
            return name, parse(value)
    if value.startswith(("[", "(", "{")):
        raise BadInputError(
            f"Cannot read {value!r:.200} as a value for {name}. Write it as in Python, with double "
            "quotes round the whole option: --env-option \"desc=['SF','FG']\""
        )
    return name, value


def _learn(method: Method, world: World, plan: Plan, options: Options, random: Random) -> Learned:
    def exploration(progress: float) -> Choose:
        # SARSA learns the values of its own behaviour, so they approach the best ones only as
        # its random actions die out. Q-learning needs no such help.
        return epsilon_greedy(options.epsilon * (1 - progress if method is sarsa else 1), random)

    table = new_table(world)
    plan = replace(plan, fade=Q_LEARNING_FADE) if method is q_learning else plan
    learned = Learned([], {0: greedy_policy(table)})
    for episode, progress in train(method, world, table, exploration, plan):
        learned.episodes.append(episode)
        if progress >= min(1, len(learned.policies) / CURVE_POINTS):
            learned.policies[len(learned.episodes)] = greedy_policy(table)
    return learned


def _result(scores: Scores) -> str:
    first, second = (f"{name} earns {curve[-1]:.3g}" for name, curve in scores.curves.items())
    earned = f"{first} an episode and {second}"
    if scores.best is None:
        before = next(iter(scores.curves.values()))[0]
        return f"After learning, {earned}. Before learning, they earned about {before:.3g}."
    least = scores.best - NEAR_BEST * abs(scores.best) - 1e-9
    near = [name for name, curve in scores.curves.items() if curve[-1] >= least]
    who = {0: "Neither learner", 2: "Both learners"}.get(len(near)) or near[0]
    return f"{who} came within {NEAR_BEST:.0%} of the best possible, {scores.best:.3g}: {earned}."


def _sections(runs: dict[str, Learned], scores: Scores, rows: list[list[str]]) -> list[Section]:
    greedy = new_chart("episodes of learning", "greedy return")
    draw_curves(greedy, {name: (list(runs[name].policies), scores.curves[name]) for name in runs})
    if scores.best is not None:
        greedy.axhline(scores.best, label="best possible", **REFERENCE_LINE)
    return [
        Section(
            "What they have learned",
            "The greedy return is what a learner would earn if it stopped learning, and always "
            "took the action that it believes best. One that falls short may need more --steps, or "
            "a --gamma nearer 1. SARSA can also keep to a way that was safer while it explored.",
            greedy.figure,
            rows,
        ),
        Section(
            "What they earned meanwhile",
            "While it learns, a learner takes a share epsilon of its actions at random, and pays "
            "for those that are bad. Q-learning keeps that share to the end. SARSA lowers it to 0, "
            "because its values count its own random actions.",
            reward_curves({name: learned.episodes for name, learned in runs.items()}, scores.best),
        ),
    ]
