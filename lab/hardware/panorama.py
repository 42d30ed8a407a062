"""The light all round the robot, and the lights that stand out in it."""

from dataclasses import dataclass

import numpy as np

from ...sim.world import Floats

STEP_DEGREES = 10
DIRECTIONS = np.arange(-180 + STEP_DEGREES, 181, STEP_DEGREES)
# A light stands out if nothing within this many degrees is brighter.
PEAK_DEGREES = 40
# Slipping wheels turn one view against the next by no more than this.
MOST_SLIP = 60
# The lamp's own glow reaches no further round than this.
GLOW_DEGREES = 100
# A second light is named from this share of the lamp's height above the darkest direction, if
# that is this many counts. From the last share on, it competes with the lamp.
SECOND_SHARE, SECOND_COUNTS, RIVAL_SHARE = 0.25, 4.0, 0.8


def wrapped(degrees: float) -> float:
    """The same direction, from above -180 up to 180."""
    return 180 - (180 - degrees) % 360


@dataclass(frozen=True)
class Light:
    degrees: int
    reading: float


@dataclass(frozen=True)
class Panorama:
    """One reading for each of `DIRECTIONS`, which count degrees to the left."""

    readings: Floats

    @classmethod
    def of(cls, directions: Floats, readings: Floats) -> "Panorama":
        """From readings in any directions, by a mean that weighs the nearest ones most."""
        apart = (directions.ravel() - DIRECTIONS[:, None] + 180) % 360 - 180
        weights = np.exp(-((apart / STEP_DEGREES) ** 2))
        return cls(weights @ readings.ravel() / weights.sum(axis=1))

    def at(self, degrees: float) -> Light:
        reading = np.interp(degrees, DIRECTIONS, self.readings, period=360)
        return Light(int(wrapped(degrees)), round(float(reading), 1))

    def lights(self) -> list[Light]:
        return [self.at(degrees) for degrees in DIRECTIONS.tolist()]

    def height(self, light: Light) -> float:
        return light.reading - float(self.readings.min())

    def turned_to(self, degrees: int) -> "Panorama":
        return Panorama(np.interp(DIRECTIONS + degrees, DIRECTIONS, self.readings, period=360))

    def mirrored(self) -> "Panorama":
        return Panorama(np.interp(-DIRECTIONS, DIRECTIONS, self.readings, period=360))

    def beyond(self, other: "Panorama") -> Light:
        """The most light that this has and the other lacks, once the two are lined up."""
        turns = range(-MOST_SLIP, MOST_SLIP + 1, 2)
        gaps = min((self.readings - other.turned_to(by).readings for by in turns), key=np.std)
        wide = Panorama(np.mean([np.roll(gaps, by) for by in range(-2, 3)], axis=0))
        return max(wide.lights(), key=lambda light: light.reading)

    def peaks(self) -> list[Light]:
        """The brightest comes first."""
        reach = PEAK_DEGREES // STEP_DEGREES
        around = np.max([np.roll(self.readings, by) for by in range(-reach, reach + 1)], axis=0)
        peaks = map(self.at, DIRECTIONS[self.readings >= around])
        least = SECOND_SHARE * np.ptp(self.readings)
        return sorted((p for p in peaks if self.height(p) >= least), key=lambda p: -p.reading)

    def second_light(self) -> Light | None:
        """The brightest light but the lamp, which must be at 0 degrees."""
        others = [peak for peak in self.peaks() if abs(peak.degrees) > PEAK_DEGREES]
        others += [light for light in self.lights() if abs(light.degrees) >= GLOW_DEGREES]
        second = max(others, key=lambda light: light.reading)
        least = max(SECOND_COUNTS, SECOND_SHARE * self.height(self.at(0)))
        return second if self.height(second) >= least else None

    def rivals_the_lamp(self, light: Light) -> bool:
        return self.height(light) >= RIVAL_SHARE * self.height(self.at(0))


def direction_in_words(degrees: int) -> str:
    if degrees in (0, 180):
        return "opposite" if degrees else "ahead"
    return f"{abs(degrees)} degrees {'left' if degrees > 0 else 'right'}"
