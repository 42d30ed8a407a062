"""Follow a light that someone holds, such as a phone's torch, and stop short of the hand.

Light is in the sensors' counts.
"""

from functools import reduce
from math import exp, inf, log

from .lamp import Lamp
from .lamp.inputs import NOISE, Eye
from .lamp.trail import EV3_SCALE
from .task import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .lamp.inputs import Vector
    from .step import Reading, Step
    from .task import Moves, Restartable, Setup

# A hand wobbles, so lights within the first of these are the same. The second is a true change.
SAME, CHANGE = 3.0, 5.5
# Of several sensors, one is likelier to change by chance, and to send the robot into the hand.
CHANGE_OF_ANY = 7.0
# A sensor's share of the brightest light is raised to this power, so a window beside it is ignored.
SHARPNESS = 3
# For one sensor, and for several: light below this share of the brightest is dark. Light that stays
# the same for these steps is the room's, and that level then fades by this much a step.
ONE_SENSOR, SEVERAL_SENSORS = (0.5, 12, 0.075), (0.29, 18, 0.2)

# The brightest light so far fades, and the dimmest of an approach rises, by this much a step.
TOP_FADE, LOW_RISE = 0.035, 0.15
# Near the hand it creeps at this share of its speed, for these metres beyond any new record.
CREEP, CREEP_METRES = 0.38, 0.14
# By the number of sensors: a light so far above the darkest is the torch, and no window.
SURELY_A_TORCH = {1: 28.0, 2: 24.0, 3: 21.0}
# With no growing light for these seconds it waits, and then heeds even this faint a change.
LOST_SECONDS, FAINTEST = 20.0, 2.5
BRAKING_STEPS = 6
NO_TORCH = (
    "The robot sees no torch, and waits for one. Hold it about 50 cm away and 10 cm above the "
    "sensors, and shine it at them. In a bright room, draw the curtains."
)


def _toward(old: "Reading", new: "Reading", share: float) -> "Reading":
    return [was + share * (now - was) for was, now in zip(old or new, new)]


class TorchEye(Eye):
    """A torch is never still for long, so it is what outshines the steady light of the room."""

    _room = _level = 0.0  # type: Any
    _steady = 0  # type: Any

    def _above_background(self, reading: "Vector") -> "Vector":
        # Shown as three, one sensor is not smoothed: a torch has no ripple, and moves fast.
        lights = super()._above_background([*reading] * 3 if len(reading) == 1 else reading)
        most = reduce(self._larger, lights) + 1e-9
        return [most * (light / most) ** SHARPNESS for light in lights]

    def _attend(self, reading: "Vector", dark: "Any") -> "tuple[Any, Any]":
        pick, brightest = self._pick, reduce(self._larger, reading)
        lit_share, patience, fade = ONE_SENSOR if len(reading) == 1 else SEVERAL_SENSORS
        faint = reduce(self._larger, self._last) + NOISE < lit_share * self._peak
        dark = faint | (brightest < self._room)
        changed = dark | (abs(brightest - self._level) > SAME)
        self._level = pick(changed, brightest, self._level)
        self._steady = pick(changed, 0, self._steady + 1)
        self._room = pick(self._steady > patience, brightest + SAME, self._room - fade)
        return True, dark

    def wait_anew(self) -> None:
        self._steady = 0


class Torch(Lamp):
    WHEEL_SPEED = 630.0
    LEARNING = {"span": 2, "delay": 1, "hold": 2, "curiosity": 0.4, "alpha": 0.65}
    ROOM = {"hand": True}
    MEASURE = "catches"

    AIM = "follow the torch"
    GOAL = ("arrived", "caught up")
    INPUT_HELP = dict(Lamp.INPUT_HELP, dark="above 0 if it sees no more than the room's own light")
    DOING = {
        "creep": "Creeping up to the torch",
        "wait": "Waiting for the torch to move",
        "turn away": "Turning round, to unwind its cable",
    }
    EVENTS = {"arrived": "caught up with the torch", "lost": "saw no torch", "stuck": "bumped"}

    new_eye = TorchEye  # type: ignore[assignment]
    # All sensors' light, the brightest that driving has led to, and the darkest.
    _light, _top, _darkest = 0.0, -inf, inf
    _smoothed = ()  # type: Reading

    def outline(self, learner: "Restartable") -> "Moves[str]":
        learner.restart()
        while True:
            self._low, self._searched = inf, 0.0
            event = yield from Task.trip(self)
            yield from self.way_out(event)

    def judge(self, step: "Step") -> str:
        """It has caught up when driving has brought the light back to the brightest so far."""
        reading, light = step.next_reading, self._light
        centred = len(reading) == 3 and reading[1] == max(reading)
        straight = centred or step.wheels[0] == step.wheels[1]
        self._low = min(self._low + LOW_RISE, light) if straight else light
        self._top -= TOP_FADE
        if light > self._low + CHANGE:
            self._searched = 0.0
            if light > self._top - SAME:
                return "arrived"
        if step.bumped:
            return "stuck"
        self._searched += step.seconds * (step.phase != "manual")
        if self._searched < LOST_SECONDS:
            return ""
        self.setup.warn(NO_TORCH)
        return "lost"

    def way_out(self, event: str) -> "Moves[None]":
        if event == "arrived":
            yield from self._creep()
            if self._top - self._darkest > SURELY_A_TORCH[len(self._smoothed)]:
                yield from self._wait(CHANGE if len(self._smoothed) == 1 else CHANGE_OF_ANY)
        elif event:
            for _ in range(BRAKING_STEPS):
                yield "wait", (0, 0)
            yield from self._wait(FAINTEST)
        else:
            yield from Task.way_out(self, event)

    def _creep(self) -> "Moves[None]":
        """The light fades when the hand moves on, and also when the robot gets under it."""
        best, start = self._light, self.odometer.ahead
        while self.odometer.ahead < start + CREEP_METRES and self._light > best - SAME:
            if self._light > self._top + SAME / 2:
                start, self._top = self.odometer.ahead, self._light
            best = max(best, self._light)
            yield "creep", (CREEP, CREEP)

    def _wait(self, change: float) -> "Moves[None]":
        """Until a quick and a slow running mean of some sensor differ by this much."""
        quick = slow = self._smoothed
        while all(abs(now - was) < change for now, was in zip(quick, slow)):
            reading = (yield "wait", (0, 0)).next_reading
            quick, slow = _toward(quick, reading, 0.35), _toward(slow, reading, 0.04)

    def begin(self, setup: "Setup") -> None:
        Task.begin(self, setup)  # without the lamp's judge

    def follow(self, step: "Step") -> None:
        """The light of all sensors together, which a small turn hardly changes."""
        super().follow(step)
        self._smoothed = _toward(self._smoothed, step.next_reading, 0.6)
        self._light = EV3_SCALE * log(sum(exp(one / EV3_SCALE) for one in self._smoothed))
        self._darkest = min(self._darkest, self._light)
