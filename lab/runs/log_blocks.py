"""Finds the cells of `steps.csv` in bulk, so that reading a few columns costs little."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...robot.record import Columns
from ..files import open_text
from .log_rows import LARGEST_LOG, find_header, longest_line, places_of, read_rows

LETTERS_AT_ONCE, WIDEST_CELL = 250_000, 64


class Block:
    """Some lines of a log whose columns are in these places."""

    def __init__(self, text: str, places: dict[str, int], width: int) -> None:
        letters = np.frombuffer(text.encode() + bytes(WIDEST_CELL), np.uint8)
        self._from, self._places = sliding_window_view(letters, WIDEST_CELL), places
        breaks = letters == ord("\n")
        # Cell i lies between the marks i and i + 1.
        self._marks = np.r_[-1, np.flatnonzero(breaks | (letters == ord(",")))]
        self._width, self.rows = width, int(np.count_nonzero(breaks))
        ends, before = self._marks[width::width], self._marks[width - 1 :: width]
        # Every line is a whole row, as we write it.
        self.is_plain = (
            len(self._marks) == self.rows * width + 1
            and text.endswith("\n")
            and '"' not in text
            and breaks[ends].all()
            and (ends - before == 2).all()
        )

    def cells(self, rows: NDArray[np.intp], names: Sequence[str]) -> NDArray[np.bytes_]:
        """By row and name. Those of a column that an older log lacks are empty."""
        places = np.array([self._places.get(name, -1) for name in names])
        cells = rows[:, None] * self._width + places.clip(0)
        starts = self._marks[cells] + 1
        lengths = (self._marks[cells + 1] - starts) * (places >= 0)
        width = min(lengths.max(initial=1), WIDEST_CELL)
        letters = self._from[starts, :width] * (np.arange(width) < lengths[..., None])
        letters[lengths > width, -1] = ord("?")  # so that its start cannot pass for a number
        return np.asarray(letters.view(f"S{width}")[..., 0])


def read_blocks(path: Path, columns: Columns) -> Iterator[Block]:
    """From the first line that is not plain, the rows are mended one by one."""
    done = 0
    with open_text(path, LARGEST_LOG) as file:
        next_line = partial(file.readline, longest_line(columns))
        delimiter, names = find_header(enumerate(iter(next_line, "")), columns, path)
        places = places_of(names)
        while text := file.read(LETTERS_AT_ONCE) + next_line():
            block = Block(text, places, len(names) or 1)
            if not (delimiter == "," and names and block.is_plain):
                break
            done += block.rows
            yield block
        else:
            return
    places = places_of(columns.names)
    rows = islice(read_rows(path, columns), done, None)
    while text := "".join(islice(rows, 1 + LETTERS_AT_ONCE // len(columns.header))):
        yield Block(text, places, len(places))
