"""`lightseeker seek`."""

from argparse import Namespace

from ..lab.api.driving import seek
from . import driving
from .output import Output


def run(args: Namespace) -> Output:
    if args.detach:
        return driving.detached("seek", args, args.run)
    return driving.finished(*driving.call(seek, args, run=args.run))
