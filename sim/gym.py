"""The light world for Gymnasium: `gymnasium.make("lightseeker.sim.gym:LightSeeker-v0")`."""

from abc import abstractmethod
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..agent.errors import BadInputError, unknown
from ..agent.spec import STANDARD_ACTIONS, STANDARD_SENSORS, RobotSpec
from ..robot.config.drive import STEP_SECONDS, Drive
from ..robot.config.wiring import Wiring
from ..robot.driver import Driver
from ..tasks.lamp.plain import light_ahead
from .chassis import Chassis
from .named_rooms import DEFAULT_ROOM, ROOM_NAMES, named_room
from .picture import Picture
from .robot import SimRobot
from .room import Room
from .world import ARRIVAL_DISTANCE, World

try:
    import gymnasium
    from gymnasium.envs.registration import load_env_creator
except ImportError as error:
    raise ImportError(
        "This needs Gymnasium, which is the extra `gym`. See docs/install.md."
    ) from error

Observation = NDArray[np.float32]
Outcome = tuple[Observation, float, bool, bool, dict[str, Any]]
TRIAL_STEPS = 200
OPTIONS = ("room", "reward", "render_mode", "sensors", "actions")
REWARDS = ("change", "arrival", "task")
# Named as text, like any entry point, so that the simulator itself loads no backend.
ROBOT_ENTRY_POINT = "lightseeker.lab.api.robot_env:RobotEnv"


class TripEnv(gymnasium.Env[Observation, np.int64]):
    """One trip to the lamp is an episode. This is what simulated and real robots share."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": round(1 / STEP_SECONDS)}

    def __init__(self, spec: RobotSpec, reward: str, render_mode: str | None) -> None:
        if reward not in REWARDS:
            raise BadInputError(unknown("reward", reward, REWARDS))
        if render_mode is not None and render_mode not in self.metadata["render_modes"]:
            raise BadInputError(unknown("render_mode", render_mode, self.metadata["render_modes"]))
        self.robot_spec, self.render_mode = spec, render_mode
        self.observation_space = gymnasium.spaces.Box(0, 100, (spec.sensor_count,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(spec.action_count)
        self._reward = reward
        self._reading: Any = None
        self._path: list[tuple[float, ...]] = []
        self._picture: Picture | None = None

    def begin(
        self, reading: Any, room: Room | None, pose: Any
    ) -> tuple[Observation, dict[str, Any]]:
        """What `reset` returns. A physical robot has no room and no pose."""
        self._path = []
        self._picture = Picture(room) if room and self.render_mode else None
        return self._observe(reading, pose)

    def outcome(
        self, reading: Any, pose: Any, ended: bool, cut_short: bool = False, earned: float = 0.0
    ) -> Outcome:
        """What `step` returns. `earned` is the task's own reward."""
        change = light_ahead(reading) - light_ahead(self._reading)
        reward = {"change": change, "arrival": ended, "task": earned}[self._reward]
        observation, info = self._observe(reading, pose)
        return observation, float(reward), ended, cut_short, info

    def check_started(self) -> None:
        if self._reading is None:
            raise gymnasium.error.ResetNeeded("Call reset() first.")

    @abstractmethod
    def seconds(self) -> float:
        """The world's time, which says where someone walking past is."""

    def render(self) -> Any:
        if self.render_mode is not None:
            self.check_started()
        return self._picture and self._picture.draw(self._path, self._reading, self.seconds())

    def _observe(self, reading: Any, pose: Any) -> tuple[Observation, dict[str, Any]]:
        self._reading = reading
        if pose and self._picture:
            self._path = [*self._path[-TRIAL_STEPS:], pose]
        return np.array(reading, np.float32), {"pose": pose} if pose else {}


class LightSeekerEnv(TripEnv):
    """The simulator, which knows the true distance and can set the robot down anywhere."""

    def __init__(
        self,
        room: str | Room = "lamp",
        reward: str = "change",
        render_mode: str | None = None,
        sensors: int = STANDARD_SENSORS,
        actions: Any = STANDARD_ACTIONS,
    ) -> None:
        if isinstance(sensors, list | tuple):
            raise BadInputError(f"With no robot, `sensors` is how many, not {sensors!r}.")
        super().__init__(RobotSpec(sensors, actions), reward, render_mode)
        if not isinstance(room, Room) and str(room).lower() not in ROOM_NAMES:
            hint = "For a file, pass room=lightseeker.lab.rooms.load_room(path)."
            raise BadInputError(f"{unknown('room', room, ROOM_NAMES)} {hint}")
        self._room = room

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """A seed builds that seed's robot. Without one, the same robot is set down anew."""
        super().reset(seed=seed)
        if self._reading is not None and seed is None:
            self._world.place_anew()
        else:
            self._build(int(self.np_random.integers(2**32)) if seed is None else seed)
        for name, pose in (options or {}).items():
            if name != "pose":
                raise BadInputError(unknown("option", name, ["pose"]))
            self._place(pose)
        return self.begin(self._driver.read(), self._world.room, self._world.pose())

    def step(self, action: np.int64) -> Outcome:
        self.check_started()
        reading = self._driver.step(action)  # type: ignore[arg-type]
        arrived = bool(self._world.lamp_distance() <= ARRIVAL_DISTANCE)
        return self.outcome(reading, self._world.pose(), arrived)

    def seconds(self) -> float:
        return self._world.time

    def _build(self, seed: int) -> None:
        room = self._room if isinstance(self._room, Room) else named_room(self._room, seed)
        wiring = Wiring.usual(self.robot_spec.sensor_count)
        self._world = World(room, seed)
        settings = {
            "wiring": wiring.model_dump(),
            "drive": Drive().model_dump(),
            "calibration": None,
        }
        robot = SimRobot(Chassis(self._world, wiring), wiring)
        self._driver = Driver(robot, self.robot_spec, settings)

    def _place(self, pose: Any) -> None:
        body = self._world.body
        with suppress(TypeError, ValueError):
            x, y, heading = map(float, pose)
            if abs(x) <= body.reach_x and abs(y) <= body.reach_y and np.isfinite(heading):
                return self._world.place(x, y, heading)
        raise BadInputError(f"A pose is x, y and heading, inside the room, not {pose!r}.")


def make_env(robot: Any = None, task: Any = None, one_sensor: bool = False, **options: Any) -> Any:
    """See docs/python.md. Only the lamp has an environment that can be placed and copied."""
    if one_sensor:
        options["sensors"] = 1
    if robot is None and task in (None, "lamp") and options.get("reward") != "task":
        for name in options.keys() - OPTIONS:
            raise BadInputError(f"{unknown('option', name, OPTIONS)} A setting needs robot='sim'.")
        return LightSeekerEnv(**options)
    if isinstance(options.get("room"), Room):
        raise BadInputError("With a robot or a task, give the room's name or the path of its file.")
    robot = robot or f"sim:{options.pop('room', DEFAULT_ROOM)}"
    return load_env_creator(ROBOT_ENTRY_POINT)(robot=robot, task=task, **options)


# Gymnasium looks here for the render modes, from which it builds "human" and "rgb_array_list".
make_env.metadata = TripEnv.metadata  # type: ignore[attr-defined]
gymnasium.register("LightSeeker-v0", f"{__name__}:make_env", max_episode_steps=TRIAL_STEPS)
