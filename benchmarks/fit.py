"""What a room fitted to 60 s of log is worth, on hidden rooms behind a virtual brick.

The log is a learning run over virtual Bluetooth. A fresh learner is then trained in the fitted
room and scored in the hidden one. For comparison, it is also trained in `lamp` with no fit, and in
the hidden room itself. A `random` room counts if the hand-written controller arrives reliably in
it, and every real room counts. A log that the fit refuses counts as a failure.
"""

import argparse
import math
import tempfile
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from lightseeker.agent import LightseekerError, make_learner
from lightseeker.agent.spec import SENSOR_NAMES
from lightseeker.lab.backends import BLUETOOTH_STEP_SECONDS
from lightseeker.lab.backends.stock import StockConnection
from lightseeker.lab.evaluation import evaluate_many
from lightseeker.lab.evaluation.batch_robots import Cohort
from lightseeker.lab.evaluation.trials import ARRIVALS_NEEDED
from lightseeker.lab.fit.estimate import REPORTED_DIRECTIONS, estimate
from lightseeker.lab.fit.recording import recording_of
from lightseeker.lab.rooms import load_room
from lightseeker.lab.runs.folder import open_run
from lightseeker.lab.runs.plan import new_plan
from lightseeker.lab.runs.record import Stretch
from lightseeker.lab.session.recorder import Recorder
from lightseeker.lab.settings import Settings
from lightseeker.lab.sweep.training import Training
from lightseeker.lab.text import aligned
from lightseeker.robot.config.drive import Drive
from lightseeker.robot.config.wiring import Wiring
from lightseeker.robot.controls import Controls
from lightseeker.robot.run_folder import RunWriter
from lightseeker.robot.stock.serial_port import SerialRoute
from lightseeker.sim.room import Room
from lightseeker.sim.virtual_stock.brick import VirtualBrick
from lightseeker.sim.virtual_stock.link import BLUETOOTH_ROUND_TRIPS
from lightseeker.sim.world import World

LOG_SECONDS = 60
TRAINING_STEPS = 600
ROOM_KEYS = {"field_of_view", "noise", "lag", "delay", "slip"}


def recorded(room, seed, wiring):
    """The run holds neither the room nor any position, as with a physical robot."""
    steps = int(LOG_SECONDS / BLUETOOTH_STEP_SECONDS)
    drive = Drive(step_seconds=BLUETOOTH_STEP_SECONDS)
    settings = Settings(seed=seed, steps=steps, drive=drive, wiring=wiring)
    learner = make_learner("default", seed, sensors=len(wiring.sensors))
    plan = new_plan(Stretch(mode="learn", settings=settings), learner, "default")
    brick = VirtualBrick(room, seed, wiring)
    with tempfile.TemporaryDirectory() as folder:
        with (
            closing(StockConnection(SerialRoute(brick.url), brick)) as connection,
            RunWriter(folder, plan.stretch.columns()) as writer,
        ):
            connection.run(plan, Controls(), [Recorder(Path(folder), plan), writer])
        return recording_of(open_run(folder))


def true_values(room, seed, recording):
    """The values of this seed's robot, in the terms that a fit uses."""
    world, places = World(room, seed), recording.places
    body = world.body
    gains, offsets = np.array([(sensor.gain, sensor.offset) for sensor in body.sensors]).T
    # A fit measures the side sensors against the middle one, or two sensors against their mean.
    yardstick = [1] if 1 in places else places
    gain, offset = gains[yardstick].mean(), offsets[yardstick].mean()
    metres = (body.left_metres_per_degree + body.right_metres_per_degree) / 2
    values = room.model_dump(include=ROOM_KEYS) | {
        "turn_rate": Drive().wheel_speed * math.degrees(2 * metres / room.track),
        "sensor_angles": np.array(room.sensor_angles)[places],
        "sensor_gains": gains[places] / gain,
    }
    # To the robot's log, a late command is the same as a late reading.
    values["delay"] += np.interp(0.5, *BLUETOOTH_ROUND_TRIPS)
    if not room.is_real:
        levels = {name: getattr(room, name) * gain + offset for name in ("facing", "background")}
        return values | levels | {"window": room.window}
    alone = {"floor_lux": 0, "wall_reflectance": 0, "lamp_height": 0}
    dark = World(room.model_copy(update=alone), seed)
    # At the lamp's place, with the lamp behind the sensor. Directions count from the first reading.
    world.step(*recording.speeds[0], recording.seconds[0] - values["delay"])
    aims = world.heading + REPORTED_DIRECTIONS
    around = world.light_at(0.05 * np.cos(aims), 0.05 * np.sin(aims), aims)[1]
    return values | {
        "lamp_reading": dark.light_at(-1 - room.sensor_ahead, 0, 0)[1] * gain / gains[1],
        "room_readings": around * gain / gains[1],
        **room.model_dump(include={"sensitivity", "sensor_ahead", "lamp_height"}),
    }


def competent(rooms, hidden, seeds, wiring):
    """Train in these rooms, score in the hidden ones. NaN where a hidden room does not count."""
    learners = [make_learner("default", seed, sensors=len(wiring.sensors)) for seed in seeds]
    Training(Cohort(rooms, seeds, wiring=wiring), learners).run(TRAINING_STEPS)
    scores = evaluate_many(learners, Cohort(hidden, seeds, wiring=wiring))
    counts = [
        room.is_real or score.hand_written_arrivals >= ARRIVALS_NEEDED * score.trials
        for room, score in zip(hidden, scores, strict=True)
    ]
    return np.where(counts, [score.competent for score in scores], np.nan)


def error_table(fits, hidden):
    """Of the fits that found the right kind of room, real or simple."""
    rows = [("value", "median error", "90th percentile", "pinned", "within stated")]
    pairs = [
        (fit.values, true_values(hidden[seed], seed, fit.recording))
        for seed, fit in fits.items()
        if fit.room.is_real == hidden[seed].is_real
    ]
    for name in sorted(pairs[0][1]):
        told = [(found[name], true[name]) for found, true in pairs if not found[name].why_not]
        if not told:
            continue
        errors = np.array([np.max(abs(np.subtract(one.value, true))) for one, true in told])
        figures = np.quantile(errors, [0.5, 0.9])
        pinned = [found[name].pinned for found, _ in pairs]
        shares = pinned, errors <= [one.give_or_take for one, _ in told]
        rows.append((name, *(f"{x:.3g}" for x in figures), *(f"{np.mean(x):.0%}" for x in shares)))
    return aligned(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--room", default="curtained")
    parser.add_argument("--sensors", type=int, choices=SENSOR_NAMES, default=3)
    parser.add_argument("--seeds", type=int, default=200)
    parser.add_argument("--first-seed", type=int, default=1000)
    parser.add_argument("--measured", action="store_true", help="as with --wheel-mm and --lumens")
    parser.add_argument("--smallest", action="store_true", help="one seed")
    args = parser.parse_args()
    if args.smallest:
        args.seeds = 1
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    wiring = Wiring.usual(args.sensors)
    hidden = {seed: load_room(args.room, seed) for seed in seeds}
    fits, seconds = {}, []
    for seed, room in hidden.items():
        known = (room.wheel_diameter, room.lumens) if args.measured else ()
        recording, began = recorded(room, seed, wiring), time.process_time()
        try:
            fits[seed] = estimate(recording, *known)
        except LightseekerError:
            continue
        seconds.append(time.process_time() - began)

    def score(rooms):
        return competent(rooms, list(hidden.values()), seeds, wiring)

    fitted = [fits[seed].room if seed in fits else Room() for seed in seeds]
    scores = {
        "the fitted room": score(fitted) * np.isin(seeds, list(fits)),
        "lamp (no fit)": score([Room()] * len(seeds)),
        "the hidden room itself": score(list(hidden.values())),
    }
    counted = int(np.isfinite(scores["lamp (no fit)"]).sum())
    print(f"seeds {seeds[0]} to {seeds[-1]}: {counted} count, {len(seeds) - len(fits)} refused")
    rows = [(name, f"{np.nanmean(score):.1%}") for name, score in scores.items()]
    print(aligned([("trained in", "competent in the hidden room"), *rows]), end="\n\n")
    print(error_table(fits, hidden), end="\n\n")
    kinds = [(hidden[seed].response, fit.responses) for seed, fit in fits.items()]
    print(f"response: first choice right {np.mean([a == b[0] for a, b in kinds]):.0%}, ", end="")
    print(f"among those allowed {np.mean([a in b for a, b in kinds]):.0%}")
    print(f"CPU seconds a fit: median {np.median(seconds):.1f}, longest {max(seconds):.1f}")


if __name__ == "__main__":
    main()
