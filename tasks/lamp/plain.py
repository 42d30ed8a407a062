"""The lamp task as a textbook has it: scaled readings, and a reward of +1 or -1."""

from . import Lamp

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..step import Reading, Step


class PlainLamp(Lamp):
    SETTINGS = {}
    INPUT_NAMES = ()
    INPUT_HELP = dict.fromkeys(("left", "middle", "right"), "this sensor's reading over 100")
    REWARD_HELP = "The reward is +1 if the light ahead rose, -1 if it fell, and otherwise 0."

    def look(self, reading: "Reading") -> "Reading":
        return reading

    def inputs(self, reading: "Reading") -> "Sequence[float]":
        return [value / 100 for value in reading]

    def reward(self, step: "Step") -> float:
        change = light_ahead(step.next_reading) - light_ahead(step.reading)
        return float((change > 0) - (change < 0))

    def input_names(self, sensors: "tuple[str, ...]") -> "tuple[str, ...]":
        return sensors


def light_ahead(reading: "Reading") -> float:
    """The middle sensor's reading. A robot with two sensors has none, and takes their mean."""
    if len(reading) == 3:
        return reading[1]
    return sum(reading) / len(reading)
