"""`lightseeker start`: the page that a lesson starts from. It answers before the rest loads."""

import re
import uuid
from collections.abc import Iterator
from queue import SimpleQueue
from typing import Any

from ...robot.controls import Controls
from .render import render
from .requests import Begin, Pick, Request

IN_THE_TERMINAL = (
    "To type that, first end this page with Ctrl-C in its terminal. An option such as --set goes "
    "after `lightseeker start`."
)


def in_page_terms(message: str) -> str:
    """A message names its next step as a command or an option. Say how to take it from here."""
    if re.search("(`|: )lightseeker |--set ", message):
        return f"{message}\n{IN_THE_TERMINAL}"
    reworded, picks = re.subn(r"--(robot|task|learner)\b", r"the \1", message)
    return f"{reworded} Pick that on the start page." if picks else message


class StartPage:
    """A screen in the server's thread. The lesson, in the main thread, takes its requests."""

    def __init__(self) -> None:
        self.id = uuid.uuid4().hex
        self.html = render("start", {"id": self.id})
        self.state: dict[str, Any] = {}
        self.requests: SimpleQueue[Pick | Begin] = SimpleQueue()
        self.controls = Controls()  # of whatever the robot is doing now

    def show(self, **changes: Any) -> None:
        self.state.update(changes)  # in one go, since both threads call this

    def updates(self, tab: object) -> Iterator[dict[str, Any]]:
        told: dict[str, Any] = {}
        while True:
            state = self.state.copy()
            yield {name: value for name, value in state.items() if value != told.get(name)}
            told = state

    def obey(self, tab: object, request: Request) -> None:
        if isinstance(request, Pick | Begin) and not self.state.get("starting"):
            self.show(starting=isinstance(request, Begin))  # so a double click starts one run
            self.requests.put(request)
            self.controls.send("stop")

    def lose(self, tab: object) -> None:
        """Nothing moves while this page is shown."""
