"""What `learn` and `seek` share."""

from argparse import Namespace
from collections.abc import Callable
from typing import Any

from ..agent.errors import BadInputError
from ..lab.driving import Interrupted
from ..lab.live.watch import Watch
from ..lab.report.verdict import verdict_of
from ..lab.runs.folder import REPORT_FILE, open_run
from ..lab.runs.record import Mode
from ..lab.runs.run import Run
from ..lab.session.arguments import make_request
from ..lab.session.carrying_out import detach
from . import options
from .output import INTERRUPTED, Output


def call(function: Callable[..., Run], args: Namespace, **more: Any) -> tuple[Run, bool]:
    """The run that this function of the API makes, and whether a signal ended it."""
    settings, page = options.settings_from(args), _watch(args)
    try:
        return function(settings=settings, out=args.out, watch=page, **more), False
    except Interrupted as interrupt:
        return interrupt.run, True


def detached(mode: Mode, args: Namespace, earlier: str | None) -> Output:
    if args.out or _watch(args) or getattr(args, "log_of", None):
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


def finished(run: Run, interrupted: bool, *lines: str, **more: object) -> Output:
    """`lines` follow the verdict."""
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


def _watch(args: Namespace) -> Watch | bool:
    """Refuses options that would have no effect."""
    if not args.watch and (args.paused or args.speed is not None or args.port is not None):
        raise BadInputError("--paused, --speed and --port are for the live page. Add --watch.")
    browser = not (args.no_browser or args.json)
    return bool(args.watch) and Watch(bool(args.paused), args.speed, args.port or 0, browser)
