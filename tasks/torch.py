"""Follow a light that someone holds, such as a phone's torch, and stop short of the hand.

Light is in the sensors' counts.
"""

from functools import reduce
from math import exp, inf, log, sqrt

from .lamp import Lamp
from .lamp.inputs import NOISE, ROOM_MEMORY, Adaptation, Eye
from .lamp.trail import EV3_SCALE
from .task import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .lamp.inputs import Vector
    from .step import Reading, Step
    from .task import Moves, Restartable, Setup

# A sensor is noisy and a hand wobbles, so readings within this much are the same.
SAME = 3.5
# Each of three sensors' share of the brightest is raised to this power, to ignore a window nearby.
SHARPNESS = 4
# One sensor can aim only by taking light below this share of the brightest for dark.
LIT_SHARE = 0.55
# Light that stays the same for these steps is the room's: for one sensor, and for several.
PATIENCE = (4, 12)

# The torch is near at this much evidence. Each count below the brightest so far costs `SHORTFALL`.
NEAR, SHORTFALL = 21.0, 2.6
# The brightest so far fades by this much a step, since the hand may hold the torch differently.
TOP_FADE = 0.025
# It creeps at this share of its speed. A count of growth in the light stands for these metres.
CREEP, METRES_A_COUNT = 0.36, 0.03
# It creeps for at most the first of these metres, and learns to go only the second beyond the
# place at which the person usually moves on. It learns that at this rate.
LONGEST_REACH, SPARE_REACH, REACH_RATE = 0.5, 0.04, 0.14
# A wobble changes a reading by up to this share of the light. What goes beyond is added up, and at
# this sum the torch has moved (a CUSUM test).
WOBBLE, MOVED = 0.29, 11.0
LOST_SECONDS, BRAKING_STEPS = 20.0, 5
NO_TORCH = (
    "The robot sees no torch, and waits for one. Hold it about 50 cm away and 10 cm above the "
    "sensors, and shine it at them. In a bright room, draw the curtains."
)


class TorchEye(Eye):
    """A torch grows or wobbles, so light that stays the same is the room's."""

    # A torch moves, so one sensor forgets its brightest light as soon as several do.
    SEVERAL_SENSORS = Adaptation(ROOM_MEMORY, 25.0, 0.02, 0.38)
    ONE_SENSOR = SEVERAL_SENSORS._replace(lit_share=0.8)

    _room = _level = 0.0  # type: Any
    _steady = 0  # type: Any

    def _above_background(self, reading: "Vector") -> "Vector":
        # Shown as three, one sensor is not smoothed: a torch has no ripple, and moves fast.
        lights = super()._above_background([*reading] * 3 if len(reading) == 1 else reading)
        if len(reading) < 3:
            return lights
        most = reduce(self._larger, lights) + 1e-9
        return [most * (light / most) ** SHARPNESS for light in lights]

    def _attend(self, reading: "Vector", dark: "Any") -> "tuple[Any, Any]":
        pick, brightest, several = self._pick, reduce(self._larger, reading), len(reading) > 1
        dark = brightest < self._room
        if not several:
            dark = dark | (self._middle + NOISE < LIT_SHARE * self._peak)
        changed = dark | (abs(brightest - self._level) > SAME)
        self._level = pick(changed, brightest, self._level)
        self._steady = pick(changed, 0, self._steady + 1)
        # It soon forgets the room's level, since the torch may be dimmer than a window.
        self._room = pick(self._steady > PATIENCE[several], brightest + SAME, self._room - 1)
        return True, dark

    def wait_anew(self) -> None:
        self._steady = 0


class Torch(Lamp):
    WHEEL_SPEED = 630.0
    LEARNING = {"span": 2, "delay": 1, "hold": 2, "curiosity": 0.1, "alpha": 0.4}
    LEARNING.update(brighter=2.6, steadier=0.4)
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
    _reading = ()  # type: Reading
    # All sensors' light, the brightest that it has been, and the darkest reading.
    _light, _top, _darkest = 0.0, 0.0, inf
    _reach = LONGEST_REACH

    def outline(self, learner: "Restartable") -> "Moves[str]":
        learner.restart()
        while True:
            self._low, self._searched = inf, 0.0
            event = yield from Task.trip(self)
            yield from self.way_out(event)

    def judge(self, step: "Step") -> str:
        """A near torch has grown on the way, outshines the room, and is as bright as any so far."""
        light, (left, right) = self._light, step.wheels
        centred = len(self._reading) == 3 and self._reading[1] == max(self._reading)
        self._low = min(self._low, light) if centred or left == right else light
        self._top = max(self._top - TOP_FADE, light)
        growth, contrast, shortfall = light - self._low, light - self._darkest, self._top - light
        if left + right > 0 and growth + contrast - SHORTFALL * shortfall > NEAR:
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
            crept = yield from self._keep_near(self._reach)
            self._reach += REACH_RATE * (min(crept + SPARE_REACH, LONGEST_REACH) - self._reach)
        elif event:
            for _ in range(BRAKING_STEPS):
                yield "wait", (0, 0)
            yield from self._keep_near(-inf)
        else:
            yield from Task.way_out(self, event)

    def _keep_near(self, reach: float) -> "Moves[float]":
        """Creep up to `reach` and then stand, until the torch moves. Return how far it crept.

        It never drives into fading light: a raised torch fades as the robot gets under it.
        """
        start, top, best = self.odometer.ahead, self._top, self._light
        seen, moved, bumped = self._reading, 0.0, False
        while True:
            crept = self.odometer.ahead - start + METRES_A_COUNT * (best - top)
            if moved > MOVED:
                self._top = max(top, best)
                return crept
            # The mean of several sensors is less noisy.
            if crept < reach and not bumped and self._light > best - SAME / sqrt(len(seen)):
                seen = self._reading
                bumped = (yield "creep", (CREEP, CREEP)).bumped
            else:
                yield "wait", (0, 0)
            best = max(best, self._light)
            change = max(abs(now - was) for now, was in zip(self._reading, seen))
            moved = max(0.0, moved + change - max(SAME, WOBBLE * (best - self._darkest)))

    def begin(self, setup: "Setup") -> None:
        Task.begin(self, setup)  # without the lamp's judge

    def follow(self, step: "Step") -> None:
        """The mean light on the sensors, which a small turn hardly changes."""
        super().follow(step)
        reading = self._reading = step.next_reading
        self._light = EV3_SCALE * log(sum(exp(one / EV3_SCALE) for one in reading) / len(reading))
        self._darkest = min(self._darkest, *reading)
