"""Tells that the robot has arrived or is stuck, and gets it out, so that nobody has to."""

from math import inf

from .arrival import FULL_SCALE, ArrivalDetector, LightMeter
from .chasing import CHASING_WARNING, ChaseCounter
from .range_finder import RangeFinder
from .stuck import StallDetector, StandstillDetector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..odometry import Odometer
    from ..step import Reading, Step
    from ..task import Setup
    from ..way_out import WayOut

    # A phase of the log, and the two wheel shares of one step.
    Move = tuple[str, Sequence[float]]

# Whatever can wait is checked only this often, to save time on the brick.
SECONDS_BETWEEN_LOOKS = 0.2
# The robot has left the lamp when the light is this many counts below that of its arrival.
LEFT_THE_LAMP = 6
# A bump within this many metres of the lamp is an arrival.
BUMP_ARRIVES = 0.4
UNSURE = "unsure"


class HandsFree:
    def __init__(self, setup: "Setup", odometer: "Odometer", way_out: "WayOut") -> None:
        self._setup, self.odometer, self._way_out = setup, odometer, way_out
        self._arrive_at = setup.drive["arrive_at"]
        self._steps_a_look = max(1, round(SECONDS_BETWEEN_LOOKS / setup.drive["step_seconds"]))
        self._next_look = self._steps_a_look
        self._logarithmic = setup.logarithmic  # type: ignore[attr-defined]
        self._meter = LightMeter(self._logarithmic)
        self._arrival = ArrivalDetector(odometer, self._meter)
        self._range = RangeFinder(self, odometer, self._meter)
        self._stall = StallDetector(setup, odometer)
        self._standstill = StandstillDetector(odometer, odometer.stride * self._steps_a_look)
        self.chases = ChaseCounter(odometer)
        self._stalled = False
        self._arrived_at = self._forward = 0.0
        self.raw = ()  # type: Reading

    @property
    def at_lamp(self) -> bool:
        """It has arrived and has not left since."""
        return bool(self._arrived_at)

    @property
    def approached(self) -> bool:
        """On this trip, driving forward has made a light grow as a lamp's does."""
        return self._arrival.measured or self._range.measured

    def restart(self) -> None:
        """The next reading does not follow on from the last."""
        for part in (self._arrival, self._range, self._stall, self._standstill, self.chases):
            part.restart()

    def follow(self, step: "Step") -> None:
        raw = self.raw = step.raw
        self._forward = self.odometer.add(step.wheels, step.seconds)
        self._stalled = False
        self._next_look -= 1
        if not self._next_look:
            self._next_look = self._steps_a_look
            self._stalled = self._stall.look(max(raw))
            if min(raw) < self._meter.darkest and self._meter.darken(raw):
                self._arrival.clear_trail()
        if self._arrived_at and max(raw) < self._arrived_at - LEFT_THE_LAMP:
            self._arrived_at = 0.0

    def judge(self, step: "Step") -> str:
        """`UNSURE` asks for a `glance`."""
        forward, may_glance = self._forward, step.phase != "manual"
        if self.chases.too_many:
            self._setup.warn(CHASING_WARNING)
        if self._arrived_at:
            return ""
        raw, arrival = self.raw, self._arrival
        light = max(raw)
        glancing = may_glance and len(raw) < 3 and light < FULL_SCALE
        seems_near = arrival.look(raw, light, forward)
        if seems_near and not glancing:
            return self._arrive()
        if light >= self._arrive_at and (len(raw) < 3 or raw[1] >= self._arrive_at):
            return self._arrive()
        if self._stalled or (forward > 0 and step.bumped):
            return self._arrive() if arrival.distance <= BUMP_ARRIVES else "stuck"
        if light >= FULL_SCALE and forward > 0 and arrival.distance == inf:
            return "stuck"  # dazzled before it could measure, so it needs a longer approach
        if self._next_look == self._steps_a_look:
            # On a sensor whose curve levels off, the lamp grows only until the robot touches it.
            if self.chases.look(light) and self.approached and not self._logarithmic:
                return self._arrive()
            if self._standstill.look(raw, light):
                return "stuck"
        return UNSURE if glancing and self._range.is_due(light, forward, seems_near) else ""

    def glance(self) -> "Iterator[Move]":
        """Make each move and `follow` it before taking the next. Then call `judge_glance`."""
        return self._range.glance()

    def judge_glance(self) -> str:
        return self._arrive() if self._range.arrived else ""

    def _arrive(self) -> str:
        self._arrived_at = max(self.raw)
        self.chases.clear()
        return "arrived"

    def way_out(self, event: str) -> "Iterator[Move]":
        """Back off and turn away. With no event, only unwind the cable.

        Make each move and `follow` it before taking the next.
        """
        began = self.odometer.place
        if event:
            far = event == "arrived" or max(self.raw) >= FULL_SCALE
            for wheels in self._way_out.backing(far):
                yield "back off", wheels
                if self._stalled:
                    break
        for wheels in self._way_out.turning(unwinding=not event):
            yield "turn away", wheels
        self._arrived_at = 0.0
        if event == "arrived":
            self._range.restart(abs(self.odometer.place - began) / 2)
