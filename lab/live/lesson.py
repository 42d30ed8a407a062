"""Does what the start page asks, one run after another, with the commands' own functions."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from queue import Empty
from threading import Lock
from typing import Any

from ...agent.errors import BadInputError, LightseekerError
from ...robot.controls import Controls
from ...robot.watcher import Watcher
from ...tasks import Step
from ..backends.connection import Connection
from ..driving import Interrupted, drive
from ..hardware.check import checkups
from ..interrupts import stopped_by_signals
from ..learners import is_own_file
from ..report.run import write_run_report
from ..runs.archive import pack
from ..runs.folder import REPORT_FILE, open_run
from ..runs.plan import Plan, Request
from ..runs.record import Mode
from ..session.arguments import make_request
from .live_view import LiveView
from .offers import ONE_SENSOR, SIMULATED, earlier_runs, offers
from .requests import Begin, Pick
from .server import Server
from .start_page import StartPage, in_page_terms

USUAL = {"robot": "sim", "task": "torch", "learner": "default"}
USUAL_STEPS = 3000
LOOK_SECONDS = 1.0  # between looks for a brick


class Lesson(Watcher):
    """It needs the main thread, where signals and the time limit of students' code arrive."""

    def __init__(self, server: Server, page: StartPage, sources: list[Any], paused: bool) -> None:
        self._server, self._page, self._paused = server, page, paused
        self._sources = [{"steps": USUAL_STEPS}, *sources]
        given = make_request("learn", self._sources, {}).settings
        self._steps = given.steps
        self._picked = {part: given.given().get(part, usual) for part, usual in USUAL.items()}
        if given.one_sensor and self._picked["robot"] == "sim":
            self._picked["robot"] = ONE_SENSOR
        self._named = dict(self._picked)
        self._robot_is_chosen = "robot" in given.given()
        self._looked = 0.0
        self._runs: set[str] = set()  # those that a page has been offered
        self._writing = Lock()
        server.file = self._file

    def run(self) -> None:
        """Until Ctrl-C."""
        self._show_start_page()
        while True:
            self._page.controls = Controls()
            if self._server.screen is self._page and self._page.requests.empty():
                self._check()
            with suppress(Empty):
                self._obey(self._page.requests.get(timeout=LOOK_SECONDS))

    def _obey(self, request: Pick | Begin) -> None:
        try:
            if isinstance(request, Begin) and request.command != "home":
                self._drive(self._request(request))
            elif isinstance(request, Begin):
                self._show_start_page()
            elif request.name in self._page.state["offers"][request.part]:
                self._picked[request.part] = request.name
                self._robot_is_chosen |= request.part == "robot"
                self._page.show(error="", readings=[], findings=None)
        except (LightseekerError, OSError) as error:
            self._show_start_page(in_page_terms(str(error)))

    def _show_start_page(self, error: str = "") -> None:
        self._look()
        self._page.show(error=error, starting=False, readings=[], findings=None)
        self._server.screen = self._page
        runs = earlier_runs()
        self._runs |= {row["run"] for row in runs}
        self._page.show(runs=runs)

    def _look(self) -> None:
        """A brick that is plugged in is picked, unless the user has chosen. It stays picked."""
        offered, self._looked = offers(), time.monotonic()
        bricks = offered["robot"].keys() - SIMULATED
        if bricks and not (self._robot_is_chosen or self._page.state.get("starting")):
            self._picked["robot"], self._robot_is_chosen = min(bricks), True
            self._page.show(findings=None)  # they were of the simulated robot
            self._page.controls.send("stop")
        for part, name in [*self._named.items(), *self._picked.items()]:
            offered[part].setdefault(name, name)
        self._page.show(offers=offered, picked=dict(self._picked))

    def _settings(self) -> list[Any]:
        picks: dict[str, Any] = dict(self._picked)
        if picks["robot"] in SIMULATED:
            picks |= {"robot": "sim", "one_sensor": picks["robot"] == ONE_SENSOR}
        return [*self._sources, picks]

    def _check(self) -> None:
        """Show the readings and findings of the standing robot, until the page asks for more."""
        self._look()
        controls = self._page.controls
        with stopped_by_signals(controls) as signals, suppress(KeyboardInterrupt):
            try:
                for found in checkups(make_request("script", self._settings(), {}), controls, self):
                    self._page.show(findings=in_page_terms("\n".join(found.problems)))
            except (LightseekerError, OSError) as error:
                self._page.show(findings=in_page_terms(str(error)))
        self._page.show(readings=[])
        if signals:
            raise KeyboardInterrupt

    def on_step(self, step: Step) -> None:
        self._page.show(readings=list(step.next_reading))
        if self._picked["robot"].lower().startswith("sim"):  # it has no clock of its own
            time.sleep(step.seconds)
        if time.monotonic() > self._looked + LOOK_SECONDS:
            self._look()

    def _request(self, asked: Begin) -> Request:
        if asked.command == "learn":
            return make_request("learn", self._settings(), {})
        if asked.run not in self._runs:
            raise BadInputError("Choose one of the runs that this page lists.")
        earlier, picks = open_run(asked.run), self._picked
        # A simulated run goes on with its own robot, in the room as it was left.
        changes = {} if picks["robot"] in SIMULATED else {"robot": picks["robot"]}
        for part in ("learner", "task"):
            if is_own_file(name := getattr(earlier.settings, part)):
                if Path(name).name != Path(picks[part]).name:
                    raise BadInputError(f"This run needs the {part} {name}. Pick it first.")
                changes[part] = picks[part]
        mode: Mode = "learn" if asked.command == "go on" else "seek"
        return make_request(mode, changes, {"steps": self._steps}, earlier)

    def _drive(self, request: Request) -> None:
        controls, shown = Controls(), []
        if self._paused:
            controls.send("pause")

        @contextmanager
        def showing(plan: Plan, connection: Connection) -> Iterator[LiveView]:
            view = LiveView(plan, connection, controls, self._page)
            view.learned = str(request.earlier.folder if request.earlier else plan.folder)
            self._runs.add(str(plan.folder))
            self._server.screen = view
            self._page.show(starting=False)
            shown.append(view)
            with view.running(inf):  # a page has asked for this run, and is on its way
                yield view

        try:
            with self._writing:
                drive(request, None, controls, [showing])
        except LightseekerError:
            if not shown:  # else the live page tells
                raise
        except KeyboardInterrupt as interrupt:
            # Stop on the page, before the robot has started, ends a run as Ctrl-C does.
            if isinstance(interrupt, Interrupted) or not (shown and shown[0].was_stopped):
                raise

    def _file(self, kind: str, run: str) -> bytes | None:
        if run not in self._runs:
            return None
        with self._writing, suppress(LightseekerError, OSError):
            report = Path(run, REPORT_FILE)
            if not report.exists():
                write_run_report(open_run(run))
            return pack(Path(run)) if kind == "zip" else report.read_bytes()
        return None
