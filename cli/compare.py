"""`lightseeker compare`."""

from argparse import Namespace

from ..lab.report.compare import compare, settings_table
from ..lab.text import aligned
from .output import Output


def run(args: Namespace) -> Output:
    found = compare(args.runs, args.out)
    settings = settings_table([row["run"] for row in found.rows], found.differences)
    parts = [aligned(table) for table in (found.table, settings) if table] + [found.result]
    data = {"result": found.result, "runs": found.rows, "differences": found.differences}
    text = "\n\n".join(parts) + f"\nReport: {found.page}"
    return Output(data | {"broken": found.broken, "report": found.page}, text)
