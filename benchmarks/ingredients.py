"""What each part of the default learner is worth."""

from dataclasses import replace

from common import competent_share, percent, print_table, seeds_asked_for
from joblib import Parallel, delayed

from lightseeker.agent import DefaultLearner
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.rooms import load_room
from lightseeker.lab.sweep.training import Training
from lightseeker.tasks.lamp import Lamp
from lightseeker.tasks.lamp.habituation import HabituatingEye
from lightseeker.tasks.lamp.plain import PlainLamp

# Each column's room, its steps of learning, and the steps before them, which end with a swap.
COLUMNS = {
    "curtained": ("curtained", 100, 0),
    "rough": ("rough", 100, 0),
    "curtained, 100 steps after a swap": ("curtained", 100, 300),
    "the same, after five minutes": ("curtained", 100, 3000),
}


class PlainInputs(DefaultLearner):
    inputs = PlainLamp.inputs


class EverInterestedEye(HabituatingEye):
    def _attend(self, reading, dark):
        return True, dark


class NeverBored(Lamp):
    new_eye = EverInterestedEye


VARIANTS = {
    "the default learner": (DefaultLearner, {}),
    "readings over 100 as inputs": (PlainInputs, {}),
    "never loses interest": (DefaultLearner.for_task(NeverBored), {}),
    "no cost of swinging": (DefaultLearner, {"steadier": 0}),
    "no reward for more light in all": (DefaultLearner, {"brighter": 0}),
    "each step judged alone": (DefaultLearner, {"span": 1, "delay": 0}),
    "tries last one step": (DefaultLearner, {"hold": 0}),
    "no curiosity": (DefaultLearner, {"curiosity": 0}),
    "a constant step size": (DefaultLearner, {"settle": 1e9}),
    "experience never fades": (DefaultLearner, {"fade": 0}),
}


def score(kind, settings, seeds, room, steps, steps_before_swap):
    learners = [kind(seed, **settings) for seed in seeds]
    cohort = Cohort([load_room(room, seed) for seed in seeds], seeds)
    training = Training(cohort, learners)
    if steps_before_swap:
        training.run(steps_before_swap)
        training.swap_motor_cables()
    training.run(steps)
    return competent_share(learners, replace(cohort, cables_swapped=bool(steps_before_swap)), room)


def main():
    seeds = seeds_asked_for(__doc__)
    rows = [["", *COLUMNS]]
    for name, variant in VARIANTS.items():
        scores = Parallel(-1)(delayed(score)(*variant, seeds, *case) for case in COLUMNS.values())
        rows.append([name, *map(percent, scores)])
    print_table(f"Competent, of {len(seeds)} seeds", rows)


if __name__ == "__main__":
    main()
