"""Pictures of a simulated room from above, with the robot's path in it."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from ...robot.record import POSE_COLUMNS
from ...sim.room import Room
from ...sim.scenery import layers, placed
from ..runs.step_log import Log, stack
from .page import COLOURS, new_chart
from .run_charts import figure_of, short
from .run_sample import PATH_STEPS, Stay, rows_of
from .run_settings import sensor_angles

# The space around the walls, as a share of the room's size. It shows the far surroundings.
MARGIN = 0.12


def room_figures(stay: Stay, sample: Log) -> list[Figure]:
    """The whole room, and perhaps a closer view. Nothing if no pose is known."""
    first, steps = stay.stretches[0], sample["step"]
    posed = np.isfinite(stack(sample, POSE_COLUMNS)).all(axis=1)
    log = rows_of(sample, posed & (steps > stay.first_step) & (steps <= stay.last_step))
    if first.room is None or not len(log["step"]):
        return []
    title = f"{short(first.room_name, 14)}, steps {stay.first_step + 1:,} to {stay.last_step:,}"
    axes = new_chart("metres", "", title, height=4.1)
    _draw_path(axes, log, stay)
    draw_room(axes, first.room, len(sensor_angles(first)), stack(log, POSE_COLUMNS)[-1])
    return [figure_of(axes)]


def _draw_path(axes: Axes, log: Log, stay: Stay) -> None:
    steps = log["step"]
    length = min(PATH_STEPS, (stay.last_step - stay.first_step + 1) // 2)
    early, late = steps <= stay.first_step + length, steps > stay.last_step - length
    by_hand, chose = log["phase"] == "manual", np.isfinite(log["action"])
    kinds = (
        ("set moves, such as backing off", ~chose, "#666666", ":"),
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


def draw_room(axes: Axes, room: Room, sensors: int, pose: Sequence[float]) -> None:
    """The floor goes under any lines in the chart, and the lamp and the robot over them."""
    half = np.array([room.width, room.depth]) / 2
    walls = Rectangle((-half[0], -half[1]), *2 * half, transform=axes.transData)
    for name, shapes in placed(layers(room, sensors), pose).items():
        colours = [to_rgba(shape.colour, shape.opacity) for shape in shapes]
        polygons = PolyCollection([shape.points for shape in shapes], facecolors=colours, lw=0)
        polygons.set(snap=False, zorder=3 if name in ("lamp", "beams", "robot") else 0)
        axes.add_collection(polygons, autolim=False)
        if name != "around":
            polygons.set_clip_path(walls)
        for label, colour in {one.label: one.colour for one in shapes if one.label}.items():
            axes.plot([], [], color=colour, linewidth=7, label=label)
    limit = half + MARGIN * half.max()
    axes.set(xlim=(-limit[0], limit[0]), ylim=(-limit[1], limit[1]), aspect="equal")
    axes.spines[:].set_visible(False)
    axes.grid(False)
