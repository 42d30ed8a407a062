"""The one runner, for every robot and task. It makes the moves that the task's outline asks for.

It knows pausing, single steps, driving by hand and glitches, and nothing about light.
"""

from ..tasks.step import Step
from ..tasks.task import CHOOSE, Setup
from .controls import Pace
from .driver import STANDING, Driver
from .interface import GlitchError, RobotError
from .pilot import Pilot
from .record import EVENTS, PHASES
from .reporter import Reporter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..agent.base import Learner, Reading
    from ..tasks.task import Moves
    from .controls import Controls
    from .interface import Robot
    from .watcher import Watcher

IDLE_SECONDS = 0.02
# A single step is read once the robot has come to rest. If the next step finds the readings within
# this many counts of that, nobody has moved the robot, and learning goes on from there.
SETTLE_SECONDS, SAME_READING = 0.3, 4


class ControlLoop:
    """Runs one stretch of a run, given as the plain values of `lab.runs.record.Stretch`.

    In the mode "seek", the weights are frozen.
    """

    def __init__(
        self,
        robot: "Robot",
        learner: "Learner",
        stretch: "dict[str, Any]",
        controls: "Controls",
        watchers: "Sequence[Watcher]",
    ) -> None:
        settings, self._mode = stretch["settings"], stretch["mode"]
        self._robot, self._clock = robot, robot.clock
        self._stretch, self._controls = stretch, controls
        self._driver = Driver(robot, learner.spec, settings)
        self._report = Reporter(self._driver, stretch, watchers)
        self._pilot, self._task = Pilot(learner, self._mode == "seek"), learner.task
        self._pace = Pace()
        self._reading = None  # type: Reading | None
        self._forgotten = None  # type: Learner | None
        self._settled = False
        # The glitch that is going on, if any.
        self.glitch = None  # type: GlitchError | None
        self._failing_since = self._waited = 0.0
        self._origin = self._clock.now() - stretch["first_time"]
        seed, warn = settings["seed"] + stretch["first_step"], self._report.warn_once
        self._task.begin(
            Setup(
                settings["drive"],
                seed,
                robot.tethered,
                robot.wheel_degrees,
                warn,
                robot.logarithmic,
            )
        )
        self.start_over()

    @property
    def learner(self) -> "Learner":
        return self._pilot.learner

    @property
    def is_scripted(self) -> bool:
        """The next move is the task's, and not the learner's."""
        return self._move is not CHOOSE

    @property
    def between_trips(self) -> bool:
        return self._pilot.is_fresh

    def run(self) -> None:
        """Return when the steps are done or on "stop". However it ends, stop and then save."""
        report, controls, pace = self._report, self._controls, self._pace
        report.tell("on_start", self._robot.devices())
        report.warn_once(*self.learner.code_warnings())
        self._origin = self._clock.now() - self._stretch["first_time"]
        last_step = report.number + self._stretch["settings"]["steps"]
        try:
            self._report_state(pace.paused)
            while report.number < last_step and not controls.stopping:
                # Most steps need no more than this test, which saves time on the brick.
                turn = self._next_turn() if controls.waiting or pace.is_held() else "go"
                if turn == "wait":
                    self._stand_by()
                else:
                    self.advance(turn == "single step")
            self._driver.stop()
        finally:
            self._stop_quietly()
            report.save(self.learner)
        report.warn_once(*self.learner.code_warnings())

    def advance(self, single: bool = False) -> Step:
        """Take one step, and report it."""
        began, ending = self._clock.now(), ""
        try:
            step = self._step(single)
            self.glitch = None
        except GlitchError as glitch:
            step = self._lost_step(glitch, began)
        else:
            ending = self._tell_the_task(step)
        self._report.step(step, self._pilot.learner)
        if ending:
            raise RobotError(ending)
        return step

    def start_over(self, event: str = "") -> None:
        """Begin the task's outline anew. Given an event, first take the way out that follows it."""
        self._outline = self._moves_after(event)
        self._move = next(self._outline, CHOOSE)

    def break_off(self) -> None:
        """Stop the wheels. Nothing is learned across the break, since the robot may be moved."""
        self._stop_quietly()
        self._reading = None
        self._pilot.restart()

    def _moves_after(self, event: str) -> "Moves[str]":
        if event:
            yield from self._task.way_out(event)
        return (yield from self._task.outline(self._pilot))

    def _step(self, single: bool) -> Step:
        if self._settled and self._reading is not None:
            pairs = zip(self._reading, self._driver.read())
            if not (single and all(abs(was - now) <= SAME_READING for was, now in pairs)):
                self._pause()
        self._settled = False
        if self._reading is None:
            self._reading = self._driver.read()
        by_hand = self._pace.manual_action
        if self._move is CHOOSE or by_hand is not None:
            return self._chosen_step(self._reading, by_hand, single)
        phase, wheels = self._move
        if single:  # it goes on to the learner's next choice
            self._pace.ask_for_a_step()
        return self._drive(phase if phase in PHASES else "script", wheels, settle=False)

    def _chosen_step(self, reading: "Reading", by_hand: "int | None", single: bool) -> Step:
        pilot = self._pilot
        phase, action = self._mode, pilot.choose(reading)
        if by_hand is not None:
            phase, action = "manual", by_hand
        action = self._driver.spec.checked_action(action)
        step = self._drive(phase, self._stretch["actions"][action][1], single)
        pilot.learn(step, action)
        if pilot.seconds > self._driver.step_seconds / 2:
            self._report.slow_step(pilot.seconds)
        return step

    def _drive(self, phase: str, wheels: "Sequence[float]", settle: bool) -> Step:
        driver = self._driver
        after = driver.move(wheels)
        bumped = self._robot.bumped()
        if settle:
            after, self._settled = driver.rest(SETTLE_SECONDS), True
            self._origin += SETTLE_SECONDS
        step = Step(self._report.number + 1, driver.read_at - self._origin, phase, wheels)
        step.reading, step.next_reading, step.raw = self._reading or (), after, driver.raw
        step.seconds, step.bumped, self._reading = driver.moved_seconds, bumped, after
        return step

    def _tell_the_task(self, step: Step) -> str:
        """Get the next move. If the task cannot go on, return its reason."""
        self._task.follow(step)
        if step.phase == "manual" and self._move is not CHOOSE:  # a person has taken over
            self.start_over()
            return ""
        try:
            self._move = self._outline.send(step)
        except StopIteration as end:
            return str(end.value or "")
        finally:
            if step.event not in EVENTS:
                step.event = "done" if step.event else ""
        return ""

    def _lost_step(self, glitch: GlitchError, began: float) -> Step:
        if self.glitch is None:
            self._failing_since = began
            self._report.tell("on_notice", "{} Trying again.".format(glitch))
        self.glitch = glitch
        if self._clock.now() - self._failing_since > self._robot.glitch_patience:
            raise glitch
        self.break_off()
        self._clock.sleep(self._driver.step_seconds)
        return Step(self._report.number + 1, self._clock.now() - self._origin, "fault", STANDING)

    def _next_turn(self) -> str:
        now = self._clock.now() - self._origin + self._waited
        for command, detail in self._controls.take():
            self._pace.obey(command, detail, now)
            self._obey(command, detail)
        turn = self._pace.next_turn(now)
        if turn == "wait" and self._reading is not None and not self._settled:
            self._pause()
        self._report_state(self._pace.paused and turn == "wait")
        return turn

    def _report_state(self, paused: bool) -> None:
        exploring = bool(self.learner.exploring)
        self._report.state(paused, exploring, self._pace.by_hand, bool(self._forgotten))

    def _obey(self, command: str, detail: "Any") -> None:
        if command in ("explore", "exploit"):
            self.learner.exploring = command == "explore"
        elif command == "set weight":
            action, place, value = detail
            self.learner.weights[action][place] = float(value)
            self._pilot.restart()
            self._note("weight set")
        elif command == "forget" and self._mode == "learn":
            nothing_to_lose = self._forgotten and list(self._report.events)[-1:] == ["forgot"]
            if not nothing_to_lose:
                self._forgotten = self._replace_learner(self.learner.untrained(), "forgot")
        elif command == "undo forget" and self._forgotten:
            self._replace_learner(self._forgotten, "restored")
            self._forgotten = None

    def _replace_learner(self, new: "Learner", event: str) -> "Learner":
        self._report.tell("on_forget", self._report.snapshot(self.learner))
        old = self._pilot.exchange(new)
        self._note(event)
        return old

    def _note(self, event: str) -> None:
        """For something that happened between two steps."""
        if list(self._report.events)[-1:] != [event]:
            self._report.events.append(event)
        self._report.save(self.learner)

    def _stand_by(self) -> None:
        """Waiting is no part of the robot's time."""
        began = self._clock.now()
        self._robot.stand_by(IDLE_SECONDS)
        self._report.tell("on_idle")
        waited = self._clock.now() - began
        self._origin += waited
        self._waited += max(waited, IDLE_SECONDS)

    def _pause(self) -> None:
        self.break_off()
        if not self._settled:
            self._clock.sleep(SETTLE_SECONDS)
            self._origin += SETTLE_SECONDS
        self._note("paused")

    def _stop_quietly(self) -> None:
        try:
            self._driver.stop()
        except RobotError:  # the move is timed, and the first error is the one to show
            return
