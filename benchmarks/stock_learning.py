"""The share of seeds that are competent after hands-free learning on a virtual stock brick.

Each step goes through the codec and the link, with its delay and jitter. The frozen
policy is then scored in the simulator, at the standard step time and at the run's own.
"""

import argparse

from stock_links import LINKS, learn_on, robot_on

from lightseeker.lab.backends import BLUETOOTH_STEP_SECONDS
from lightseeker.lab.evaluation import evaluate_many
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.rooms import load_room
from lightseeker.lab.settings import MOST_STEPS
from lightseeker.lab.text import aligned
from lightseeker.robot.config.drive import Drive
from lightseeker.robot.controls import Controls
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.virtual_stock.brick import VirtualBrick


class TimeLimit(Watcher):
    def __init__(self, controls, seconds):
        self._controls, self._seconds = controls, seconds

    def on_step(self, step):
        if step.time >= self._seconds:
            self._controls.send("stop")


def trained(room, seed, link, drive, seconds):
    brick, controls = VirtualBrick(room, seed), Controls()
    limit = TimeLimit(controls, seconds - 2 * drive.step_seconds)  # the last step ends in time
    with robot_on(brick, link) as robot:
        return learn_on(robot, MOST_STEPS, [limit], seed, controls, step_seconds=drive.step_seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--room", default="lamp")
    parser.add_argument("--link", choices=LINKS, default="bluetooth")
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--seconds", type=float, nargs="+", default=[90], help="of robot time")
    parser.add_argument(
        "--step", type=float, nargs="+", default=[BLUETOOTH_STEP_SECONDS], help="seconds"
    )
    parser.add_argument("--smallest", action="store_true")
    args = parser.parse_args()
    if args.smallest:
        args.seeds, args.seconds = 2, [3]
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    rooms = [load_room(args.room, seed) for seed in seeds]
    rows = [("step", "robot time", "competent at 0.1 s steps", "at its own step time")]
    for step in args.step:
        own = Drive(step_seconds=step)
        for seconds in args.seconds:
            learners = [
                trained(room, seed, args.link, own, seconds)
                for room, seed in zip(rooms, seeds, strict=True)
            ]
            shares = []
            for drive in (Drive(), own):
                scores = evaluate_many(learners, Cohort(rooms, seeds, drive))
                shares.append(f"{sum(score.competent for score in scores) / len(seeds):.1%}")
            rows.append((f"{step:g} s", f"{seconds:g} s", *shares))
    print(f"{args.room} over {args.link}, seeds {seeds[0]} to {seeds[-1]}\n{aligned(rows)}")


if __name__ == "__main__":
    main()
