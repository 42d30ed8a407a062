"""What this computer remembers of each robot: its calibration, direction and address."""

import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic_core import to_json

from ...agent.errors import BadInputError
from ...robot.config.drive import Calibration, TurnRatio
from ...robot.config.wiring import Wiring
from ...robot.interface import Brick, RobotError
from ...robot.run_folder import StorageError, write_json
from ...sim.room import Room
from .. import backends
from ..files import Model, user_path
from ..runs.folder import read_stored
from ..runs.record import Stored, Stretch

# A simulated robot is known by these values of its room, and by any later key that is in use.
FIRST_ROOM_KEYS = (
    *("width", "depth", "lamp_x", "lamp_y", "lamp_orbit", "lamp_period", "facing", "background"),
    *("window", "window_direction", "response", "falloff", "sensor_angles", "field_of_view"),
    *("sensor_gains", "sensor_offsets", "sensor_spread", "noise", "delay", "wheel_diameter"),
    *("track", "motor_gains", "motor_spread", "slip", "lag", "wiring"),
)
Signs = tuple[Literal[1, -1], Literal[1, -1]]


class SavedCalibration(Stored):
    robot: str
    wiring: Wiring
    calibration: Calibration
    turn_ratio: TurnRatio | None = None


class SavedDirection(Stored):
    # By the left and the right motor's port, such as "BC".
    motor_signs: dict[str, Signs] = {}


class SavedAddress(Stored):
    name: str
    serial_number: str


def for_ports(calibration: Calibration, measured_on: Wiring, wiring: Wiring) -> Calibration | None:
    """An error belongs to the sensor on a port, whichever side the settings call it."""
    if not calibration.sensor_count or set(wiring.sensors) != set(measured_on.sensors):
        return None
    places = [measured_on.sensors.index(port) for port in wiring.sensors]
    table = calibration.model_dump()
    return Calibration.model_validate(
        {name: [values[place] for place in places] for name, values in table.items()}
    )


def calibration_path(stretch: Stretch) -> Path:
    """A simulated robot is known by its seed and room, and a brick by its serial number."""
    settings = stretch.settings
    if stretch.room:
        label = f"{backends.split_robot(settings.robot)[0]} seed {settings.seed}"
        return _path("calibrations", label, _room_identity(stretch.room))
    by_address = _path("calibrations", _address(settings.robot))
    if not stretch.serial_number:
        return by_address
    path = _path("calibrations", f"brick {stretch.serial_number}".lower())
    if by_address.exists() and not path.exists():  # format 1 kept a stock brick's by its port
        by_address.rename(path)
    return path


def load_calibration(stretch: Stretch) -> SavedCalibration | None:
    return _load(SavedCalibration, calibration_path(stretch))


def save_calibration(
    stretch: Stretch, calibration: Calibration | None, turn_ratio: float | None = None
) -> Path:
    """With no calibration, one that was saved for these sensors stays."""
    robot, wiring, path = stretch.settings.robot, stretch.settings.wiring, calibration_path(stretch)
    if calibration is None and (old := load_calibration(stretch)):
        calibration = for_ports(old.calibration, old.wiring, wiring)
    table = {"robot": robot, "wiring": wiring, "turn_ratio": turn_ratio}
    _save(path, SavedCalibration(calibration=calibration or Calibration(), **table))
    return path


def load_direction(stretch: Stretch, motors: Sequence[str]) -> Signs | None:
    """The signs with which this brick was seen to drive forward on these ports."""
    saved = _load(SavedDirection, _direction_path(stretch)) or SavedDirection()
    ports = "".join(motors)
    return saved.motor_signs.get(ports) or saved.motor_signs.get(ports[::-1], ())[::-1] or None


def save_direction(stretch: Stretch) -> None:
    path, wiring = _direction_path(stretch), stretch.settings.wiring
    saved, ports = _load(SavedDirection, path) or SavedDirection(), "".join(wiring.motors)
    saved.motor_signs.pop(ports[::-1], None)
    _save(path, SavedDirection(motor_signs=saved.motor_signs | {ports: wiring.motor_signs}))


def forget_direction(stretch: Stretch) -> None:
    _direction_path(stretch).unlink(missing_ok=True)


def _direction_path(stretch: Stretch) -> Path:
    calibration = calibration_path(stretch)
    return calibration.parent.with_name("directions") / calibration.name


def confirm_brick(robot: str, brick: Brick, accept_another: bool) -> None:
    """Refuse if this address led to another brick last time, and remember where it leads."""
    path = _path("addresses", _address(robot))
    if path.exists() and not accept_another:
        last = read_stored(SavedAddress, path)
        if last.serial_number == brick.serial_number:
            return
        raise RobotError(
            f"{robot} now leads to another brick: {brick.name} ({brick.serial_number}). Last time "
            f"it was {last.name} ({last.serial_number}). Nothing has moved. If you want this one, "
            f"run `lightseeker check --robot {robot}` once."
        )
    _save(path, SavedAddress(name=brick.name, serial_number=brick.serial_number))


def _room_identity(room: Room) -> str:
    values = room.model_dump(
        mode="json", include=set(FIRST_ROOM_KEYS), exclude={"wiring": {"bumper"}}
    )
    later = room.model_dump(mode="json", exclude=set(FIRST_ROOM_KEYS), exclude_defaults=True)
    return to_json({key: values[key] for key in FIRST_ROOM_KEYS} | later).decode()


def _address(robot: str) -> str:
    kind, address = backends.split_robot(robot)
    if kind == "ssh":  # the same brick, whoever logs in
        address = address.strip("/").rpartition("@")[2].removesuffix(":22")
    return f"{kind} {address}".lower()


def _path(folder: str, label: str, identity: str = "") -> Path:
    digest = hashlib.sha256(f"{label}\n{identity}".encode(errors="replace")).hexdigest()[:12]
    home = os.environ.get("LIGHTSEEKER_HOME") or user_data_path("lightseeker", appauthor=False)
    name = re.sub("[^a-z0-9]+", "-", label)[:60]
    return user_path(home) / folder / f"{name}-{digest}.json"


def _load(model: type[Model], path: Path) -> Model | None:
    try:
        return read_stored(model, path) if path.exists() else None
    except BadInputError as error:
        raise BadInputError(
            f"{error}\nDelete that file, or run `lightseeker calibrate --forget` for this robot."
        ) from error


def _save(path: Path, content: Stored) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise StorageError(str(path.parent), error) from error
    write_json(str(path), content.plain())
