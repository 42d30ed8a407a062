"""`lightseeker report`."""

from argparse import ArgumentParser, Namespace

from . import options
from .main import keep_what_is_loaded
from .output import Output


def add_arguments(parser: ArgumentParser) -> None:
    options.add_run(parser)
    options.add_own_learner(parser)


def run(args: Namespace) -> Output:
    from ..lab.api.driving import load
    from ..lab.report.run import write_run_report
    from ..lab.report.verdict import verdict_of

    keep_what_is_loaded()
    opened = load(args.run, args.learner, args.task)
    opened.announce(args.learner, args.task)
    path = write_run_report(opened)
    verdict, steps = verdict_of(opened).sentence, len(opened.timeline["step"])
    data = {"verdict": verdict, "run": opened.name, "report": path, "steps": steps}
    return Output(data, f"{verdict}\nReport: {path}")
