"""The part of a run that a fit may use: times, wheel commands and readings. Never positions."""

from dataclasses import dataclass

import numpy as np

from ...agent.errors import BadInputError
from ...agent.spec import SENSOR_NAMES, SENSOR_PLACES
from ...robot.gate import OVERLAP
from ...robot.record import REVERSALS, WHEEL_COLUMNS
from ...sim.world import Floats
from ..runs.run import Run
from ..runs.step_log import Log, Mask, follows_on, stack

FEWEST_STEPS = 100
MOST_STEPS = 1200


@dataclass(frozen=True)
class Recording:
    """One entry for each step that gave a reading."""

    times: Floats
    seconds: Floats  # how long the step lasted
    speeds: Floats  # of the left and right wheel, in degrees a second
    readings: Floats  # at the step's end, as the sensors gave them
    # False after a pause or a fault, when the robot may have been carried anywhere.
    linked: Mask
    wheel_speed: float

    def __len__(self) -> int:
        return len(self.times)

    @property
    def sensor_names(self) -> tuple[str, ...]:
        return SENSOR_NAMES[self.readings.shape[1]]

    @property
    def places(self) -> list[int]:
        """Which of the simulator's three sensors the robot has."""
        return list(SENSOR_PLACES[len(self.sensor_names)])


def recording_of(run: Run) -> Recording:
    if run.stretch.task_class().ROOM:
        raise BadInputError(
            f"A fit needs a lamp that stands still, and {run.name} is of another task. "
            "Record a minute of `lightseeker learn --task lamp`."
        )
    columns = run.columns
    lights = (*columns.reading, *columns.next_reading, *columns.raw)
    log = run.read_log(("time", "event", *WHEEL_COLUMNS, *lights))
    times, wheels, readings = log["time"], stack(log, WHEEL_COLUMNS), stack(log, columns.raw)
    stretches = run.stretch_numbers(log["step"])
    drives = [stretch.settings.drive for stretch in run.record.stretches]
    step_seconds, wheel_speed = np.array([(d.step_seconds, d.wheel_speed) for d in drives])[
        stretches
    ].T
    whole: Mask = np.c_[np.isfinite(readings), abs(wheels) <= 1].all(axis=1)
    seconds = np.diff(times, prepend=np.nan)
    # In a longer step the timed move ran out, at a moment that the log does not give.
    on_time = (seconds > 0) & (seconds < step_seconds + OVERLAP)
    same_stretch = np.diff(stretches, prepend=-1) == 0
    linked: Mask = follows_on(log, columns) & on_time & same_stretch & np.r_[False, whole[:-1]]
    rows = np.flatnonzero(whole & _longest_unchanged_part(run, log))[:MOST_STEPS]
    linked[rows] &= np.diff(rows, prepend=-2) == 1
    moving = int((linked[rows] & wheels[rows].any(axis=1)).sum())
    if moving < FEWEST_STEPS:
        raise BadInputError(
            f"A fit needs {FEWEST_STEPS} steps of driving with one robot in one unchanged room, "
            f"and {run.name} has {moving}. Record a longer run with `lightseeker learn`."
        )
    return Recording(
        times[rows],
        np.where(linked, seconds, step_seconds)[rows],
        (wheels * wheel_speed[:, None])[rows],
        readings[rows],
        linked[rows],
        float(np.median(wheel_speed[rows])),
    )


def _longest_unchanged_part(run: Run, log: Log) -> Mask:
    """The most rows that have one robot, cabled in one way, in one room with the lamp at rest."""
    steps, parts = log["step"], np.full(len(log["step"]), -1)
    set_ups: dict[object, int] = {}
    for stretch in run.record.stretches:
        wiring = stretch.settings.wiring
        robot = stretch.serial_number or stretch.settings.seed, wiring.sensors, wiring.motors
        for start in (stretch.first_step, *(change.step for change in stretch.changes)):
            room = stretch.room_at(start + 1)
            set_up = robot, room and room.model_dump_json()
            parts[steps > start] = set_ups.setdefault(set_up, len(set_ups))
        # A swap turns the wheels the other way round from what the log says.
        for change in stretch.changes:
            if change.event == "swapped":
                parts[steps > change.step] = -1
    # Until a reversed motor was corrected, the log has that wheel's direction wrong.
    parts[steps <= steps[np.isin(log["event"], REVERSALS)].max(initial=0)] = -1
    longest = np.bincount(parts[parts >= 0], minlength=1).argmax()
    return np.asarray(parts == longest)
