"""`lightseeker compare`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..lab.text import aligned
from .main import keep_what_is_loaded
from .output import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("runs", nargs="+", metavar="RUN", help="a run's folder, number or zip")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="or FILE.html (default: a new folder under runs/)"
    )


def run(args: Namespace) -> Output:
    from ..lab.report.compare import compare, settings_table

    keep_what_is_loaded()
    found = compare(args.runs, args.out)
    settings = settings_table([row["run"] for row in found.rows], found.differences)
    parts = [aligned(table) for table in (found.table, settings) if table] + [found.result]
    data = {"result": found.result, "runs": found.rows, "differences": found.differences}
    return Output(data | {"report": found.page}, "\n\n".join(parts) + f"\nReport: {found.page}")
