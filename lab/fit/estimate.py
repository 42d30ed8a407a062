"""Estimates a room from a recording, and how sure each of its values is."""

import cmath
import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...agent.errors import BadInputError
from ...sim.room import EV3_KNEE, EV3_SCALE, RESPONSES, Room
from ...sim.surroundings import toward
from ...sim.world import Floats
from ..hardware import spin
from .candidates import best_fits
from .model import LIGHT, Model
from .quantities import EACH_SENSOR, QUANTITIES
from .recording import Recording
from .search import Search
from .unknowns import LEAST_BEAM, USUAL

# From one distance, the response cannot be told from the shape of a sensor's field of view.
LEAST_RANGE = 1.3
# In a lit room, a window can pass for the lamp, unless the robot came so near that the lamp
# outshone the room by this many counts.
LEAST_LEAD = 12.0
LEAST_DEGREES = 200  # of the wheels: about 10 cm
# To rule out a beam, the robot must have been on so many of the lamp's eight sides.
LEAST_SIDES = 6
NEED_THE_LAMP = ["lamp_reading", "lamp_height", "lamp_beam", "room_readings", "sensitivity"]
NEED_THE_LAMP += ["sensor_ahead", "field_of_view"]
REPORTED_DIRECTIONS = np.radians(np.arange(0, 360, 45))
DRAWS = 200


@dataclass(frozen=True)
class Value:
    value: Any  # a number, or one for each sensor, motor or direction
    # Three standard deviations, of the least certain one. None if this log cannot tell the value.
    give_or_take: float | None
    pinned: bool
    why_not: str = ""


@dataclass(frozen=True)
class Fit:
    room: Room
    values: dict[str, Value]
    # The kinds of light response that the log allows, best first.
    responses: list[str]
    recording: Recording
    fitted: Floats

    def unpinned(self) -> list[str]:
        names = [name for name, value in self.values.items() if not value.pinned]
        return ["response"] * (len(self.responses) > 1) + names

    def misfit(self) -> float:
        """The root mean square of measured minus fitted readings, in counts."""
        return float(np.sqrt(np.mean((self.fitted - self.recording.readings) ** 2)))


def estimate(
    recording: Recording, wheel_diameter: float | None = None, lumens: float | None = None
) -> Fit:
    """Readings measure neither a length nor an amount of light, so these two must be given."""
    readings = recording.readings
    if spin.swings(readings).min() < max(spin.LEAST_SWING, 3.5 * spin.noise_of(readings)):
        raise BadInputError(
            "The light hardly changes in this log, on one sensor or on all, so there is nothing "
            "to fit. Run `lightseeker calibrate` to find out why, then record again."
        )
    model = Model(recording)
    given = {"log_wheel": wheel_diameter, "log_lumens": lumens}
    fits = best_fits(model, {name: math.log(value) for name, value in given.items() if value})
    if not fits:
        raise BadInputError(
            "No room explains this log: the light does not follow the wheels. Run `lightseeker "
            "calibrate` to test the wiring, then record a minute of `learn` with one fixed lamp."
        )
    best, *others = fits
    responses = [fit.unknowns.response for fit in fits]
    nearest, furthest = np.exp(np.percentile(best.path[:, 0], [5, 95]))
    if furthest < LEAST_RANGE * nearest:
        responses += [*RESPONSES, "ev3"]
    alike = [one for one in others if one.unknowns.real == best.unknowns.real]
    table = {key: _rounded(value) for key, value in _table(best, best.shared).items()}
    room = Room.model_validate(_room_keys(table))
    fitted = np.clip(readings + best.errors(best.shared, best.path)[:, LIGHT], 0, 100)
    return Fit(room, _values(best, alike), list(dict.fromkeys(responses)), recording, fitted)


def _room_keys(table: dict[str, Any]) -> dict[str, Any]:
    """Within the limits of a room file."""
    room = {key: value for key, value in table.items() if key in Room.model_fields}
    for name in room.keys() & QUANTITIES.keys():
        room[name] = np.clip(room[name], QUANTITIES[name].low, QUANTITIES[name].high).tolist()
    if room.get("lamp_beam") == 360:
        del room["lamp_beam"]
    if "facing" in room:
        room["facing"] = max(room["facing"], room["background"])
    return room


def room_readings(table: dict[str, Any], directions: Floats) -> Floats:
    """What the middle sensor reads in a fitted lit room, without the lamp's beam."""
    lux = table["floor_lux"] * toward(table["surroundings"], directions)
    return np.asarray(_reading(table, lux))


def _reading(table: dict[str, Any], lux: Any) -> Any:
    return table["sensor_gains"][1] * EV3_SCALE * np.log1p(table["sensitivity"] * lux / EV3_KNEE)


def _with_beam(table: dict[str, Any]) -> dict[str, Any]:
    """The search's beam, which is smooth, as that of a room file. The lumens stay as they are."""
    beam, lux = table.pop("beam"), table["lumens"] / (4 * math.pi)
    if abs(beam) < LEAST_BEAM:
        return table | {"lamp_reading": _reading(table, lux), "lamp_beam": 360}
    lux *= math.exp(abs(beam))
    width = 2 * math.degrees(math.acos(1 - math.log(2) / abs(beam)))
    brighter = (
        USUAL.model_copy(update={"lumens": table["lumens"], "lamp_beam": width}).candela / lux
    )
    return table | {
        "lamp_reading": _reading(table, lux),
        "lamp_beam": width,
        "lamp_aim": math.degrees(cmath.phase(beam)),
        "sensitivity": table["sensitivity"] / brighter,
        "floor_lux": table["floor_lux"] * brighter,
    }


def _table(found: Search, shared: Floats) -> dict[str, Any]:
    table = found.unknowns.room_table(shared)
    if found.unknowns.real:
        table = _with_beam(table)
        table["room_readings"] = room_readings(table, REPORTED_DIRECTIONS)
    return table | {
        # The simulator rounds its readings, which adds the rest.
        "noise": math.sqrt(max(0.0, found.noise**2 - spin.ROUNDING_NOISE**2)),
        "slip": found.slip,
        "turn_rate": found.model.recording.wheel_speed * table["wheel_diameter"] / table["track"],
    }


def _untold(best: Search) -> dict[str, str]:
    """The values that no amount of such driving can tell, each with the reason."""
    reasons: dict[str, str] = {}
    recording = best.model.recording
    if len(recording.places) == 1:
        reasons |= dict.fromkeys(EACH_SENSOR, "one sensor has no other to compare with")
    if best.unknowns.real:
        reasons["floor_lux"] = "level sensors do not see what falls on the floor"
        sides = np.unique(best.path[:, 1:].sum(axis=1) % math.tau // (math.tau / 8))
        if len(sides) < LEAST_SIDES and "lamp_aim" not in _table(best, best.shared):
            reasons["lamp_beam"] = "from inside, a beam looks like a bulb that shines to all sides"
        brightest = spin.smoothed(recording.readings, 3).max()
        lead = brightest - _table(best, best.shared)["room_readings"].max()
        if lead < LEAST_LEAD or np.ptp(best.path[:, 0]) < math.log(2):
            reasons |= dict.fromkeys(NEED_THE_LAMP, "the robot never came near the lamp")
    elif np.ptp((recording.speeds.mean(axis=1) * recording.seconds).cumsum()) < LEAST_DEGREES:
        reasons |= dict.fromkeys(("facing", "falloff"), "the robot only turned on the spot")
    return reasons


def _values(best: Search, others: list[Search]) -> dict[str, Value]:
    """Doubt comes from the noise, and from the other fits that are nearly as good."""
    draws = np.random.default_rng(0).multivariate_normal(
        best.shared, best.covariance, DRAWS, check_valid="ignore"
    )
    drawn = [_table(best, shared) for shared in draws]
    close = [_table(one, one.shared) for one in (best, *others)]
    # A log shows how the sensors differ far better than how they all differ from the EV3's curve.
    for table in (*drawn, *close):
        table["sensor_gains"] = np.divide(table["sensor_gains"], table["sensor_gains"][1])
    untold, values = _untold(best), {}
    for name, quantity in QUANTITIES.items():
        if name not in close[0]:
            continue
        own = best.model.recording.places if name in EACH_SENSOR else ...
        found = np.array([np.array(table[name])[own] for table in close])
        value = found[0].clip(quantity.low, quantity.high)
        if name in untold:
            values[name] = Value(_rounded(value), None, False, untold[name])
            continue
        spread = np.std([table[name] for table in drawn], axis=0)[own]
        if name in best.doubts:
            spread = value * best.doubts[name]
        doubt = float(np.hypot(3 * spread, abs(found - found[0]).max(axis=0)).max())
        doubt = math.hypot(doubt, quantity.least_doubt)
        pinned = doubt <= quantity.within + quantity.share * float(np.abs(value).max())
        values[name] = Value(_rounded(value), float(f"{doubt:.2g}"), pinned)
    return values


def _rounded(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return list(map(_rounded, value))
    return round(float(f"{value:.3g}"), 4) + 0.0
