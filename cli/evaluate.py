"""`lightseeker evaluate`."""

from argparse import Namespace

from ..agent.errors import BadInputError
from ..lab.api.scoring import evaluate
from . import options
from .output import Output


def run(args: Namespace) -> Output:
    file, flags = options.settings_from(args)
    if "steps" in flags:
        raise BadInputError("evaluate has no use for steps. Give --trials.")
    robot = flags.pop("robot", None)
    score = evaluate(args.run, args.room, trials=args.trials, robot=robot, settings=[file, flags])
    return Output(score.data, repr(score))
