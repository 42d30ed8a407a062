"""The values that a fit reports, and how well each must be known to count as pinned down."""

import math
from typing import NamedTuple


class Quantity(NamedTuple):
    meaning: str
    low: float
    high: float
    # Pinned down means known to within this much, plus this share of the value.
    within: float
    share: float = 0.0
    # Doubt that no log removes, because the fitted model is simpler than a room.
    least_doubt: float = 0.0


QUANTITIES = {
    # Simple rooms only.
    "facing": Quantity("reading when facing the lamp at 1 m", 0, 1000, 0.5, 0.1),
    "background": Quantity("reading when facing away", 0, 100, 1, 0.05),
    "window": Quantity("how much brighter one direction is", 0, 100, 1, 0.2),
    "falloff": Quantity("light fades as distance to this power", 0, 4, 0.3),
    # Lit rooms only.
    "lamp_reading": Quantity("what the lamp alone reads at 1 m", 0, 1000, 0.5, 0.1),
    "room_readings": Quantity("without the lamp's beam, every 45° to the left", 0, 1000, 5, 0, 2.5),
    "lumens": Quantity("of the lamp", 0, 100_000, 0, 0.1),
    "lamp_height": Quantity("metres above the sensors", 0, 2, 0.04),
    "lamp_beam": Quantity("degrees, to half the light; 360 is all sides", 10, 360, 0, 0.25),
    "sensitivity": Quantity("counts of the converter for each lux", 0.001, 100, 0, 0.3),
    "floor_lux": Quantity("light on the floor", 0, 100_000, 0),
    "sensor_ahead": Quantity("metres ahead of the axle", -0.14, 0.14, 0.04),
    # Both.
    "sensor_angles": Quantity("degrees to the left", -180, 180, 8),
    "field_of_view": Quantity("degrees, to half the light", 10, 175, 0, 0.15),
    "sensor_gains": Quantity("against the middle sensor, or the mean of two", 0, 5, 0.08),
    "sensor_offsets": Quantity("against the middle sensor, or the mean of two", -50, 50, 2),
    "noise": Quantity("counts, with what the model misses", 0, 50, 0.1, 0.2),
    "delay": Quantity("seconds by which readings are late", 0, 1, 0.03),
    "lag": Quantity("seconds that the motors take to respond", 0, 2, 0.03, 0.1),
    "wheel_diameter": Quantity("metres", 0.01, 0.3, 0, 0.1),
    "track": Quantity("metres between the wheels", 0.03, 1, 0, 0.1),
    "motor_gains": Quantity("left, right", 0, 5, 0.04),
    "slip": Quantity("spread of a wheel's way in a step", 0, 1, 0.03, 0.25),
    "turn_rate": Quantity("degrees a second in a spin", 0, math.inf, 0, 0.08),
}
EACH_SENSOR = ("sensor_angles", "sensor_gains", "sensor_offsets")
