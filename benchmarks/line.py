"""Frozen weights on a line that they have not seen, after learning hands-free from nothing.

python benchmarks/line.py [--seeds 200]
"""

from tempfile import TemporaryDirectory

from common import percent, print_table, seeds_asked_for

import lightseeker
from lightseeker.agent import Learner, Setting
from lightseeker.tasks import Step


class Coursework(Learner):
    """A table for dark, edge and light. Its settings are the best of a search on other seeds."""

    SETTINGS = {
        "alpha": Setting(0.2, 0, 1),
        "gamma": Setting(0.5, 0, 1),
        "epsilon": Setting(0.1, 0, 1),
        "edge": Setting(0.85, 0, 1, "the offset up to which a reading is the edge"),
        "ours": Setting(1, 0, 1, "1 for the task's own reward, 0 for +1 on the edge and else -1"),
    }
    SAVED = ("table",)

    def __init__(self, seed=0, **settings):
        super().__init__(seed, **settings)
        self.table = [[0.001 * self.random.random() for _ in range(5)] for _ in range(3)]

    def row(self, reading, task):
        offset, edge = task.offset(task.look(reading)), self.settings["edge"]
        return self.table[1 + (offset > edge) - (offset < -edge)]

    def act(self, reading):
        if self.random.random() < self.settings["epsilon"]:
            return self.random.randrange(5)
        values = self.row(reading, self.task)
        return values.index(max(values))

    def learn(self, reading, action, next_reading):
        values, following = self.row(reading, self.task), self.row(next_reading, self.task)
        reward = 1 if following is self.table[1] else -1
        if self.settings["ours"]:
            step = Step(0, 0, "", self.spec.wheels[action])
            step.reading, step.next_reading = reading, next_reading
            reward = self.task.reward(step)
        target = reward + self.settings["gamma"] * max(following)
        values[action] += self.settings["alpha"] * (target - values[action])

    def policy(self):
        task = self.task.fresh()
        return lambda reading: (values := self.row(reading, task)).index(max(values))


LEARNERS = {"default": "default", "coursework": Coursework}


def competent(seeds, sensors, steps, learner="default", **more):
    ports = {1: [2], 2: [1, 3], 3: [1, 2, 3]}[sensors]
    more |= {"sensors": [ports], "first_seed": seeds[0], "score_at": steps}
    with TemporaryDirectory() as out:
        results = lightseeker.sweep(learner, None, len(seeds), steps[-1], out, task="line", **more)
    return [percent(row["competent"]) for row in results.rows]


if __name__ == "__main__":
    seeds = seeds_asked_for(__doc__)
    cases = {
        "default": {},
        "actions shuffled": {"shuffle": True},
        "gamma 0": {"gamma": 0},
        "random frozen weights": {"learner": "random-weights"},
    }
    builds = {1: 300, 2: 600, 3: 600}
    rows = [
        [name, *(competent(seeds, count, [steps], **case)[0] for count, steps in builds.items())]
        for name, case in cases.items()
    ]
    header = ["", *(f"{count} sensors, {steps // 10} s" for count, steps in builds.items())]
    print_table(f"Competent of {len(seeds)} seeds", [header, *rows])
    steps = [100, 150, 300, 600, 1800]
    rows = [[name, *competent(seeds, 1, steps, one)] for name, one in LEARNERS.items()]
    print_table("One sensor, by steps of learning", [["", *steps], *rows])
