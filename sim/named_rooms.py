"""The rooms that have a name, and what each seed draws in the real ones."""

from collections.abc import Mapping
from random import Random
from typing import Any

from ..agent.errors import BadInputError, unknown
from ..robot.config.table import plain_keys
from .furnishings import WALLS, Window
from .lamps import LAMPS, USUAL_LAMPS, draw_lamp
from .line import draw_line
from .room import MEASURED_SURROUNDINGS, STANDARD_ROOMS, Room, random_room
from .room_light import AIMS, contrast, far_light
from .surroundings import CONTRASTS, collected_share, generated

DEFAULT_ROOM = "curtained"
RANDOM = "random"
REAL_ROOMS = {
    "curtained": {"floor_lux": 30},
    "living-room": {"floor_lux": 100, "trial_seconds": 60},
    "classroom": {"floor_lux": 300, "trial_seconds": 60},
}
BODIES = {"wheel_diameter": (0.043, 0.082), "track": (0.11, 0.15)}
# How much of the light on the floor comes straight from the windows.
WINDOW_SHARES = (0.1, 0.4)
# A room is lit from the side if its mean light at eye level is this share of that on the floor.
SIDE_LIT = 0.5
ROOM_NAMES = (*REAL_ROOMS, *STANDARD_ROOMS, RANDOM)


def named_room(name: str, seed: int = 0, changes: Mapping[str, Any] | None = None) -> Room:
    """The seed's room of that name. `changes` replaces keys, and the rest is drawn as ever."""
    name, changes = name.lower(), plain_keys(dict(changes or {}))
    if name in REAL_ROOMS:
        lamp = "bulb" if "lumens" in changes else Random(f"lamp {seed}").choice(USUAL_LAMPS)
        usual = {"lamp": "torch" if changes.get("hand") else lamp, "body": "drawn"}
        return _real_room(seed, with_kit(seed, REAL_ROOMS[name] | usual | changes))
    if name not in ROOM_NAMES:
        raise BadInputError(unknown("room", name, ROOM_NAMES))
    room = random_room(seed) if name == RANDOM else STANDARD_ROOMS[name]
    if str(changes.get("lamp")).lower() == "bare":  # it has one, whose light is given as readings
        del changes["lamp"]
    keys = room.model_dump(exclude_unset=True) | with_kit(seed, changes)
    return Room.model_validate(keys) if changes else room


def with_kit(seed: int, given: dict[str, Any]) -> dict[str, Any]:
    """Add the keys that the kind of lamp and of body stand for, where they are not given."""
    lamp, body = (str(given.get(key)).lower() for key in ("lamp", "body"))
    drawn = draw_lamp(lamp, seed) if lamp in LAMPS else {}
    if body == "standard":
        drawn |= {key: Room.model_fields[key].default for key in BODIES}
    elif body == "drawn":
        dice = Random(f"body {seed}")
        drawn |= {key: round(dice.uniform(*span), 3) for key, span in BODIES.items()}
    line = given.get("line")
    if line is True or (isinstance(line, dict) and "points" not in plain_keys(line)):
        given = given | {"line": draw_line(seed) | ({} if line is True else plain_keys(line))}
    return drawn | given


def _real_room(seed: int, given: dict[str, Any]) -> Room:
    """The three lit rooms draw alike, so one seed is one room at three levels of light."""
    dice = Random(f"real room {seed}")

    def between(low: float, high: float) -> float:
        return round(dice.uniform(low, high), 2)

    drawn: dict[str, Any] = {
        "sensor_ahead": 0.08,
        "width": between(3, 5),
        "depth": between(3, 5),
        "field_of_view": between(40, 100),
        "sensitivity": between(0.3, 1.2),
        "wall_reflectance": between(0.3, 0.7),
    }
    if given.get("line"):  # sensors that look down see nothing of the room
        return Room.model_validate(drawn | given)
    # Windows and surroundings depend on these three, so they must be checked first.
    sizes = {key: (drawn | given)[key] for key in ("width", "depth", "field_of_view")}
    shell = Room.model_validate(sizes | {"start_distance": 0.3})
    far = _draw_surroundings(dice, shell.field_of_view)
    drawn["windows"] = _fitting_windows(dice, shell.model_copy(update=far | {"floor_lux": 1}))
    return Room.model_validate(drawn | ({} if "surroundings" in given else far) | given)


def _draw_surroundings(dice: Random, field_of_view: float) -> dict[str, Any]:
    if dice.random() < 0.5:
        return {"surroundings": generated(dice, field_of_view)}
    return {
        "surroundings": dice.choice(MEASURED_SURROUNDINGS),
        "surroundings_turn": dice.randrange(360),
        "surroundings_mirrored": dice.random() < 0.5,
    }


def _fitting_windows(dice: Random, room: Room) -> tuple[Window, ...]:
    """Windows that leave the room's contrast in the range of real rooms.

    A room that is dim at eye level is lit mostly from above, so its windows give less of the light.
    """
    level = far_light(room, AIMS).mean() / collected_share(room.field_of_view)
    for attempt in range(20):
        share = dice.uniform(*WINDOW_SHARES) * min(1.0, float(level) / SIDE_LIT) * 0.8**attempt
        windows = _draw_windows(dice, room.width, room.depth, share)
        if CONTRASTS[0] <= contrast(room.model_copy(update={"windows": windows})) <= CONTRASTS[1]:
            break
    return windows


def _draw_windows(dice: Random, width: float, depth: float, share: float) -> tuple[Window, ...]:
    """One or two, in different walls. About one in three is a glass door."""
    walls = dice.sample(list(WALLS), dice.randint(1, 2))
    windows = []
    for wall in walls:
        length = depth if WALLS[wall][0] else width
        size = min(dice.uniform(0.8, 2.0), length - 0.2)
        at = dice.uniform(-1, 1) * (length - size - 0.1) / 2
        sill = 0.0 if dice.random() < 1 / 3 else 0.9
        keys = {"at": round(at, 2), "width": round(size, 2), "share": round(share / len(walls), 4)}
        windows.append(Window.model_validate(keys | {"wall": wall, "sill": sill}))
    return tuple(windows)
