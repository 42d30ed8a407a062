"""The step log as arrays, one for each column."""

import sys
from array import array
from collections.abc import Iterable, Sequence
from itertools import islice, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...agent.errors import BadInputError, unknown
from ...robot.record import EVENTS, PHASES, REVERSALS, Columns
from ..settings import MOST_STEPS
from .log_blocks import read_blocks

# From each column's name to its values, one for each step. An empty number is NaN.
Log = dict[str, NDArray[Any]]
Mask = NDArray[np.bool_]

USERS_EVENTS = ("paused", "forgot", "restored", "weight set", "swapped", "lamp moved")
# The two phases and the reversals occur only in format 2.
WORDS = {
    "phase": (*PHASES, "check motors", "check distance"),
    "event": (*EVENTS, *USERS_EVENTS, *REVERSALS),
}


def stack(log: Log, names: Iterable[str]) -> NDArray[np.float64]:
    """These columns side by side, with one row for each step."""
    return np.column_stack([log[name] for name in names])


def follows_on(log: Log, columns: Columns) -> Mask:
    """For each step: did it begin where the row above ended, with no pause, fault or gap?"""
    same_light = stack(log, columns.reading)[1:] == stack(log, columns.next_reading)[:-1]
    linked = np.zeros(len(log["step"]), dtype=bool)
    linked[1:] = same_light.all(axis=1) & (np.diff(log["step"]) == 1)
    # "forgot" may hide a pause that came with it.
    return linked & ~np.isin(log["event"], ("paused", "forgot"))


def read_log(
    path: Path,
    columns: Columns,
    names: Sequence[str] | None = None,
    keep: Iterable[object] | None = None,
) -> Log:
    """To save time and memory, name the columns you need. `keep` says for each row if you do."""
    names = columns.names if names is None else list(dict.fromkeys(["step", *names]))
    for name in set(names).difference(columns.names):
        raise BadInputError(unknown("column", name, columns.names))
    numeric = [name for name in names if name not in WORDS]
    wanted, count = iter(repeat(True) if keep is None else keep), 0
    numbers = array("d")  # it grows in place, so a long log is never in memory twice
    words: dict[str, list[str]] = {name: [] for name in names if name in WORDS}
    for block in read_blocks(path, columns):
        if (count := count + block.rows) > MOST_STEPS:
            raise BadInputError(f"{path} has more rows than the limit of {MOST_STEPS:,} steps.")
        rows = np.flatnonzero(np.fromiter(islice(wanted, block.rows), bool))
        numbers.frombytes(_numbers(block.cells(rows, numeric), numeric, path).tobytes())
        for name, found in words.items():
            found += _words(block.cells(rows, [name]).ravel().tolist(), name, path)
    read = dict(zip(numeric, np.asarray(numbers).reshape(-1, len(numeric)).T, strict=True))
    log = {name: np.array(words[name], object) if name in words else read[name] for name in names}
    _check_values(log, columns, path)
    return log


def _numbers(cells: NDArray[np.bytes_], names: list[str], path: Path) -> NDArray[np.float64]:
    numbers, filled = np.full(cells.shape, np.nan), cells != b""
    try:
        numbers[filled] = cells[filled].astype(float)
    except ValueError:
        for row, place in np.argwhere(filled):
            try:
                float(cells[row, place])
            except ValueError:
                step, cell = (cells[row, one].decode(errors="replace") for one in (0, place))
                raise BadInputError(
                    f"{path}, step {step:.20}: {names[place]} is {cell!r:.40}, which is not a "
                    "plain number."
                ) from None
        raise
    return numbers


def _words(cells: list[bytes], name: str, path: Path) -> Iterable[str]:
    """All rows share a few strings."""
    words = {cell: sys.intern(cell.decode(errors="replace").strip().lower()) for cell in set(cells)}
    for word in set(words.values()).difference(WORDS[name]):
        raise BadInputError(f"{path}: {unknown(name, word[:40], filter(None, WORDS[name]))}")
    return map(words.__getitem__, cells)


def _check_values(log: Log, columns: Columns, path: Path) -> None:
    def refuse(rows: NDArray[np.bool_], problem: str) -> None:
        if rows.any():
            raise BadInputError(f"{path}, row {rows.argmax() + 1} below the header: {problem}.")

    step, actions = log["step"], range(len(columns.values))
    chose = np.isfinite(log["action"]) if "action" in log else np.False_
    for name, values in log.items():
        if name not in WORDS:
            refuse(np.isinf(values), "a number is infinite")
        if name == "time":
            refuse(np.isnan(values), "the time is missing")
        elif name == "action":
            refuse(chose & ~np.isin(values, actions), f"an action must be from 0 to {actions[-1]}")
        elif name in columns.reading + columns.next_reading:
            refuse((values < 0) | (values > 100), "a reading must be from 0 to 100")
            refuse(chose & np.isnan(values), "a reading is missing")
    rising = (np.diff(step, prepend=0) > 0) & (step == np.floor(step))
    refuse(~rising, "steps must be whole numbers that rise")
