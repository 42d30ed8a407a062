"""A fit as a page with charts."""

from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase

from ...sim.world import Floats
from ..report.page import COLOURS, Section, new_chart, write_page
from .estimate import Fit, room_readings
from .quantities import QUANTITIES
from .write_up import advice, rows, summary

SENSOR_COLOURS = {"left": COLOURS[3], "middle": COLOURS[0], "right": COLOURS[4]}
PANEL_STEPS = 150
NEVER_FITTED = (
    "The size of the floor and the place of the lamp are not fitted. Directions count from where "
    "the robot faced at the start."
)


def write_report(fit: Fit, path: Path, run_name: str) -> None:
    meanings = {name: quantity.meaning for name, quantity in QUANTITIES.items()}
    meanings |= {"response": "how a reading grows with light"}
    table = [
        [name, value, doubt, "; ".join(filter(None, [verdict, meanings[name]]))]
        for name, value, doubt, verdict in rows(fit)[1:]
    ]
    sections = [
        Section(
            "Values",
            "\n".join([*advice(fit), NEVER_FITTED]),
            table=[["name", "value", "give or take", "meaning"], *table],
        ),
        Section(
            "Measured and fitted readings",
            "Dots are measured, lines are fitted. The robot's path is fitted too, so the lines "
            "follow the dots more closely than a forecast would.",
            _over_time(fit),
        ),
        Section(
            "Does the light model suit this room?",
            "If it does, the dots lie on the diagonal, and what is left over is a level band at "
            "every bearing and distance. A bend or a hump is something that the model lacks.",
            _left_over(fit),
        ),
    ]
    if fit.room.is_real:
        text = (
            "What a sensor reads without the lamp's beam. Windows and lamplight on the walls "
            "are part of it. Where it rises above the lamp, it can lead the robot astray."
        )
        sections.insert(0, Section("The light all round", text, _all_round(fit)))
    write_page(path, f"Room fitted to run {run_name}", summary(fit), sections)


def _all_round(fit: Fit) -> FigureBase:
    axes = new_chart("degrees to the left of the first heading", "reading")
    degrees = np.arange(0, 361, 5)
    around = room_readings(fit.room.model_dump(), np.radians(degrees))
    axes.plot(degrees, around, color=COLOURS[3], label="the room")
    lamp = fit.values["lamp_reading"].value
    axes.plot([0, 360], [lamp, lamp], "--", color=COLOURS[2], label="the lamp alone, at 1 m")
    axes.set(xticks=range(0, 361, 90), ylim=(0, 1.15 * max(lamp, around.max())))
    return axes.figure


def _over_time(fit: Fit) -> list[FigureBase]:
    recording = fit.recording
    figures: list[FigureBase] = []
    for part in np.array_split(np.arange(len(recording)), -(-len(recording) // PANEL_STEPS)):
        axes = new_chart("robot time (s)", "reading", height=2.4)
        _dots(axes, fit, recording.times[part], recording.readings[part])
        for name, fitted in zip(recording.sensor_names, fit.fitted[part].T, strict=True):
            axes.plot(recording.times[part], fitted, color=SENSOR_COLOURS[name], linewidth=1)
        figures.append(axes.figure)
    return figures


def _left_over(fit: Fit) -> list[FigureBase]:
    measured = fit.recording.readings
    diagonal = new_chart("fitted reading", "measured reading")
    _dots(diagonal, fit, fit.fitted, measured)
    ends = measured.min(), measured.max()
    diagonal.plot(ends, ends, color=COLOURS[-1], linewidth=0.8)
    figures: list[FigureBase] = [diagonal.figure]
    for x, name in (
        (fit.bearings, "lamp to the left (degrees)"),
        (fit.distances, "fitted distance (m)"),
    ):
        axes = new_chart(name, "measured - fitted")
        _dots(axes, fit, x, measured - fit.fitted)
        axes.axhline(0, color=COLOURS[-1], linewidth=0.8)
        figures.append(axes.figure)
    return figures


def _dots(axes: Axes, fit: Fit, x: Floats, y: Floats) -> None:
    """`y` has a column for each sensor."""
    lines = axes.plot(x, y, ".", markersize=2.5, alpha=0.7, rasterized=True)
    for line, name in zip(lines, fit.recording.sensor_names, strict=True):
        line.set(color=SENSOR_COLOURS[name], label=f"{name} sensor")
