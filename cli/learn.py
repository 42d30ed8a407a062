"""`lightseeker learn`."""

from argparse import Namespace

from ..lab.api.driving import learn
from ..lab.report.summary import choices_of
from ..lab.report.verdict import NOTHING_LEARNED, verdict_of
from ..lab.session.next_step import next_step
from . import driving
from .output import Output


def run(args: Namespace) -> Output:
    if args.detach:
        return driving.detached("learn", args, args.resume)
    learned, interrupted = driving.call(learn, args, resume=args.resume, from_log=args.log_of)
    kind = verdict_of(learned).kind
    learned_map = kind not in NOTHING_LEARNED and choices_of(learned)
    words = learned_map.in_words() if learned_map else []
    lines = ["", "What it learned:", *(f"  {line}" for line in words), ""] if words else []
    output = driving.finished(learned, interrupted, *lines, map=words)
    watched, in_vain = bool(args.watch), kind == "never arrived"
    advice = next_step(learned.stretch, learned.folder, learned.saved.steps, watched, in_vain)
    return output._replace(text=f"{output.text}\n{advice}")
