"""Settings: read from an optional TOML file, overridden by flags, checked here."""

from collections.abc import Collection, Iterable, Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator
from pydantic_core import to_jsonable_python

from ..agent.errors import BadInputError, unknown
from ..robot.config.drive import Calibration, Drive
from ..robot.config.table import Table, plain_key, plain_keys
from ..robot.config.wiring import Wiring
from ..sim.room import Room
from ..tasks import Task
from .files import explained
from .learners import learners_with

MOST_STEPS = 1_000_000
MOST_SEED = 2**32 - 1
TABLES: dict[str, type[Table]] = {
    "drive": Drive,
    "wiring": Wiring,
    "calibration": Calibration,
    "room": Room,
}


def _any_spelling(table: Any) -> Any:
    return plain_keys(table) if isinstance(table, dict) else table


class Settings(Table):
    robot: str = "sim"
    task: str = "lamp"
    learner: str = "default"
    steps: int = Field(600, ge=0, le=MOST_STEPS)
    seed: int = Field(0, ge=0, le=MOST_SEED)
    one_sensor: bool = False  # the robot of a single kit
    learning: Annotated[dict[str, float], BeforeValidator(_any_spelling)] = {}
    wiring: Wiring = Wiring()
    drive: Drive = Drive()
    calibration: Calibration | None = None
    # Changes to the room of a simulated robot.
    room: Annotated[dict[str, Any], BeforeValidator(_any_spelling)] = {}

    @field_validator("room", mode="before")
    @classmethod
    def _not_a_name(cls, room: Any) -> Any:
        if isinstance(room, str):
            raise ValueError(f"Name the room with the robot: sim:{room}")
        return room

    def given(self) -> dict[str, Any]:
        """The values that were set, and not left at their defaults."""
        return self.model_dump(mode="json", exclude_unset=True)

    def for_task(self, task: type[Task]) -> "Settings":
        """With the task's usual speed and the sensors' usual ports, unless those were set."""
        usual: dict[str, Any] = {"drive.wheel_speed": task.WHEEL_SPEED}
        if self.one_sensor:
            usual["wiring.sensors"] = Wiring.usual(1).sensors
        settings = Settings().changed(usual, "The task's WHEEL_SPEED").changed(self.given())
        if self.one_sensor and len(settings.wiring.sensors) > 1:
            raise BadInputError("--one-sensor does not go with several ports in wiring.sensors.")
        return settings

    def changed(self, changes: Mapping[str, Any], source: object = "Settings") -> "Settings":
        """A checked copy. A name may have a dot, as in `drive.wheel_speed`."""
        table = self.given()
        with explained(source):
            _merge(table, to_jsonable_python(dict(changes), fallback=_as_list_or_number))
            return Settings.model_validate(table)


def _as_list_or_number(value: Any) -> Any:
    """From numpy. Anything else goes on as text, so that its check names the setting."""
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _merge(table: dict[str, Any], changes: Mapping[str, Any]) -> None:
    for name, value in plain_keys(dict(changes)).items():
        head, dot, rest = name.partition(".")
        inner = {rest: value} if dot else value
        # An empty [calibration] turns the correction off, so it replaces what was there.
        if isinstance(inner, dict) and (inner or head != "calibration"):
            if not isinstance(table.get(head), dict):
                table[head] = {}
            _merge(table[head], inner)
        else:
            table[head] = inner


def full_name(name: str, learner_settings: Collection[str]) -> str:
    """What `--set NAME` means: `alpha` is `learning.alpha`, and `noise` is `room.noise`.

    Where the learner and the room have a setting of the same name, it is the learner's.
    """
    name = plain_key(name)
    head, dot, _ = name.partition(".")
    if head in Settings.model_fields or (dot and head not in Room.model_fields):
        return name
    tables = {"learning": learner_settings} | {
        key: kind.model_fields for key, kind in TABLES.items()
    }
    for table, names in tables.items():
        if head in names:
            return f"{table}.{name}"
    if learners_with(name):  # the learner will say whose setting it is
        return f"learning.{name}"
    known = set(Settings.model_fields).union(*tables.values())
    raise BadInputError(unknown("setting", name, known))


def set_once(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for name, value in pairs:
        if name in table and table[name] != value:
            raise BadInputError(f"{name} is set twice, to different values. Remove one.")
        table[name] = value
    return table
