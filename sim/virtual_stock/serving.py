"""Puts a virtual brick on a pseudo-terminal or a socket, where any program can reach it."""

import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from select import select
from threading import Event, Thread
from typing import Any

from ...agent.errors import BadInputError
from .brick import VirtualBrick
from .link import WIFI_ROUND_TRIPS
from .wifi import WifiSession

POLL_SECONDS = 0.05
CHUNK_BYTES = 4096

# Hands the brick the bytes that a program has sent.
Deliver = Callable[[bytes], None]


@contextmanager
def on_socket(brick: VirtualBrick) -> Iterator[str]:
    """Yield a `socket://` URL on this computer alone. Connections are served in turn."""
    with _listening(brick, lambda: brick.write) as address:
        yield f"socket://{address}"


@contextmanager
def on_wifi(brick: VirtualBrick) -> Iterator[str]:
    """Yield a HOST:PORT on this computer alone, where the brick has to be unlocked first."""
    brick.link.round_trips = WIFI_ROUND_TRIPS
    with _listening(brick, lambda: WifiSession(brick).receive) as address:
        yield address


@contextmanager
def _listening(brick: VirtualBrick, new_session: Callable[[], Deliver]) -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0), backlog=1) as server:

        def serve(done: Event) -> None:
            while brick.switched_on and not done.is_set():
                if select([server], [], [], POLL_SECONDS)[0]:
                    with server.accept()[0] as client, suppress(OSError):
                        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                        client.setblocking(False)
                        with client.makefile("rwb", buffering=0) as end:
                            _relay(brick, end, new_session(), done)

        with _in_background(brick, serve):
            yield f"127.0.0.1:{server.getsockname()[1]}"


@contextmanager
def on_pty(brick: VirtualBrick) -> Iterator[str]:
    """Yield the name of a device, which behaves as /dev/rfcomm0 would."""
    if sys.platform == "win32":
        raise BadInputError("Windows has no pseudo-terminals. Use on_socket instead.")
    import tty

    ours, theirs = os.openpty()
    # Holding their end too keeps the device there between one program and the next.
    with open(ours, "r+b", buffering=0) as near, open(theirs, "rb", buffering=0):
        tty.setraw(theirs)
        os.set_blocking(ours, False)

        def serve(done: Event) -> None:
            with near:
                _relay(brick, near, brick.write, done)

        name = os.ttyname(theirs)
        with _in_background(brick, serve):
            yield name


def _relay(brick: VirtualBrick, end: Any, deliver: Deliver, done: Event) -> None:
    """`end` is an unbuffered file that does not block. Replies that overflow it are lost."""
    while brick.switched_on and not done.is_set():
        if select([end], [], [], min(POLL_SECONDS, brick.seconds_to_next_event()))[0]:
            if not (data := end.read(CHUNK_BYTES)):
                return
            deliver(data)
        if replies := brick.read(CHUNK_BYTES, timeout=0.0):
            end.write(replies)


@contextmanager
def _in_background(brick: VirtualBrick, serve: Callable[[Event], None]) -> Iterator[None]:
    if not brick.real_time:
        raise BadInputError("Other programs run in real time: use VirtualBrick(real_time=True).")
    done = Event()
    thread = Thread(target=serve, args=(done,), daemon=True)
    thread.start()
    try:
        yield
    finally:
        done.set()
        thread.join()
