"""The live page of one run: what it is told, and what it may do."""

import sys
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from typing import Any

from ...agent.errors import LightseekerError
from ...robot.controls import Controls
from ...robot.loop import IDLE_SECONDS
from ...tasks import Step
from ..backends.connection import Connection, Scene
from ..report.verdict import verdict_of
from ..runs.folder import REPORT_FILE, open_run
from ..runs.plan import Plan
from ..session.next_step import next_step
from . import page
from .feed import Feed
from .pacer import Pacer
from .render import render
from .requests import Answer, Button, Control, Drive, Lamp, Request, Speed, Weight
from .start_page import StartPage, in_page_terms

# The robot stands sooner, when the loop's own lease lapses. This frees the keys for good.
DRIVER_SILENCE = 1.5


class LiveView(Feed):
    """A watcher in the loop's thread, and a screen in the server's."""

    def __init__(
        self,
        plan: Plan,
        connection: Connection,
        controls: Controls,
        lesson: StartPage | None = None,
    ) -> None:
        """`lesson` is the start page, if the run began there."""
        super().__init__(plan)
        self.speed = 1.0
        self.patience_seconds = inf  # how long a pause or a question lasts with no page open
        self.was_stopped = False  # by a page
        self.learned = ""  # the run in which the weights were learned
        self._lesson, self._worded = lesson, in_page_terms if lesson else str
        self._ending: dict[str, str] | None = None
        self._controls, self._pacer = controls, Pacer(connection, controls)
        self._stretch = stretch = plan.stretch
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
        return {"how": how, "text": self._worded("\n".join(lines))} | saved

    def ask(self, question: str, answers: Sequence[str]) -> str | None:
        """Wait for one of the answers. None if the run is stopped or no page is there."""
        self._answer, self._question = None, (question, answers)
        while self._answer not in answers and not self._controls.stopping:
            if self._seen < 0 or self._is_deserted():
                break
            time.sleep(IDLE_SECONDS)
        self._question = None
        return self._answer if self._answer in answers else None

    def on_step(self, step: Step) -> None:
        self._pacer.pose = step.pose  # no page may get a step before its pose
        super().on_step(step)
        # The driver's lease runs on the robot's clock, and nobody steers at 16 times the speed.
        speed = self.speed if self._driver is None else min(1, self.speed)
        self._pacer.pass_time(self._stretch.settings.drive.step_seconds / speed)
        self._stepped = time.monotonic()

    def on_idle(self) -> None:
        self._pacer.pass_time(IDLE_SECONDS)
        if self._driver is not None and time.monotonic() - self._driver_heard > DRIVER_SILENCE:
            self.lose(self._driver)
        if self._is_deserted():
            self._controls.send("stop")

    def _is_deserted(self) -> bool:
        return time.monotonic() - max(self._seen, self._stepped) > self.patience_seconds

    def updates(self, tab: object) -> Iterator[dict[str, Any]]:
        told = {"number": -1}
        while True:
            # The ending is read first, so that no step is still to come after it.
            self._seen, ending = time.monotonic(), self._ending
            news, pose = self.since(told["number"]), self._pacer.pose
            news["status"] |= {
                "driving": self._driver is tab,
                "speed": self.speed,
                "swapped": self._stretch.swapped_at_end,
                "pose": pose and [round(float(number), 3) for number in pose],
                "notice": self._worded(self.notice),
                "warning": self._worded(self.warning),
                "question": self._question,
                "ending": ending,
            }
            yield news if news["status"] != told else {}
            told = news["status"]

    def obey(self, tab: object, request: Request) -> None:
        match request:
            case Control(command=command):
                self.was_stopped |= command == "stop"
                self._controls.send(command)
                # Driving by hand would otherwise go on through a pause.
                if command in ("pause", "resume", "step") and self._driver is not None:
                    self._release()
            case Button(command="take"):
                self._drive(None)  # first, or the loop's thread could find the new driver silent
                self._driver = tab
            case Button(command="release") if tab is self._driver:
                self._release()
            case Drive(action=int(action)) if action >= len(self._stretch.actions):
                raise ValueError(f"This robot has no action {action}.")
            case Drive(action=action) if tab is self._driver:
                self._drive(action)
            case Speed(speed=speed):
                self.speed = speed
            case Button(command="swap"):
                self._pacer.changes.append(lambda scene: scene.swap_motor_cables())
            case Lamp():
                self._holder = tab
                self._pacer.changes.append(partial(_move_lamp, request))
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


def _move_lamp(request: Lamp, scene: Scene) -> None:
    x, y = scene.pose()[3:] if request.command == "nudge" else (0, 0)
    scene.move_lamp(x + request.x, y + request.y)
