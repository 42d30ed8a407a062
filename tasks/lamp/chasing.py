"""Notices that the robot keeps driving toward light that does not grow, such as a window."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..odometry import Odometer

# A light is bright if it is this far up from the darkest view to the brightest.
BRIGHT_SHARE, LEAST_CONTRAST = 0.6, 5
# The memory of the brightest view fades by this many counts a look.
FADE = 0.1
# A chase is this many metres toward a bright light that gains less than this many counts.
CHASE_METRES, LEAST_GROWTH = 0.3, 2
# The warning comes after this many chases with no arrival between them.
MOST_CHASES = 8
CHASING_WARNING = (
    "The robot keeps driving toward light that does not grow, such as a window or a bright wall. "
    "Draw the curtains, switch off other lights, or use a brighter lamp. `lightseeker calibrate` "
    "shows where the other light comes from."
)


class ChaseCounter:
    def __init__(self, odometer: "Odometer") -> None:
        self._odometer = odometer
        self._darkest = float("inf")
        self.clear()
        self.restart()

    def clear(self) -> None:
        """The robot has found the lamp."""
        self._brightest, self._count, self.too_many = 0.0, 0, False

    def restart(self) -> None:
        self._lights = []  # type: list[float]
        self._began = self._odometer.ahead

    def look(self, light: float) -> bool:
        """Takes the brightest sensor's reading. True if the brightest light has stopped growing."""
        if light < self._darkest:
            self._darkest = light
        # The lamp from close by must not make everything else look dark.
        self._brightest = max(light, self._brightest - FADE)
        contrast = self._brightest - self._darkest
        if contrast < LEAST_CONTRAST or light < self._darkest + BRIGHT_SHARE * contrast:
            self.restart()
            return False
        lights = self._lights
        lights.append(light)
        if self._odometer.ahead - self._began < CHASE_METRES:
            return False
        third = len(lights) // 3 or 1
        chased = abs(sum(lights[-third:]) - sum(lights[:third])) < LEAST_GROWTH * third
        self._count += chased
        self.too_many = self._count >= MOST_CHASES
        self.restart()
        return chased and light >= self._brightest - LEAST_CONTRAST
