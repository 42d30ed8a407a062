"""Drive to a lamp that stands on the floor, back off, and do it again."""

from copy import copy
from math import inf, log

from ..setting import Setting
from ..task import Task
from .habituation import HabituatingEye
from .judge import Judge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, ClassVar

    from ..step import Reading, Step
    from ..task import Moves, Setup
    from .inputs import View

# Metres from the start, on a USB cable. The lamp stands about 1 m away.
LEASH = 1.2


class Seen(tuple):  # type: ignore[type-arg]
    """A reading that keeps what the eye made of it, so that asking again changes nothing."""

    view = None  # type: Any


class Lamp(Task):
    LEARNING = {}
    SETTINGS = {
        "brighter": Setting(0.9, 0.0, 10.0, "reward for more light"),
        "steadier": Setting(0.3, 0.0, 10.0, "cost of swinging when the lamp is ahead"),
    }
    MEASURE = "arrivals"

    AIM = "drive to the lamp"
    GOAL = ("arrived", "at the lamp")
    INPUT_NAMES = ("side", "ahead", "dark")  # type: ClassVar[tuple[str, ...]]
    INPUT_HELP = {
        "side": "above 0 if the light is on the left, below 0 if it is on the right",
        "rising": "above 0 if the light has grown since the last step",
        "ahead": "1 if the way ahead is worth following, below 0 if not",
        "dark": "above 0 if it sees no light of interest, or has just given up on one",
    }
    REWARD_HELP = (
        "It is rewarded for more light in front and more light in all, and for a steady view "
        "while the light is ahead."
    )
    EVENTS = {"arrived": "reached the lamp", "stuck": "got nowhere", "lost": "lost interest"}

    new_eye = HabituatingEye
    _eye = _judge = None  # type: Any
    _sensors = 0

    def trip(self) -> "Moves[str]":
        if self._judge.at_lamp:  # a person has driven it there
            return "arrived"
        event = yield from super().trip()
        while not event:  # the trip goes on after unwinding a cable, and keeps its trail
            yield from self.way_out(event)
            event = yield from super().trip()
        return event

    def judge(self, step: "Step") -> str:
        if self._eye.has_just_given_up():  # which does not end the trip
            step.event = "lost"
        return self._judge.verdict(step)  # type: ignore[no-any-return]

    def follow(self, step: "Step") -> None:
        self.odometer.add(step.wheels, step.seconds)
        if self._judge and self._judge.is_chasing(step):
            self.setup.warn(self._judge.adviser.advice())

    def way_out(self, event: str) -> "Moves[None]":
        """Stuck, it takes back its way at the light and half of the rest, so it can still flee."""
        metres, trail = inf, self._judge.trail
        if event == "stuck":
            metres = (trail.followed + trail.driven) / 2
            self._eye.stay_bored(self._judge.has_lost_the_lamp())
        for wheels in (*self.moves.lining_up(), *self.moves.backing(metres)) if event else ():
            yield "back off", wheels
        for wheels in self.moves.turning(unwinding=not event):
            yield "turn away", wheels
        self._judge.at_lamp = False

    def begin(self, setup: "Setup") -> None:
        super().begin(setup)
        self.moves.leash = LEASH
        self._judge = Judge(setup, self.odometer.stride / setup.drive["step_seconds"])

    def restart(self) -> None:
        if self._judge:
            self._judge.restart()
            self.odometer.course = 0j
        earlier, self._eye = self._eye, self.new_eye()
        if earlier:
            self._eye.remember_room(earlier, self._sensors)

    def look(self, reading: "Reading") -> "Reading":
        self._eye, self._sensors = self._eye or self.new_eye(), len(reading)
        seen = Seen(reading)
        seen.view = self._eye.look(seen)
        return seen

    def inputs(self, reading: "Reading") -> "Sequence[float]":
        return list(self._view(reading)[0])

    def reward(self, step: "Step") -> float:
        """More light in front, more light in all, and a steady view. It mentions no action."""
        (_, ahead, _), interested, front, across, brightness = self._view(step.reading)
        _, _, next_front, next_across, next_brightness = self._view(step.next_reading)
        gain = next_front - front + self.settings["brighter"] * log(next_brightness / brightness)
        # `ahead` is below 0 in the dark, where swinging the view pays.
        cost = self.settings["steadier"] * abs(next_across - across) * ahead
        return float(interested * gain - cost)

    def input_names(self, sensors: "tuple[str, ...]") -> "tuple[str, ...]":
        return ("rising", "ahead", "dark") if len(sensors) == 1 else self.INPUT_NAMES

    def experimenting(self) -> None:
        self._eye.wait_anew()

    def _view(self, reading: "Reading") -> "View":
        """A reading that the robot did not take is shown to a copy of the eye."""
        if isinstance(reading, Seen):
            return reading.view  # type: ignore[no-any-return]
        return copy(self._eye or self.new_eye()).look(reading)
