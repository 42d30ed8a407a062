"""Works out which setting each name means, and which values of it to try."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, get_args, get_origin

import numpy as np
from pydantic import BaseModel

from ...agent.errors import BadInputError
from ...robot.config.table import plain_keys
from ..settings import TABLES, Settings, full_name, set_once

Grid = dict[str, list[Any]]
# A sweep places the robot itself, so the rest of `drive` and the bumper play no part.
USED_DRIVE_KEYS = ("drive.step_seconds", "drive.wheel_speed")


def make_grid(changes: Mapping[str, Any], learner_settings: Collection[str]) -> Grid:
    """From each setting's full name to its values."""
    grid = []
    for short, value in _flat(changes):
        name = full_name(short, learner_settings)
        if (
            name in Settings.model_fields.keys() - {"learning", "one_sensor", *TABLES}
            or name == "room"
        ):
            raise BadInputError(
                f"A sweep has no setting {name!r}. It is always simulated, and takes --room, "
                "--learner, --task, --steps, --first-seed and --seeds."
            )
        unused = name.startswith("drive.") and _field_type(name) and name not in USED_DRIVE_KEYS
        if unused or name == "wiring.bumper":
            raise BadInputError(
                f"{name} has no effect on a sweep, which places the robot itself. Leave it out."
            )
        grid.append((name, _values_to_try(name, value)))
    return set_once(grid)


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        (name,) = plain_keys({key: None})
        if isinstance(value, Mapping) and value:
            yield from _flat(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


def _values_to_try(name: str, value: Any) -> list[Any]:
    """For a setting that is itself a list, such as `wiring.sensors`, a flat list is one value."""
    value = _plain(value)
    if not isinstance(value, list):
        return [value]
    kinds = set(_types_in(_field_type(name)))
    names_of_lists = str in kinds and all(isinstance(item, str) for item in value)
    if tuple in kinds and not (names_of_lists or any(isinstance(item, list) for item in value)):
        return [value]
    if not value:
        raise BadInputError(f"{name} has no values to try. Give one or more.")
    return [item for index, item in enumerate(value) if item not in value[:index]]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(map(_plain, value)) if isinstance(value, list | tuple | range) else value


def _field_type(name: str) -> Any:
    """None for a learner's setting, and for a name that does not exist."""
    table, *keys = name.split(".")
    kind: Any = TABLES.get(table)
    for key in keys:
        models = [one for one in _types_in(kind) if issubclass(one, BaseModel)]
        field = models[0].model_fields.get(key) if models else None
        kind = field and field.annotation
    return kind


def _types_in(annotation: Any) -> Iterator[type]:
    if get_origin(annotation) is tuple:
        yield tuple
    elif get_args(annotation):
        for part in get_args(annotation):
            yield from _types_in(part)
    elif isinstance(annotation, type):
        yield annotation
