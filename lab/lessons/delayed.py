"""Lesson `delayed`: the robot is rewarded only on arrival, and a small case diverges."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import Field, model_validator

from ...agent.spec import RobotSpec
from ...sim.world import TRAINING
from ...tasks.lamp import Lamp
from ..evaluation.batch_robots import Cohort, RobotBatch
from ..evaluation.measure import Figures
from ..evaluation.policies import Policies, each_reading
from ..evaluation.trials import Arrivals
from ..report.page import COLOURS, Section, new_chart, to_one_scale
from ..rooms import room_maker
from ..text import counted
from .algorithms import divergence
from .algorithms.delayed import ArrivalLearner, Linear, MultiLayer, inputs
from .base import TINY, LessonOptions, Outcome, Table, listed, option
from .figures import draw_curves

LEARNERS: dict[str, type[Linear | MultiLayer]] = {"linear": Linear, "multi-layer": MultiLayer}
# All moves are remembered, at about 100 bytes each.
MOST_MOVES = 1_000_000
TRIALS = Arrivals.USUAL_TRIALS
CURVE_POINTS, CURVE_STEPS = 10, 1000
TASK = (
    "Reward is the number that a learner tries to raise. Here it is 1 when the simulated robot "
    "reaches the lamp, and 0 for everything before. The linear learner has the robot's own update "
    "rule, and the multi-layer one a small neural network.\n"
    "A robot is competent if afterwards, with no random moves, it {}. A learner has diverged if "
    "its weights grew without bound."
)


class Options(LessonOptions):
    seeds: int = option(16, 1, 200, "robots, counted up from --seed")
    steps: int = option(8000, 200, 200_000, "steps of learning for each robot")
    hold: int = option(5, 1, 20, "steps in a move")
    gamma: float = option(0.85, 0, 1, "weight of the next move's value")
    epsilon: float = option(0.2, 0, 1, "share of random moves, in the end")
    alpha: float = option(0.03, TINY, 100, "the linear learner's step size")
    network_alpha: float = option(0.003, TINY, 100, "the network's step size")
    room: str = Field(default="lamp", description="a room's name, or FILE.toml")
    case_gamma: float = option(0.95, 0, 1, "gamma in the two-state case")

    @model_validator(mode="after")
    def _small_enough(self) -> Self:
        if self.seeds * self.steps // self.hold > MOST_MOVES:
            raise ValueError(f"seeds x steps / hold may be at most {MOST_MOVES:,}. Lower one.")
        return self


def run(options: Options) -> Outcome:
    seeds = range(options.seed, options.seed + options.seeds)
    cohort = Cohort(list(map(room_maker(options.room), seeds)), seeds)
    measure, moves = Arrivals(Lamp, cohort, TRIALS), options.steps // options.hold
    data: dict[str, Any] = {}
    scores = [["learner", "competent", "trials that arrive", "mean steps", "diverged"]]
    alphas = options.alpha, options.network_alpha
    for (name, kind), alpha in zip(LEARNERS.items(), alphas, strict=True):
        learners = [kind(seed, alpha, options.gamma, moves) for seed in seeds]
        parts = np.array_split(_train(cohort, learners, moves, options), CURVE_POINTS)
        rates = np.transpose([part.mean(axis=0) for part in parts]) * CURVE_STEPS / options.hold
        policies = Policies(RobotSpec(), [one.greedy for one in learners for _ in range(TRIALS)])
        trials = measure.figures_of(policies, cohort)
        diverged = np.array([one.diverged for one in learners])
        competent = measure.competent(trials) & ~diverged
        data[name] = {
            "competent": float(competent.mean()),
            "diverged": int(diverged.sum()),
            "curves": rates.tolist(),
        }
        share = f"{competent.sum()} of {len(seeds)}"
        scores.append([name, share, *_means(trials), str(diverged.sum())])
    scores.append(["hand-written", "", *_means(measure.reference), ""])
    data["curve_steps"] = np.cumsum([options.hold * len(part) for part in parts]).tolist()

    cases = divergence.cases(options.case_gamma)
    data["two_states"] = {name: history[-1] for name, history in cases.items()}
    ends = [["two states, true value 0", "Q(B) at first", f"after {divergence.UPDATES} updates"]]
    ends += [[name, f"{values[0]:g}", f"{values[-1]:,.2f}"] for name, values in cases.items()]
    result, task = _result(data, options.seeds, moves * options.hold), TASK.format(measure.rule())

    def sections() -> list[Section]:
        return [_learning(data, scores, cohort.trial_steps()), _two_states(cases, ends)]

    return Outcome(options, data, result, task, sections)


def _train(cohort: Cohort, learners: Sequence[ArrivalLearner], moves: int, options: Options) -> Any:
    """A move is one action, held for several steps. The result says who arrived in each."""
    robots, ages = RobotBatch(cohort, RobotSpec(), TRAINING), np.zeros(len(learners))
    arrivals = []
    for move in range(moves):
        # Exploration falls evenly from 100%, toward 0 at half time, and stays at `epsilon`.
        epsilon = max(options.epsilon, 1 - 2 * move / moves)
        before = list(map(inputs, each_reading(robots.readings)))
        actions = [learner.act(x, epsilon) for learner, x in zip(learners, before, strict=True)]
        arrived = np.any([robots.step(np.array(actions)) for _ in range(options.hold)], axis=0)
        for i, reading in enumerate(each_reading(robots.readings)):
            learners[i].learn(before[i], actions[i], inputs(reading), bool(arrived[i]))
        ages += options.hold
        if (ended := arrived | (ages >= cohort.trial_steps())).any():
            robots.place_anew(ended)
            ages[ended] = 0
        arrivals.append(arrived)
    return np.array(arrivals)


def _result(data: dict[str, Any], seeds: int, steps: int) -> str:
    linear, network = (round(data[name]["competent"] * seeds) for name in LEARNERS)
    result = (
        f"With reward only on arrival, {linear} of {counted(seeds, 'robot')} became competent in "
        f"{steps:,} steps with the linear learner, and {network} with the multi-layer one."
    )
    diverged = [f"{data[name]['diverged']} {name}" for name in LEARNERS if data[name]["diverged"]]
    return result + (f" The weights diverged for {listed(diverged)}." if diverged else "")


def _means(trials: Figures) -> list[str]:
    return [f"{trials['arrivals'].mean() / TRIALS:.0%}", f"{trials['mean_steps'].mean():.0f}"]


def _learning(data: dict[str, Any], scores: Table, limit: int) -> Section:
    charts = []
    for name, colour in zip(LEARNERS, COLOURS[3:], strict=False):
        steps, rates = data["curve_steps"], np.transpose(data[name]["curves"])
        axes = new_chart("steps of learning", f"arrivals in {CURVE_STEPS:,} steps", name)
        axes.plot(steps, rates, color=colour, alpha=0.3, linewidth=1)
        axes.plot(steps, rates.mean(axis=1), color=colour, linewidth=3)
        axes.set_xlim(left=0)
        charts.append(axes)
    text = (
        "Each thin line is one robot, and the thick one their mean. The robots still explore.\n"
        f"The table is of the trials. One that never arrives counts as {limit} steps."
    )
    return Section("Learning curves", text, to_one_scale(charts), scores)


def _two_states(cases: dict[str, list[float]], ends: Table) -> Section:
    axes = new_chart("updates", "Q(B)")
    draw_curves(axes, {name: (range(len(values)), values) for name, values in cases.items()})
    axes.set_yscale("symlog", linthresh=1)
    axes.set_ylim(bottom=-0.1)
    axes.yaxis.set_major_formatter("{x:g}")
    first, *_, last = next(iter(cases.values()))
    outcome = f"runs away from {first:g} to {last:,.4g}" if last > first else "does not run away"
    text = (
        "State A leads to B, and B to itself. Every reward is 0, so Q(B), the reward to be "
        f"expected from B, is truly 0. With one weight for both states, its estimate {outcome}.\n"
        "A weight can run away only if states share it, targets rest on estimates (gamma), and "
        "updates do not follow the visits. Each of the other curves removes one of these causes."
    )
    return Section("Two states, and no reward at all", text, axes.figure, ends)
