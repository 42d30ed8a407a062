"""The step log as arrays, one for each column."""

from collections.abc import Iterable, Sequence
from itertools import compress, islice
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...agent.errors import BadInputError, unknown
from ...robot.record import EVENTS, PHASES, REVERSALS, Columns
from ..settings import MOST_STEPS
from .log_rows import read_rows

# From each column's name to its values, one for each step. An empty number is NaN.
Log = dict[str, NDArray[Any]]
Mask = NDArray[np.bool_]

ROWS_AT_ONCE = 2000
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
    rows = read_rows(path, columns)
    rows = rows if keep is None else compress(rows, keep)
    blocks: dict[str, list[NDArray[Any]]] = {
        name: [np.empty(0, object if name in WORDS else float)] for name in names
    }
    while block := list(islice(rows, ROWS_AT_ONCE)):
        if len(blocks["step"]) > MOST_STEPS // ROWS_AT_ONCE:
            raise BadInputError(f"{path} has more rows than the limit of {MOST_STEPS:,} steps.")
        for name, values in zip(numeric, _numbers(block, columns, numeric, path).T, strict=True):
            blocks[name].append(values.copy())
        for name in WORDS.keys() & names:
            blocks[name].append(_words(block, columns.names.index(name), name, path))
    log = {name: np.concatenate(blocks.pop(name)) for name in names}
    _check_values(log, columns, path)
    return log


def _numbers(rows: list[str], columns: Columns, names: list[str], path: Path) -> NDArray[Any]:
    places = [columns.names.index(name) for name in names]
    last = max(places) + 1
    # Twice, because one pass fills only every second cell of a run of empty ones.
    filled = [row.replace(",,", ",nan,").replace(",,", ",nan,") for row in rows]
    try:
        return np.loadtxt(filled, delimiter=",", comments=None, usecols=places, ndmin=2)
    except ValueError as error:
        for cells in (row.strip().split(",", last) for row in filled):
            for name, place in zip(names, places, strict=True):
                try:
                    float(cells[place])
                except ValueError:
                    raise BadInputError(
                        f"{path}, step {cells[0]:.20}: {name} is {cells[place]!r:.40}, which is "
                        "not a plain number."
                    ) from error
        raise BadInputError(f"{path}: {error}") from error


def _words(rows: list[str], place: int, name: str, path: Path) -> NDArray[Any]:
    known = {word: word for word in WORDS[name]}  # so that all rows share a few strings
    try:
        return np.array([known[row.split(",", place + 1)[place].strip()] for row in rows], object)
    except KeyError as error:
        hint = unknown(name, error.args[0][:40], filter(None, known))
        raise BadInputError(f"{path}: {hint}") from None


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
