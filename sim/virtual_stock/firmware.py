"""Takes frames off the byte stream and runs them, strictly one at a time."""

import math
import struct
from collections import deque
from collections.abc import Callable, Generator, Iterator

from .bytecode import Instruction, InvalidCodeError, Variable, decode
from .operations import Operations

DIRECT, DIRECT_NO_REPLY, SYSTEM = 0x00, 0x80, 0x01
DIRECT_OK, DIRECT_ERROR, SYSTEM_ERROR = 0x02, 0x04, 0x05
UNKNOWN_SYSTEM_ERROR = 0x0A
BUFFER_BYTES = 1024
MOST_GLOBALS = 1021
KEPT = 1000
# What stands for NaN in a whole number.
NO_VALUE = {"<b": -(2**7), "<i": -(2**31)}


class Firmware:
    def __init__(self, operations: Operations, send: Callable[[bytes], None]) -> None:
        self._operations = operations
        self._send = send
        self._received = bytearray()
        self._running: Iterator[float] | None = None
        # When the command that is running goes on. Never, if there is none or it has hung.
        self.wakes_at = math.inf
        self.commands = 0
        # The latest commands that were run, and the reasons for the latest that were not.
        self.history: deque[tuple[Instruction, ...]] = deque(maxlen=KEPT)
        self.rejections: deque[str] = deque(maxlen=KEPT)

    def receive(self, data: bytes) -> None:
        self._received += data
        if self._running is None:
            self.wake()

    def receive_report(self, data: bytes) -> None:
        """USB has no queue. A report holds one frame, and overwrites any that is still unread."""
        size = 2 + int.from_bytes(data[:2], "little")
        self._received.clear()
        self.receive(data[:size].ljust(size, b"\0"))

    def wake(self) -> None:
        """Run until a command has to wait, or no whole frame is left."""
        self._running = self._running or self._run_frames()
        wakes_at = next(self._running, None)
        if wakes_at is None:
            self._running = None
        self.wakes_at = math.inf if wakes_at is None else wakes_at

    def _run_frames(self) -> Iterator[float]:
        received = self._received
        while len(received) >= (end := 2 + int.from_bytes(received[:2], "little")):
            body = bytes(received[2:end])
            del received[:end]
            if len(body) >= 3:
                self.commands += 1
                yield from self._run_frame(body[:2], body[2], body[3:])

    def _run_frame(self, counter: bytes, kind: int, rest: bytes) -> Iterator[float]:
        def answer(status: int, payload: bytes = b"") -> None:
            if not kind & 0x80:
                length = (len(payload) + 3).to_bytes(2, "little")
                self._send((length + counter + bytes([status]) + payload)[:BUFFER_BYTES])

        if kind not in (DIRECT, DIRECT_NO_REPLY):
            self.rejections.append(f"commands of type {kind:02X} are not modelled")
            if kind == SYSTEM:
                answer(SYSTEM_ERROR, rest[:1] + bytes([UNKNOWN_SYSTEM_ERROR]))
            return
        local_bytes, global_bytes = divmod(int.from_bytes(rest[:2], "little"), 1024)
        code = rest[2:]
        if not code or global_bytes > MOST_GLOBALS or len(code) + 7 > BUFFER_BYTES:
            self.rejections.append("the command is empty or too large, which hangs a brick")
            answer(DIRECT_ERROR)
            yield math.inf
            return
        memory = {True: bytearray(global_bytes), False: bytearray(local_bytes)}
        try:
            program = decode(code, global_bytes, local_bytes)
        except InvalidCodeError as error:
            self.rejections.append(str(error))
            answer(DIRECT_ERROR, bytes(memory[True]))
            return
        self.history.append(program)
        yield from self._execute(program, memory)
        answer(DIRECT_OK, bytes(memory[True]))

    def _execute(
        self, program: tuple[Instruction, ...], memory: dict[bool, bytearray]
    ) -> Iterator[float]:
        for name, inputs, outputs in program:
            arguments = [
                struct.unpack_from(given.format, memory[given.is_global], given.offset)[0]
                if isinstance(given, Variable)
                else given
                for given in inputs
            ]
            results = getattr(self._operations, name)(*arguments)
            if isinstance(results, Generator):
                results = yield from results
            for (is_global, offset, form), value in zip(outputs, results or (), strict=True):
                if form in NO_VALUE:
                    value = NO_VALUE[form] if math.isnan(value) else int(value)
                struct.pack_into(form, memory[is_global], offset, value)
