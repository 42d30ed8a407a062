"""`--watch`: the live page beside a run."""

from argparse import ArgumentParser, Namespace

from ..agent.errors import BadInputError
from ..lab.live.watch import Watch


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--watch", action="store_true", help="show the run in a browser")
    parser.add_argument(
        "--speed", type=float, metavar="X", help="watch the simulator at X times real time"
    )
    add_page_arguments(parser)


def add_page_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--paused", action="store_true", help="wait for Start on the live page")
    parser.add_argument("--port", type=int, metavar="N", help="the page's (default: any free one)")
    add_no_browser(parser)


def add_no_browser(parser: ArgumentParser) -> None:
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def chosen(args: Namespace) -> Watch | bool:
    """Refuses options that would have no effect."""
    if not args.watch and (args.paused or args.speed is not None or args.port is not None):
        raise BadInputError("--paused, --speed and --port are for the live page. Add --watch.")
    browser = not (args.no_browser or args.json)
    return bool(args.watch) and Watch(args.paused, args.speed, args.port or 0, browser)
