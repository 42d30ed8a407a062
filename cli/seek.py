"""`lightseeker seek`."""

from argparse import ArgumentParser, Namespace

from . import driving, options
from .output import Output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run(parser)
    options.add_own_learner(parser)
    driving.add_arguments(parser)


def run(args: Namespace) -> Output:
    from ..lab.api.driving import seek
    from ..lab.report.verdict import verdict_of
    from ..lab.runs.folder import REPORT_FILE

    if args.detach:
        return driving.detached("seek", args, args.run)
    driven, interrupted = driving.call(seek, args, run=args.run)
    lines = [f"Report: {driven.folder / REPORT_FILE}"]
    return driving.finished(driven, verdict_of(driven), interrupted, lines)
