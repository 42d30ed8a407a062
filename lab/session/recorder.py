"""Keeps a run's `settings.json` true while it goes on."""

from collections import deque
from pathlib import Path
from typing import Any

from ...robot.run_folder import SETTINGS_FILE, write_atomically, write_json
from ...robot.watcher import Watcher
from ...tasks import Step
from ..backends.connection import Scene
from ..runs.plan import Plan
from ..runs.record import Change
from ..runs.run import CODE_FOLDER


def write_record(folder: Path, plan: Plan) -> None:
    for code in filter(None, (plan.code, plan.task_code)):
        for name, text in code.files().items():
            write_atomically(str(folder / CODE_FOLDER / name), text.encode(errors="replace"))
    write_json(str(folder / SETTINGS_FILE), plan.record.plain())


class Recorder(Watcher):
    """Adds the stretch only once the robot has started, so a failed start changes nothing."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self.started = False
        self._folder, self._plan = folder, plan
        self._outdated = True

    def on_start(self, devices: dict[str, str]) -> None:
        self.write()

    def on_save(self, saved: dict[str, Any]) -> None:
        self.write()

    def on_warning(self, message: str) -> None:
        if message not in self._plan.stretch.warnings:
            self._plan.stretch.warnings.append(message)
            self._outdated = True

    def write(self) -> None:
        if self._outdated:
            write_record(self._folder, self._plan)
            self.started, self._outdated = True, False


class SceneRecorder(Recorder):
    """Stands in for the scene, to record what only a simulator knows: poses and changes."""

    def __init__(self, folder: Path, plan: Plan, scene: Scene) -> None:
        super().__init__(folder, plan)
        self.room, self.pose = scene.room, scene.pose
        self._scene = scene
        self._step = plan.stretch.first_step
        self._unlogged: deque[str] = deque()  # each waits for a row with no event of its own

    def swap_motor_cables(self) -> None:
        self._scene.swap_motor_cables()
        self._note(Change(step=self._step, event="swapped"))

    def move_lamp(self, x: float, y: float) -> None:
        self._scene.move_lamp(x, y)
        if not self.room.hand:  # a torch is always on the move, and the log has its path
            self._note(Change(step=self._step, event="lamp moved", lamp=self.pose()[3:]))

    def __getattr__(self, name: str) -> Any:
        """The rest of a scene changes nothing that a run has to keep."""
        return getattr(self._scene, name)

    def _note(self, change: Change) -> None:
        changes = self._plan.stretch.changes
        # Dragging the lamp moves it many times between two steps.
        if change.lamp and changes and changes[-1].lamp and changes[-1].step == change.step:
            changes.pop()
        changes.append(change)
        if not (change.lamp and change.event in self._unlogged):
            self._unlogged.append(change.event)
        self._outdated = True

    def on_step(self, step: Step) -> None:
        self._step, step.pose = step.number, self.pose()
        if self._unlogged and not step.event:
            step.event = self._unlogged.popleft()
