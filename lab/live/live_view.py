"""The live page of one run: what it is told, and what it may do."""

import time
import uuid
from collections.abc import Iterator, Sequence
from math import inf
from typing import Any

from ...robot.controls import Controls
from ...robot.loop import IDLE_SECONDS
from ...sim.scenery import walker_at
from ...tasks import Step
from ..backends.connection import Connection
from ..runs.plan import Plan
from . import page
from .feed import Feed
from .pacer import Pacer
from .requests import Answer, Button, Control, Drive, Lamp, Request, Speed

# The robot stands sooner, when the loop's own lease lapses. This frees the keys for good.
DRIVER_SILENCE = 1.5
RELOAD_SECONDS = 3.0  # a page that is gone for longer is closed


class LiveView(Feed):
    """A watcher in the loop's thread, and a screen in the server's."""

    def __init__(self, plan: Plan, connection: Connection, controls: Controls) -> None:
        super().__init__(plan)
        self.speed = 1.0
        self.patience_seconds = inf  # a run that is paused with no page open ends after this long
        self.ending: dict[str, str] | None = None
        self._controls, self._pacer = controls, Pacer(connection, controls)
        self._stretch = stretch = plan.stretch
        self._swapped = stretch.swapped
        self._driver: object = None  # the tab that has the keys
        self._driver_heard = self._stepped = time.monotonic()
        self._seen = -inf
        self._question: tuple[str, Sequence[str]] | None = None
        self._answer: str | None = None
        self.id = uuid.uuid4().hex
        run = page.describe(plan.record.stretches)
        run |= {"stretches": run["stretches"][-1:], "lastStep": stretch.last_step}
        self.html = page.render("live", run | {"id": self.id, "paced": not connection.real_time})

    def wait_for_a_tab(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._seen < 0 and time.monotonic() < deadline and not self._controls.stopping:
            time.sleep(IDLE_SECONDS)

    def ask(self, question: str, answers: Sequence[str]) -> str | None:
        """Wait for one of the answers. None if the run is stopped or no page is open."""
        self._answer, self._question = None, (question, answers)
        while self._answer not in answers and not self._controls.stopping:
            if time.monotonic() - self._seen > RELOAD_SECONDS:
                break
            time.sleep(IDLE_SECONDS)
        self._question = None
        return self._answer if self._answer in answers else None

    def on_step(self, step: Step) -> None:
        super().on_step(step)
        # The driver's lease runs on the robot's clock, and nobody steers at 16 times the speed.
        speed = self.speed if self._driver is None else min(1, self.speed)
        self._pacer.pass_time(self._stretch.settings.drive.step_seconds / speed)
        self._stepped = time.monotonic()

    def on_idle(self) -> None:
        self._pacer.pass_time(IDLE_SECONDS)
        now = time.monotonic()
        if self._driver is not None and now - self._driver_heard > DRIVER_SILENCE:
            self.lose(self._driver)
        if now - max(self._seen, self._stepped) > self.patience_seconds:
            self._controls.send("stop")

    def updates(self, tab: object) -> Iterator[dict[str, Any]]:
        number, told = -1, None
        while True:
            self._seen, status = time.monotonic(), self._status(tab)
            number, news = self.since(number)
            yield news | {"status": status} if news or status != told else {}
            told = status

    def _status(self, tab: object) -> dict[str, Any]:
        pose, room = self._pacer.pose, self._stretch.room
        return self.state | {
            "started": bool(self.state),
            "driving": self._driver is tab,
            "speed": self.speed,
            "swapped": self._swapped,
            "freshWeights": self.fresh_weights,
            "pose": pose and [round(float(number), 3) for number in pose],
            "walker": room and walker_at(room, self.time),
            "marks": self.marks(),
            "notice": self.notice,
            "question": self._question,
            "ending": self.ending,
        }

    def obey(self, tab: object, request: Request) -> None:
        match request:
            case Control(command=command):
                self._controls.send(command)
                # Driving by hand would otherwise go on through a pause.
                if command in ("pause", "resume", "step") and self._driver is not None:
                    self._release()
            case Button(command="take"):
                self._driver = tab
                self._drive(None)
            case Button(command="release") if tab is self._driver:
                self._release()
            case Drive(action=int(action)) if action >= len(self._stretch.actions):
                raise ValueError(f"This robot has no action {action}.")
            case Drive(action=action) if tab is self._driver:
                self._drive(action)
            case Speed(speed=speed):
                self.speed = speed
            case Button(command="swap"):
                self._swapped = not self._swapped
                self._pacer.changes.append(lambda scene: scene.swap_motor_cables())
            case Lamp(x=x, y=y):
                self._pacer.changes.append(lambda scene: scene.move_lamp(x, y))
            case Answer(answer=answer):
                self._answer = answer

    def lose(self, tab: object) -> None:
        if tab is self._driver:
            self.obey(tab, Control(command="pause"))

    def _drive(self, action: int | None) -> None:
        self._driver_heard = time.monotonic()
        self._controls.send("drive", action)

    def _release(self) -> None:
        self._driver = None
        self._controls.send("release")
