"""Opens the live page beside a run, for `--watch` and `watch=`."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from ...agent.errors import BadInputError
from ...robot.controls import Controls
from ..progress import say

if TYPE_CHECKING:
    from ..backends.connection import Connection
    from ..runs.plan import Plan
    from ..session.carrying_out import Attachment
    from .live_view import LiveView

# How long the start waits for a page, with and without a person at a terminal.
ATTENDED_WAIT, UNATTENDED_WAIT = 30.0, 3.0
UNATTENDED_PATIENCE = 60.0


class Watch(NamedTuple):
    paused: bool = False
    speed: float | None = None  # the simulator's, as a multiple of real time
    port: int = 0  # 0 takes any free one
    browser: bool = True


def attachment(watch: Watch, controls: Controls) -> "Attachment":
    return partial(_showing, watch, controls)


@contextmanager
def _showing(
    watch: Watch, controls: Controls, plan: "Plan", connection: "Connection"
) -> Iterator["LiveView"]:
    from .live_view import LiveView
    from .requests import FASTEST, SLOWEST
    from .server import Server  # slow to load

    view = LiveView(plan, connection, controls)
    if watch.speed is not None:
        if connection.real_time:
            raise BadInputError(
                "This robot runs in real time. Leave out --speed, or use --robot sim."
            )
        if not (isinstance(watch.speed, int | float) and SLOWEST <= watch.speed <= FASTEST):
            raise BadInputError(f"--speed must be from {SLOWEST} to {FASTEST}, not {watch.speed}.")
        view.speed = watch.speed
    if not _attended():
        view.patience_seconds = UNATTENDED_PATIENCE
    if watch.paused:  # before any page can send "resume"
        controls.send("pause")
    with Server(view).running(watch.port) as address:
        announce("Live page", address, watch.browser)
        if _attended() and not watch.paused:
            say(f"The robot starts when the page is open, or in {ATTENDED_WAIT:.0f} s.")
        with view.running(ATTENDED_WAIT if _attended() else UNATTENDED_WAIT):
            yield view


def announce(name: str, address: str, browser: bool) -> None:
    say(f"{name}: {address}")
    if browser:  # some browsers return only when they are closed
        threading.Thread(target=open_browser, args=(address,), daemon=True).start()


def open_browser(address: str) -> None:
    if _attended():
        import webbrowser

        webbrowser.open(address)


def _attended() -> bool:
    ipython = sys.modules.get("IPython")
    in_notebook = ipython is not None and hasattr(ipython.get_ipython(), "kernel")
    return in_notebook or (sys.stdin is not None and sys.stdin.isatty() and sys.stderr.isatty())
