"""The loop on the virtual ev3dev brick: its timing, what it learns in 60 s, and its memory."""

import re
import sys
from contextlib import closing
from itertools import pairwise
from statistics import median, quantiles

from brick_setup import Log, brick_with_python35, learn, peer

from lightseeker.agent import make_learner
from lightseeker.agent.spec import RobotSpec
from lightseeker.lab.backends.ev3dev.virtual import VirtualConnection
from lightseeker.lab.evaluation import evaluate
from lightseeker.lab.settings import MOST_STEPS, Settings
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.robot.driver import Driver
from lightseeker.robot.run_folder import restore

STEPS, MANY_STEPS = (12, 50) if "--smallest" in sys.argv else (600, 50_000)
# The robot's clock skips its waits. The card is written as often a step as in real time.
HURRY = """
import time
from lightseeker.robot import interface, run_folder
skipped = [0.0]
def skip(clock, seconds):
    skipped[0] += seconds
interface.Clock.sleep = skip
interface.Clock.now = lambda clock: time.monotonic() + skipped[0]
run_folder.SECONDS_BETWEEN_WRITES = 0.02
"""


def timing(brick):
    """The ms between moves, as the left motor saw them, and the share after which it stood."""
    periods, pauses, started, seconds = [], 0, None, 0.0
    for write in brick.hardware.writes():
        if write.port == "B" and write.attribute == "time_sp":
            seconds = int(write.text) / 1000
        if write.port == "B" and write.text in ("run-timed", "stop"):
            if started is not None:
                periods.append(1000 * (write.time - started))
                pauses += write.time - started > seconds > 0
            started = write.time
    return median(periods), quantiles(periods, n=100)[-1], 100 * pauses / len(periods)


def single_steps(brick, steps):
    """As `lightseeker.connect` takes them."""
    with closing(VirtualConnection(brick)) as connection, connection.open_robot(Wiring()) as robot:
        driver = Driver(robot, RobotSpec(), Settings().model_dump())
        driver.read()
        for step in range(steps):
            driver.step(step % driver.spec.action_count)


def megabytes(brick):
    status = brick.path(f"/proc/{brick.system.program()}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def main():
    with brick_with_python35() as brick:
        log = learn(brick, STEPS)
        ours = timing(brick)
        brick.hardware.rebuild()
        single_steps(brick, STEPS // 3)
        remote = timing(brick)
        brick.hardware.rebuild()
        peer(brick, min(STEPS, 50))
        theirs = timing(brick)
        print(f"{'':28}{'ours':>7}{'connect':>9}{'peer':>7}")
        names = ("ms a step, median", "ms a step, 99th percentile", "% of steps with a pause")
        for name, us, single, them in zip(names, ours, remote, theirs, strict=True):
            print(f"{name:28}{us:7.1f}{single:9.1f}{them:7.1f}")
        logged = 1000 * median(b - a for a, b in pairwise(log.times))
        print(f"{'ms a step, as logged':28}{logged:7.1f}")

        learner = make_learner()
        restore(learner, log.saved)
        score = evaluate(learner, brick.room, seed=0)
        print(
            f"After {log.times[-1]:.0f} s: {'' if score.competent else 'NOT '}competent, "
            f"{score.arrivals} of {score.trials} arrivals in "
            f"{score.mean_steps / score.hand_written_mean_steps:.2f} times the hand-written steps."
        )

        def weigh(step):
            if step.number in (MANY_STEPS // 50, MANY_STEPS // 2, MANY_STEPS):
                print(f"Peak memory after {step.number:6,} steps: {megabytes(brick):.2f} MB")
            if step.number == MANY_STEPS:
                controls.send("stop")

        # The brick runs ahead of the laptop, so it must not end by itself before it is weighed.
        controls = Controls()
        brick.run_on_import(HURRY)
        learn(brick, MOST_STEPS, Log(weigh), controls=controls)
    print("Targets: 100 ms with no pause, competent, under 15 MB and flat.")


if __name__ == "__main__":
    main()
