"""Writes a sweep's folder."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from ...robot.run_folder import write_atomically, write_json
from ..report.page import write_page
from ..runs.folder import REPORT_FILE
from .page import contents
from .results import Row, SweepResults

TABLE_FILE, SEEDS_FILE, LEARNING_FILE = "sweep.csv", "seeds.csv", "learning.csv"


def save(results: SweepResults, folder: Path) -> None:
    write_json(str(folder / "sweep.json"), results.sweep.model_dump(mode="json"))
    settings = {name: "" for case, _ in results.scored for name in case.settings()}
    _write_csv(folder / TABLE_FILE, results.rows, settings)
    _write_csv(folder / SEEDS_FILE, results.each_seed_row(), settings)
    if results.learning_rows:
        _write_csv(folder / LEARNING_FILE, results.learning_rows, settings)
    if results.competent is not None:
        write_page(folder / REPORT_FILE, *contents(results))


def _write_csv(path: Path, rows: Iterable[Row], settings: Row) -> None:
    """Every setting gets a column, which is empty for the learners that lack it."""
    text = io.StringIO()
    writer = csv.writer(text)
    names: list[str] = []
    for row in rows:
        if not names:
            names = [*(name for name in row if name not in settings), *settings]
            writer.writerow(names)
        writer.writerow([_not_a_formula(row.get(name)) for name in names])
    write_atomically(str(path), text.getvalue().encode("utf-8-sig", errors="replace"))


def _not_a_formula(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell
