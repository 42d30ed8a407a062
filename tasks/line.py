"""Follow a line of dark tape, with sensors that look down. One sensor follows its edge."""

from math import radians

from .lamp import Seen
from .task import Task

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .step import Reading, Step, Wheels
    from .task import Moves, Restartable

# Black and white must differ by this many counts.
LEAST_CONTRAST = 10
# Readings within these shares of white and of black count as those, since floors are uneven.
WHITE_MARGIN, BLACK_MARGIN = 0.25, 0.1
# A sensor sees the line from this darkness on. The line is lost after so many steps unseen.
SEEN, PATIENCE = 0.17, 5
# The robot looks for the line by swinging to these angles in turn, at this share of its speed.
SWINGS, SWING_SPEED = [radians(angle) for angle in (25, -25, 60, -60, 120, -120)], 0.6
# On the tape, one sensor can leave by either edge, so what happens there counts for less.
ON_TAPE = 0.45
NO_LINE = (
    "The robot cannot find the line: its sensors have read from {:g} to {:g}. Point them down, "
    "about 5 mm above a light floor, and set it down with them over the dark tape."
)


class Line(Task):
    SENSOR_MODE = "reflect"
    WHEEL_SPEED = 165.0
    LEARNING = {"alpha": 0.3, "settle": 14, "curiosity": 3.7, "hold": 2, "delay": 1, "gamma": 0.5}
    LEARNING.update(span=3, fade=0.002)
    ROOM = {"line": True}
    MEASURE = "laps"

    AIM = "follow the line"
    INPUT_NAMES = ("side", "on line")
    INPUT_HELP = {
        "side": "above 0 if the line is on the left. With one sensor: above 0 over the floor",
        "on line": "highest right on the line. With one sensor: on its edge",
    }
    REWARD_HELP = "It is rewarded for driving forward on the line, and for getting back onto it."
    DOING = {
        "back off": "Going back to where it last saw the line",
        "search": "Swinging to and fro, to find the line",
        "turn away": "Turning round, to unwind its cable",
    }
    EVENTS = {"lost": "lost the line"}

    # Each sensor's darkest and brightest reading so far.
    _black = _white = ()  # type: Reading
    # The latest reading, and what it says of the line.
    _latest = ()  # type: Reading
    _side, _on_line, _unseen = 0.0, False, 0
    # The moves since just before it last saw the line.
    _astray = ()  # type: tuple[Wheels, ...]

    def outline(self, learner: "Restartable") -> "Moves[str]":
        if not self._on_line:  # each sensor gets to see black and white
            for way in (1, -1, -1):
                for _ in range(round(SWINGS[0] / self.odometer.spin)):
                    yield "search", (-way, way)
        while (yield from self._search()):
            learner.restart()
            event = yield from self.trip()
            yield from self.way_out(event)
        return NO_LINE.format(min(self._black), max(self._white))

    def judge(self, step: "Step") -> str:
        # Motors lag, so the two moves before the line was last seen helped to lose it.
        moves = (*self._astray, step.wheels)
        self._astray = moves[-2:] if self._on_line else moves
        return "lost" if len(self._astray) >= 2 + PATIENCE else ""

    def way_out(self, event: str) -> "Moves[None]":
        if not event:  # the cable is wound up, and following the line the other way unwinds it
            way, began = -1 if self.odometer.heading > 0 else 1, self.odometer.heading
            while abs(self.odometer.heading - began) < radians(60 if self._on_line else 360):
                yield "turn away", (-way * SWING_SPEED, way * SWING_SPEED)
        left, right = map(sum, zip((0, 0), *self._astray))
        steps, self._astray = max(1, abs(left), abs(right)), ()
        for _ in range(round(steps) + 1):
            if not self._on_line:
                yield "back off", (-left / steps, -right / steps)

    def inputs(self, reading: "Reading") -> "Sequence[float]":
        offset = self.offset(reading)
        side = ON_TAPE * offset if len(reading) == 1 and offset < 0 else offset
        return [side, 1.7 * (1 - abs(offset))]

    def reward(self, step: "Step") -> float:
        before, after = self.offset(step.reading), self.offset(step.next_reading)
        crossed_the_edge = len(step.reading) == 1 and before * after < 0
        was_on, is_on = 1 - abs(before), 1 - abs(after) * (not crossed_the_edge)
        forward = sum(step.wheels) / 2
        # Speed counts on the line, and a way back onto it counts more if it also leads forward.
        way_back = min(forward, 0.5) * is_on + 0.25 * (is_on - was_on)
        return 1.8 * forward * was_on + way_back - 0.27

    def score(self, step: "Step") -> float:
        """The share of full speed that it makes along the line."""
        return sum(step.wheels) / 2 * (self._unseen < PATIENCE / 2)

    def offset(self, reading: "Reading") -> float:
        """From -1 to 1, and 0 on the line. Out of sight, the line is where it was last seen."""
        return reading.view if isinstance(reading, Seen) else self._locate(reading)[0]

    def look(self, reading: "Reading") -> "Reading":
        if reading != self._latest:
            self._black = tuple(map(min, reading, self._black or reading))
            self._white = tuple(map(max, reading, self._white or reading))
            seen = self._latest = Seen(reading)
            seen.view, self._on_line = self._locate(reading)
            self._side = seen.view or self._side
        return self._latest

    def follow(self, step: "Step") -> None:
        super().follow(step)
        self.look(step.next_reading)
        self._unseen = 0 if self._on_line else self._unseen + 1

    def fresh(self) -> "Task":
        task = super().fresh()
        vars(task).update(_black=self._black, _white=self._white)
        return task

    def _locate(self, reading: "Reading") -> "tuple[float, bool]":
        """The offset, and whether the line is in sight."""
        dark = list(map(darkness, reading, self._black or reading, self._white or reading))
        in_sight = max(dark) > SEEN
        if len(dark) == 1:
            return 1 - 2 * dark[0], in_sight
        if not in_sight:
            return 1.0 if self._side > 0 else -1.0, False
        outermost = (len(dark) - 1) / 3
        return outermost * (dark[0] - dark[-1]) / sum(dark), True

    def _search(self) -> "Moves[bool]":
        began = self.odometer.heading
        for angle in SWINGS:
            speed = SWING_SPEED if angle > 0 else -SWING_SPEED
            while not self._on_line and (began + angle - self.odometer.heading) * speed > 0:
                yield "search", (-speed, speed)
        return self._on_line


def darkness(value: float, black: float, white: float) -> float:
    """From 0 over the floor to 1 over the tape."""
    if white - black < LEAST_CONTRAST:
        return 0.0
    share = ((white - value) / (white - black) - WHITE_MARGIN) / (1 - WHITE_MARGIN - BLACK_MARGIN)
    return 0.0 if share < 0 else min(1.0, share)
