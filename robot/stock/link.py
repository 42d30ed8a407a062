"""One command and its reply at a time, each with a deadline, over any kind of connection."""

import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from itertools import count
from random import randrange
from typing import Any, Self

from ..interface import Clock, GlitchError, RobotError
from .codec import Command
from .frames import LONGEST_FRAME, Frame, ReplyFinder, pack

# A read returns after this long at most. It is set once, because changing it costs system calls.
POLL_SECONDS = 0.05
WRITE_SECONDS = 0.5
# Four times the slowest Bluetooth round trip on record.
REPLY_SECONDS = 0.5
# Linux makes the Bluetooth connection after the port has opened, which takes seconds.
GREETING_SECONDS = 1.5
GREETINGS = 4
# Long enough for the system to finish ending an earlier connection.
REDIAL_SECONDS = 0.5
HANG_UP_TRIES = 3
COUNTERS = 1 << 16
LIST_ADVICE = "`lightseeker ports` lists the bricks that this computer can see."


class Transport(ABC):
    """Carries bytes to a brick and back. It raises OSError once the connection has broken."""

    longest_frame = LONGEST_FRAME

    @abstractmethod
    def write(self, frame: bytes) -> None:
        """Raises TimeoutError if the bytes are not taken within WRITE_SECONDS."""

    @abstractmethod
    def read(self, size: int) -> bytes:
        """What comes within POLL_SECONDS. It does not wait for more than `size` bytes."""

    @abstractmethod
    def close(self) -> None: ...


class SocketTransport(Transport):
    """For Wi-Fi, and for Bluetooth on Linux."""

    def __init__(self, connected: socket.socket) -> None:
        self._socket = connected
        connected.settimeout(POLL_SECONDS)

    def write(self, frame: bytes) -> None:
        self._socket.sendall(frame)

    def read(self, size: int) -> bytes:
        try:
            data = self._socket.recv(size)
        except TimeoutError as error:
            if error.errno:  # the system has given the connection up; our own timeout has no number
                raise ConnectionError(error.strerror) from error
            return b""
        if not data:
            raise ConnectionError("the brick closed the connection")
        return data

    def close(self) -> None:
        self._socket.close()


class Route(ABC):
    """A way to one brick, as the user named it."""

    # What stands in messages, such as "usb:Ada".
    name: str
    # What to check when the connection fails, and when it opens but no EV3 answers.
    advice: str
    silence_advice: str
    tethered = False

    @abstractmethod
    def open(self, clock: Clock) -> Transport:
        """Raises a RobotError that says what to do."""


class DialError(RobotError):
    """Opening failed in a way that often passes. It is worth so many `tries` in all."""

    def __init__(self, message: str, tries: int) -> None:
        super().__init__(message)
        self.tries = tries


class Link:
    def __init__(self, route: Route, clock: Clock) -> None:
        self.route, self.transport, self.clock = route, route.open(clock), clock
        # Whether the latest command got its reply.
        self.answering = False
        self._bytes_heard = 0
        # Not from 0, so that a reply still on its way to an earlier program cannot match.
        self._counter = randrange(COUNTERS)

    def exchange(self, command: Command, patience: float = REPLY_SECONDS) -> tuple[Any, ...]:
        """The command's results. It is sent once: a move must not be repeated behind our back.

        That takes one round trip, unless the transport's frames are too short for the command.
        """
        frames = pack(tuple(command.operations), self.transport.longest_frame)
        return tuple(value for frame in frames for value in self._round_trip(frame, patience))

    def insist(self, command: Command, patience: float = GREETING_SECONDS) -> tuple[Any, ...]:
        """Exchange a command that is harmless to repeat, trying again if a reply goes missing."""
        for _ in range(GREETINGS - 1):
            with suppress(GlitchError):
                return self.exchange(command, patience)
        return self.exchange(command, patience)

    def greet(self) -> None:
        """Make sure that an EV3 is at the other end."""
        try:
            self.insist(Command().battery_volts())
        except GlitchError as error:
            what = "answers, but not as an EV3 does" if self._bytes_heard else "does not answer"
            raise RobotError(f"{self.route.name} {what}. {self.route.silence_advice}") from error
        except RobotError as error:
            message = f"{self.route.name} hung up before it answered. {self.route.advice}"
            raise DialError(message, HANG_UP_TRIES) from error

    def _round_trip(self, frame: Frame, patience: float) -> tuple[Any, ...]:
        self._counter = (self._counter + 1) % COUNTERS
        finder = ReplyFinder(self._counter, frame.reply_size)
        deadline = self.clock.now() + frame.seconds + patience
        heard_before, self.answering = self._bytes_heard, False
        try:
            self.transport.write(frame.encode(self._counter))
            while True:
                # Time first, then the port: a busy laptop must not miss a reply that has come.
                overdue = self.clock.now() >= deadline
                data = self.transport.read(finder.missing)
                self._bytes_heard += len(data)
                if (reply := finder.feed(data)) or overdue:
                    break
        except TimeoutError as error:
            raise self._glitch("takes no commands") from error
        except OSError as error:
            raise RobotError(
                f"The link to the brick on {self.route.name} was lost ({error}). "
                f"{self.route.advice}"
            ) from error
        if reply is None:
            silent = self._bytes_heard == heard_before
            raise self._glitch("did not reply" if silent else "sent a late or garbled reply")
        self.answering = True
        if reply.refused:
            raise self._glitch("refused a command")
        results = frame.results(reply.payload)
        if results is None:
            raise self._glitch("sent a garbled reply")
        return results

    def _glitch(self, what: str) -> GlitchError:
        return GlitchError(
            f"The brick on {self.route.name} {what}. {self.route.advice} "
            "If it lasts, restart the brick and reconnect."
        )

    def close(self) -> None:
        self.transport.close()


def open_link(
    route: Route, clock: Clock | None = None, cancelled: Callable[[], bool] = lambda: False
) -> Link:
    """A link on which an EV3 has answered. Keep it: dialling again at once often fails."""
    clock, tries = clock or Clock(), count(1)
    while True:
        try:
            with ExitStack() as unless_it_answers:
                link = unless_it_answers.enter_context(closing(Link(route, clock)))
                link.greet()
                unless_it_answers.pop_all()
            return link
        except DialError as error:
            if next(tries) >= error.tries or cancelled():
                raise
        clock.sleep(REDIAL_SECONDS)
