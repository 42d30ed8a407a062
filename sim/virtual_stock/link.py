"""The link between laptop and brick: its delay, and the ways it spoils a reply."""

import math
from collections import Counter, deque
from collections.abc import Callable, Iterator
from itertools import repeat
from random import Random

import numpy as np

from ...agent.errors import BadInputError, unknown

# Shares of round trips, and the seconds within which they ended, on a real brick.
RoundTrips = tuple[tuple[float, ...], tuple[float, ...]]
BLUETOOTH_ROUND_TRIPS = ((0.0, 0.05, 0.5, 0.95, 1.0), (0.012, 0.041, 0.061, 0.085, 0.122))
USB_ROUND_TRIPS = ((0.0, 0.5, 1.0), (0.0054, 0.0075, 0.0182))
# Only the median is on record. The spread is an assumption.
WIFI_ROUND_TRIPS = ((0.0, 0.5, 0.95, 1.0), (0.008, 0.0175, 0.04, 0.1))

# Given a reply and dice: what is sent in its place, each piece with its extra delay in seconds.
Fault = Callable[[bytes, Random], list[tuple[float, bytes]]]


def _splice(reply: bytes, dice: Random, change: Callable[[int], list[int]]) -> bytes:
    at = dice.randrange(len(reply))
    return reply[:at] + bytes(change(reply[at])) + reply[at + 1 :]


def _split(reply: bytes, dice: Random) -> list[tuple[float, bytes]]:
    at = dice.randrange(1, len(reply))
    return [(0.0, reply[:at]), (dice.uniform(0.01, 0.15), reply[at:])]


FAULTS: dict[str, Fault] = {
    "drop": lambda reply, dice: [],
    "late": lambda reply, dice: [(dice.uniform(0.8, 2.0), reply)],
    "split": _split,
    "repeat": lambda reply, dice: [(0.0, reply), (0.01, reply)],
    "junk": lambda reply, dice: [(0.0, dice.randbytes(dice.randint(1, 40)) + reply)],
    "cut": lambda reply, dice: [(0.0, reply[: dice.randrange(1, len(reply))])],
    "garble": lambda reply, dice: [
        (0.0, _splice(reply, dice, lambda byte: [byte ^ dice.randint(1, 255)]))
    ],
    "lose a byte": lambda reply, dice: [(0.0, _splice(reply, dice, lambda byte: []))],
    "gain a byte": lambda reply, dice: [
        (0.0, _splice(reply, dice, lambda byte: [dice.randrange(256), byte]))
    ],
    "refuse": lambda reply, dice: [(0.0, b"\x03\x00" + reply[2:4] + b"\x04")],
    "lone FF": lambda reply, dice: [(0.0, b"\xff")],
}


class Pipe:
    """One direction. Bytes never overtake each other."""

    def __init__(self) -> None:
        self._pieces: deque[tuple[float, bytes]] = deque()
        self.blocked_until = 0.0

    def put(self, arrival: float, data: bytes) -> None:
        self._pieces.append((arrival, data))

    @property
    def next_arrival(self) -> float:
        return max(self._pieces[0][0], self.blocked_until) if self._pieces else math.inf

    def take(self) -> bytes:
        return self._pieces.popleft()[1]


class Link:
    """`round_trip` fixes the delay in seconds. Otherwise it varies as on a real link."""

    def __init__(self, now: Callable[[], float], seed: int, round_trip: float | None) -> None:
        self._now = now
        self._dice = Random(f"bluetooth {seed}")
        self._round_trip = round_trip
        self.round_trips: RoundTrips = BLUETOOTH_ROUND_TRIPS
        self._one_way = 0.0
        self._planned: Iterator[Fault] = iter(())
        self.to_brick, self.to_laptop = Pipe(), Pipe()
        # The share of replies that get one of FAULTS by chance, and how many have had each.
        self.fault_rate = 0.0
        self.chance_faults: Counter[str] = Counter()
        # So many of the next opens of its serial port fail, as they do at times on Windows.
        self.failing_opens = 0

    def spoil(self, fault: str | Fault, replies: int | None = 1) -> None:
        """Spoil the next so many replies, or with None all of them."""
        if isinstance(fault, str):
            if fault not in FAULTS:
                raise BadInputError(unknown("fault", fault, FAULTS))
            fault = FAULTS[fault]
        self._planned = repeat(fault) if replies is None else repeat(fault, replies)

    def stall(self, seconds: float = math.inf) -> None:
        """Hold back everything in both directions, then deliver it."""
        self.to_brick.blocked_until = self.to_laptop.blocked_until = self._now() + seconds

    def send_command(self, data: bytes) -> None:
        seconds = self._round_trip
        if seconds is None:
            seconds = float(np.interp(self._dice.random(), *self.round_trips))
        self._one_way = seconds / 2
        self.to_brick.put(self._now() + self._one_way, data)

    def send_reply(self, brick_time: Callable[[], float], reply: bytes) -> None:
        """The brick may be catching up with real time, so its own time counts."""
        fault = next(self._planned, None)
        if fault is None and self._dice.random() < self.fault_rate:
            name = self._dice.choice(list(FAULTS))
            self.chance_faults[name] += 1
            fault = FAULTS[name]
        for delay, data in fault(reply, self._dice) if fault else [(0.0, reply)]:
            self.to_laptop.put(brick_time() + self._one_way + delay, data)
