"""The live page of one run: what it is told, and what it may do."""

import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf
from typing import Any

from ...agent.errors import LightseekerError
from ...robot.controls import Controls
from ...robot.loop import IDLE_SECONDS
from ...sim.scenery import walker_at
from ...tasks import Step
from ..backends.connection import Connection
from ..report.verdict import verdict_of
from ..runs.folder import REPORT_FILE, open_run
from ..runs.plan import Plan
from ..session.next_step import next_step
from . import page
from .feed import Feed
from .pacer import Pacer
from .render import render
from .requests import Answer, Button, Control, Drive, Lamp, Request, Speed, Weight
from .server import Screen

# The robot stands sooner, when the loop's own lease lapses. This frees the keys for good.
DRIVER_SILENCE = 1.5
RELOAD_SECONDS = 3.0  # a page that is gone for longer is closed


class LiveView(Feed):
    """A watcher in the loop's thread, and a screen in the server's."""

    def __init__(
        self, plan: Plan, connection: Connection, controls: Controls, lesson: Screen | None = None
    ) -> None:
        """`lesson` is the start page, if the run began there."""
        super().__init__(plan)
        self.speed = 1.0
        self.patience_seconds = inf  # a run that is paused with no page open ends after this long
        self.was_stopped = False  # by a page
        self.learned = ""  # the run in which the weights were learned
        self._lesson = lesson
        self._ending: dict[str, str] | None = None
        self._controls, self._pacer = controls, Pacer(connection, controls)
        self._stretch = stretch = plan.stretch
        self._swapped = stretch.swapped
        self._driver: object = None  # the tab that has the keys
        self._holder: object = None  # the tab that has moved the light
        self._driver_heard = self._stepped = time.monotonic()
        self._seen = -inf
        self._question: tuple[str, Sequence[str]] | None = None
        self._answer: str | None = None
        self.id = uuid.uuid4().hex
        run = page.describe(plan.record.stretches)
        run |= {"stretches": run["stretches"][-1:], "lastStep": stretch.last_step}
        run |= {"id": self.id, "paced": not connection.real_time, "inLesson": bool(lesson)}
        self.html = render("live", run | {"hasWeights": bool(plan.learner.weights)})

    @contextmanager
    def running(self, wait_seconds: float) -> Iterator[None]:
        """Wait for a page, so that the class sees the first step. At the end, say how it went."""
        deadline = time.monotonic() + wait_seconds
        while self._seen < 0 and time.monotonic() < deadline and not self._controls.stopping:
            time.sleep(IDLE_SECONDS)
        try:
            yield
        finally:
            self._ending = self._end(sys.exception())

    def _end(self, error: BaseException | None) -> dict[str, str]:
        how = "finished" if self.number >= self._stretch.last_step else "stopped"
        folder, lines, saved = self._plan.folder, [], {}
        if isinstance(error, Exception):
            how = "failed"
            lines.append(str(error) if isinstance(error, LightseekerError) else "See the terminal.")
        with suppress(LightseekerError):  # then nothing was saved
            if folder and self.state:
                run, saved = open_run(folder), {"run": str(folder), "learned": self.learned}
                verdict = verdict_of(run)
                lines += [] if error else [verdict.sentence]
                lines.append(f"The run is saved in {folder}.")
                if not (self._lesson or error):
                    lines[-1] += f" Its report is {REPORT_FILE} there."
                    in_vain = verdict.kind == "never arrived"
                    lines.append(next_step(self._stretch, folder, self.number, True, in_vain))
        return {"how": how, "text": "\n".join(lines)} | saved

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
            "warning": self.warning,
            "number": self.number,
            "question": self._question,
            "ending": self._ending,
        }

    def obey(self, tab: object, request: Request) -> None:
        match request:
            case Control(command=command):
                self.was_stopped |= command == "stop"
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
                self._holder = tab
                self._pacer.changes.append(lambda scene: scene.move_lamp(x, y))
            case Button(command="let go") if tab is self._holder:
                self._holder = None
                self._pacer.changes.append(lambda scene: scene.let_go())
            case Weight(action=action, input=column, value=value):
                weights = self._plan.learner.weights
                if action >= len(weights) or column >= len(weights[0]):
                    raise ValueError("This learner has no such weight.")
                self._controls.send("set weight", (action, column, value))
            case Answer(answer=answer):
                self._answer = answer
            case _ if self._lesson and self._ending:
                self._lesson.obey(tab, request)

    def lose(self, tab: object) -> None:
        self.obey(tab, Button(command="let go"))
        if tab is self._driver:
            self.obey(tab, Control(command="pause"))

    def _drive(self, action: int | None) -> None:
        self._driver_heard = time.monotonic()
        self._controls.send("drive", action)

    def _release(self) -> None:
        self._driver = None
        self._controls.send("release")
