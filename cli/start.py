"""`lightseeker start`."""

from argparse import ArgumentParser, Namespace
from contextlib import suppress

from ..lab.live.watch import announce
from ..lab.progress import say
from . import options, watch
from .output import Output


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "No option is needed. The page begins with whatever you name picked."
    options.add_robot(parser)
    options.add_task(parser)
    parser.add_argument("--learner", metavar="L", help=options.LEARNER_HELP)
    parser.add_argument("--steps", type=int, metavar="N", help="default: 3000, which is 5 minutes")
    watch.add_page_arguments(parser)


def run(args: Namespace) -> Output:
    from ..lab.live.server import Server
    from ..lab.live.start_page import StartPage

    sources, page = list(options.settings_from(args)), StartPage()
    server = Server(page)
    with suppress(KeyboardInterrupt), server.running(args.port or 0) as address:
        announce("Start page", address, browser=not (args.no_browser or args.json))
        say("Ctrl-C ends it.")
        from ..lab.live.lesson import Lesson  # slow to load, so the page comes first

        Lesson(server, page, sources, args.paused).run()
    return Output({"url": address}, "")
