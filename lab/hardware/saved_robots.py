"""What this computer remembers of each robot: its calibration, direction and address."""

import hashlib
import os
import re
from pathlib import Path
from typing import Literal

from platformdirs import user_data_path
from pydantic_core import to_json

from ...agent.errors import BadInputError
from ...robot.config.drive import Calibration, TurnRatio
from ...robot.config.wiring import Wiring
from ...robot.interface import Brick, RobotError
from ...robot.run_folder import write_json
from ...sim.room import Room
from .. import backends
from ..files import read_json, user_path
from ..runs.migration import upgraded
from ..runs.record import Stored, Stretch

# A simulated robot is known by these values of its room, and by any later key that is in use.
FIRST_ROOM_KEYS = (
    *("width", "depth", "lamp_x", "lamp_y", "lamp_orbit", "lamp_period", "facing", "background"),
    *("window", "window_direction", "response", "falloff", "sensor_angles", "field_of_view"),
    *("sensor_gains", "sensor_offsets", "sensor_spread", "noise", "delay", "wheel_diameter"),
    *("track", "motor_gains", "motor_spread", "slip", "lag", "wiring"),
)
Signs = tuple[Literal[1, -1], Literal[1, -1]]


class SavedRobot(Stored):
    robot: str
    wiring: Wiring | None = None  # with which it was calibrated, if it was
    calibration: Calibration = Calibration()
    turn_ratio: TurnRatio | None = None
    # With which it was seen to drive forward, by the left and the right motor's port, as in "BC".
    motor_signs: dict[str, Signs] = {}

    def calibration_for(self, wiring: Wiring) -> Calibration | None:
        """An error belongs to the sensor on a port, whichever side the settings call it."""
        measured = self.wiring.sensors if self.wiring and self.calibration.sensor_count else ()
        if set(wiring.sensors) != set(measured):
            return None
        places = [measured.index(port) for port in wiring.sensors]
        table = {name: [values[place] for place in places] for name, values in self.calibration}
        return Calibration.model_validate(table)

    def signs_for(self, wiring: Wiring) -> Signs | None:
        ports = "".join(wiring.motors)
        return self.motor_signs.get(ports) or self.motor_signs.get(ports[::-1], ())[::-1] or None


class SavedAddress(Stored):
    name: str
    serial_number: str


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


def direction_path(stretch: Stretch) -> Path:
    """Like a real brick, a virtual one drives the same way in any room and for any task."""
    if room := stretch.room:
        kind = backends.split_robot(stretch.settings.robot)[0]
        return _path("directions", kind, to_json(room.wiring).decode())
    return calibration_path(stretch)


def load(stretch: Stretch) -> SavedRobot:
    saved = _read(calibration_path(stretch), stretch.settings.robot)
    saved.motor_signs = _read(direction_path(stretch), saved.robot).motor_signs
    return saved


def _read(path: Path, robot: str) -> SavedRobot:
    try:
        table = read_json(path) if path.exists() else SavedRobot(robot=robot).plain()
        return upgraded(SavedRobot, table, path)
    except BadInputError as error:
        raise BadInputError(
            f"{error}\nDelete that file, or run `lightseeker calibrate --forget` for this robot."
        ) from error


def save_calibration(
    stretch: Stretch, calibration: Calibration | None, turn_ratio: float | None = None
) -> Path:
    """With no calibration, one that was saved for these sensors stays."""
    saved, wiring, path = load(stretch), stretch.settings.wiring, calibration_path(stretch)
    saved.calibration = calibration or saved.calibration_for(wiring) or Calibration()
    saved.wiring, saved.turn_ratio = wiring, turn_ratio
    write_json(str(path), saved.plain())
    return path


def save_direction(stretch: Stretch) -> None:
    saved, wiring = load(stretch), stretch.settings.wiring
    saved.motor_signs.pop("".join(wiring.motors[::-1]), None)
    saved.motor_signs["".join(wiring.motors)] = wiring.motor_signs
    write_json(str(direction_path(stretch)), saved.plain())


def confirm_brick(robot: str, brick: Brick, accept_another: bool) -> None:
    """Refuse if this address led to another brick last time, and remember where it leads."""
    path = _path("addresses", _address(robot))
    if path.exists() and not accept_another:
        last = upgraded(SavedAddress, read_json(path), path)
        if last.serial_number == brick.serial_number:
            return
        raise RobotError(
            f"{robot} now leads to another brick: {brick.name} ({brick.serial_number}). Last time "
            f"it was {last.name} ({last.serial_number}). Nothing has moved. If you want this one, "
            f"run `lightseeker check --robot {robot}` once."
        )
    write_json(str(path), SavedAddress(name=brick.name, serial_number=brick.serial_number).plain())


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
