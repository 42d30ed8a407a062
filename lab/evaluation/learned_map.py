"""Which move a learner makes in which case, when it does not explore.

With the learner's code and a light to reach, it is counted on simulated trips, and so holds for
any wiring and calibration. Otherwise it is read from the log.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...agent import Learner
from ...agent.spec import STANDARD_ACTIONS, RobotSpec
from ...sim.world import TRIALS, Floats
from ...tasks import TASKS
from ..runs.record import Stretch
from ..runs.run import Run
from ..runs.step_log import stack
from .batch_robots import STAND_IN_ROOM, Actions, Cohort, Mask, RobotBatch, robot_in
from .policies import frozen_policies
from .trials import drive_to_lamp

# Degrees from straight ahead to the light; positive is to the left.
BEARINGS = np.arange(-175, 180, 10)
# The sides are those that a side sensor covers even with a narrow view.
SECTORS = {
    "ahead": (-10, 10),
    "on the left": (30, 70),
    "on the right": (-70, -30),
    "behind": (150, 210),
}
TRIPS = 3 * len(BEARINGS)
# Long enough to look around and set off, and too short for a stuck robot to outweigh the rest.
TRIP_SECONDS = 3.0
LAMP_ALONE: dict[str, Any] = {"window": 0, "windows": (), "surroundings": None, "furniture": ()}
LAMP_ALONE |= {"walker": None, "hand": False, "start_distance": (0.6, 0.8)}
DIM_LUX = 30
LOGGED_STEPS, MOST_CASES = 3000, 8
# A choice is named if it makes up this share.
USUAL_SHARE = 0.25
# A smaller change of a reading may be noise.
CLEAR_CHANGE = 2.0


@dataclass(frozen=True)
class LearnedMap:
    # For each action, the move that the robot truly makes. Swapped cables mirror the names.
    moves: tuple[str, ...]
    # For each case, how often each action was chosen.
    cases: dict[str, Floats]
    source: str
    # The same in more detail, with a row for each of `BEARINGS`. The log does not give it.
    by_bearing: Floats | None = None
    notes: Sequence[str] = ()

    def in_words(self) -> list[str]:
        lines = [f"{case}: {self._usual(counts)}" for case, counts in self.cases.items()]
        return [*lines, *self.notes]

    def _usual(self, counts: Floats) -> str:
        first_two = np.argsort(-counts, kind="stable")[:2]
        usual = [i for i in first_two if counts[i] >= USUAL_SHARE * counts.sum() > 0]
        return " or ".join(self.moves[action] for action in usual) or "no clear choice"


def seeks_light(stretch: Stretch) -> bool:
    """The goal of a user's own task may lie anywhere."""
    return stretch.settings.task.lower() in TASKS and bool(stretch.task_class().GOAL)


def map_of_run(run: Run, learner: Learner | None) -> LearnedMap | None:
    """For the robot as the run left it. None if there is nothing to go by."""
    if learner is None or not seeks_light(run.stretch):
        return _logged_map(run)
    robot = robot_in(run.stretch)
    # Where other lights drown the lamp, the map would show the room and not the learner.
    room = robot.rooms[0]
    if room.lumens == 0 or room.facing == room.background:  # the lamp is off
        return None
    plain = room.model_copy(update=LAMP_ALONE | {"floor_lux": min(room.floor_lux, DIM_LUX)})
    note = f"This is simulated, in the room {STAND_IN_ROOM}: a physical robot cannot measure angles"
    found = learned_map(learner, replace(robot, rooms=[plain]))
    return replace(found, notes=[] if run.room else [note])


def learned_map(learner: Learner, robot: Cohort) -> LearnedMap:
    spec = learner.spec
    robots = RobotBatch(robot, spec, TRIALS, TRIPS)
    crowd = robots.crowd
    robots.turn_to(crowd.heading + np.radians(_bearings(robots) - np.resize(BEARINGS, TRIPS)))
    counts = np.zeros((len(BEARINGS), spec.action_count))
    growing, fading = np.zeros((2, spec.action_count))
    last_light = robots.readings[0].copy()

    def count(actions: Actions, under_way: Mask) -> None:
        rows = (_bearings(robots) + 180) % 360 * len(BEARINGS) // 360 % len(BEARINGS)
        np.add.at(counts, (rows[under_way].astype(int), actions[under_way]), 1)
        change = (robots.readings[0] - last_light[crowd.robots]) * under_way
        np.add.at(growing, actions[change >= CLEAR_CHANGE], 1)
        np.add.at(fading, actions[change <= -CLEAR_CHANGE], 1)
        last_light[crowd.robots] = robots.readings[0]

    drive_to_lamp(robots, frozen_policies([learner], TRIPS), robot.steps_in(TRIP_SECONDS), count)
    cases = by_sector(counts)
    if spec.sensor_count == 1:
        cases |= {"Light growing": growing, "Light fading": fading}
    return LearnedMap(
        _true_moves(spec, robot), cases, "simulated, with one light and no window", counts
    )


def by_sector(counts: Floats) -> dict[str, Floats]:
    """Each bearing counts alike. By steps, a turn would lose, because it soon leaves a bearing."""
    shares = counts / np.maximum(1, counts.sum(axis=1, keepdims=True))
    return {
        f"Light {name}": shares[(BEARINGS - start) % 360 <= end - start].sum(axis=0)
        for name, (start, end) in SECTORS.items()
    }


def _logged_map(run: Run) -> LearnedMap | None:
    """For each input or kind of reading, the choices in the steps in which it stood out."""
    columns, spec, steps = run.columns, run.stretch.spec(), run.timeline["step"]
    names = ("phase", "action", "explored", *columns.reading, *columns.values, *columns.inputs)
    log = run.read_log(names, steps > steps.max(initial=0) - LOGGED_STEPS)
    inputs = stack(log, columns.inputs)
    if run.weights and (known := np.isfinite(inputs).all(axis=1)).any():
        actions, source = (
            (inputs[known] @ np.transpose(run.weights)).argmax(axis=1),
            "final weights",
        )
        signs = {
            f"“{name}” {word}": sign * column
            for name, column in zip(run.stretch.inputs, inputs[known].T, strict=True)
            for word, sign in (("high", 1), ("low", -1))
            if np.ptp(column)
        }
    else:
        values, readings = stack(log, columns.values), stack(log, columns.reading)
        rated = np.isfinite(values).all(axis=1)
        greedy = np.isfinite(log["action"]) & (log["explored"] == 0) & (log["phase"] != "manual")
        swaps = [change.step for change in run.changes if change.event == "swapped"]
        rows = np.flatnonzero((rated | greedy) & (log["step"] > max(swaps, default=0)))
        rows = rows[len(rows) // 2 :]
        actions = np.where(rated, values.argmax(axis=1), log["action"])[rows].astype(int)
        signs, source = _kinds_of_reading(readings[rows], readings[rows - 1]), "latest choices"
    cases = {
        case: np.bincount(
            actions[size >= np.quantile(size[size > 0], 0.8)], minlength=spec.action_count
        )
        for case, size in signs.items()
        if (size > 0).any()
    }
    shown = {case: cases[case].astype(float) for case in list(cases)[:MOST_CASES]}
    moves = _true_moves(spec, robot_in(run.stretch))
    return LearnedMap(moves, shown, f"from the log and its {source}") if shown else None


def _kinds_of_reading(now: Floats, before: Floats) -> dict[str, Floats]:
    """How much each step is of each kind."""
    side, change = now[:, 0] - now[:, -1], (now - before).mean(axis=1)
    level = now.mean(axis=1) - now.sum() / max(1, now.size)
    kinds = {"Brighter on the left": side, "Brighter on the right": -side}
    return kinds | {
        "Bright": level,
        "Dim": -level,
        "Light growing": change,
        "Light fading": -change,
    }


def _true_moves(spec: RobotSpec, robot: Cohort) -> tuple[str, ...]:
    """The name of what the wheels do for each action, found by trying it."""
    robots = RobotBatch(robot, spec, TRIALS, spec.action_count)
    robots.step(np.arange(spec.action_count))
    cabled, speed = robots.chassis.wiring, robot.drive.wheel_speed
    shares = (
        np.transpose([*map(robots.chassis.motor_speed, cabled.motors)]) * cabled.motor_signs / speed
    )
    names = []
    for meant, (left, right) in zip(spec.actions, shares.tolist(), strict=True):
        known = (
            name
            for name, wheels in (meant, *spec.actions, *STANDARD_ACTIONS)
            if np.allclose(wheels, (left, right))
        )
        names.append(next(known, None) or _described(left, right))
    return tuple(names)


def _described(left: float, right: float) -> str:
    speed, turn = round(left + right, 6), round(right - left, 6)
    side = "left" if turn > 0 else "right"
    if not speed:
        return f"spin {side}"
    way = "forward" if speed > 0 else "reverse"
    return f"{way}, turning {side}" if turn else way


def _bearings(robots: RobotBatch) -> Floats:
    crowd = robots.crowd
    direction = np.arctan2(crowd.lamp_y - crowd.y, crowd.lamp_x - crowd.x)
    return np.asarray(np.degrees(direction - crowd.heading))
