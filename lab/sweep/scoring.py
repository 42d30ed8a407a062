"""Trains one batch of seeds, and scores it along the way."""

import warnings
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ..evaluation import measure_of
from ..evaluation.measure import Figures
from ..evaluation.trials import Arrivals
from ..learners import global_chance
from .cases import Case
from .definition import Sweep
from .training import LoopTraining, Totals, Training


class BatchScores(NamedTuple):
    checkpoints: dict[int, Figures]
    # By the step at which each part of the training ends.
    learning: dict[int, Totals]
    warnings: list[str]


# Overflow shows up in `diverged`, so numpy need not warn of it too.
@np.errstate(over="ignore", invalid="ignore")
def train_and_score(sweep: Sweep, case: Case, seeds: range) -> BatchScores:
    cohort = case.cohort(seeds, sweep.shuffle)
    sensors, scores = len(cohort.wiring.sensors), BatchScores({}, {}, [])
    checkpoints, parts, totals = sweep.checkpoints(), sweep.learning_parts(), []
    load, learning = case.entrant.source.load, case.entrant.learning | case.learning
    with global_chance(seeds[0]), warnings.catch_warnings(record=True) as warned:
        learners = [load()(seed, sensors=sensors, **learning) for seed in seeds]
        task = learners[0].TASK
        measure = measure_of(task)(task, cohort, sweep.trials)
        training = (Training if isinstance(measure, Arrivals) else LoopTraining)(cohort, learners)
        for done, step in pairwise([0, *sorted({0, *checkpoints, *parts, sweep.swap_at or 0})]):
            totals.append(training.run(step - done))
            if step in parts:
                scores.learning[step], totals = Totals(*np.sum(totals, axis=0)), []
            if step in checkpoints:
                figures = {"seed": np.array(seeds), "diverged": np.array(training.diverged)}
                if sweep.trials:
                    figures |= measure.score(learners, cohort)
                    figures["competent"] &= ~figures["diverged"]
                scores.checkpoints[step] = figures
            if step == sweep.swap_at:
                training.swap_motor_cables()
                cohort = replace(cohort, cables_swapped=True)
        if seeds[0] == sweep.first_seed:
            scores.warnings.extend(learners[0].code_warnings())
    places = {f"{one.filename}, line {one.lineno}": one.message for one in warned}
    scores.warnings.extend(f"{place}: {text}" for place, text in places.items())
    return scores
