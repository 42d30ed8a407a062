"""Trains one batch of seeds, and scores it along the way."""

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...agent.unsaved import global_chance
from ..evaluation.batch_learners import OneByOne
from ..evaluation.policies import frozen_policies
from ..evaluation.trials import reference_trials, run_trials
from .cases import Case
from .definition import Sweep
from .training import Totals, Training

# From each figure's name to its value for each seed.
Columns = dict[str, NDArray[Any]]


class BatchScores(NamedTuple):
    checkpoints: dict[int, Columns]
    # By the step at which each part of the training ends.
    learning: dict[int, Totals]
    warnings: list[str]


# Overflow shows up in `diverged`, so numpy need not warn of it too.
@np.errstate(over="ignore", invalid="ignore")
def train_and_score(sweep: Sweep, case: Case, seeds: range) -> BatchScores:
    cohort, trials = case.condition.cohort(seeds, sweep.shuffle), sweep.trials
    reference = reference_trials(cohort, trials) if trials else None
    sensors, scores = len(cohort.wiring.sensors), BatchScores({}, {}, [])
    checkpoints, parts, totals = sweep.checkpoints(), sweep.learning_parts(), []
    with global_chance(seeds[0]):
        learners = [case.source.load()(seed, sensors=sensors, **case.learning) for seed in seeds]
        batch = OneByOne(learners)
        training = Training(cohort, batch)
        for done, step in pairwise([0, *sorted({0, *checkpoints, *parts, sweep.swap_at or 0})]):
            totals.append(training.run(step - done))
            if step in parts:
                scores.learning[step], totals = Totals(*np.sum(totals, axis=0)), []
            if step in checkpoints:
                columns = {"seed": np.array(seeds), "diverged": np.array(batch.diverged)}
                if reference:
                    outcome = run_trials(cohort, frozen_policies(learners, trials), trials)
                    seconds = cohort.drive.step_seconds
                    columns |= {
                        "competent": outcome.competent(reference) & ~columns["diverged"],
                        "arrivals": outcome.arrivals,
                        "trip_steps": outcome.mean_steps,
                        "trip_seconds": (outcome.mean_steps * seconds).round(6),
                        "hand_written_arrivals": reference.arrivals,
                        "hand_written_steps": reference.mean_steps,
                        "hand_written_seconds": (reference.mean_steps * seconds).round(6),
                    }
                scores.checkpoints[step] = columns
            if step == sweep.swap_at:
                training.robots.swap_motor_cables()
                cohort = replace(cohort, cables_swapped=True)
        if seeds[0] == sweep.first_seed:
            scores.warnings.extend(learners[0].code_warnings())
    return scores
