"""`lightseeker sweep`."""

import gc
import signal
from argparse import Namespace
from dataclasses import asdict

from ..agent.errors import BadInputError
from ..lab.runs.folder import REPORT_FILE
from ..lab.settings import set_once
from ..lab.sweep.api import sweep
from ..lab.sweep.page import meaning_of_competent, ranking_table, table
from ..lab.sweep.results import SweepResults
from ..lab.sweep.saving import TABLE_FILE
from ..lab.text import aligned
from .output import Output


def run(args: Namespace) -> Output:
    given = {name: value for name, value in vars(args).items() if value is not None}
    flags = [(name, given[name]) for name in given if name not in ("command", "json", "set")]
    for name in {"settings", "out"}.intersection(dict(args.set)):
        raise BadInputError(f"{name} is not a setting. Use --{name}.")
    keywords = set_once(flags + args.set)
    # Like Ctrl-C, a request to terminate then saves the cases that are done.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        found = sweep(**keywords)
    finally:
        signal.signal(signal.SIGTERM, before)
    gc.freeze()  # saves taking matplotlib apart at the end
    data = {
        "competent": found.competent,
        "run": found.folder,
        "results": list(map(asdict, found.results)),
        "summary": found.summary(),
        "broken": found.broken,
        "warnings": found.warnings,
    }
    if found.unsaved:
        data["error"] = found.unsaved
    return Output(data, _text(found), int(bool(found.unsaved)))


def _text(found: SweepResults) -> str:
    parts = [aligned(rows) for rows in (table(found), ranking_table(found)) if rows]
    if found.broken:
        parts.append("\n".join(["Not scored:", *found.broken.values()]))
    parts.append("\n".join([found.summary(), *meaning_of_competent(found)]))
    if found.folder:
        curves = f"\nCurves: {found.folder / REPORT_FILE}" if found.sweep.trials else ""
        parts.append(f"Table: {found.folder / TABLE_FILE}{curves}")
    return "\n\n".join(parts)
