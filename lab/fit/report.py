"""A fit as a page with charts."""

from pathlib import Path

import numpy as np
from matplotlib.figure import FigureBase

from ..report.page import COLOURS, Section, new_chart, write_page
from .estimate import Fit, room_readings
from .write_up import advice, rows, summary

SENSOR_COLOURS = {"left": COLOURS[3], "middle": COLOURS[0], "right": COLOURS[4]}
PANEL_STEPS = 150
NEVER_FITTED = (
    "The size of the floor and the place of the lamp are not fitted. Directions count from where "
    "the robot faced at the start."
)


def write_report(fit: Fit, path: Path, run_name: str) -> None:
    sections = [
        Section(
            "Values",
            "\n".join([*advice(fit), NEVER_FITTED]),
            table=rows(fit),
        ),
        Section(
            "Measured and fitted readings",
            "Dots are measured, lines are fitted. The robot's path is fitted too, so the lines "
            "follow the dots more closely than a forecast would.",
            _over_time(fit),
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
        for name, measured, fitted in zip(
            recording.sensor_names, recording.readings.T, fit.fitted.T, strict=True
        ):
            times, colour = recording.times[part], SENSOR_COLOURS[name]
            axes.plot(times, measured[part], ".", color=colour, markersize=2.5)
            axes.plot(times, fitted[part], color=colour, linewidth=1, label=f"{name} sensor")
        figures.append(axes.figure)
    return figures
