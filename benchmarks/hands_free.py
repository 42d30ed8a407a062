"""What a class sees in the first minute of a plain `learn`, judged by the true positions."""

import math
from random import Random
from statistics import median

from common import ROOMS, percent, print_table, seeds_asked_for
from joblib import Parallel, delayed

from lightseeker.agent import make_learner
from lightseeker.lab.runs.plan import new_plan
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.settings import Settings
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.robot.loop import ControlLoop
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.chassis import Chassis
from lightseeker.sim.named_rooms import named_room
from lightseeker.sim.robot import SimRobot
from lightseeker.sim.world import World

TRUE_WITHIN = 0.5
LEVEL_BULB = {"lamp": "bare", "body": "standard"}
HEADER = ["", "first arrival", "arrivals", "three or more", "never touches", "no push over 1 s"]
HEADER += ["over 3 s", "claims true", "at", "any false", "warned in 20 s", "in 60 s"]


class Minute(Watcher):
    def __init__(self, world):
        self.world = world
        self.claims, self.arrivals = [], []
        self.longest_push = self._free_at = self._time = 0.0
        self.warned_at, self.warning = math.inf, ""

    def on_step(self, step):
        self._time = step.time
        if not self.world.touching_lamp:
            self._free_at = step.time
        self.longest_push = max(self.longest_push, round(step.time - self._free_at, 2))
        if step.event == "arrived":
            self.claims.append(self.world.lamp_distance())
            if self.claims[-1] <= TRUE_WITHIN:
                self.arrivals.append(step.time)

    def on_warning(self, message):
        self.warned_at, self.warning = min(self.warned_at, self._time), message


def drive(robot, watcher, settings, learner=None):
    sensors = len(settings.wiring.sensors)
    learner = learner or make_learner(settings.learner, seed=settings.seed, sensors=sensors)
    stretch = new_plan(Stretch(mode="learn", settings=settings), learner, "default").stretch
    ControlLoop(robot, learner, stretch.plain(), Controls(), [watcher]).run()
    return learner


def settings_for(seed, sensors=3, seconds=60, **changes):
    settings = Settings(seed=seed, wiring=Wiring.usual(sensors)).changed(changes)
    return settings.changed({"steps": round(seconds / settings.drive.step_seconds)})


def simulated(seed, wiring, room="curtained", keys=None):
    world = World(named_room(room, seed, keys), seed)
    return world, SimRobot(Chassis(world, wiring), wiring)


def first_minute(seed, room="curtained", keys=None, **changes):
    settings = settings_for(seed, **changes)
    world, robot = simulated(seed, settings.wiring, room, keys)
    minute = Minute(world)
    drive(robot, minute, settings)
    return minute


def share(truths):
    truths = list(truths)
    return percent(sum(truths) / len(truths)) if truths else ""


def summary(minutes):
    claims = [distance for minute in minutes for distance in minute.claims]
    first = median(min(minute.arrivals, default=math.inf) for minute in minutes)
    return [
        f"{first:.1f} s" if first < math.inf else "",
        f"{median(len(minute.arrivals) for minute in minutes):g}",
        share(len(minute.arrivals) >= 3 for minute in minutes),
        *(share(minute.longest_push <= most for minute in minutes) for most in (0, 1, 3)),
        share(distance <= TRUE_WITHIN for distance in claims),
        f"{median(claims):.2f} m" if claims else "",
        share(len(minute.claims) > len(minute.arrivals) for minute in minutes),
        *(share(minute.warned_at <= seconds for minute in minutes) for seconds in (20, 60)),
    ]


def row(name, seeds, case):
    return [name, *summary([first_minute(seed, **case) for seed in seeds])]


def reversed_motors(*signs):
    return {"keys": {"wiring": {"motor_signs": signs}}}


# Wheels of 18 mm, 19 cm apart, with the settings that `calibrate` finds for them.
TRACKED = {
    "keys": {"wheel_diameter": 0.018, "track": 0.19},
    "drive": {"wheel_speed": 900, "turn_ratio": 0.095, "step_seconds": 0.18},
}
CASES = {
    "three sensors": {},
    **{f"`lamp = {lamp}`": {"keys": {"lamp": lamp}} for lamp in ("bulb", "desk", "phone", "table")},
    "`lamp = bare`, `body = standard`": {"keys": LEVEL_BULB},
    "two sensors": {"sensors": 2},
    "two sensors, `bare` and `standard`": {"sensors": 2, "keys": LEVEL_BULB},
    "one sensor": {"sensors": 1},
    "one sensor, `bare` and `standard`": {"sensors": 1, "keys": LEVEL_BULB},
    **{f"`{room}`": {"room": room} for room in ("living-room", "classroom", *ROOMS, "random")},
    "motors that take 1 s": {"keys": {"lag": 0.33}},
    "a slow tracked base, calibrated": TRACKED,
    "`wheel_speed = 800`": {"drive": {"wheel_speed": 800}},
    "`step_seconds = 0.2`": {"drive": {"step_seconds": 0.2}},
    "the lamp off": {"keys": {"lumens": 0}},
    "the lamp off, `classroom`": {"room": "classroom", "keys": {"lumens": 0}},
    "one motor reversed": reversed_motors(1, -1),
    "both reversed": reversed_motors(-1, -1),
    "`--learner random`": {"learner": "random"},
}


def seconds_to_a_moved_lamp(seed, keys):
    """After a minute, the lamp is put 2 m from the robot, or as far as the room allows."""
    settings, dice = settings_for(seed), Random(seed)
    world, robot = simulated(seed, settings.wiring, keys=keys)

    class Mover(Minute):
        def on_step(self, step):
            super().on_step(step)
            if step.number == settings.steps:
                x, y = world.room.width / 2 - 0.3, world.room.depth / 2 - 0.3
                places = [(dice.uniform(-x, x), dice.uniform(-y, y)) for _ in range(200)]
                here = world.x, world.y
                world.move_lamp(*min(places, key=lambda place: abs(math.dist(place, here) - 2)))

    watcher = Mover(world)
    drive(robot, watcher, settings.changed({"steps": 1000}))
    return min((time - 60 for time in watcher.arrivals if time > 60), default=math.inf)


def moved_row(seeds, lamp):
    seconds = [seconds_to_a_moved_lamp(seed, {"lamp": lamp}) for seed in seeds]
    return [lamp, share(one <= 40 for one in seconds), f"{median(seconds):.0f} s"]


def is_lost_after_ten_minutes(seed):
    return max(first_minute(seed, seconds=600).arrivals, default=0) < 500


if __name__ == "__main__":
    seeds = seeds_asked_for(__doc__)
    rows = Parallel(-1)(delayed(row)(name, seeds, case) for name, case in CASES.items())
    print_table(f"{len(seeds)} seeds, in `curtained` unless named", [HEADER, *rows])
    lamps = ("bare", "bulb", "desk", "phone")
    rows = Parallel(-1)(delayed(moved_row)(seeds, lamp) for lamp in lamps)
    print_table("The lamp is moved 2 m away", [["lamp", "reached within 40 s", "median"], *rows])
    lost = share(Parallel(-1)(map(delayed(is_lost_after_ten_minutes), seeds)))
    print(f"\nAfter ten minutes, {lost} have not arrived for 100 s.")
