"""`lightseeker replay`."""

from argparse import Namespace

from ..agent.errors import BadInputError
from ..lab.live.replay import REPLAY_FILE, write_replay
from ..lab.live.watch import open_browser
from ..lab.runs.folder import open_run
from .output import Output


def run(args: Namespace) -> Output:
    if args.out and (args.out.exists() or args.out.suffix.lower() not in (".html", ".htm")):
        raise BadInputError(f"--out needs a new file that ends in .html, which {args.out} is not.")
    opened = open_run(args.run)
    opened.announce(None)
    path = args.out or opened.page_path(REPLAY_FILE)
    shown, steps = write_replay(opened, path), len(opened.timeline["step"])
    address = path.resolve().as_uri()
    if not (args.no_browser or args.json):
        open_browser(address)
    lines = [
        f"Replay: {address}",
        "It is one file, and plays in any browser with nothing installed.",
    ]
    if shown < steps:
        lines.append(
            f"To stay small it holds {shown:,} of {steps:,} steps: the opening, then clips."
        )
    data = {"run": opened.name, "replay": path, "url": address, "steps": steps, "shown": shown}
    return Output(data, "\n".join(lines))
