"""Tells the watchers what the control loop does, and has the weights saved every second."""

from collections import deque
from itertools import chain
from time import monotonic

from .interface import RobotError
from .run_folder import snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..agent.base import Learner
    from ..tasks import Step
    from .driver import Driver
    from .interface import Battery
    from .watcher import Watcher

# Saves go by the computer's clock, which a simulated robot's far outruns.
SECONDS_BETWEEN_SAVES = SECONDS_BETWEEN_BATTERY_CHECKS = 1.0
# A learner is too slow when it has needed over half of the step time in this many steps.
SLOW_STEPS = 5
STATE_NAMES = ("paused", "exploring", "by_hand", "can_undo")


class Reporter:
    def __init__(
        self, driver: "Driver", stretch: "dict[str, Any]", watchers: "Sequence[Watcher]"
    ) -> None:
        self._driver, self._robot, self._watchers = driver, driver.robot, watchers
        self._learner_name = stretch["settings"]["learner"]
        # The number of the latest step.
        self.number = stretch["first_step"]  # type: int
        # Events between steps. Each waits for a step that has no event of its own.
        self.events = deque()  # type: deque[str]
        self._state = ()  # type: tuple[bool, ...]
        self._was_flat = self._was_low = False
        self._retries = self._robot.retries
        self._slow_steps = 0
        self._warned = set()  # type: set[str]
        self._next_save = self._next_battery_check = float("-inf")

    def tell(self, method: str, *arguments: object) -> None:
        for watcher in self._watchers:
            getattr(watcher, method)(*arguments)

    def state(self, *state: bool) -> None:
        """Takes a value for each of `STATE_NAMES`, and passes on changes only."""
        if state != self._state:
            self._state = state
            self.tell("on_state", dict(zip(STATE_NAMES, state)))

    def step(self, step: "Step", learner: "Learner") -> None:
        robot = self._robot
        self.number = step.number
        if self.events and not step.event:
            step.event = self.events.popleft()
        if self._watchers:  # a sweep has none
            step.weights = tuple(chain(*learner.weights))
        if robot.retries != self._retries:
            step.retries, self._retries = robot.retries - self._retries, robot.retries
        if monotonic() >= self._next_save:
            self.save(learner)
        battery = None
        if self._driver.read_at >= self._next_battery_check:
            self._next_battery_check = robot.clock.now() + SECONDS_BETWEEN_BATTERY_CHECKS
            battery = robot.battery()
            step.volts = battery.volts if battery else None
        for watcher in self._watchers:
            watcher.on_step(step)
        if battery:
            self._check_battery(battery)

    def _check_battery(self, battery: "Battery") -> None:
        volts = "{:.1f} V".format(battery.volts)
        is_flat = battery.volts < battery.stop_below
        if is_flat and self._was_flat:  # one low value may be the dip of two motors starting
            advice = "Change it; a run can then be resumed."
            raise RobotError("The battery is down to {}. {}".format(volts, advice))
        self._was_flat = is_flat
        if battery.volts < battery.warn_below and not self._was_low:
            self._was_low = True
            self.tell("on_warning", "The battery is low ({}). Change it soon.".format(volts))

    def slow_step(self, seconds: float) -> None:
        self._slow_steps += 1
        if self._slow_steps == SLOW_STEPS:
            self.tell(
                "on_warning",
                "The learner is too slow: it needs {:.2f} s of a step of {:g} s, so a real "
                "robot reacts late. Make it faster, or raise drive.step_seconds.".format(
                    seconds, self._driver.step_seconds
                ),
            )

    def warn_once(self, *warnings: str) -> None:
        for text in warnings:
            if text not in self._warned:
                self._warned.add(text)
                self.tell("on_warning", text)

    def save(self, learner: "Learner") -> None:
        self._next_save = monotonic() + SECONDS_BETWEEN_SAVES
        self.tell("on_save", self.snapshot(learner))

    def snapshot(self, learner: "Learner") -> "dict[str, Any]":
        return snapshot(self._learner_name, learner, self.number)
