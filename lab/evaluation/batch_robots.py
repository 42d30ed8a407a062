"""Many seeds' robots at once. They go through the same driver, gate and chassis as one robot."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from ...agent.errors import BadInputError
from ...agent.spec import RobotSpec
from ...robot.config.drive import WHEEL_SPEED, Calibration, Drive
from ...robot.config.wiring import Wiring
from ...robot.driver import Driver
from ...sim.chassis import Chassis
from ...sim.named_rooms import named_room
from ...sim.robot import SimRobot
from ...sim.room import Room
from ...sim.world import ARRIVAL_DISTANCE, Crowd, Floats, World
from ..runs.record import Stretch

# An array for each sensor, with one number for each robot.
Readings = Sequence[Floats]
Actions = NDArray[Any]
Mask = NDArray[np.bool_]
# One light and nothing else, so that a simulation of a physical robot shows only its policy.
STAND_IN_ROOM = "lamp"


@dataclass(frozen=True)
class Cohort:
    """Who is measured: one room and one seed for each robot. All are cabled alike."""

    rooms: Sequence[Room]
    seeds: Sequence[int]
    drive: Drive = field(default_factory=Drive)
    # How the software takes the robots to be cabled, and corrects their sensors.
    wiring: Wiring = field(default_factory=Wiring)
    calibration: Calibration | None = None
    # Each seed's actions in an order of its own, and the side sensors swapped.
    shuffled: bool = False
    cables_swapped: bool = False

    def true_wiring(self) -> Wiring:
        return self.rooms[0].wiring or self.wiring

    def rightly_cabled(self) -> "Cohort":
        """The same robots and sensors, with nothing shuffled, swapped or calibrated."""
        true = self.true_wiring()
        used = tuple(port for port in true.sensors if port in self.wiring.sensors)
        return Cohort(self.rooms, self.seeds, self.drive, true.model_copy(update={"sensors": used}))

    def used_wiring(self) -> Wiring:
        swapped = {"sensors": self.wiring.sensors[::-1]}
        return self.wiring.model_copy(update=swapped) if self.shuffled else self.wiring

    def action_order(self, seed: int, spec: RobotSpec) -> Sequence[int]:
        order = range(spec.action_count)
        return Random(f"actions {seed}").sample(order, len(order)) if self.shuffled else order

    def plain_settings(self) -> dict[str, Any]:
        calibration = self.calibration and self.calibration.model_dump()
        wiring, drive = self.used_wiring().model_dump(), self.drive.model_dump()
        return {"wiring": wiring, "drive": drive, "calibration": calibration}

    def steps_in(self, seconds: float) -> int:
        """The steps for what takes this long at the usual speed. Slower wheels get longer."""
        slowdown = max(1.0, WHEEL_SPEED / self.drive.wheel_speed)
        return round(seconds * slowdown / self.drive.step_seconds)

    def trial_steps(self) -> int:
        return self.steps_in(self.rooms[0].trial_seconds)

    def check(self) -> None:
        """Refuse settings that do not fit the robot."""
        self.true_wiring().require_ports_of(self.wiring)
        sensors = len(self.wiring.sensors)
        if self.calibration and self.calibration.sensor_count not in (0, sensors):
            raise BadInputError(f"The calibration needs one value for each of {sensors} sensors.")


def robot_in(stretch: Stretch, step: int | None = None) -> Cohort:
    """The simulated robot at this step or at the end, or a stand-in for a physical one."""
    settings = stretch.settings
    room = stretch.room_at(step) if stretch.has_room_for_task() else None
    # A physical robot's calibration belongs to its own sensors.
    calibration = settings.calibration if room else None
    room = room or named_room(STAND_IN_ROOM, stretch.settings.seed, stretch.task_class().ROOM)
    return Cohort([room], [settings.seed], settings.drive, settings.wiring, calibration)


class _BatchDriver(Driver):
    def run(self, left: Floats, right: Floats) -> Any:
        return self._accept(self.gate.run(left, right, self._seconds_to_wait()))

    def _check(self, raw: Any) -> None:
        """The simulator's readings are always in range."""

    def _clipped(self, value: Floats) -> Floats:
        return value.clip(0.0, 100.0)


class RobotBatch:
    """`copies` robots in a row for each seed. `readings` holds the latest ones."""

    def __init__(self, cohort: Cohort, spec: RobotSpec, stream: int, copies: int = 1) -> None:
        self.crowd = Crowd(cohort.rooms, cohort.seeds, stream, copies)
        self.chassis = Chassis(cast(World, self.crowd), cohort.wiring)
        if cohort.cables_swapped:
            self.chassis.swap_motor_cables()
        robot = SimRobot(self.chassis, cohort.used_wiring())
        self._driver = _BatchDriver(robot, spec, cohort.plain_settings())
        orders = [cohort.action_order(seed, spec) for seed in cohort.seeds]
        speeds = np.array([self._driver.gate.speeds(*wheels) for wheels in spec.wheels])
        # One table of all seeds' actions, and where each robot's own begin in it.
        self._left, self._right = speeds[np.ravel(orders)].T.copy()
        self._first_action = np.arange(self.crowd.size) // copies * spec.action_count
        self.readings: Any = self._driver.read()

    def step(self, actions: Actions) -> Mask:
        """Return who has arrived."""
        chosen = self._first_action + actions
        self.readings = self._driver.run(self._left[chosen], self._right[chosen])
        arrived: Mask = self.crowd.lamp_distance() <= ARRIVAL_DISTANCE
        return arrived

    def place_anew(self, which: Mask) -> None:
        self.crowd.place_anew(which)
        self.readings = self._driver.read()

    def turn_to(self, headings: Floats) -> None:
        self.crowd.place(self.crowd.x, self.crowd.y, headings)
        self.readings = self._driver.read()

    def keep(self, which: Mask) -> None:
        """Drop all other robots, to save time."""
        self.crowd.keep(which)
        self._first_action = self._first_action[which]
        self.readings = [light[which] for light in self.readings]
