"""The first minute of `learn --task torch`, judged by true positions.

python benchmarks/torch_task.py [--seeds 200]
"""

from statistics import fmean, median, quantiles

from common import percent, print_table, seeds_asked_for

from lightseeker.agent import learner_class
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.evaluation.one_robot import OneRobot
from lightseeker.lab.rooms import load_room
from lightseeker.robot.config.drive import Drive
from lightseeker.robot.config.wiring import Wiring
from lightseeker.sim.world import TRAINING
from lightseeker.tasks.torch import Torch

MINUTE, STILL_STEPS, PUSH_STEPS = 600, 100, 10
NEAR = 0.5


def new_robot(seed, room, sensors, name="default"):
    rooms = [load_room(room, seed, scene=Torch.ROOM)]
    cohort = Cohort(rooms, [seed], Drive(wheel_speed=Torch.WHEEL_SPEED), Wiring.usual(sensors))
    learner = learner_class(name).for_task(Torch)(seed, sensors=sensors)
    return OneRobot(cohort, 0, learner, "learn", TRAINING)


def pressing_steps(robot):
    """The hand keeps still where it is, and the steps that press against it are counted."""
    world = robot.chassis.world
    world.move_lamp(world.lamp_x, world.lamp_y)
    return sum(world.touching_lamp for _ in robot.drive(STILL_STEPS))


def first_minute(robot):
    """Catches, whether it touched the hand, and how far it was at each claimed catch.

    Then the hand keeps still where it next waits.
    """
    world, touched, claims = robot.chassis.world, False, []
    for step in robot.drive(MINUTE):
        touched |= world.touching_lamp
        claims += [world.lamp_distance()] * (step.event == "arrived")
    catches = world.hand.catches
    next(step for step in robot.drive(MINUTE) if world.hand.waited)
    return catches, touched, claims, pressing_steps(robot)


def row(seeds, room, sensors):
    catches, touched, claims, pressed = zip(
        *(first_minute(new_robot(seed, room, sensors)) for seed in seeds), strict=True
    )
    true = [distance <= NEAR for own in claims for distance in own]
    return [
        f"{room}, {sensors}",
        median(catches),
        "{:g} to {:g}".format(*quantiles(2 * catches)[::2]),
        median(first_minute(new_robot(seed, room, sensors, "random"))[0] for seed in seeds),
        median(map(len, claims)),
        percent(sum(true) / max(1, len(true))),
        percent(sum(touched) / len(seeds)),
        percent(sum(steps > 0 for steps in pressed) / len(seeds)),
        percent(sum(steps > PUSH_STEPS for steps in pressed) / len(seeds)),
        percent(fmean(pressing_steps(new_robot(seed, room, sensors)) > 0 for seed in seeds)),
    ]


if __name__ == "__main__":
    seeds = seeds_asked_for(__doc__)
    header = [
        "room, sensors",
        "median catches",
        "middle half",
        "random",
        "own count",
        "true claims",
    ]
    header += ["touches a leading hand", "touches a still hand", "pushes it for over 1 s"]
    header += ["touches a hand that is still from the start"]
    rows = [row(seeds, room, sensors) for sensors in (3, 1) for room in ("curtained", "classroom")]
    print_table(f"{len(seeds)} seeds", [header, *rows])
