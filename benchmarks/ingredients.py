"""What each part of the default learner is worth."""

import argparse
from dataclasses import replace

from common import competent_share, percent, print_table
from joblib import Parallel, delayed

from lightseeker.agent import DefaultLearner, TextbookLearner, linear
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.rooms import load_room
from lightseeker.lab.sweep.training import Training
from lightseeker.tasks.lamp.habituation import HabituatingEye

# Each column's room, its steps of learning, and the steps before them, which end with a swap.
COLUMNS = {
    "curtained": ("curtained", 100, 0),
    "living-room": ("living-room", 100, 0),
    "rough": ("rough", 100, 0),
    "random": ("random", 100, 0),
    "rough, after a swap": ("rough", 300, 300),
}


class PlainInputs(DefaultLearner):
    inputs = TextbookLearner.inputs


class EverInterestedEye(HabituatingEye):
    def _attend(self, reading, dark):
        return True, dark


class NeverBored(DefaultLearner):
    new_eye = EverInterestedEye


class Replaying(DefaultLearner):
    """Four old updates again at every step."""

    def __init__(self, seed=0, **settings):
        super().__init__(seed, **settings)
        self.memory = []

    def learn(self, reading, action, next_reading):
        super().learn(reading, action, next_reading)
        self.memory.append(self.last_update)
        for old in self.random.choices(self.memory, k=4):
            cause = old.credit.index(1)
            linear.update(self.weights, old.inputs, cause, old.reward, None, old.alpha / 2, 0)


VARIANTS = {
    "the default learner": (DefaultLearner, {}),
    "readings over 100 as inputs": (PlainInputs, {}),
    "never loses interest": (NeverBored, {}),
    "no cost of swinging": (DefaultLearner, {"steadier": 0}),
    "no reward for more light in all": (DefaultLearner, {"brighter": 0}),
    "each step judged alone": (DefaultLearner, {"span": 1, "delay": 0}),
    "tries last one step": (DefaultLearner, {"hold": 0}),
    "no curiosity": (DefaultLearner, {"curiosity": 0}),
    "a constant step size": (DefaultLearner, {"settle": 1e9}),
    "experience never fades": (DefaultLearner, {"fade": 0}),
    "added: replay of four old steps": (Replaying, {}),
    "added: gamma 0.5": (DefaultLearner, {"gamma": 0.5}),
}


def score(kind, settings, seeds, room, steps, steps_before_swap):
    learners = [kind(seed, **settings) for seed in seeds]
    cohort = Cohort([load_room(room, seed) for seed in seeds], seeds)
    training = Training(cohort, learners)
    if steps_before_swap:
        training.run(steps_before_swap)
        training.robots.swap_motor_cables()
    training.run(steps)
    return competent_share(learners, replace(cohort, cables_swapped=bool(steps_before_swap)), room)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = range(parser.parse_args().seeds)
    rows = [["", *COLUMNS]]
    for name, variant in VARIANTS.items():
        scores = Parallel(-1)(delayed(score)(*variant, seeds, *case) for case in COLUMNS.values())
        rows.append([name, *map(percent, scores)])
    print_table(f"Competent, of {len(seeds)} seeds", rows)


if __name__ == "__main__":
    main()
