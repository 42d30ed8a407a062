"""The light sensors and the bumper."""

from ..interface import LIGHT_SENSOR, TOUCH_SENSOR, Clock, GlitchError
from .device_types import COLOUR_SENSOR, NXT_LIGHT_SENSOR
from .ports import Port

READ_TRIES = 4
SECONDS_BETWEEN_TRIES = 0.005
SETTLE_SECONDS = 0.1
# The driver repeats a silent colour sensor's last value, and notices the silence after this long.
SECONDS_TO_NOTICE_SILENCE = 0.7
# Driver: what its modes begin with, counts a percent, and its lowest and highest count.
SCALES = {COLOUR_SENSOR: (b"COL-", 1, 0, 100), NXT_LIGHT_SENSOR: (b"", 10, -250, 1250)}


class LightSensor(Port):
    CLASS, KINDS = "lego-sensor", (LIGHT_SENSOR,)
    WANTED = "an EV3 colour sensor or an NXT light sensor"

    retries = 0

    def __init__(self, port: object, role: str, clock: Clock, sensor_mode: str) -> None:
        super().__init__(port, role, clock)
        self._wanted_mode = sensor_mode.upper().encode()

    def _prepare(self) -> None:
        prefix, self._counts, self._lowest, self._highest = SCALES[self.driver]
        self._mode = prefix + self._wanted_mode
        self._set("mode", self._mode)
        # Until then the value may still be one of the mode before.
        self._settled = self._clock.now() + SETTLE_SECONDS  # type: float | None
        self._last_count, self._heard = None, 0.0  # type: tuple[int | None, float]

    def read(self, now: float) -> float:
        if self._device is None:
            self.attach()
        if self._settled is not None:
            self._clock.sleep(max(0.0, self._settled - self._clock.now()))
            self._settled = None
        failures = 0
        while True:
            try:
                light = self._sample(now, failures > 0)
            except GlitchError:
                failures += 1
                if self._device is None or failures == READ_TRIES:
                    self.release()  # so that the next try sets the mode again
                    raise
                self._clock.sleep(SECONDS_BETWEEN_TRIES)
            else:
                self.retries += failures
                return light

    def _sample(self, now: float, check_mode: bool) -> float:
        # A colour sensor that has lost sync with the brick passes through its other modes.
        if check_mode and self._get("mode").strip() != self._mode:
            raise GlitchError("{} has left its mode. Check the cable.".format(self._place))
        count = int(self._get("value0"))
        if not self._lowest <= count <= self._highest:
            raise GlitchError("{} gave {}, which is no light level.".format(self._place, count))
        if count != self._last_count:
            self._last_count, self._heard = count, now
        elif now - self._heard > SECONDS_TO_NOTICE_SILENCE and self.driver == COLOUR_SENSOR:
            # Steady light, or silence? Setting the mode succeeds only if the sensor answers.
            self._set("mode", self._mode)
            self._heard = now
        light = count / self._counts
        return light if 0 <= light <= 100 else min(100.0, max(0.0, light))


class Bumper(Port):
    CLASS, KINDS, WANTED = "lego-sensor", (TOUCH_SENSOR,), "a touch sensor"

    def pressed(self) -> bool:
        try:
            return self._device is not None and int(self._get("value0")) == 1
        except GlitchError:  # the next reading looks for it again
            self.release()
            return False
