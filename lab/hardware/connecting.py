"""Connects to a robot and resolves its settings. This is the one place where that is done.

A value comes from the first of these that has it: the user, what the user set for the earlier
run, what this computer remembers of the robot, the earlier run, and the robot itself. The motors'
signs and the calibration describe one robot, so they carry on only to that robot. Changes to a
room carry on only with that room.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from ...agent.errors import BadInputError
from ...robot.config.drive import SLOWEST, STEP_SECONDS, TURN_RATIO, Calibration
from ...robot.config.wiring import Wiring
from ...robot.controls import Controls
from ...robot.gate import TOP_SPEED
from ...robot.interface import Brick
from ...sim.named_rooms import DEFAULT_ROOM, with_kit
from ...sim.room import Room
from ...tasks import Task
from .. import backends
from ..backends.connection import Connection, OwnRobotConnection
from ..files import validated
from ..learners import task_name
from ..progress import say
from ..rooms import load_room
from ..runs.plan import Request
from ..runs.record import Stretch
from ..runs.run import Run
from ..settings import Settings
from . import discovery, saved_robots
from .saved_robots import SavedRobot

# A run's files never choose the robot or the code, and each command has its own length.
NOT_CARRIED_ON = dict.fromkeys(("robot", "learner", "task", "steps", "room"), True)
LONGEST_STEP = 0.18  # seconds, for a body that is slow even at top speed
CORRECTIONS = {"calibration": True, "wiring": {"motor_signs"}, "drive": {"turn_ratio"}}


@contextmanager
def connected(
    request: Request, controls: Controls, accept_another_brick: bool = False
) -> Iterator[tuple[Connection, Stretch]]:
    """The connection, and a stretch with every setting of the robot resolved."""
    stretch = _stretch_for_task(request)
    if request.own_robot:
        # It has no ports, so its sensors are numbered.
        numbers = tuple(range(1, len(request.own_robot.read()) + 1))
        wiring = {"sensors": numbers} | stretch.given.get("wiring", {})
        stretch.settings = stretch.settings.changed({"wiring": wiring})
        yield OwnRobotConnection(request.own_robot), _resolved(stretch, request.earlier)
        return
    if stretch.room and not stretch.room.wiring:  # it will be cabled as the settings say
        _resolved(stretch, request.earlier)
    with backends.connect(stretch.settings, stretch.room) as connection:
        brick = identify(connection, stretch, controls)
        if brick and brick.serial_number and stretch.room is None:
            saved_robots.confirm_brick(stretch.settings.robot, brick, accept_another_brick)
        # A brick may have gone on with the run by itself, and with other settings.
        if (run := request.resumes) and (latest := connection.catch_up(run)) is not run:
            run.become(latest)
            names = stretch.model_dump(include={"brick_name", "serial_number"})
            stretch = _stretch_for_task(request).model_copy(update=names)
        _resolved(stretch, request.earlier, brick)
        if brick:
            say(f"Found: {discovery.in_words(stretch.settings.wiring)}.")
        yield connection, stretch


def simulated(request: Request) -> Stretch:
    """What `connected` resolves for a simulated robot, without building that robot."""
    return _resolved(_stretch_for_task(request), request.earlier)


def identify(connection: Connection, stretch: Stretch, controls: Controls) -> Brick | None:
    """Ask which brick this is, tell the user, and note it in the stretch."""
    brick = connection.identify(controls)
    if brick and brick.serial_number:
        stretch.brick_name, stretch.serial_number = brick.name, brick.serial_number
        say(f"Brick: {brick.name}, serial number {brick.serial_number}")
    return brick


def first_stretch(request: Request, task: type[Task] = Task) -> Stretch:
    """Enough to connect. No code of the user's is run, so none can stand in the way of `stop`."""
    given, earlier = request.settings, request.earlier
    carried = _set_for(earlier, exclude=NOT_CARRIED_ON | CORRECTIONS)
    settings = Settings().changed(carried).changed(given.given())
    stretch = Stretch(mode=request.mode, settings=settings, given=settings.given())
    if robot := request.own_robot:
        stretch.settings = settings.changed({"robot": f"class {type(robot).__name__}"})
    else:
        _choose_robot_and_room(stretch, request, task)
        stretch.settings = backends.with_step_time(stretch.settings)
    if given.room and stretch.room is None:
        raise BadInputError(f"room.{min(given.room)} can be set only for a simulated robot.")
    return stretch


def _stretch_for_task(request: Request) -> Stretch:
    task = request.task_class()
    stretch = first_stretch(request, task)
    stretch.note_task(task_name(request.task_choice()), task)
    stretch.settings = stretch.settings.for_task(task)
    return stretch


def _set_for(run: Run | None, **parts: Any) -> dict[str, Any]:
    """What the user set for a run. `parts` is pydantic's `include` or `exclude`."""
    given = Settings().changed(run.stretch.given if run else {})
    return given.model_dump(mode="json", exclude_unset=True, **parts)


def _carry_on(stretch: Stretch, carried: dict[str, Any]) -> None:
    """As if the user had set these too. What they did set stays."""
    stretch.given = Settings().changed(carried).changed(stretch.given).given()
    stretch.settings = stretch.settings.changed({name: stretch.given[name] for name in carried})


def _choose_robot_and_room(stretch: Stretch, request: Request, task: type[Task]) -> None:
    """Unless another room or task is named, a simulated robot stays in the world as it was left."""
    given, earlier = request.settings, request.earlier
    kind, name = backends.split_robot(given.robot)
    if kind in backends.PHYSICAL:
        return
    if (run := request.resumes) and "robot" not in given.model_fields_set:
        robot = run.settings.robot
        if not (run.room and backends.split_robot(robot)[0] in backends.SIMULATED):
            raise BadInputError(
                f"{run.name} was learned on a physical robot. Name it: --robot {robot}"
            )
        stretch.settings = stretch.settings.changed({"robot": robot})
    is_fresh = name or (earlier and earlier.is_other_task(request.task_choice()))
    if earlier and earlier.room and earlier.stretch.has_room_for_task() and not is_fresh:
        before = earlier.stretch
        stretch.room_name, stretch.swapped = before.room_name, before.swapped_at_end
        keys = earlier.room.model_dump() | with_kit(stretch.settings.seed, given.room)
        stretch.room = validated(Room, keys, "The run's room")
        _carry_on(stretch, _set_for(earlier, include={"room"}))
    else:
        stretch.room_name = backends.split_robot(stretch.settings.robot)[1] or DEFAULT_ROOM
        stretch.room = load_room(stretch.room_name, stretch.settings.seed, given.room, task.ROOM)


def _resolved(stretch: Stretch, earlier: Run | None, brick: Brick | None = None) -> Stretch:
    """Fill in what depends on the robot. With no brick, nothing contradicts what is known."""
    is_own = stretch.settings.robot.startswith("class ")  # it has no address to be known by
    known = [] if is_own else [saved_robots.load(stretch)]
    if earlier and _is_same_robot(stretch, earlier.stretch):
        _carry_on(stretch, _set_for(earlier, include=CORRECTIONS))
        before = SavedRobot(robot=earlier.settings.robot, wiring=earlier.settings.wiring)
        before.calibration = earlier.settings.calibration or Calibration()
        if _wheels(stretch.room) == _wheels(earlier.room):
            before.turn_ratio = earlier.settings.drive.turn_ratio
        known.append(before)
    _settle_ports(stretch, [one.wiring for one in known if one.wiring], earlier, brick)
    _correct(stretch, known)
    _suit_the_body(stretch, (one.turn_ratio for one in known))
    _check_sensor_count(stretch.settings, earlier)
    return stretch


def _wheels(room: Room | None) -> tuple[float, float] | None:
    return (room.wheel_diameter, room.track) if room else None


def _settle_ports(
    stretch: Stretch, known: list[Wiring], earlier: Run | None, brick: Brick | None
) -> None:
    settings, is_named = stretch.settings, "sensors" in stretch.given.get("wiring", {})
    if brick:
        if settings.one_sensor and not is_named:
            port = discovery.only_sensor(brick.ports, known)
            settings = settings.changed({"wiring.sensors": port})
        wiring = discovery.find_wiring(settings.wiring, brick.ports, known).model_dump()
    else:
        usual = Wiring(sensors=earlier.settings.wiring.sensors) if earlier else Wiring()
        # Nothing is plugged in to go by, and a run's weights need as many sensors as it had.
        alike = [one for one in known if not earlier or len(one.sensors) == len(usual.sensors)]
        wiring = [*alike, usual][0].model_dump() | settings.wiring.model_dump(exclude_unset=True)
        if not is_named and len(wiring["sensors"]) == len(usual.sensors) == 1:
            wiring["sensors"] = usual.sensors
    stretch.settings = settings.changed({"wiring": wiring})


def _correct(stretch: Stretch, known: list[SavedRobot]) -> None:
    """What someone has said of the motors' direction wins over all that was inferred."""
    settings, given = stretch.settings, stretch.given.get("wiring", {}).get("motor_signs")
    if signs := given or (known and known[0].signs_for(settings.wiring)):
        stretch.settings = settings.changed({"wiring.motor_signs": signs})
        stretch.direction_known = True
    fitting = next(filter(None, (one.calibration_for(settings.wiring) for one in known)), None)
    if fitting and not settings.calibration and stretch.task_class().SENSOR_MODE == "ambient":
        stretch.settings = stretch.settings.changed({"calibration": fitting.model_dump()})


def _suit_the_body(stretch: Stretch, ratios: Iterable[float | None]) -> None:
    """A body that was found to turn slowly or fast is driven so that it turns as usual."""
    given = stretch.given.get("drive", {})
    ratio = given.get("turn_ratio") or next(filter(None, ratios), TURN_RATIO)
    drive, factor = {"turn_ratio": ratio}, TURN_RATIO / ratio
    if "wheel_speed" not in given and not 0.8 <= factor <= 1.25:
        speed = stretch.task_class().WHEEL_SPEED * factor
        drive["wheel_speed"] = round(min(max(speed, SLOWEST), TOP_SPEED))
        if "step_seconds" not in given and speed > TOP_SPEED:  # so that a step still turns it
            longer = round(min(STEP_SECONDS * speed / TOP_SPEED, LONGEST_STEP), 2)
            drive["step_seconds"] = max(stretch.settings.drive.step_seconds, longer)
    stretch.settings = stretch.settings.changed({"drive": drive})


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


def _check_sensor_count(settings: Settings, earlier: Run | None) -> None:
    count, calibration = len(settings.wiring.sensors), settings.calibration
    if calibration and calibration.sensor_count not in (0, count):
        raise BadInputError(
            f"The calibration is for {calibration.sensor_count} sensors, and the robot has {count}."
        )
    if earlier and (before := len(earlier.settings.wiring.sensors)) != count:
        raise BadInputError(
            f"{earlier.name} was made with {before} light sensor(s), and this robot has {count}. "
            "Plug in the same sensors, name their ports with --set wiring.sensors=, or start a "
            "new run."
        )
