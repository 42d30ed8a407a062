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
    from ..lab.report.summary import choices_of
    from ..lab.report.verdict import NOTHING_LEARNED, verdict_of
    from ..lab.session.next_step import next_step

    if args.detach:
        return driving.detached("learn", args, args.resume)
    learned, interrupted = driving.call(learn, args, resume=args.resume, from_log=args.log_of)
    kind = verdict_of(learned).kind
    learned_map = kind not in NOTHING_LEARNED and choices_of(learned)
    words = learned_map.in_words() if learned_map else []
    lines = ["", "What it learned:", *(f"  {line}" for line in words), ""] if words else []
    output = driving.finished(learned, interrupted, *lines, map=words)
    advice = next_step(
        learned.stretch, learned.folder, learned.saved.steps, args.watch, kind == "never arrived"
    )
    return output._replace(text=f"{output.text}\n{advice}")
