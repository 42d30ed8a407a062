"""How fast and how surely the default learner learns, on seeds that were not used to tune it."""

import argparse

from common import ROOMS, competent_share, percent, print_table, shares
from joblib import Parallel, delayed

from lightseeker.agent import make_learner
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.plan import new_plan
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.settings import Settings
from lightseeker.robot.controls import Controls
from lightseeker.robot.loop import ControlLoop
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.named_rooms import REAL_ROOMS
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.world import World

ALL_ROOMS = [*REAL_ROOMS, *ROOMS, "random"]
# Each row's name, the steps at which it is scored, and how its sweep differs from the plain one.
VARIATIONS = [
    ("actions shuffled, side sensors swapped", [100, 300], {"shuffle": True}),
    ("motor cables swapped at step 300", [301, 400, 600], {"swap_at": 300}),
    ("one sensor", [100, 600], {"changes": {"wiring.sensors": [[2]]}}),
    ("two sensors", [600], {"changes": {"wiring.sensors": [[1, 3]]}}),
    ("steps of 0.15 s", [100, 300], {"changes": {"drive.step_seconds": [0.15]}}),
]


def swept_rows(name, checkpoints, seeds, **sweep):
    steps = {"steps": checkpoints[-1], "score_at": checkpoints}
    found = shares(rooms=ALL_ROOMS, seeds=seeds, **steps, **sweep)
    return [
        [f"{name}, {step} steps", *map(percent, found[place :: len(checkpoints)])]
        for place, step in enumerate(checkpoints)
    ]


def hands_free(room, seconds, seed_count):
    """The real control loop, manoeuvres included, with nobody to move the robot."""
    seeds = range(seed_count)
    rooms = [load_room(room, seed) for seed in seeds]
    learners = [make_learner(seed=seed) for seed in seeds]
    for seed, learner in enumerate(learners):
        settings = Settings(seed=seed, steps=10 * seconds)
        plan = new_plan(Stretch(mode="learn", settings=settings), learner, settings.learner)
        robot = SimRobot(Chassis(World(rooms[seed], seed), settings.wiring), settings.wiring)
        ControlLoop(robot, learner, plan.stretch.plain(), Controls(), []).run()
    return competent_share(learners, Cohort(rooms, seeds), room)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=500)
    parser.add_argument("--fewer-seeds", type=int, default=200)
    args = parser.parse_args()

    header = ["", *ALL_ROOMS]
    rows = swept_rows("standard robot", [0, 50, 100, 300, 600], args.seeds)
    print_table(f"Competent, of {args.seeds} seeds", [header, *rows])

    rows = []
    for name, checkpoints, sweep in VARIATIONS:
        rows += swept_rows(name, checkpoints, args.fewer_seeds, **sweep)
    for seconds in (10, 60):
        jobs = (delayed(hands_free)(room, seconds, args.fewer_seeds) for room in ALL_ROOMS)
        rows.append([f"hands-free for {seconds} s", *map(percent, Parallel(-1)(jobs))])
    print_table(f"Competent, of {args.fewer_seeds} seeds", [header, *rows])


if __name__ == "__main__":
    main()
