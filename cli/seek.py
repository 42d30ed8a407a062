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

    if args.detach:
        return driving.detached("seek", args, args.run)
    return driving.finished(*driving.call(seek, args, run=args.run))
