"""On each link: 10,000 steps with spoiled replies, and how soon things stop when a fault lasts.

Times are the robot's, on the virtual brick's simulated clock.
"""

import sys
from contextlib import suppress

from common import print_table
from stock_links import LINKS, learn_on, robot_on, watch_sensors

from lightseeker.robot.interface import RobotError
from lightseeker.robot.watcher import Watcher
from lightseeker.sim.virtual_stock.brick import VirtualBrick

STEPS, DEATHS = (100, 1) if "--smallest" in sys.argv else (10_000, 200)
LASTING = (
    lambda brick: brick.link.stall(),
    lambda brick: brick.link.spoil("drop", None),
    lambda brick: brick.link.spoil("lone FF", None),
    lambda brick: brick.unplug(2),
    lambda brick: brick.unplug("C"),
    lambda brick: brick.switch_off(),
)


class Auditor(Watcher):
    """Compares each accepted reading with what the sensors really showed."""

    def __init__(self, brick):
        self.steps = self.lost = self.wrong = 0
        self.longest = self._time = 0.0
        self._shown = watch_sensors(brick)

    def on_step(self, step):
        self.longest, self._time = max(self.longest, step.time - self._time), step.time
        self.steps += 1
        self.lost += step.phase == "fault"
        self.wrong += bool(step.next_reading) and list(step.next_reading) != self._shown


class AfterStep(Watcher):
    def __init__(self, number, happen):
        self._number, self._happen = number, happen

    def on_step(self, step):
        if step.number == self._number:
            self._happen()


def soak(kind, rate):
    brick = VirtualBrick()
    auditor = Auditor(brick)
    # Faults that follow each other for five seconds end the run, which shows as fewer steps.
    with suppress(RobotError), robot_on(brick, kind) as robot:
        brick.link.fault_rate = rate
        learn_on(robot, STEPS, [auditor])
    counts = brick.link.chance_faults.total(), auditor.steps, auditor.lost, auditor.wrong
    return kind, f"{rate:.0%}", *counts, f"{auditor.longest:.1f}"


def seconds_to_give_up(kind, fault):
    brick, began = VirtualBrick(), []

    def begin():
        began.append(brick.now())
        fault(brick)

    try:
        with robot_on(brick, kind) as robot:
            learn_on(robot, STEPS, [AfterStep(20, begin)])
    except RobotError:
        return brick.now() - began[0]
    raise AssertionError("The run did not notice the fault.")


def seconds_wheels_turn_on(kind, seed):
    """The worst moment to die is just after sending a move."""
    brick, died = VirtualBrick(seed=seed), []
    send = brick.link.send_command

    def last_command(data):
        if not died:
            send(data)
            died.append(brick.now())

    die = AfterStep(10, lambda: setattr(brick.link, "send_command", last_command))
    with suppress(RobotError), robot_on(brick, kind) as robot:
        learn_on(robot, STEPS, [die], seed)
    return max(motor.until for motor in brick.hardware.motors.values()) - died[0]


def main():
    head = ("link", "spoiled", "replies", "steps", "lost", "wrong readings", "longest step, s")
    rows = [soak(kind, rate) for rate in (0.01, 0.05) for kind in LINKS]
    print_table(f"{STEPS:,} steps", [head, *rows])
    rows = [("link", "a lasting fault ends the run within, s", "wheels stop within, s")]
    for kind in LINKS:
        give_up = max(seconds_to_give_up(kind, fault) for fault in LASTING)
        turn_on = max(seconds_wheels_turn_on(kind, seed) for seed in range(DEATHS))
        rows.append((kind, f"{give_up:.1f}", f"{turn_on:.2f}"))
    print_table(f"The worst of {len(LASTING)} lasting faults, and of {DEATHS} laptop deaths", rows)


if __name__ == "__main__":
    main()
