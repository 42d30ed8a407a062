"""What `learn` and `seek` share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..agent.errors import BadInputError
from . import options, watch
from .main import keep_what_is_loaded
from .output import INTERRUPTED, Output

if TYPE_CHECKING:
    from ..lab.runs.record import Mode
    from ..lab.runs.run import Run


def add_arguments(parser: ArgumentParser) -> None:
    options.add_robot(parser)
    parser.add_argument("--steps", type=int, metavar="N", help="default: 600, which is 60 s")
    options.add_out(parser)
    parser.add_argument(
        "--detach", action="store_true", help="ev3dev: start after a countdown, with no cable"
    )
    watch.add_arguments(parser)


def call(function: Callable[..., "Run"], args: Namespace, **more: Any) -> tuple["Run", bool]:
    """The run that this function of the API makes, and whether a signal ended it."""
    from ..lab.driving import Interrupted

    keep_what_is_loaded()
    settings, page = options.settings_from(args), watch.chosen(args)
    try:
        return function(settings=settings, out=args.out, watch=page, **more), False
    except Interrupted as interrupt:
        return interrupt.run, True


def detached(mode: "Mode", args: Namespace, earlier: str | None) -> Output:
    from ..lab.runs.folder import open_run
    from ..lab.session.arguments import make_request
    from ..lab.session.carrying_out import detach

    if args.out or watch.chosen(args) or getattr(args, "log_of", None):
        raise BadInputError(
            "With --detach the run stays on the brick, so leave out --out, --watch and --from. "
            "Afterwards, bring it home with: lightseeker fetch"
        )
    run = None if earlier is None else open_run(earlier)
    request = make_request(mode, options.settings_from(args), {}, run)
    if run:
        run.announce(request.learner, request.task)
    message = detach(request)
    return Output({"detached": True, "message": message}, message)


def finished(run: "Run", interrupted: bool, *lines: str, **more: object) -> Output:
    """`lines` follow the verdict."""
    from ..lab.report.verdict import verdict_of
    from ..lab.runs.folder import REPORT_FILE

    verdict, report = verdict_of(run).sentence, f"Report: {run.folder / REPORT_FILE}"
    data = {
        "verdict": verdict,
        "task": run.settings.task,
        "warnings": run.stretch.warnings,
        "run": run.folder,
        "steps": run.saved.steps,
        "weights": run.weights,
        "arrivals": run.arrivals,
        "simulated": run.room is not None,
        "interrupted": interrupted,
    }
    text = "\n".join([verdict, f"{run.duration()} of robot time.", *lines, report])
    return Output(data | more, text, INTERRUPTED if interrupted else 0)
