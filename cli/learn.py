"""`lightseeker learn`."""

from argparse import ArgumentParser, Namespace

from . import driving, options
from .output import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--learner", metavar="L", help=options.LEARNER_HELP)
    options.add_task(parser)
    driving.add_arguments(parser)
    for name, meaning in options.LEARNING_FLAGS.items():
        parser.add_argument(f"--{name}", type=float, metavar="X", help=meaning)
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--resume", nargs="?", const="latest", metavar="RUN", help=f"go on with {options.RUN_HELP}"
    )
    source.add_argument(
        "--from", dest="log_of", metavar="RUN", help="learn from a run's log, with no robot"
    )


def run(args: Namespace) -> Output:
    from ..lab.api.driving import learn
    from ..lab.evaluation.learned_map import map_of_run
    from ..lab.report.verdict import verdict_of
    from ..lab.runs.folder import REPORT_FILE
    from ..lab.session.next_step import next_step

    if args.detach:
        return driving.detached("learn", args, args.resume)
    learned, interrupted = driving.call(learn, args, resume=args.resume, from_log=args.log_of)
    verdict = verdict_of(learned)
    in_vain = verdict.kind == "never arrived"
    # Nothing shows whether a physical robot that never arrived has learned anything.
    learned_map = (learned.room or not in_vain) and map_of_run(learned, learned.learner())
    words = learned_map.in_words() if learned_map else []
    lines = ["", "What it learned:", *(f"  {line}" for line in words), ""] if words else []
    lines.append(f"Report: {learned.folder / REPORT_FILE}")
    stretch, steps = learned.stretch, learned.saved.steps
    lines.append(next_step(stretch, learned.folder, steps, args.watch, in_vain))
    return driving.finished(learned, verdict, interrupted, lines, map=words)
