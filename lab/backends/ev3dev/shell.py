"""One OpenSSH process with a shell at its far end.

Everything goes through it, so a password is asked for once, also on Windows, whose ssh cannot
share a connection. And a shell starts at once on a brick, where Python takes seconds.
"""

import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import IO

from ....robot.interface import RobotError
from .address import Address
from .advice import TOO_MANY_KEYS, login_advice

# Until the brick first answers. OpenSSH's own ConnectTimeout is not used, because the versions in
# Windows 10 wait for all of it on every connection.
CONNECT_SECONDS = 20
ANSWERED = "debug1: Remote protocol version"
# ssh gives up after this much silence, during the log-in too, where a busy brick can need 30 s.
SILENT_SECONDS = 40
POLL_SECONDS = 0.02
FEWER_KEYS = "-oIdentitiesOnly=yes"


class LinkLostError(RobotError):
    def __init__(self, address: Address) -> None:
        super().__init__(
            f"The link to {address.host} dropped or froze. The robot stops by itself. Check the "
            "cable, the Wi-Fi and the battery. A run can go on with --resume."
        )


class Shell:
    def __init__(self, address: Address, options: Sequence[str] = ()) -> None:
        self.address = address
        self.status = 0
        self._output: SimpleQueue[str | None] = SimpleQueue()
        self._complaints: deque[str] = deque(maxlen=30)
        self._answered = False
        self._end_mark = ""
        self._sending = Lock()
        self._process = _start([*_client(), *options, *address.arguments(), "sh"])
        self._readers = [
            Thread(target=_pass_lines, args=pipe_and_taker, daemon=True)
            for pipe_and_taker in (
                (self._process.stdout, self._output.put),
                (self._process.stderr, self._note_complaint),
            )
        ]
        for reader in self._readers:
            reader.start()

    def _note_complaint(self, line: str | None) -> None:
        if line and line.startswith(ANSWERED):
            self._answered = True
        elif line and not line.startswith("debug1: "):
            self._complaints.append(line)

    def wait_for_login(self, given_up: Callable[[], bool]) -> None:
        """Once the brick has answered there is no limit, since the user may be typing."""
        deadline = time.monotonic() + CONNECT_SECONDS
        self.start(":")
        try:
            while self.next_line() is not None:
                if given_up():
                    raise KeyboardInterrupt
                if not self._answered and time.monotonic() > deadline:
                    raise RobotError(login_advice(self.address, "timed out"))
        except LinkLostError:
            raise RobotError(login_advice(self.address, self.complaint())) from None

    def run(self, script: str) -> list[str]:
        """The lines of its output and its errors. Its exit status is left in `status`."""
        self.start(f"exec 2>&1\n{script}")
        return [line for line in iter(self.next_line, None) if line]

    def start(self, script: str) -> None:
        self._end_mark = secrets.token_hex(8)
        self.send(f'\n( {script}\n); printf "\\n{self._end_mark} %s\\n" $?\n')

    def next_line(self) -> str | None:
        """The started script's output: empty after a short wait in vain, and None at its end."""
        try:
            line = self._output.get(timeout=POLL_SECONDS)
        except Empty:
            return ""
        if line is None:
            self._output.put(None)
            raise LinkLostError(self.address)
        if line.startswith(self._end_mark):
            self.status = int(line.split()[1])
            return None
        return line

    def send(self, text: str) -> None:
        """Any thread may call this. A dead link shows when its output ends."""
        assert self._process.stdin
        with self._sending, suppress(OSError, ValueError):
            self._process.stdin.write(text.encode())
            self._process.stdin.flush()

    def is_open(self) -> bool:
        return self._process.poll() is None

    def complaint(self) -> str:
        """The last lines that ssh and the programs behind it wrote to standard error."""
        if not (self.is_open() and self._readers[0].is_alive()):
            self._readers[1].join(1)
        return "\n".join(self._complaints.copy())

    def close(self) -> None:
        """A program that still runs on the brick finds its input ended, and stops."""
        self._process.terminate()
        try:
            self._process.wait(2)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


def log_in(address: Address, options: Sequence[str], given_up: Callable[[], bool]) -> Shell:
    """Raises KeyboardInterrupt if the user gives up first."""
    shell = Shell(address, options)
    try:
        shell.wait_for_login(given_up)
    except BaseException:
        shell.close()
        # A server hangs up after six wrong keys, before it would ask for the password.
        if TOO_MANY_KEYS in shell.complaint() and FEWER_KEYS not in options:
            return log_in(address, [*options, FEWER_KEYS], given_up)
        raise
    return shell


def _client() -> list[str]:
    ssh = shutil.which("ssh")
    if ssh is None:
        raise RobotError(
            "The program ssh is missing. On Windows, add the optional feature OpenSSH Client; "
            "on Linux, install the package openssh-client."
        )
    options = [
        "ServerAliveInterval=1",
        f"ServerAliveCountMax={SILENT_SECONDS}",
        "NumberOfPasswordPrompts=1",
        "KbdInteractiveAuthentication=no",  # it would be a second prompt for the same password
        "RemoteCommand=none",
        "LogLevel=DEBUG1",  # to see when the brick has answered
    ]
    if not (sys.stdin and sys.stdin.isatty()):
        options.append("BatchMode=yes")
    return [ssh, "-T", *(f"-o{option}" for option in options)]


def _start(command: list[str]) -> "subprocess.Popen[bytes]":
    """Ctrl-C must not reach ssh, which still has to receive the last weights."""
    pipe = subprocess.PIPE
    if sys.platform == "win32":
        apart = subprocess.CREATE_NEW_PROCESS_GROUP
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, creationflags=apart)
    # In a process group of its own it could not ask for the password.
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        return subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe)
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _pass_lines(pipe: IO[bytes], take: Callable[[str | None], object]) -> None:
    with pipe:
        for line in pipe:
            take(line.decode(errors="replace").rstrip("\r\n"))
    take(None)
