"""Turns a room's name or file into a room."""

from collections.abc import Callable, Mapping
from typing import Any

from ..agent.errors import BadInputError, unknown
from ..robot.config.table import plain_keys
from ..sim.named_rooms import ROOM_NAMES, named_room
from ..sim.room import Room
from .files import explained, read_toml, user_path

Keys = Mapping[str, Any] | None


def load_room(name: str, seed: int = 0, changes: Keys = None, scene: Keys = None) -> Room:
    """A named room or a TOML file, with all that the seed draws.

    `changes` replaces keys. `scene` is a task's `ROOM`: its keys apply unless the user gives them.
    """
    return room_maker(name, changes, scene)(seed)


def room_maker(name: str, changes: Keys = None, scene: Keys = None) -> Callable[[int], Room]:
    """`load_room` for many seeds: it reads a file only once."""
    source: object
    if name.lower() in ROOM_NAMES:
        source, table = f"Room {name}", {"like": name}
    else:
        source = path = user_path(name)
        if not (path.suffix or path.is_file()):
            hint = unknown("room", name, ROOM_NAMES)
            raise BadInputError(f"{hint} A room of your own is the path of a .toml file.")
        table = read_toml(path)
    with explained(source):
        keys = dict(scene or {}) | plain_keys(table) | plain_keys(dict(changes or {}))
    like = str(keys.pop("like", "lamp"))
    if like.lower() not in ROOM_NAMES:
        raise BadInputError(f"{source}: like: {unknown('room', like, ROOM_NAMES)}")

    def make(seed: int) -> Room:
        with explained(source):
            return named_room(like, seed, keys)

    return make
