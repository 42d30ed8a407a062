"""Which move a learner makes in which case, when it does not explore.

With the learner's code and a light to reach, it is counted on simulated trips, and so holds for
any wiring and calibration. Otherwise it is read from the log.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...agent import Learner
from ...agent.spec import STANDARD_ACTIONS, RobotSpec
from ...sim.world import TRIALS, Floats
from ...tasks import TASKS
from ..runs.record import Stretch
from ..runs.run import Run
from ..runs.step_log import stack
from .batch_robots import Actions, Cohort, Mask, RobotBatch
from .policies import frozen_policies
from .run_robots import robot_of, room_name_of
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
TRIP_SECONDS = 6.0
LOGGED_STEPS = 600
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
    """For the robot as the run left it. None if the log would have to tell, and cannot."""
    if learner is None or not seeks_light(run.stretch):
        return _logged_map(run)
    room = room_name_of(run.stretch)
    note = f"This is simulated, in the room {room}: a physical robot cannot measure bearings"
    return replace(learned_map(learner, robot_of(run), room), notes=[] if run.room else [note])


def learned_map(learner: Learner, robot: Cohort, room_name: str = "") -> LearnedMap:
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
    return LearnedMap(_true_moves(spec, robot), cases, f"simulated in {room_name}", counts)


def by_sector(counts: Floats) -> dict[str, Floats]:
    """Each bearing counts alike. By steps, a turn would lose, because it soon leaves a bearing."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    return {
        f"Light {name}": shares[(BEARINGS - start) % 360 <= end - start].sum(axis=0)
        for name, (start, end) in SECTORS.items()
    }


def _logged_map(run: Run) -> LearnedMap | None:
    """What it rated best in the later half of its choices since the last great change."""
    timeline, columns, spec = run.timeline, run.columns, run.stretch.spec()
    changes = [change.step for change in run.changes if change.event == "swapped"]
    changes += timeline["step"][np.isin(timeline["event"], ("forgot", "restored"))].tolist()
    chose = np.isfinite(timeline["action"]) & (timeline["phase"] != "manual")
    rows = np.flatnonzero(chose & (timeline["step"] > max(changes, default=0)))
    rows = rows[len(rows) // 2 :][-LOGGED_STEPS:]
    rows = rows[rows > 0]
    if not len(rows):
        return None
    keep = np.zeros(len(chose), bool)
    keep[rows[0] - 1 :] = True
    log = run.read_log(("action", "explored", *columns.reading, *columns.values), keep)
    rows -= rows[0] - 1
    values, readings = stack(log, columns.values)[rows], stack(log, columns.reading)
    rated = np.isfinite(values).all(axis=1)
    actions = np.where(rated, values.argmax(axis=1), log["action"][rows]).astype(int)
    chosen = np.eye(spec.action_count)[actions] * (rated | (log["explored"][rows] == 0))[:, None]
    ways = [
        {case: chosen[which].sum(axis=0) for case, which in way.items()}
        for way in _ways_to_sort(readings[rows], readings[rows - 1], spec.sensor_names)
    ]
    # The way to sort the readings that best predicts the choices.
    cases = max(ways, key=lambda way: sum(counts.max() for counts in way.values()))
    first, last = log["step"][rows[[0, -1]]]
    source = f"from the log, steps {first:,.0f} to {last:,.0f}"
    return LearnedMap(_true_moves(spec, robot_of(run)), cases, source)


def _ways_to_sort(now: Floats, before: Floats, sensors: Sequence[str]) -> list[dict[str, Mask]]:
    light, change = now.mean(axis=1), (now - before).mean(axis=1)
    third = np.digitize(light, np.linspace(light.min(), light.max(), 4)[1:3])
    sides = {"brightest": now.argmax(axis=1), "darkest": now.argmin(axis=1)}
    by_side = [
        {f"{name.capitalize()} {word}": side == place for place, name in enumerate(sensors)}
        for word, side in sides.items()
    ]
    return [
        *(by_side if len(sensors) > 1 else ()),
        {"Light growing": change > 0, "Light steady": change == 0, "Light fading": change < 0},
        {"Reading low": third == 0, "Reading halfway": third == 1, "Reading high": third == 2},
    ]


def _true_moves(spec: RobotSpec, robot: Cohort) -> tuple[str, ...]:
    """The name of what the wheels do for each action, found by trying it."""
    robots = RobotBatch(robot, spec, TRIALS, spec.action_count)
    robots.step(np.arange(spec.action_count))
    shares = np.transpose(robots.crowd.wheel_speeds) / robot.drive.wheel_speed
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
