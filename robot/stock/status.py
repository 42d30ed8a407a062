"""What the brick reports with every step, and the checks that it can be used."""

from collections.abc import Sequence
from itertools import islice
from math import isnan
from typing import Any

from ..config.wiring import Wiring
from ..interface import AA_CELLS, RECHARGEABLE_PACK, Battery
from .codec import LIGHT_MODES, Command
from .devices import LIGHT_SENSORS, wiring_problems

PRESSED_PERCENT = 50


class Status:
    """The reply to `ask_status`."""

    def __init__(
        self, results: Sequence[Any], wiring: Wiring, sensor_mode: str = "ambient"
    ) -> None:
        values = iter(results)
        found = {port: (next(values), next(values)) for port in wiring.ports()}
        self.types = {port: kind for port, (kind, _) in found.items()}
        self._percent = next(values)
        bumper: list[float] = list(islice(values, 3)) if wiring.bumper else [0, 0, 0]
        self._pressed, self._rises, self._falls = bumper
        self.lights: tuple[float, ...] = tuple(islice(values, len(wiring.sensors)))
        *self.degrees, self._volts = values
        self.problems = list(wiring_problems(wiring, self.types))
        # Reading the lights changes their mode, and the first values may belong to the old one.
        self.just_changed_mode = []
        for port, light in zip(wiring.sensors, self.lights, strict=True):
            if self.types[port] not in LIGHT_SENSORS:
                continue
            if found[port][1] != LIGHT_MODES[sensor_mode]:
                self.just_changed_mode.append(port)
            if isnan(light):
                self.problems += [f"The sensor on port {port} gives no reading, as if unplugged."]
            elif not 0 <= light <= 100:
                self.problems.append(f"The sensor on port {port} gave {light:g}, outside 0 to 100.")

    def bumped_since(self, earlier: "Status") -> bool:
        """Pressed now, or pressed and released in between, which makes one edge of each kind."""
        came_and_went = self._rises > earlier._rises and self._falls > earlier._falls
        return bool(self._pressed > PRESSED_PERCENT or came_and_went)

    def battery(self) -> Battery:
        # The gauge reads empty at the warning level, so only the pack can show 0 this high up.
        is_pack = self._percent == 0 and self._volts > AA_CELLS[0] + 0.1
        return Battery(self._volts, *(RECHARGEABLE_PACK if is_pack else AA_CELLS))


def ask_status(wiring: Wiring, sensor_mode: str = "ambient") -> Command:
    """The one-byte results come first, so that the reply needs little padding."""
    command = Command()
    for port in wiring.ports():
        command.type_and_mode(port)
    command.battery_percent()
    if wiring.bumper:
        command.touch(wiring.bumper).touch_edges(wiring.bumper)
    for sensor in wiring.sensors:
        command.light(sensor, sensor_mode)
    for motor in wiring.motors:
        command.degrees_turned(motor)
    return command.battery_volts()
