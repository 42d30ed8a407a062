"""Paints the room as the frames of the Gymnasium environment."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from .room import Room
from .scenery import COLOURS, Shape, layers, placed, walker_at
from .world import ARRIVAL_DISTANCE

PIXELS = 400
TRAIL = "#0072b2"
# The space around the walls, as a share of the room's size. It shows the far surroundings.
MARGIN = 0.07
# The length of the line for a reading of 100.
BEAM_METRES = 0.6


class Picture:
    """Always square, so that frames of different rooms can go into one film."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._layers = {sensors: layers(room, sensors) for sensors in (1, 2, 3)}
        around = self._layers[3]["around"]
        self._metres = max(room.width, room.depth) * (1 + 2 * MARGIN * bool(around))
        self._backdrop = self._painted(around)
        self._floor = self._painted(self._layers[3]["floor"])

    def draw(
        self, path: Sequence[Sequence[float]], reading: Sequence[float], time: float = 0.0
    ) -> NDArray[np.uint8]:
        """`path` holds the poses so far, the present one last. `time` is the world's."""
        room = self._room
        scene = placed(room, self._layers[len(reading)], path[-1], walker_at(room, time))
        inside = self._painted(scene["glow"] + scene["things"], self._floor)
        pen, radius = ImageDraw.Draw(inside), ARRIVAL_DISTANCE * PIXELS / self._metres
        pen.circle(self._pixel(*path[-1][3:]), radius, outline=COLOURS["lamp"])
        pen.line([self._pixel(*pose[:2]) for pose in path], TRAIL, width=2)
        for beam, value in zip(scene["beams"], reading, strict=True):
            sensor, edge = np.array(beam.points[0]), np.mean(beam.points[1:], axis=0)
            way = (edge - sensor) / np.linalg.norm(edge - sensor)
            tip = sensor + way * BEAM_METRES * (0.1 + value / 100)
            pen.line([self._pixel(*sensor), self._pixel(*tip)], "#d55e00", width=3)
        inside = self._painted(scene["lamp"] + scene["robot"] + scene["walker"], inside)

        left, top = map(round, self._pixel(-room.width / 2, room.depth / 2))
        image = self._backdrop.copy()
        image.paste(inside.crop((left, top, PIXELS - left, PIXELS - top)), (left, top))
        text = "  ".join(f"{value:.0f}" for value in reading)
        ImageDraw.Draw(image).text((8, 4), text, font_size=16, stroke_width=2, stroke_fill=0)
        return np.array(image)

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return (0.5 + x / self._metres) * PIXELS, (0.5 - y / self._metres) * PIXELS

    def _painted(self, shapes: Iterable[Shape], under: Image.Image | None = None) -> Image.Image:
        image = under.copy() if under else Image.new("RGB", (PIXELS, PIXELS), COLOURS["night"])
        pen = ImageDraw.Draw(image, "RGBA")
        for shape in shapes:
            ink = (*ImageColor.getrgb(shape.colour), round(255 * shape.opacity))
            pen.polygon([self._pixel(*point) for point in shape.points], ink)
        return image
