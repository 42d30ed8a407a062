"""Two minutes hands-free from nothing: arrivals, touches, reversed motors and the cable.

python benchmarks/hands_free.py [--seeds 200] [--first-seed 1000] [lamps|others|motors]
"""

import argparse
import math
from dataclasses import dataclass, field
from itertools import product
from statistics import median

from common import ROOMS, percent, print_table
from joblib import Parallel, delayed

from lightseeker.agent import Learner, make_learner
from lightseeker.lab.evaluation import Cohort, evaluate_many
from lightseeker.lab.runs.plan import new_plan
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.settings import Settings
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.robot.loop import ControlLoop
from lightseeker.robot.record import REVERSALS
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.named_rooms import named_room
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.world import World

SECONDS = 120
NEAR = 0.45
PORTS = {1: (2,), 2: (1, 3), 3: (1, 2, 3)}
LUMENS = (200, 400, 806, 1500)


@dataclass
class Outcome(Watcher):
    world: World
    first_heading: float
    claims: list[float] = field(default_factory=list)
    reversals: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    touches: int = 0
    revolutions: float = 0.0
    saved: dict = field(default_factory=dict)
    learner: Learner | None = None

    def on_step(self, step):
        world = self.world
        self.touches += world.touching_lamp
        self.revolutions = max(self.revolutions, abs(world.heading - self.first_heading) / math.tau)
        if step.event == "arrived":
            self.claims.append(world.lamp_distance())
        elif step.event in REVERSALS:
            self.reversals.append(step.number)

    def on_warning(self, message):
        self.warnings.append(message)

    def on_save(self, saved):
        self.saved = saved


def run(seed, room="curtained", changes=None, sensors=3, tethered=False, learner=None, **settings):
    wiring = Wiring(sensors=PORTS[sensors])
    chosen = Settings().changed({"seed": seed, "wiring": wiring.model_dump(), **settings})
    if "steps" not in settings:
        chosen = chosen.changed({"steps": round(SECONDS / chosen.drive.step_seconds)})
    world = World(named_room(room, seed, changes), seed)
    robot = SimRobot(Chassis(world, wiring), wiring)
    robot.tethered = tethered
    learner = make_learner(learner or "default", seed=seed, sensors=sensors)
    stretch = new_plan(Stretch(mode="learn", settings=chosen), learner, "default").stretch.plain()
    outcome = Outcome(world, world.heading)
    loop = ControlLoop(robot, learner, stretch, Controls(), [outcome])
    loop.run()
    outcome.learner = loop.learner
    return outcome


def runs(seeds, lamps=False, changes=None, **options):
    def one(seed):
        lamp = {"lumens": LUMENS[seed % len(LUMENS)]} if lamps else {}
        return run(seed, changes=lamp | (changes or {}), **options)

    return [one(seed) for seed in seeds]


def share(outcomes, test):
    return percent(sum(map(test, outcomes)) / len(outcomes))


def arrivals_row(name, seeds, **options):
    outcomes = runs(seeds, **options)
    claims = [distance for outcome in outcomes for distance in outcome.claims]
    enough = 8 if options.get("sensors", 3) == 3 else 6
    return [
        name,
        share(outcomes, lambda outcome: not outcome.touches),
        share(claims or [math.inf], lambda distance: distance <= NEAR),
        f"{share(outcomes, lambda outcome: len(outcome.claims) >= enough)} ({enough})",
        median(len(outcome.claims) for outcome in outcomes),
        share(outcomes, lambda outcome: bool(outcome.reversals)),
        share(outcomes, lambda outcome: bool(outcome.warnings)),
    ]


def arrivals(title, cases, seeds):
    header = ["", "never touches", "claims within 0.45 m", "arrives enough (times)"]
    header += ["median arrivals", "falsely corrected", "warned"]
    rows = Parallel(-1)(delayed(arrivals_row)(name, seeds, **case) for name, case in cases.items())
    print_table(title, [header, *rows])


def lamps(seeds):
    cases = {
        f"{name}, {sensors} sensor{'s' * (sensors > 1)}": {
            "lamps": True,
            "sensors": sensors,
            "changes": changes,
        }
        for sensors in (3, 1, 2)
        for name, changes in (("dark", {"floor_lux": 0}), ("`curtained`", {}))
    }
    arrivals("Lamps of 200 to 1,500 lm", cases, seeds)


def others(seeds):
    cases = {f"`{room}`": {"room": room} for room in ("living-room", "classroom", *ROOMS, "random")}
    cases |= {
        "`lamp`, `facing = 70`": {"room": "lamp", "changes": {"facing": 70}},
        "43 mm wheels": {"changes": {"wheel_diameter": 0.043}},
        "`wheel_speed = 800`": {"drive": {"wheel_speed": 800}},
        "`step_seconds = 0.2`": {"drive": {"step_seconds": 0.2}},
        "`--learner random`": {"learner": "random"},
        "`--learner random`, `classroom`": {"learner": "random", "room": "classroom"},
    }
    arrivals("Other rooms and robots (`curtained` unless named)", cases, seeds)


def cabled(sensors, motors, signs):
    return {"wiring": {"sensors": PORTS[sensors], "motors": motors, "motor_signs": signs}}


def motors_row(seeds, sensors, motors, signs):
    options = {"changes": cabled(sensors, motors, signs), "sensors": sensors}
    outcomes = runs(seeds, steps=600, **options)
    right = list(signs if motors == ("B", "C") else signs[::-1])
    competent = 0
    for found in {tuple(outcome.saved["motor_signs"]) for outcome in outcomes}:
        alike = [outcome for outcome in outcomes if tuple(outcome.saved["motor_signs"]) == found]
        learners = [outcome.learner for outcome in alike]
        cohort = Cohort(
            [outcome.world.room for outcome in alike],
            [learner.seed for learner in learners],
            wiring=Wiring(sensors=PORTS[sensors], motor_signs=found),
        )
        competent += sum(score.competent for score in evaluate_many(learners, cohort))
    steps = [outcome.reversals[-1] for outcome in outcomes if outcome.reversals]
    on_a_cable = runs(seeds, tethered=True, **options)
    return [
        *(sensors, "crossed" if motors[0] == "C" else "straight", "{}, {}".format(*signs)),
        share(outcomes, lambda outcome: outcome.saved["motor_signs"] == right),
        round(median(steps)) if steps else "",
        percent(competent / len(outcomes)),
        share(outcomes, lambda outcome: max(outcome.claims, default=0) > 2 * NEAR),
        share(on_a_cable, lambda outcome: outcome.revolutions <= 2),
    ]


def motors(seeds):
    header = ["sensors", "cables", "signs", "signs right", "at step", "competent"]
    header += ["claims an arrival beyond 0.9 m", "cable within two turns for 2 min"]
    signs = list(product((1, -1), repeat=2))
    cases = product((3, 1), (("B", "C"), ("C", "B")), signs)
    rows = Parallel(-1)(delayed(motors_row)(seeds, *case) for case in cases)
    print_table("Reversed and crossed motors, after 600 steps in `curtained`", [header, *rows])


if __name__ == "__main__":
    tables = {table.__name__: table for table in (lamps, others, motors)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", nargs="?", choices=tables)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000)
    args = parser.parse_args()
    for table in [tables[args.table]] if args.table else tables.values():
        table(range(args.first_seed, args.first_seed + args.seeds))
