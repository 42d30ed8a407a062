"""`lightseeker start`."""

from argparse import Namespace
from contextlib import suppress

from ..lab.live.server import Server
from ..lab.live.start_page import StartPage
from ..lab.live.watch import announce
from ..lab.progress import say
from .output import Output


def run(args: Namespace) -> Output:
    server = Server(page := StartPage())
    with suppress(KeyboardInterrupt), server.running(args.port or 0) as address:
        announce("Start page", address, browser=not (args.no_browser or args.json))
        say("Ctrl-C ends it.")
        from ..lab.live.lesson import Lesson  # slow to load, so the page comes first
        from .options import settings_from

        Lesson(server, page, list(settings_from(args)), bool(args.paused)).run()
    return Output({"url": address}, "")
