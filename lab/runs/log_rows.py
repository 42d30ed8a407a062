"""Finds the rows of `steps.csv`, also after a spreadsheet has saved it or a crash has cut it."""

import csv
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

from ...agent.errors import BadInputError
from ...robot.record import Columns
from ...robot.run_folder import write_atomically
from ..files import MEGABYTE, copy_file, open_text

LARGEST_LOG = 600 * MEGABYTE
MOST_TITLE_LINES = 20
LONGEST_CELL, LONGEST_NOTE = 30, 5000
# Older logs lack these, and the raw readings.
LATER_COLUMNS = ("age", "score", "bumped")


def read_rows(path: Path, columns: Columns) -> Iterator[str]:
    with open_text(path, LARGEST_LOG) as file:
        lines = iter(partial(file.readline, _longest_line(columns)), "")
        yield from whole_rows(lines, columns, path)


def whole_rows(text: Iterable[str], columns: Columns, source: object) -> Iterator[str]:
    """Each row as `Columns.row` writes it, without a last row that was cut short."""
    lines = enumerate(text, 1)
    delimiter, names = _header(lines, columns, source)
    if not names:
        return
    # What we wrote ourselves needs no mending, but for the columns that an older release lacked.
    lacking = {columns.names: "", (*columns.names[:-3], columns.names[-1]): ",,"}.get(tuple(names))
    places = [names.index(name) if name in names else None for name in columns.names]
    commas, width = len(names) - 1, max(place or 0 for place in places) + 1
    for number, line in lines:
        ours = line.endswith((",0\n", ",1\n")) and line.count(",") == commas and '"' not in line
        if ours and lacking is not None and line == line.lower():
            yield line[:-3] + lacking + line[-3:] if lacking else line
            continue
        line = line.rstrip("\0")  # after a power cut, a file may end in zero bytes
        if len(line) >= _longest_line(columns):
            raise BadInputError(f"{source}, line {number} is far too long for a row of this log.")
        cells = _split(line if delimiter == "," else line.replace(",", "."), delimiter)
        if len(cells) >= width and cells[width - 1]:
            if any(cells[len(names) :]) or any("," in cells[place or 0] for place in places):
                raise BadInputError(f"{source}, line {number}: more cells than columns.")
            mended = ("" if place is None else cells[place].strip() for place in places)
            yield ",".join(mended).lower() + "\n"
        elif "".join(cells).strip() and any(rest.strip("\0 \t\n") for _, rest in lines):
            raise BadInputError(f"{source}, line {number}: cells are missing from this row.")


def ready_to_append(path: Path, columns: Columns) -> None:
    """Bring a cut, re-saved or older log to our own form, and keep what it was beside it."""
    with path.open("rb") as file:
        same = file.readline() == columns.header.encode() and all(
            row.encode() == file.readline() for row in read_rows(path, columns)
        )
        if same and not file.read(1):
            return
    copies = (path.with_suffix(f".before-resume-{number}.csv") for number in count(1))
    copy_file(path, next(copy for copy in copies if not copy.exists()))
    write_atomically(str(path), map(str.encode, chain([columns.header], read_rows(path, columns))))


def _longest_line(columns: Columns) -> int:
    return LONGEST_NOTE + LONGEST_CELL * len(columns.names)


def _header(
    lines: Iterator[tuple[int, str]], columns: Columns, source: object
) -> tuple[str, list[str]]:
    """The delimiter and the column names. No names if the log ends before its first row."""
    needed = [name for name in columns.names if name not in (*columns.raw, *LATER_COLUMNS)]
    top = ""
    for _, line in islice(lines, MOST_TITLE_LINES):
        top += line.rstrip("\0")
        for delimiter in ",;\t":
            names = [name.strip().lower() for name in _split(line, delimiter)]
            if set(names).issuperset(needed):
                return delimiter, names
            if {"step", "phase"} <= set(names) and line.endswith("\n"):
                missing = ", ".join(name for name in needed if name not in names)
                raise BadInputError(f"{source} lacks these columns: {missing}.")
    if "\n" not in top and columns.header.startswith(top[: len("step,time")]):
        return ",", []
    raise BadInputError(f"{source} is not a step log: it has no header row with step and phase.")


def _split(line: str, delimiter: str) -> list[str]:
    if '"' not in line:  # this is faster, and right without quotes
        return line.rstrip("\n").split(delimiter)
    short = line[: csv.field_size_limit()]
    return next(csv.reader([short], delimiter=delimiter, skipinitialspace=True))
