"""Checks that suit every report page and every figure on one."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg

PHONE = {"width": 390, "height": 800}
# A picture's text is 10 points, so 72 pixels for each of its 4.4 inches make it 10 pixels high.
PHONE_FAULTS = """() => [
    ...[document.documentElement, ...document.querySelectorAll(".scrolls")]
        .filter(box => box.scrollWidth > box.clientWidth + 1)
        .map(box => "runs off the screen: " + box.outerHTML.slice(0, 100)),
    ...[...document.images]
        .filter(img => !img.naturalWidth || img.width < 72 * 4.4)
        .map(img => "cannot be read: " + img.alt),
]"""


def phone_faults(tab, path):
    """What is wrong with the page at `path` on a phone. `tab` is a Playwright page."""
    tab.set_viewport_size(PHONE)
    tab.goto(path.resolve().as_uri())
    return tab.evaluate(PHONE_FAULTS)


def figure_faults(figure):
    """Empty charts, curves that leave their chart, legends on top of one, and cut-off text."""
    faults = []
    FigureCanvasAgg(figure)
    figure.draw_without_rendering()
    drawn = figure.get_tightbbox()
    paper = figure.bbox_inches.padded(0.03)
    if not (paper.contains(*drawn.min) and paper.contains(*drawn.max)):
        faults.append(f"cut off at the edge: {drawn.extents.round(2)}")
    for axes in figure.axes:
        name = axes.get_title() or axes.get_ylabel()
        curves = [line for line in axes.lines if line.get_transform() == axes.transData]
        points = np.vstack([np.empty((0, 2)), *(line.get_xydata() for line in curves)])
        points = axes.transData.transform(points[np.isfinite(points).all(axis=1)])
        if not (len(points) or axes.images or axes.collections or axes.patches):
            faults.append(f"empty: {name}")
        box = axes.bbox.padded(1)
        if ((points < box.min) | (points > box.max)).any():
            faults.append(f"a curve leaves the chart: {name}")
        if axes.get_legend():
            faults.append(f"a legend inside the chart: {name}")
    return faults
