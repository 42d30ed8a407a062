"""`wifi:HOST[:PORT]`: dials a brick that has a Wi-Fi dongle, and unlocks it."""

import socket
from contextlib import ExitStack, suppress
from urllib.parse import urlsplit

from ...agent.errors import BadInputError
from ..interface import Clock, RobotError
from .link import Route, SocketTransport, Transport

PORT = 5555
CONNECT_SECONDS = 5.0
UNLOCK_SECONDS = 3.0
# The firmware looks for the start of this in one read, and checks nothing after it.
UNLOCK = b"GET /target?sn=000000000000 VMTP1.0\r\nProtocol: EV3\r\n\r\n"
ACCEPTED = b"Accept:EV340\r\n\r\n"
ADDRESS_ADVICE = "The brick shows its IP address in Brick Info, on the spanner tab."


class WifiRoute(Route):
    advice = "Check that the brick is on, and on the same network as this computer."
    silence_advice = "End any program that is running on the brick, or restart the brick."

    def __init__(self, address: str) -> None:
        self.name = f"wifi:{address}"
        self._address = _host_and_port(address)

    def open(self, clock: Clock) -> Transport:
        try:
            with ExitStack() as unless_unlocked:
                connected = socket.create_connection(self._address, CONNECT_SECONDS)
                unless_unlocked.callback(connected.close)
                # Otherwise a stop could be held back until an earlier frame is acknowledged.
                connected.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._unlock(transport := SocketTransport(connected), clock)
                unless_unlocked.pop_all()
        except (OSError, UnicodeError) as error:
            advice = f"{self.advice} {ADDRESS_ADVICE}"
            raise RobotError(f"Could not reach {self.name} ({error}). {advice}") from error
        return transport

    def _unlock(self, transport: Transport, clock: Clock) -> None:
        transport.write(UNLOCK)
        answer, deadline = b"", clock.now() + UNLOCK_SECONDS
        while len(answer) < len(ACCEPTED) and clock.now() < deadline:
            answer += transport.read(len(ACCEPTED) - len(answer))
        if not answer:
            raise RobotError(
                f"{self.name} does not answer. A brick serves one program at a time, so close "
                "the other one. If there is none, restart the brick."
            )
        if answer != ACCEPTED:
            raise RobotError(f"{self.name} answers, but not as an EV3 does. {ADDRESS_ADVICE}")


def _host_and_port(address: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit("//" + address.removeprefix("//"))
        if parts.hostname and not parts.path.strip("/") and parts.port != 0:
            return parts.hostname, parts.port or PORT
    raise BadInputError(
        f"Give the brick's address as wifi:HOST or wifi:HOST:PORT, not as 'wifi:{address}'. "
        f"{ADDRESS_ADVICE}"
    )
