"""Paints a simulated room from above, under the lines of a chart."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from ...sim.room import Room
from ...sim.scenery import layers, placed

# The space around the walls, as a share of the room's size. It shows the far surroundings.
MARGIN = 0.12


def draw_room(axes: Axes, room: Room, sensors: int, pose: Sequence[float]) -> None:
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
    axes.grid(False)
