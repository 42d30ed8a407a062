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
from collections.abc import Callable, Sequence
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock, Thread
from typing import Any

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
        self._end_mark = ""
        self._sending = Lock()
        self._process = _start([*_client(), *options, *address.arguments(), "sh"])
        # What ssh itself has said.
        self.log: list[str | None] = []
        self._log_reader = _pass_lines(self._process.stderr, self.log.append)
        _pass_lines(self._process.stdout, self._output.put)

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

    def close(self) -> None:
        """A program that still runs on the brick finds its input ended, and stops."""
        self._process.terminate()
        self._process.wait()
        self._log_reader.join(1)
        assert self._process.stdin
        with suppress(OSError):
            self._process.stdin.close()


def log_in(address: Address, options: Sequence[str], given_up: Callable[[], bool]) -> Shell:
    """Once the brick has answered there is no time limit, since the user may be typing."""
    shell, deadline = Shell(address, options), time.monotonic() + CONNECT_SECONDS
    try:
        shell.start(":")
        while shell.next_line() is not None:
            if given_up():
                raise KeyboardInterrupt
            if time.monotonic() > deadline and ANSWERED not in "".join(filter(None, shell.log)):
                raise RobotError(login_advice(address, "timed out"))
        return shell
    except BaseException as error:
        shell.close()
        if not isinstance(error, LinkLostError):
            raise
    complaint = "\n".join(line for line in shell.log if line and not line.startswith("debug1: "))
    # A server hangs up after six wrong keys, before it would ask for the password.
    if TOO_MANY_KEYS in complaint and FEWER_KEYS not in options:
        return log_in(address, [*options, FEWER_KEYS], given_up)
    raise RobotError(login_advice(address, complaint))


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


def _pass_lines(pipe: Any, take: Callable[[str | None], object]) -> Thread:
    def keep_passing() -> None:
        with pipe:
            for line in pipe:
                take(line.decode(errors="replace").rstrip("\r\n"))
        take(None)

    thread = Thread(target=keep_passing, daemon=True)
    thread.start()
    return thread
