"""Connects to a robot and resolves its settings. This is the one place where that is done.

A value comes from the first of these that has it: the user, what the user set for the earlier
run, what this computer remembers of the robot, the earlier run, and the robot itself. The motors'
signs and the calibration describe one robot, so they carry on only to that robot. Changes to a
room carry on only with that room.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from typing import Any

from ...agent.errors import BadInputError
from ...robot.config.drive import Calibration
from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ...robot.interface import Brick
from ...sim.named_rooms import DEFAULT_ROOM
from ...sim.room import Room
from .. import backends
from ..backends.connection import Connection
from ..backends.own_robot import OwnRobotConnection
from ..files import validated
from ..learners import find_task, task_name
from ..progress import say
from ..rooms import load_room
from ..runs.plan import Request
from ..runs.record import Stretch
from ..runs.run import Run
from ..settings import Settings
from . import discovery, saved_robots

# A run's files never choose the robot or the code, and each command has its own length.
NOT_CARRIED_ON = ("robot", "learner", "task", "steps", "room", "calibration")


@contextmanager
def connected(
    request: Request, controls: Controls, accept_another_brick: bool = False
) -> Iterator[tuple[Connection, Stretch]]:
    """The connection, and a stretch with every setting of the robot resolved."""
    stretch, earlier = first_stretch(request), request.earlier
    if request.own_robot:
        own = OwnRobotConnection(request.own_robot)
        wiring = {"sensors": own.sensor_ports()} | stretch.given.get("wiring", {})
        stretch.settings = stretch.settings.changed({"wiring": wiring})
        _carry_on_corrections(stretch, earlier)
        check_sensor_count(stretch.settings, earlier)
        yield own, stretch
        return
    if stretch.room and not stretch.room.wiring:  # it will be cabled as the settings say
        resolve_wiring(stretch, earlier, None)
    with backends.connect(stretch.settings, stretch.room) as connection:
        brick = identify(connection, stretch, controls)
        if brick and brick.serial_number and stretch.room is None:
            saved_robots.confirm_brick(stretch.settings.robot, brick, accept_another_brick)
        if request.resumes:
            stretch = _caught_up(request, request.resumes, connection, stretch)
            earlier = request.earlier
        resolve_wiring(stretch, earlier, brick)
        if brick:
            say(f"Found: {discovery.in_words(stretch.settings.wiring)}.")
        check_sensor_count(stretch.settings, earlier)
        yield connection, stretch


def simulated(request: Request) -> Stretch:
    """What `connected` resolves for a simulated robot, without building that robot."""
    stretch = first_stretch(request)
    resolve_wiring(stretch, request.earlier, None)
    check_sensor_count(stretch.settings, request.earlier)
    return stretch


def _caught_up(request: Request, run: Run, connection: Connection, stretch: Stretch) -> Stretch:
    """A brick may have gone on with the run by itself, and with other settings."""
    latest = connection.catch_up(run)
    if latest is run:
        return stretch
    request.earlier = replace(latest, own_learner=run.own_learner, own_task=run.own_task)
    brick = stretch.model_dump(include={"brick_name", "serial_number"})
    return first_stretch(request).model_copy(update=brick)


def identify(connection: Connection, stretch: Stretch, controls: Controls) -> Brick | None:
    """Ask which brick this is, tell the user, and note it in the stretch."""
    brick = connection.identify(controls)
    if brick and brick.serial_number:
        stretch.brick_name, stretch.serial_number = brick.name, brick.serial_number
        say(f"Brick: {brick.name}, serial number {brick.serial_number}")
    return brick


def first_stretch(request: Request) -> Stretch:
    """All that is known before connecting."""
    given, earlier = request.settings, request.earlier
    carried = deepcopy(earlier.stretch.given) if earlier else {}
    carried.get("wiring", {}).pop("motor_signs", None)
    settings = Settings().changed({k: v for k, v in carried.items() if k not in NOT_CARRIED_ON})
    settings = settings.changed(given.given())
    stretch = Stretch(mode=request.mode, settings=settings, given=settings.given())
    task = request.choices()[1]
    stretch.settings = settings.changed({"task": task_name(task)}).for_task(find_task(task))
    if request.own_robot:
        stretch.settings = stretch.settings.changed(
            {"robot": f"class {type(request.own_robot).__name__}"}
        )
    else:
        _choose_robot_and_room(stretch, request)
        stretch.settings = backends.with_step_time(stretch.settings)
    if given.room and stretch.room is None:
        raise BadInputError(f"room.{min(given.room)} can be set only for a simulated robot.")
    return stretch


def _choose_robot_and_room(stretch: Stretch, request: Request) -> None:
    """Unless another room is named, a simulated robot stays in the world as it was left."""
    given, earlier = request.settings, request.earlier
    kind, name = backends.split_robot(given.robot)
    if kind in backends.PHYSICAL:
        return
    room = None if name or not earlier else earlier.room
    if earlier and "robot" not in given.model_fields_set and request.mode == "learn":
        if room is None:
            raise BadInputError(
                f"{earlier.folder} was learned on a physical robot. Name it: --robot "
                f"{earlier.settings.robot}"
            )
        kind = backends.split_robot(earlier.settings.robot)[0]
        if kind in backends.SIMULATED:
            stretch.settings = stretch.settings.changed({"robot": earlier.settings.robot})
    if earlier and room:
        stretch.room_name, stretch.swapped = (
            earlier.stretch.room_name,
            earlier.stretch.swapped_at_end,
        )
        stretch.room = validated(Room, room.model_dump() | given.room, "The run's room")
        if changes := earlier.stretch.given.get("room"):
            _give(stretch, {"room": changes | given.room})
    else:
        stretch.room_name = name or DEFAULT_ROOM
        stretch.room = load_room(stretch.room_name, stretch.settings.seed, stretch.settings.room)


def resolve_wiring(stretch: Stretch, earlier: Run | None, brick: Brick | None) -> None:
    """Fill in the wiring and the calibration. With no brick, nothing contradicts the records."""
    records: list[tuple[Wiring, Calibration | None]] = []
    if saved := saved_robots.load_calibration(stretch):
        records.append((saved.wiring, saved.calibration))
    if earlier and _carry_on_corrections(stretch, earlier):
        records.append((earlier.settings.wiring, earlier.settings.calibration))
    settings, known = stretch.settings, [wiring for wiring, _ in records]
    if brick:
        wiring = discovery.find_wiring(settings.wiring, brick.ports, known)
    else:
        usual = Wiring(sensors=earlier.settings.wiring.sensors) if earlier else Wiring()
        given = settings.wiring.model_dump(exclude_unset=True)
        wiring = validated(Wiring, [*known, usual][0].model_dump() | given, "Settings: wiring")
    stretch.direction_known = "motor_signs" in stretch.given.get("wiring", {})
    if not stretch.direction_known and (
        signs := saved_robots.load_direction(stretch, wiring.motors)
    ):
        wiring, stretch.direction_known = wiring.model_copy(update={"motor_signs": signs}), True
    fitting = (saved_robots.for_ports(fix, old, wiring) for old, fix in records if fix)
    calibration = settings.calibration or next(filter(None, fitting), None)
    stretch.settings = settings.changed(
        {"wiring": wiring.model_dump(), "calibration": calibration and calibration.model_dump()}
    )


def _carry_on_corrections(stretch: Stretch, earlier: Run | None) -> bool:
    """Whether this is the earlier run's robot. If so, add the corrections that were set for it."""
    if not (earlier and _is_same_robot(stretch, earlier.stretch)):
        return False
    before, given = earlier.stretch.given, stretch.given
    kept = {"calibration": given.get("calibration", before.get("calibration"))}
    kept["wiring.motor_signs"] = (before.get("wiring", {}) | given.get("wiring", {})).get(
        "motor_signs"
    )
    _give(stretch, {name: value for name, value in kept.items() if value})
    return True


def _give(stretch: Stretch, changes: dict[str, Any]) -> None:
    """As if the user had set these now."""
    stretch.settings = stretch.settings.changed(changes)
    stretch.given = Settings().changed(stretch.given).changed(changes).given()


def _is_same_robot(stretch: Stretch, before: Stretch) -> bool:
    """A simulated robot is the same, with any seed, if it has the same faults."""

    def faults(room: Room) -> object:
        cabled = room.wiring or before.settings.wiring
        return cabled.motor_signs, set(cabled.sensors), room.sensor_gains, room.sensor_offsets

    if stretch.room and before.room:
        return faults(stretch.room) == faults(before.room)
    if stretch.serial_number and before.serial_number:
        return stretch.serial_number == before.serial_number
    return stretch.settings.robot == before.settings.robot


def check_sensor_count(settings: Settings, earlier: Run | None) -> None:
    count, calibration = len(settings.wiring.sensors), settings.calibration
    if calibration and calibration.sensor_count not in (0, count):
        raise BadInputError(
            f"The calibration is for {calibration.sensor_count} sensors, and the robot has {count}."
        )
    if earlier and (before := len(earlier.settings.wiring.sensors)) != count:
        raise BadInputError(
            f"{earlier.folder} was made with {before} light sensor(s), and this robot has {count}. "
            "Plug in the same sensors, name their ports with --set wiring.sensors=, or start a "
            "new run."
        )
