"""`lightseeker report`."""

from argparse import Namespace

from ..lab.api.driving import load
from ..lab.report.run import write_run_report
from ..lab.report.verdict import verdict_of
from .output import Output


def run(args: Namespace) -> Output:
    opened = load(args.run, args.learner, args.task)
    opened.announce(args.learner, args.task)
    path = write_run_report(opened)
    verdict, steps = verdict_of(opened).sentence, len(opened.timeline["step"])
    data = {"verdict": verdict, "run": opened.name, "report": path, "steps": steps}
    return Output(data, f"{verdict}\nReport: {path}")
