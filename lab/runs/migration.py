"""Reads what earlier releases stored as today's format. The files are left as they are.

Format 1 kept only a run's latest settings. In format 2, `learn` could turn a motor's sign round in
mid-run. Both knew no task but the lamp, which is the default.
"""

import json
from contextlib import suppress
from typing import Any

import numpy as np

from ...agent import LEARNERS, make_learner
from ...agent.errors import BadInputError
from ...robot.config.wiring import Wiring
from ...robot.record import POSE_COLUMNS
from ...robot.run_folder import FORMAT, SETTINGS_FILE, WEIGHTS_FILE
from ...sim.room import Room
from ..files import Model, validated
from ..settings import Settings
from .record import Change, Mode, Part, RunRecord, Stretch
from .run import Run
from .step_log import stack

OLD_ARRIVE_AT = 95
# On a brick's card, only a folder of format 1 holds this file.
OLD_ORDER_FILE = "order.json"


class FormatOne(Part):
    id: str
    mode: Mode
    settings: Settings
    room: Room | None = None


def format_of(table: dict[str, Any], source: object) -> int:
    if table.get("format") not in range(1, FORMAT + 1):
        raise BadInputError(
            f"{source} has format {table.get('format')!r:.20}, and this Lightseeker reads formats "
            f"1 to {FORMAT}. If a newer Lightseeker wrote it, upgrade."
        )
    return int(table["format"])


def upgraded(model: type[Model], table: dict[str, Any], source: object) -> Model:
    """For what has kept its shape from format to format."""
    format_of(table, source)
    return validated(model, table | {"format": FORMAT}, source)


def record_from(
    table: dict[str, Any], source: object, saved: dict[str, Any] | None = None
) -> RunRecord:
    """The content of a `settings.json` of any format. `saved` is the `weights.json` beside it."""
    if format_of(table, source) == 1:
        return _from_format_1(table, source)
    record = upgraded(RunRecord, table, source)
    if table["format"] == 2 and saved and saved.get("motor_signs"):
        _keep_corrected_signs(record.stretches[-1], saved["motor_signs"], source)
    return record


def record_on_card(files: dict[str, bytes], source: object) -> RunRecord:
    """The run up to the stretch that one folder on a brick's card holds."""
    with suppress(BadInputError, ValueError, LookupError, TypeError):
        return _from_order(json.loads(files[OLD_ORDER_FILE]), source)
    saved = None
    with suppress(ValueError, LookupError, TypeError):
        saved = dict(json.loads(files[WEIGHTS_FILE]))
    return record_from(dict(json.loads(files[SETTINGS_FILE])), source, saved)


def run_from(run: Run, table: dict[str, Any]) -> Run:
    """Adds what only the log tells in format 1: swaps of the cables and moves of the lamp."""
    if table["format"] == 1 and run.stretch.room:
        with suppress(BadInputError):  # the weights are of use even if the log is damaged
            run.stretch.changes = _changes_in_log(run, run.stretch.room)
    return run


def _keep_corrected_signs(stretch: Stretch, signs: object, source: object) -> None:
    """The stretch reads as if the user had set the signs that it ended with."""
    cabled = stretch.settings.wiring
    corrected = validated(Wiring, cabled.model_dump() | {"motor_signs": signs}, source)
    if corrected != cabled:
        if stretch.room and not stretch.room.wiring:  # the simulated motors stay as they were
            stretch.room = stretch.room.model_copy(update={"wiring": cabled})
        stretch.settings = stretch.settings.model_copy(update={"wiring": corrected})
        stretch.given.setdefault("wiring", {})["motor_signs"] = signs


def _from_format_1(table: dict[str, Any], source: object) -> RunRecord:
    old = validated(FormatOne, table, source)
    settings, learner = old.settings, old.settings.learner.lower()
    # The calibration may have been the robot's saved one, and not the user's choice.
    given = settings.model_dump(
        mode="json", exclude_defaults=True, exclude={"calibration", "learning"}
    )
    if settings.drive.arrive_at == OLD_ARRIVE_AT:  # the default then
        del given["drive"]["arrive_at"]
    stretch = Stretch(mode=old.mode, settings=settings, given=given, room=old.room)
    if learner in LEARNERS:
        stretch.inputs = make_learner(learner).input_names
    if old.room:
        named = settings.robot.removeprefix("virtual:").partition(":")[2]
        stretch.room_name = named or ("lamp" if old.room == Room() else "the run's own room")
    return validated(RunRecord, {"id": old.id, "stretches": [stretch]}, source)


def _from_order(order: dict[str, Any], source: object) -> RunRecord:
    """The order tells what the settings do not: where the stretch began, and with which code."""
    record, job, own_file = record_from(order["stored"], source), order["job"], order["own_file"]
    stretch = record.stretches[0].plain() | {
        "first_step": job["first_step"],
        "first_time": job["first_time"],
        "code": own_file and own_file.removeprefix("own/").replace("/", "-", 1),
    }
    stretch["settings"]["steps"] = job["steps"]
    return RunRecord(id=record.id, stretches=[Stretch.model_validate(stretch)])


def _changes_in_log(run: Run, room: Room) -> list[Change]:
    log = run.read_log(("step", "event", *POSE_COLUMNS[3:]))
    steps, lamps = log["step"].astype(int) - 1, stack(log, POSE_COLUMNS[3:])
    changes = [Change(step=step, event="swapped") for step in steps[log["event"] == "swapped"]]
    off_course = abs(np.hypot(*(lamps - (room.lamp_x, room.lamp_y)).T) - room.lamp_orbit) > 1e-3
    moved = np.diff(lamps, axis=0, prepend=np.inf).any(axis=1) & np.isfinite(lamps).all(axis=1)
    for row in np.flatnonzero(moved & (np.cumsum(off_course) > 0)):
        changes.append(Change(step=steps[row], event="lamp moved", lamp=tuple(lamps[row])))
    return sorted(changes, key=lambda change: change.step)
