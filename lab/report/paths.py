"""The robot's path through each simulated room of a run."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from ...robot.record import POSE_COLUMNS
from ...sim.room import Room
from ...sim.scenery import layers, placed
from ..runs.step_log import Log, stack
from .history import Stay, world_changes
from .page import COLOURS, Section, new_chart, short
from .summary import MOST_STAYS, PATH_STEPS

# A path that spans less than this share of the room gets a closer view.
SMALL_PATH = 0.6
MOST_EARLIER_LAMPS = 12
# The space around the walls, as a share of the room's size. It shows the far surroundings.
MARGIN = 0.12


def paths_section(stays: list[Stay], sample: Log) -> Section:
    figures = [figure for stay in stays[-MOST_STAYS:] for figure in _views(stay, sample)]
    text = "The simulated room from above. The robot itself never knows where it is."
    if any(stay.last_step - stay.first_step > 2 * PATH_STEPS for stay in stays):
        text += f" Only the first and the last {PATH_STEPS} steps in a room are drawn."
    if len(stays) > MOST_STAYS:
        text += f" These are the last {MOST_STAYS} rooms."
    return Section("Where it drove", text, figures)


def _views(stay: Stay, sample: Log) -> Iterator[Any]:
    steps, poses, last = sample["step"], stack(sample, POSE_COLUMNS), stay.stretches[-1]
    rows = np.isfinite(poses[:, 0]) & (steps > stay.first_step) & (steps <= stay.last_step)
    if not (rows.any() and (room := last.room_at())):
        return
    whole = f"{short(last.room_name, 14)}, steps {stay.first_step + 1:,} to {stay.last_step:,}"
    for title in whole, "A closer view":
        axes = new_chart("metres", "", title, height=4.1)
        axes.figure.subplots_adjust(left=0.14, right=0.97)
        _draw_path(axes, {name: values[rows] for name, values in sample.items()}, stay)
        path = axes.dataLim.frozen()
        _draw_room(axes, room, last.spec().sensor_count, poses[rows][-1])
        if title != whole:
            (x, y), reach = path.get_points().mean(axis=0), max(path.size) / 2 + 0.35
            axes.set(xlim=(x - reach, x + reach), ylim=(y - reach, y + reach))
            for shapes in axes.collections:
                shapes.set_clip_path(axes.patch)
        yield axes.figure
        if max(path.size) > SMALL_PATH * max(room.width, room.depth):
            return


def _draw_path(axes: Axes, log: Log, stay: Stay) -> None:
    steps = log["step"]
    length = min(PATH_STEPS, (stay.last_step - stay.first_step + 1) // 2)
    early, late = steps <= stay.first_step + length, steps > stay.last_step - length
    by_hand, chose = log["phase"] == "manual", np.isfinite(log["action"])
    kinds = (
        ("set moves, such as backing off", ~chose, "#566072", ":"),
        ("early on", early & chose & ~by_hand, COLOURS[4], "-"),
        ("at the end", late & chose & ~by_hand, COLOURS[0], "-"),
        ("driven by hand", by_hand, COLOURS[5], "-"),
    )
    follows_on = np.diff(steps, prepend=-1) == 1
    for label, which, ink, dashes in kinds:
        rows = np.flatnonzero(which & follows_on)
        if len(rows):
            # A step begins at the pose of the row above. NaN makes a gap in the line.
            drawn = np.union1d(rows - 1, rows)
            gaps = np.flatnonzero(~np.isin(drawn, rows))
            x, y = (np.insert(log[name][drawn], gaps, np.nan) for name in "xy")
            axes.plot(x, y, dashes, color=ink, linewidth=1.6 if dashes == "-" else 0.9, label=label)
    axes.plot(log["x"][0], log["y"][0], "o", markersize=5, color=COLOURS[4], label="start")
    earlier = [
        (before.lamp_x, before.lamp_y)
        for stretch in stay.stretches
        for mark in list(world_changes(stretch))[-MOST_EARLIER_LAMPS:]
        if mark.label == "lamp" and (before := stretch.room_at(mark.step))
    ]
    if earlier:
        axes.plot(*np.transpose(earlier), "+", ms=10, color=COLOURS[2], label="lamp before a move")


def _draw_room(axes: Axes, room: Room, sensors: int, pose: Any) -> None:
    """The floor goes under any lines in the chart, and the lamp and the robot over them."""
    half = np.array([room.width, room.depth]) / 2
    walls = Rectangle((-half[0], -half[1]), *2 * half, transform=axes.transData)
    for name, shapes in placed(room, layers(room, sensors), pose).items():
        colours = [to_rgba(shape.colour, shape.opacity) for shape in shapes]
        polygons = PolyCollection([shape.points for shape in shapes], facecolors=colours, lw=0)
        polygons.set(snap=False, zorder=3 if name in ("lamp", "beams", "robot") else 0)
        axes.add_collection(polygons, autolim=False)
        if name != "around":
            polygons.set_clip_path(walls.get_path(), walls.get_transform())
        for label, colour in {one.label: one.colour for one in shapes if one.label}.items():
            axes.plot([], [], color=colour, linewidth=7, label=label)
    limit = half + MARGIN * half.max()
    axes.set(xlim=(-limit[0], limit[0]), ylim=(-limit[1], limit[1]), aspect="equal")
    axes.spines[:].set_visible(False)
