"""Lesson `neuron`: a line moves toward noisy points, and ends where least squares puts it."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..report.page import Section, new_chart
from ..text import counted
from .algorithms.neuron import train
from .base import TINY, LessonOptions, Outcome, option

Array = NDArray[np.float64]
# The neuron has diverged once its error is this many times what it was before any learning.
BLOW_UP = 1e4
# It has settled when its line is this near the best one, as a share of the size of the data.
SETTLED = 0.02
# With x between -1 and 1, no update overshoots its own point at this step size or below.
SAFE_ALPHA = 0.5
TASK = (
    "The neuron predicts y as slope · x + bias. It sees noisy points one at a time, and each "
    "update moves its two weights a little, by the step size alpha. The error is the mean of the "
    "squared distances to the points, and least squares is the line whose error is smallest."
)


class Options(LessonOptions):
    alpha: float = option(0.05, TINY, 100, "step size in the first pass")
    passes: int = option(100, 1, 1000, "times through the points")
    points: int = option(30, 2, 1000, "how many to fit")
    slope: float = option(2.0, -1000, 1000, "of the true line")
    bias: float = option(1.0, -1000, 1000, "of the true line")
    noise: float = option(0.3, 0, 1000, "spread around the true line")


def run(options: Options) -> Outcome:
    random = np.random.default_rng(options.seed)
    x = random.uniform(-1, 1, options.points)
    y = options.slope * x + options.bias + random.normal(0, options.noise, options.points)
    best = np.polyfit(x, y, 1)
    history, errors, diverged = _learn(x, y, options)
    least_error = float(np.mean((np.polyval(best, x) - y) ** 2))
    settled = bool(errors[-1] - least_error <= SETTLED**2 * errors[0])

    table = [["line", "slope", "bias", "error"]]
    lines = {"neuron": (*history[-1], errors[-1]), "least squares": (*best, least_error)}
    table += [[name, *(f"{number:.4g}" for number in line)] for name, line in lines.items()]
    updates = len(history) - 1
    if diverged:
        verdict = (
            f"The neuron diverged after {counted(updates, 'update')}: with alpha = "
            f"{options.alpha:g} each step overshoots by more than it corrects. "
            "Try an alpha below 1."
        )
    elif settled:
        verdict = f"After {updates:,} updates the neuron agrees with least squares, the best line."
    else:
        advice = "more --passes" if options.alpha <= SAFE_ALPHA else "a smaller --alpha"
        verdict = f"After {updates:,} updates the neuron has not settled. Try {advice}."
    data: dict[str, Any] = {
        "diverged": diverged,
        "settled": settled,
        "updates": updates,
        "weights": None if diverged else history[-1].tolist(),
        "least_squares": best.tolist(),
    }
    data |= {"error": verdict} if diverged else {}
    sections = partial(_sections, x, y, best, history, errors, table)
    return Outcome(options, data, verdict, TASK, sections)


def _learn(x: Array, y: Array, options: Options) -> tuple[Array, Array, bool]:
    """The weights and the mean squared error after each update, and whether they blew up."""
    xx, x1, xy, y1, yy = (float(np.mean(term)) for term in (x * x, x, x * y, y, y * y))
    history, errors = [[0.0, 0.0]], [yy]
    points = list(zip(x.tolist(), y.tolist(), strict=True))
    for w, b in train(points, options.alpha, options.passes):
        history.append([w, b])
        # The mean of (w x + b - y)², multiplied out so that it needs no pass over the points.
        errors.append(max(0.0, w * w * xx + 2 * w * b * x1 + b * b - 2 * (w * xy + b * y1) + yy))
        if errors[-1] > BLOW_UP * yy:
            break
    return np.array(history), np.array(errors), errors[-1] > BLOW_UP * yy


def _sections(
    x: Array, y: Array, best: Array, history: Array, errors: Array, table: list[list[str]]
) -> list[Section]:
    from matplotlib import colormaps  # slow to load

    last = len(history) - 1
    ends = np.array([-1.0, 1.0])
    lines = new_chart("input x", "output y")
    lines.plot(x, y, "o", color="#666666", markersize=4 if len(x) < 200 else 2, label="points")
    shown = sorted({min(update, last) for update in (0, 3, 10, 30, 100, last)})
    for update, shade in zip(shown, np.linspace(1, 0, len(shown)), strict=True):
        colour, width = colormaps["cool"](shade), 4 if update == last else 1.5
        line = np.polyval(history[update], ends)
        lines.plot(ends, line, color=colour, linewidth=width, label=counted(update, "update"))
    lines.plot(ends, np.polyval(best, ends), "--", color="#e69f00", label="least squares")

    bowl, curve = new_chart("slope", "bias"), new_chart("updates", "error")
    reach = 1.2 * np.abs(history - best).max() or 1.0
    slopes, biases = np.meshgrid(*(np.linspace(mid - reach, mid + reach, 41) for mid in best))
    heights = np.mean((slopes[..., None] * x + biases[..., None] - y) ** 2, axis=-1)
    bowl.contour(slopes, biases, np.sqrt(heights), colors="#d8dde5")
    kept = np.unique(np.geomspace(1, last + 1, 300).round().astype(int)) - 1
    bowl.plot(*history[kept].T, ".-", color="#0072b2", markersize=3, linewidth=1, label="neuron")
    bowl.plot(*best, "x", color="#e69f00", markersize=10, markeredgewidth=2, label="least squares")
    curve.plot(kept, errors[kept], color="#0072b2")
    if last >= 100:  # most is learned early. A shorter log axis would have hardly a tick.
        curve.set_xscale("symlog", linthresh=1)
    curve.xaxis.set_major_formatter("{x:g}")
    curve.set_xlim(left=0)
    return [
        Section("The line as it learns", "It starts flat, at zero.", lines.figure, table),
        Section(
            "The bowl of the error",
            "In the first picture, each ring joins weights of equal error. Learning should lead "
            "down to the cross. The second shows the error on the way.",
            [bowl.figure, curve.figure],
        ),
    ]
