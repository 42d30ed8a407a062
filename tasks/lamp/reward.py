"""The default learner's reward. It is made from the readings alone, and mentions no action."""

from math import log

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .inputs import View


def reward_between(before: "View", after: "View", brighter: float, steadier: float) -> float:
    """More light in front, more light in all, and a steady view of what is ahead."""
    (_, ahead, _), interested, front, across, brightness = before
    _, _, next_front, next_across, next_brightness = after
    gain = next_front - front + brighter * log(next_brightness / brightness)
    swing = abs(next_across - across)
    # `ahead` is below 0 in the dark, where swinging the view pays.
    total = interested * gain - steadier * swing * ahead  # type: float
    return total
