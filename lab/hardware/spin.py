"""What the light says while a robot turns. Readings have one row a step and one column a sensor.

In a steady turn every sensor sees the same view, only earlier or later. So a difference between
sensors over whole turns is their own error, whatever lights the room has.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...robot.config.drive import Calibration
from ...sim.world import Floats

# A normal variable's standard deviation is this many times its median distance from the middle.
SPREAD_PER_MEDIAN = 1.48
LEAST_SWING = 2.5
LEAST_LIKENESS = 0.5
# A turn is no whole number of steps, so a repeat may be off by this share of one step's change.
# A line crosses the view within a few steps, and needs more.
SLACK, SLACK_ON_A_LINE = 0.15, 1.5
ROUNDING_NOISE = 12**-0.5
# The darkest and the brightest part of a turn, as shares of it.
DARK_SHARE, BRIGHT_SHARE = 0.3, 0.15


def smoothed(values: Floats, steps: int) -> Floats:
    """A running mean as long as `values`. `steps` is odd."""
    padding = [(steps // 2, steps // 2)] + [(0, 0)] * (values.ndim - 1)
    windows = sliding_window_view(np.pad(values, padding, mode="edge"), steps, axis=0)
    return np.asarray(windows.mean(axis=-1))


def noise_of(readings: Floats) -> float:
    """From the bends between neighbouring steps, most of which a turn hardly affects."""
    bends = np.sort(np.abs(np.diff(readings, 2, axis=0)), axis=None)
    # The mean of the middle fifth: a median that whole numbers do not make jump.
    median = bends[len(bends) * 2 // 5 : len(bends) * 3 // 5 + 1].mean()
    return max(ROUNDING_NOISE, float(SPREAD_PER_MEDIAN * median / math.sqrt(6)))


def swings(readings: Floats) -> Floats:
    """How far each sensor's light rises and falls, in counts."""
    return np.asarray(np.ptp(smoothed(readings, 5), axis=0))


def least_swing(readings: Floats) -> float:
    """What noise alone does not make."""
    return max(LEAST_SWING, 3 * noise_of(readings))


def likeness(first: Floats, second: Floats, lags: range) -> Floats:
    """How alike `first` is to what `second` shows so many steps later: 1 at best, 0 by chance."""
    one, other = (_standardised(view) for view in (first, second))
    pairs = ((one[max(0, -lag) :], other[max(0, lag) :], len(one) - abs(lag)) for lag in lags)
    return np.array([1 - ((a[:count] - b[:count]) ** 2).mean() / 2 for a, b, count in pairs])


def _standardised(view: Floats) -> Floats:
    centred = smoothed(view, 3) - view.mean(axis=0)
    return np.asarray(centred / (centred.std() + 1e-9))


def first_repeat(view: Floats, slack: float = SLACK) -> int:
    """After how many steps the view repeats. 0 until it has been seen twice."""
    misfit = 1 - likeness(view, view, range(len(view) // 2))
    after_one, after_three = misfit[1], misfit[3]
    misfit[: np.argmax(misfit > 1) or None] = 1  # it must first have become another view
    # Two turns repeat the view as well as one does, or better if they are nearer to a whole step.
    first = int((misfit < 1.3 * misfit.min() + slack * after_one + 0.005).argmax())
    best = first + int(misfit[first : first * 5 // 4 + 1].argmin())
    # Half a turn may look much like a whole one, but not as much as a few steps do.
    is_clear = misfit[best] < min(1 - LEAST_LIKENESS, 1.2 * after_three + 0.02)
    return best if is_clear and best < 0.9 * len(misfit) else 0


def repeat_near(view: Floats, expected: float) -> tuple[int, float]:
    """After how many steps, within a third of those expected, the view repeats, and how well."""
    lags = range(round(0.75 * expected), round(1.35 * expected))
    curve = likeness(view, view, lags)
    return lags[int(curve.argmax())], float(curve.max())


def angles_of(left_turn: Floats, period: float) -> Floats:
    """How many degrees to the left of the first sensor each one points."""
    lags = range(-int(period / 2), int(period / 2) + 1)
    curves = [likeness(own, left_turn[:, 0], lags) for own in left_turn.T]
    return np.asarray((lags[0] + np.argmax(curves, axis=1)) * 360 / period)


def extremes(turns: list[Floats], period: float) -> tuple[Floats, Floats]:
    """Each sensor's mean reading in the darkest and in the brightest part of whole turns."""
    whole = [smoothed(turn, 3)[-round(len(turn) // period * period) :] for turn in turns]
    ranked = np.sort(np.concatenate(whole), axis=0)
    dark, bright = (math.ceil(share * len(ranked)) for share in (DARK_SHARE, BRIGHT_SHARE))
    return ranked[:dark].mean(axis=0), ranked[-bright:].mean(axis=0)


def evened_out(floors: Floats, peaks: Floats) -> Calibration:
    """Makes each sensor read as their average does."""
    gains = (peaks - floors) / (peaks - floors).mean()
    offsets = floors - gains * floors.mean()
    table = {"offsets": (offsets.round(2) + 0.0).tolist(), "gains": gains.round(3).tolist()}
    return Calibration.model_validate(table)
