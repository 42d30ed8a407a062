"""The numbers that a fit looks for, and the room that they stand for."""

import math
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...sim.room import EV3_KNEE, Room
from ...sim.surroundings import collected_share
from ...sim.world import Floats

Values = dict[str, float]
USUAL = Room()
USUAL_LUMENS = 806.0
LAGS = (0.01, 0.6)
SIDE_SENSOR = {"angle": USUAL.sensor_angles[0], "gain": 1.0, "offset": 0.0}
# The log of a lit room's light is a sum of waves around the compass. Each has a cosine and a
# sine, which may well be this large.
WAVE_LEEWAYS = (0.6, 0.4, 0.25, 0.15, 0.08, 0.05)
WAVE_NAMES = [f"{part}{k + 1}" for k in range(len(WAVE_LEEWAYS)) for part in ("cos", "sin")]
# A beam's log light is a cosine around the lamp. With a smaller swing, it shines to all sides.
BEAM_LEEWAY, LEAST_BEAM = 1.5, 1.0
DIRECTIONS = np.radians(np.arange(0, 360, 10))


def waves(directions: Floats, count: int = len(WAVE_LEEWAYS)) -> Floats:
    """One row for each of `WAVE_NAMES`."""
    return np.array(
        [part(k * directions) for k in range(1, count + 1) for part in (np.cos, np.sin)]
    )


WAVES = waves(DIRECTIONS)


@dataclass(frozen=True)
class Guess:
    """Where a search starts."""

    path: Floats
    values: Values  # of some of the unknowns
    # Steps in which the lamp or a wall may have stopped the robot.
    blocked: NDArray[np.bool_]


class Unknowns:
    """What is likely before the log is read, or `known`, and by how much it may well be off.

    In a simple room, `log_lamp` and `background` are readings. In a lit one, they are the logs of
    the lamp's light at 1 m and of the room's typical light, in units of the EV3 curve's knee.
    """

    def __init__(self, rough: Values, response: str, sensors: int, known: Values) -> None:
        self.response, self._sensors = response, sensors
        self.real = real = response == "ev3"
        lamp = math.exp(rough["log_lamp"])
        table = {
            "log_lamp": (rough["log_lamp"], 1.5),
            "background": (rough["background"], 2 if real else 20),
            "middle_angle": (0, 4),
            "log_field_of_view": (math.log(70 if real else USUAL.field_of_view), 0.4),
            "delay": (0.04, 0.08),
            "log_lag": (math.log(USUAL.lag), 0.7),
            "log_wheel": (math.log(USUAL.wheel_diameter), 0.15),
            # Degrees that the robot spins for each degree of its wheels.
            "log_turn": (math.log(USUAL.wheel_diameter / USUAL.track), 0.6),
            "motor_balance": (0, 0.1),
        }
        if real:
            leeways = np.repeat(WAVE_LEEWAYS, 2).tolist()
            table |= {name: (0, leeway) for name, leeway in zip(WAVE_NAMES, leeways, strict=True)}
            table |= {"sensor_ahead": (0.05, 0.04), "middle_gain": (1, 0.05)}
            table["lamp_height"] = (0.08, 0.08)
            table |= dict.fromkeys(("beam_x", "beam_y"), (0, 1e-4))
            table["log_lumens"] = (math.log(USUAL_LUMENS), 0.4)
        else:
            table["falloff"] = (USUAL.falloff, 0.4)
            table |= {"window_x": (0.01 * lamp, 0.2 * lamp), "window_y": (0, 0.2 * lamp)}
        for side in ("left", "right")[: sensors - 1]:
            table |= {
                f"{side}_angle": (math.copysign(45, rough[f"{side}_angle"]), 25),
                f"{side}_gain": (1, 0.1 if real else 0.3),
                f"{side}_offset": (0, 2 if real else 10),
            }
        table |= {name: (value, 1e-4) for name, value in known.items() if name in table}
        self.names = list(table)
        self.likely, self.leeway = np.array(list(table.values())).T

    def with_beam(self) -> "Unknowns":
        """The lamp need no longer shine alike to all sides."""
        freed = copy(self)
        freed.leeway = np.where(np.isin(self.names, ("beam_x", "beam_y")), BEAM_LEEWAY, self.leeway)
        return freed

    def scaled(self, values: Values) -> Floats:
        """These values as a point for the search: in leeways from what is likely."""
        numbers = [values.get(*usual) for usual in zip(self.names, self.likely, strict=True)]
        return np.asarray((numbers - self.likely) / self.leeway)

    def values(self, scaled: Floats) -> Values:
        return dict(zip(self.names, (self.likely + self.leeway * scaled).tolist(), strict=True))

    def room_table(self, scaled: Floats) -> dict[str, Any]:
        """Unchecked, so that a search can cross limits such as a delay of 0 smoothly."""
        found = self.values(scaled)
        field_of_view = min(max(math.exp(found["log_field_of_view"]), 10), 175)
        light = _real_light(found, field_of_view) if self.real else _simple_light(found)
        return {
            "response": self.response,
            **light,
            **self._sensor_table(found),
            "field_of_view": field_of_view,
            "sensor_spread": 0.0,
            "delay": found["delay"],
            "wheel_diameter": math.exp(found["log_wheel"]),
            "track": math.exp(found["log_wheel"] - found["log_turn"]),
            "motor_gains": (1 + found["motor_balance"], 1 - found["motor_balance"]),
            "motor_spread": 0.0,
            "lag": min(max(math.exp(found["log_lag"]), LAGS[0]), LAGS[1]),
        }

    def _sensor_table(self, found: Values) -> dict[str, Any]:
        """The middle sensor is the yardstick. Of two sensors, their mean takes its place."""
        aim, gain = found["middle_angle"], found.get("middle_gain", 1.0)
        left = [found.get(f"left_{name}", usual) for name, usual in SIDE_SENSOR.items()]
        if self._sensors == 3:
            right = [found[f"right_{name}"] for name in SIDE_SENSOR]
        else:
            left, right = [aim + left[0], *left[1:]], [aim - left[0], 2 - left[1], -left[2]]
        return {
            "sensor_angles": (left[0], aim, right[0]),
            "sensor_gains": (gain * left[1], gain, gain * right[1]),
            "sensor_offsets": (left[2], 0.0, right[2]),
        }


def _simple_light(found: Values) -> dict[str, Any]:
    return {
        "facing": found["background"] + math.exp(found["log_lamp"]),
        "background": found["background"],
        "window": math.hypot(found["window_x"], found["window_y"]),
        "window_direction": math.degrees(math.atan2(found["window_y"], found["window_x"])),
        "falloff": found["falloff"],
    }


def _real_light(found: Values, field_of_view: float) -> dict[str, Any]:
    lumens = math.exp(found["log_lumens"])
    lux_a_unit = lumens / (4 * math.pi) / math.exp(found["log_lamp"])
    lux = lux_a_unit * np.exp(found["background"] + [found[n] for n in WAVE_NAMES] @ WAVES)
    # Level sensors do not see what falls on the floor, so take it to be as bright as the walls.
    floor_lux = float(lux.mean()) / collected_share(field_of_view)
    return {
        "lumens": lumens,
        "sensitivity": EV3_KNEE / lux_a_unit,
        "floor_lux": floor_lux,
        "surroundings": tuple((lux / floor_lux).tolist()),
        "sensor_ahead": found["sensor_ahead"],
        "lamp_height": abs(found["lamp_height"]),
        "beam": complex(found["beam_x"], found["beam_y"]),
    }
