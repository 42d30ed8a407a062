"""The program on the brick. Its argument says how it was started:

linked, detached  a run that the laptop has ordered, with or without the link
learn, seek       a run from the brick's own menu
serve             single steps for a program on the laptop
"""

import json
import sys

from ...agent.errors import LightseekerError
from .backend import Ev3devRobot
from .layout import ORDER_FILE
from .protocol import explain

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
    from collections.abc import Callable
    from typing import Any

    from .channel import Channel
    from .screen import Screen
else:
    import _signal as signal  # the same functions, without the cost of loading enum


def main() -> None:
    # Each way imports only what it needs, since a brick is slow to load modules.
    how = sys.argv[1]
    if how == "serve":
        _serve()
    elif how == "linked":
        _linked()
    else:
        _alone(how)


def _serve() -> None:
    from .channel import Channel
    from .server import serve

    order, channel = _order(), Channel()

    def work() -> None:
        with Ev3devRobot(order["wiring"], order["sensor_mode"]) as robot:
            serve(robot, channel)

    _work_for(channel, work)


def _linked() -> None:
    from ..record import Columns
    from .link import Link
    from .run import carry_out

    order = _order()
    link = Link(Columns.of(order["record"]["stretches"][-1]))
    _work_for(link, lambda: carry_out(order, link))


def _alone(how: str) -> None:
    from . import menu
    from .run import carry_out
    from .screen import Screen

    order = _order() if how == "detached" else None
    screen = Screen(order["countdown"] if order else menu.COUNTDOWN, from_menu=not order)
    # What a student's code prints goes to the screen, whatever the brick's locale.
    sys.stdout = open(1, "w", 1, "ascii", "replace", closefd=False)  # noqa: SIM115
    _work_for(screen, lambda: carry_out(order or menu.menu_order(how), screen))


def _order() -> "dict[str, Any]":
    with open(ORDER_FILE, encoding="utf-8") as file:
        return dict(json.load(file))


def _work_for(user: "Channel | Screen", work: "Callable[[], None]") -> None:
    """Do the work until it ends or a signal comes, and tell the user how it ended."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: user.send("stop"))
    outcome = {}  # type: dict[str, Any]
    try:
        work()
        if user.failure:
            raise LightseekerError(user.failure)
    except Exception as error:
        outcome = {"error": explain(error), "problems": getattr(error, "problems", None)}
    user.finish(outcome)
    sys.exit(1 if outcome else 0)
