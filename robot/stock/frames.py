"""Packs operations into frames, and finds the replies in what comes back. No I/O.

firmware_notes/stock.md explains the frames.
"""

import struct
from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import xor
from typing import Any, NamedTuple

from .codec import CHECKSUM, LOCAL_BYTES, Operation, constant, global_variable

# The size of the firmware's buffers. A longer frame makes it stop listening.
LONGEST_FRAME = 1024
# Not zero, or a reply of zeros would pass. Its bytes differ, so a shifted reply fails too.
CHECKSUM_SEED = 0x5A3C96E1

_WANT_REPLY = 0x00
_DONE, _REFUSED = 0x02, 0x04
_COMMAND_HEAD = struct.Struct("<HHBH")
_REPLY_HEAD = struct.Struct("<HHB")
_XOR32 = b"\x2a"
_WORD = 4


class Frame:
    """Operations that travel together, and the layout of their reply.

    LEGO's replies have no checksum, so the frame ends with byte codes that compute one.
    """

    def __init__(self, operations: Sequence[Operation]) -> None:
        self.seconds = sum(operation.seconds for operation in operations)
        # The firmware refuses a misaligned variable. The struct module aligns each as it must be.
        self.code, self._layout = b"", ""
        for operation in operations:
            self.code += operation.code
            for form in operation.results:
                self._layout += form
                self.code += global_variable(struct.calcsize(self._layout) - struct.calcsize(form))
        size = struct.calcsize(self._layout + "0I")  # in whole words
        so_far = constant(CHECKSUM_SEED)
        for offset in range(0, size, _WORD):
            target = global_variable(size) if offset + _WORD == size else CHECKSUM
            self.code += _XOR32 + so_far + global_variable(offset) + target
            so_far = CHECKSUM
        self.reply_size = size + _WORD if size else 0

    def fits(self, longest: int) -> bool:
        sizes = _COMMAND_HEAD.size + len(self.code), _REPLY_HEAD.size + self.reply_size
        return max(sizes) <= longest

    def encode(self, counter: int) -> bytes:
        if not (self.code and self.fits(LONGEST_FRAME)):
            raise ValueError("A command that is empty or too large would hang the brick.")
        allocation = LOCAL_BYTES << 10 | self.reply_size
        return _COMMAND_HEAD.pack(len(self.code) + 5, counter, _WANT_REPLY, allocation) + self.code

    def results(self, payload: bytes) -> tuple[Any, ...] | None:
        """The values in the order they were asked for. None if the reply was changed on its way."""
        words = struct.unpack(f"<{len(payload) // _WORD}I", payload)
        if words and reduce(xor, words) != CHECKSUM_SEED:
            return None
        return struct.unpack_from(self._layout, payload)


@lru_cache(maxsize=1024)
def pack(operations: tuple[Operation, ...], longest: int) -> tuple[Frame, ...]:
    """The fewest frames of at most `longest` bytes that run the operations in order."""
    for count in range(len(operations), 0, -1):
        if (first := Frame(operations[:count])).fits(longest):
            rest = operations[count:]
            return (first, *pack(rest, longest)) if rest else (first,)
    raise ValueError(f"The command is empty, or one operation needs over {longest} bytes.")


class Reply(NamedTuple):
    refused: bool
    payload: bytes


class ReplyFinder:
    """Picks one command's reply out of a stream that may also hold junk and older replies.

    Frames have no sync byte, so a length found in the stream is never trusted. We know the
    length and counter to expect, and look for those.
    """

    def __init__(self, counter: int, size: int) -> None:
        self._head = _REPLY_HEAD.pack(size + 3, counter, _DONE)
        self._refusals = [_REPLY_HEAD.pack(length, counter, _REFUSED) for length in (3, size + 3)]
        self._length = _REPLY_HEAD.size + size
        self._buffer = b""
        # The reply cannot be whole before this many more bytes have come.
        self.missing = self._length

    def feed(self, data: bytes) -> Reply | None:
        """None means that more bytes are needed."""
        buffer = self._buffer + data
        start = buffer.find(self._head)
        if start < 0:
            if any(refusal in buffer for refusal in self._refusals):
                return Reply(refused=True, payload=b"")
            start = max(0, len(buffer) - _REPLY_HEAD.size + 1)  # a head may have begun
        self._buffer = buffer[start : start + self._length]
        self.missing = self._length - len(self._buffer)
        return None if self.missing else Reply(False, self._buffer[_REPLY_HEAD.size :])
